"""Placing, turning and dragging units, and the overlays that follow them."""

import math

import pytest
import shapely
from PySide6.QtCore import QPointF

from deadground.editor.window import new_window
from deadground.model.geometry import towards
from tests.boards import box
from tests.editor.driver import CTRL, LEFT, SHIFT, named, pick, push, type_into

HOUSE = {"id": "house", "kind": "building", "points": box(900, 900, 1100, 1100)}
TANK = {"id": "tank", "side": "blue", "type": "afv", "at": [500, 1000], "facing": 90}


def shaded(overlay, style):
    return shapely.union_all([shade.region.shape for shade in overlay.shades if shade.style == style])


def is_out_of_sight(overlay, point):
    (shade,) = (shade for shade in overlay.shades if shade.style == "out-of-sight")
    return shade.inverted and not shapely.contains_xy(shade.region.shape, *point)


def holds(overlay, style, point):
    return shapely.contains_xy(shaded(overlay, style), *point)


def handle(editor, unit, bearing, pixels):
    return editor.pixel(towards(unit.at, bearing, pixels / editor.canvas.map_viewport.scale))


def test_a_unit_is_placed_by_pressing_and_dragging_out_its_facing(editor):
    editor.keys("U")
    editor.drag((600, 800), (700, 800), (900, 1100))
    (tank,) = editor.board.units
    assert (tank.at, tank.facing, tank.type, tank.side, tank.name) == (
        (600, 800),
        135,
        "afv",
        "blue",
        "Tank 1",
    )
    assert editor.document.history.count() == 1
    overlay = editor.settle()
    assert holds(overlay, "seen", (1500, 1500))
    assert is_out_of_sight(overlay, (200, 300))


def test_the_preset_and_side_are_chosen_above_the_map_and_the_base_sets_the_radius(editor):
    editor.open(metres_per_inch=25.4)
    editor.keys("U")
    pick(editor.bench, "Unit to place", "Anti-tank gun")
    pick(editor.bench, "Side to place", "Red")
    editor.click((600, 800))
    (gun,) = editor.board.units
    assert (gun.type, gun.side, gun.weapon.calibre, gun.radius) == ("heavy-weapon", "red", 57, 12.5)


def test_escape_while_placing_leaves_no_unit(editor):
    editor.keys("U")
    editor.press((600, 800))
    editor.move((900, 800))
    assert len(editor.board.units) == 1
    editor.keys("Escape")
    editor.release((900, 800))
    assert not editor.board.units
    assert not editor.document.is_modified


def test_dead_ground_follows_a_unit_during_the_drag_which_is_one_step(editor):
    editor.open(terrain=[HOUSE], units=[TANK | {"type": "infantry"}])
    editor.click((500, 1000))
    assert holds(editor.settle(), "dead", (1500, 1000))
    behind = editor.colour_at((1500, 1010))
    lit = editor.colour_at((1000, 1700))
    assert behind.lightness() < lit.lightness() - 25

    editor.press((500, 1000))
    for at in ((700, 700), (1000, 400)):
        editor.move(at)
    editor.qtbot.waitUntil(lambda: bool(holds(editor.bench.live.overlay, "dead", (1000, 1700))))
    assert holds(editor.bench.live.overlay, "seen", (1500, 1000))
    assert editor.colour_at((1000, 1700)).lightness() < editor.colour_at((1500, 1010)).lightness() - 25
    editor.release((1000, 400))
    assert editor.board.unit("tank").at == (1000, 400)
    assert not editor.settle().is_draft
    editor.keys("Ctrl+Z")
    assert editor.board.unit("tank").at == (500, 1000)
    assert not editor.document.is_modified
    assert holds(editor.settle(), "dead", (1500, 1000))


def test_handles_turn_the_hull_and_the_turret(editor):
    editor.open(units=[TANK])
    editor.click((500, 1000))
    editor.drag(handle(editor, editor.board.unit("tank"), 90, 60), (600, 600), (500, 300))
    assert editor.board.unit("tank").facing == 0
    assert is_out_of_sight(editor.settle(), (500, 1800))
    editor.drag(handle(editor, editor.board.unit("tank"), 0, 40), (530, 1700), modifiers=SHIFT)
    assert (editor.board.unit("tank").facing, editor.board.unit("tank").turret) == (0, 180)
    overlay = editor.settle()
    assert holds(overlay, "seen", (500, 1800))
    assert is_out_of_sight(overlay, (1500, 1300))


def test_the_overlay_stays_and_follows_while_terrain_is_dragged(editor):
    editor.open(terrain=[HOUSE], units=[TANK])
    editor.click((500, 1000))
    editor.drag((1000, 1000), (1000, 700), (1000, 500))
    overlay = editor.settle()
    assert editor.view.selection == ("house",)
    assert holds(overlay, "seen", (1500, 1000))
    assert holds(overlay, "dead", (1300, 200))


def test_a_unit_snaps_half_its_radius_short_of_a_crest_and_says_so(editor):
    hill = {"kind": "contour", "level": 2, "points": box(200, 200, 1000, 1800)}
    editor.open(terrain=[hill], units=[TANK | {"radius": 20}])
    editor.drag((500, 1000), (800, 1000), (980, 1000))
    assert editor.board.unit("tank").at == (980.1, 1000), "it may only touch a cliff"
    foot = {"kind": "contour", "level": 1, "points": box(100, 100, 1200, 1900)}
    editor.open(terrain=[foot, hill], units=[TANK | {"radius": 20}])
    editor.drag((500, 1000), (800, 1000), (980, 1000))
    assert editor.board.unit("tank").at == (990, 1000)
    assert editor.bench.panels["Inspector"].summary.text() == "Level 2, at the crest"
    editor.drag((990, 1000), (800, 1000), (1020, 1000))
    assert editor.board.unit("tank").at == (1010, 1000)
    editor.drag((1010, 1000), (800, 1000), (975, 1000), modifiers=CTRL)
    assert editor.board.unit("tank").at == (975, 1000)
    assert editor.bench.panels["Inspector"].summary.text() == "Level 2"


def test_a_silent_unit_shows_how_far_it_would_be_heard_and_a_moving_one_how_far_it_is(editor):
    editor.open(size=[6000, 6000], units=[TANK | {"at": [3000, 3000]}])
    editor.click((3000, 3000))
    overlay = editor.settle()
    assert shaded(overlay, "sound").area == pytest.approx(math.pi * 1331**2, rel=1e-3)
    assert shaded(overlay, "faint-sound").is_empty
    editor.view.switch("layers", "sound-rings", True)
    overlay = editor.settle()
    assert shaded(overlay, "faint-sound").area == pytest.approx(math.pi * 2197**2, rel=1e-3)
    assert "Heard if firing, up to 2197 m" in editor.bench.legend.accessibleDescription()
    pick(editor.bench, "Type", "Vehicle")
    pick(editor.bench, "Movement", "Slow")
    overlay = editor.settle()
    assert shaded(overlay, "sound").area == pytest.approx(math.pi * 512**2, rel=1e-3)
    assert shaded(overlay, "faint-sound").is_empty


def test_enemies_are_marked_seen_heard_or_hidden(editor):
    enemies = [
        {"id": "open", "side": "red", "at": [1500, 300]},
        {"id": "loud", "side": "red", "at": [1500, 1000], "noise": 20, "status": ["camouflaged"]},
        {"id": "quiet", "side": "red", "at": [1800, 1050]},
    ]
    hill = {"kind": "contour", "level": 2, "points": box(900, 900, 1100, 1100)}
    editor.open(terrain=[hill], units=[TANK, *enemies])
    editor.click((500, 1000))
    assert editor.settle().sightings == {
        "open": ("seen", "open"),
        "loud": ("heard", None),
        "quiet": ("hidden", None),
    }
    assert {"Seen", "Heard only", "Unit not seen", "Dead ground"} <= {
        entry.text for entry in editor.bench.legend.entries
    }


def test_a_click_on_the_night_end_of_the_time_slider_goes_there(editor):
    editor.open(units=[TANK])
    slider = named(editor.panel("Weather"), "Time of day")
    editor.qtbot.mouseClick(slider, LEFT, pos=QPointF(slider.width() - 1, 8).toPoint())
    assert (editor.board.conditions.time, editor.document.history.count()) == ("23:55", 1)


def test_the_time_slider_sweeps_the_range_live_in_one_step(editor):
    editor.open(units=[TANK | {"type": "infantry", "at": [1000, 1000]}])
    editor.click((1000, 1000))
    slider = named(editor.panel("Weather"), "Time of day")
    qtbot = editor.qtbot
    middle = slider.rect().center()
    qtbot.mousePress(slider, LEFT, pos=middle)
    for x in (slider.width() // 4, 0):
        qtbot.mouseMove(slider, QPointF(x, middle.y()).toPoint())
    assert editor.board.conditions.time == "00:00"
    assert shaded(editor.settle(), "seen").area == pytest.approx(math.pi * 750**2, rel=1e-3)
    qtbot.mouseRelease(slider, LEFT, pos=QPointF(0, middle.y()).toPoint())
    assert editor.document.history.count() == 1
    pick(editor.bench, "Weather", "Heavy rain")
    assert shaded(editor.settle(), "seen").area == pytest.approx(math.pi * 250**2, rel=1e-3)
    type_into(editor.bench, "Time", "8:30")
    assert editor.board.conditions.time == "08:30"


def test_a_switch_beside_the_map_turns_off_each_overlay(editor):
    editor.open(terrain=[HOUSE], units=[TANK])
    editor.click((500, 1000))
    for name, style in (("Dead ground", "dead"), ("Sound range", "sound"), ("Vision arc", "seen")):
        assert not shaded(editor.settle(), style).is_empty
        push(editor.bench.tool_palette, name)
        assert shaded(editor.settle(), style).is_empty


def test_a_user_saves_a_unit_as_a_preset_which_other_windows_offer(editor):
    editor.open(units=[TANK | {"radius": 25, "traits": ["veteran"]}])
    editor.click((500, 1000))

    def name_it(dialog):
        dialog.setTextValue("Ace")
        push(dialog, "OK")

    with editor.answering(name_it):
        editor.menu("Map", "Save unit as a preset")
    editor.open(metres_per_inch=10)
    editor.keys("U")
    editor.click((300, 300))
    assert (editor.board.units[0].traits, editor.board.units[0].radius) == (("veteran",), 5)
    assert "Ace" in new_window().presets.names
