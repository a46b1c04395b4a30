"""What the overlay shows with nothing changed from its defaults."""

from pathlib import Path

import shapely

import deadground
from deadground.model.diagrams.figures import Figure
from deadground.render.export.staging import stage
from tests.boards import box
from tests.editor.driver import SHIFT, named

HEDGE = Path(__file__).parents[2] / "analysis" / "faults" / "hedge.dgmap"


def styles_at(overlay, at):
    return {
        shade.style
        for shade in overlay.shades
        if shapely.contains_xy(shade.region.shape, *at) != shade.inverted
    }


def test_the_strip_where_troops_would_line_a_hedge_is_not_dead_ground(editor):
    board = deadground.load(HEDGE)
    editor.open(board).click((400, 400))
    for overlay in (editor.settle(), stage(board, Figure(name="Map", units=("mg",))).overlay):
        assert "seen" in styles_at(overlay, (603, 400))
        assert "dead" in styles_at(overlay, (620, 400))
    assert deadground.look(board, "mg", "me").seen
    assert not deadground.look(board, "mg", (603, 400)).seen


def test_ground_is_judged_for_the_base_that_the_map_s_units_have(editor):
    based = [
        {"at": [10 * x, 10], "base": {"shape": "round", "width": width}} for x, width in enumerate((3, 2, 2))
    ]
    editor.open(units=[*based, {"at": [90, 90], "type": "afv", "radius": 12}])
    assert (editor.view.target.radius, editor.view.target.base.width) == (1, 2)
    editor.view.set(target_type="vehicle")
    assert (editor.view.target.type, editor.view.target.radius) == ("vehicle", 12)


def test_two_selected_guns_for_play_their_firing_arcs(editor):
    gun = {"side": "blue", "type": "heavy-weapon", "firing_arc": {"half_width": 30}}
    editor.open(units=[gun | {"at": [500, 500]}, gun | {"at": [500, 1500]}]).click((500, 500))
    editor.click((500, 1500), modifiers=SHIFT)
    editor.view.switch("layers", "firing-arc", True)
    assert [(guide.style, guide.centre) for guide in editor.settle().guides] == [
        ("firing", (500, 500)),
        ("firing", (500, 1500)),
    ]


def test_a_terrain_type_s_name_is_text_in_its_tooltip(editor):
    types = {"maize": {"name": "<b>maize</b>", "sight": "solid", "height": 2}}
    editor.open(terrain_types=types, terrain=[{"kind": "maize", "points": box(0, 0, 99, 99)}])
    assert "&lt;b&gt;maize" in named(editor.panel("Layers"), "Lock <b>maize</b>").toolTip()
