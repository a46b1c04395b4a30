"""Kept pictures must never show anything but the map as it is."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF

import deadground
from deadground.bundled import MAPS
from deadground.editor.scene import live_overlay
from deadground.editor.scene.layers import crowd, terrain
from tests.boards import box
from tests.editor.driver import CTRL, type_into
from tests.editor.test_units import holds


def picture(editor):
    editor.canvas.pointer_left.emit()
    editor.qtbot.waitUntil(
        lambda: not any(label.isVisible() for label in editor.canvas.children() if label.inherits("QLabel"))
    )
    image = editor.canvas.viewport().grab().toImage()
    return np.frombuffer(image.constBits(), np.uint8).astype(int)


@pytest.mark.parametrize("is_slow", [False, True])
def test_after_a_drag_the_picture_is_that_of_the_map_opened_afresh(editor, monkeypatch, is_slow):
    monkeypatch.setattr(terrain, "QUICK_SECONDS", 0 if is_slow else 99)
    editor.open(deadground.load(MAPS / "mill-ridge.dgmap"))
    wood = next(piece for piece in editor.board.terrain if piece.kind == "forest")
    editor.drag(wood.shape.point_on_surface().coords[0], (1800, 600), (1500, 1700), modifiers=CTRL)
    editor.drag(
        editor.bench.toolbox.tool.handles(editor.canvas.map_viewport)[0].pos, (900, 2000), (700, 2200)
    )
    assert editor.document.history.count() == 2
    editor.keys("Escape")
    editor.settle()
    patched = picture(editor)
    board = editor.board
    editor.open()
    picture(editor)
    editor.open(board).settle()
    assert np.mean(np.abs(picture(editor) - patched) > 24) < 1e-4


def test_on_a_slow_map_the_overlay_trails_the_hand_and_the_newest_place_wins(editor, monkeypatch):
    monkeypatch.setattr(live_overlay, "QUICK_DRAFT_SECONDS", 0)
    editor.open(
        terrain=[{"kind": "building", "points": box(900, 900, 1100, 1100)}], units=[{"at": [500, 1000]}]
    )
    editor.drag((500, 1000), *((500 + step * 25, 400) for step in range(21)))
    overlay = editor.settle()
    assert (holds(overlay, "dead", (1000, 1700)), holds(overlay, "dead", (1500, 1000))) == (True, False)


def test_dragging_one_unit_of_a_side_lights_its_ground_and_keeps_the_others(editor):
    walls = [{"kind": "wall", "height": 10, "points": [[x, -10], [x, 2010]]} for x in (700, 1400)]
    editor.open(
        terrain=walls, units=[{"side": "blue", "at": [300, 300]}, {"side": "blue", "at": [1000, 300]}]
    )
    editor.click((1000, 300))
    editor.keys("2")
    editor.settle()

    def lit():
        return [editor.colour_at((x, 1500)).lightness() > 220 for x in (300, 1000, 1700)]

    assert lit() == [True, True, False]
    editor.press((1000, 300))
    editor.move((1700, 300))
    editor.qtbot.waitUntil(lambda: editor.bench.live.answered_board is editor.board)
    assert lit() == [True, False, True]
    editor.release((1700, 300))


def test_badges_in_a_crowd_keep_up_with_a_drag(editor):
    friends = [{"side": "blue", "at": [100 + 50 * step, 1900]} for step in range(35)]
    wall = {"kind": "wall", "height": 10, "points": [[1000, 800], [1000, 1200]]}
    editor.open(
        terrain=[wall],
        units=[{"side": "blue", "at": [500, 1000]}, {"side": "red", "at": [1500, 1000]}, *friends],
    )
    editor.click((500, 1000))
    editor.settle()
    editor.press((500, 1000))
    colours = []
    for at in ((500, 1050), (500, 200), (500, 950)):
        editor.move(at)
        editor.qtbot.waitUntil(lambda: editor.bench.live.answered_board is editor.board)
        colours.append(editor.colour_at(editor.pixel((1500, 1000)) + QPointF(5, 0)))
    editor.release((500, 950))
    assert colours[0] == colours[2]
    assert colours[1].blue() < 120 < colours[0].blue()


def crowded(editor, sides=("blue", "red")):
    """The first unit is selected. A wall hides some of its many enemies, whose symbols and labels jostle."""
    laden = {"status": ["fired", "suppressed", "marked", "dug-in", "closed-up"], "movement": "slow"}
    enemies = [
        {"side": sides[1], "at": [1400 + 110 * (step % 2), 100 + 50 * step], "noise": 0, **laden}
        for step in range(36)
    ]
    wall = {"kind": "wall", "height": 10, "points": [[1000, 950], [1000, 1050]]}
    editor.open(terrain=[wall], units=[{"side": sides[0], "at": [500, 1000], "facing": 90}, *enemies])
    editor.click((500, 1000))
    editor.settle()


def drag_on(editor, *places):
    """Ends with the overlay settled, and the button still down."""
    for at in places:
        editor.move(at)
        editor.settle()
        editor.canvas.viewport().grab()


def test_a_crowd_patched_during_a_drag_is_the_crowd_painted_afresh(editor, monkeypatch):
    pictures = []
    for most_patched in (99, 0):
        monkeypatch.setattr(crowd, "MOST_PATCHED", most_patched)
        crowded(editor)
        editor.press((500, 1000))
        drag_on(editor, (500, 1100), (500, 1300), (500, 700))
        pictures.append(picture(editor))
        editor.release((500, 700))
    assert np.array_equal(*pictures)


def test_a_crowd_keeps_its_colours_while_the_only_unit_of_another_side_is_dragged(editor):
    crowded(editor, ("allies", "axis"))
    symbol = editor.pixel((1510, 1850)) + QPointF(0, 6)
    colour = editor.colour_at(symbol)
    editor.press((500, 1000))
    drag_on(editor, (500, 1100))
    assert editor.colour_at(symbol) == colour
    editor.release((500, 1100))


def test_the_words_for_a_unit_s_position_follow_drags_edits_and_undo(editor):
    hill = {"kind": "contour", "level": 2, "points": box(800, 200, 1800, 1800)}
    editor.open(terrain=[hill], units=[{"id": "a", "at": [300, 1000]}])

    def words():
        return editor.bench.canvas.units.position_words(editor.board.unit("a"))

    editor.press((300, 1000))
    for x, expected in (
        (400, "level 0"),
        (1300, "level 2"),
        (802, "level 2, at the crest"),
        (1300, "level 2"),
    ):
        editor.move((x, 1000), CTRL)
        assert words() == expected
    editor.release((1300, 1000), CTRL)
    editor.click((1600, 400))
    type_into(editor.bench, "Level", "3")
    assert words() == "level 3"
    editor.canvas.setFocus()
    editor.keys("Ctrl+Z")
    assert words() == "level 2"


NAMED = {"id": "farm", "kind": "field", "name": "Long Acre", "points": box(200, 800, 800, 1200)}


def ink_near(editor, at):
    """The darkest pixel's lightness, along a line through a name."""
    image = editor.canvas.viewport().grab().toImage()
    centre = editor.pixel(at).toPoint()
    return min(image.pixelColor(centre.x() + across, centre.y()).lightness() for across in range(-20, 21))


def test_shading_does_not_dim_the_terrain_s_names(editor):
    editor.open(terrain=[NAMED], units=[{"type": "afv", "at": [1200, 1000], "facing": 90}])
    ink = ink_near(editor, (500, 1000))
    ground = editor.colour_at((100, 300))
    editor.click((1200, 1000))
    editor.settle()
    assert editor.colour_at((100, 300)) != ground
    assert ink_near(editor, (500, 1000)) == pytest.approx(ink, abs=3) and ink < 130


def test_a_name_goes_with_its_piece_during_a_drag(editor):
    editor.open(terrain=[NAMED])
    editor.press((300, 900))
    editor.move((1300, 900), CTRL)
    editor.settle()
    assert ink_near(editor, (1500, 1000)) < 130 < ink_near(editor, (500, 1000))
    editor.release((1300, 900), CTRL)


def test_a_handle_is_drawn_and_hovered_in_its_place_at_any_zoom(editor):
    editor.open(terrain=[{"kind": "field", "points": box(600, 600, 1400, 1400)}])
    editor.click((1000, 1000))
    theme = editor.view.theme
    for notches in (0, 3, 25):
        editor.wheel((600, 600), notches)
        assert editor.canvas.viewportTransform() == editor.canvas.map_viewport.transform
        editor.move(editor.pixel((600, 600)) + QPointF(40, 25))
        assert editor.colour_at((600, 600)) == theme.colour("map.card")
        editor.move(editor.pixel((600, 600)) + QPointF(4, 3))
        assert editor.colour_at((600, 600)) == theme.colour("overlay.selection")
        assert "vertex" in editor.bench.hint.text()
