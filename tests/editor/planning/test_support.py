"""Rounds, searchlights and observers for guns, worked by mouse and keys."""

import pytest

import deadground
from tests.boards import box
from tests.editor.driver import pick, push, type_into

NIGHT = {"time": "01:00", "moon": "none"}
HOUSE = {"id": "house", "kind": "building", "height": 25, "points": box(1050, 950, 1080, 1050)}
SCOUT = {"id": "scout", "name": "Scout", "side": "blue", "at": [1000, 1300]}
LORRY = {"id": "lorry", "name": "Lorry", "side": "red", "type": "vehicle", "at": [1000, 1000], "facing": 100}


def is_drawn_lit(editor, at):
    editor.settle()
    return editor.colour_at(at).lightness() > editor.colour_at((300, 300)).lightness() + 40


def handle_of(editor):
    handles = editor.bench.toolbox.tool.handles(editor.canvas.map_viewport)
    return next(handle.pos for handle in handles if "searchlight" in handle.hint)


def test_a_click_at_night_fires_a_flare_whose_shadows_drift_with_it(editor):
    conditions = NIGHT | {"wind": 90, "wind_speed": 13}
    editor.open(
        terrain=[HOUSE], units=[SCOUT, LORRY | {"at": [1800, 200]}], conditions=conditions, turns=[{}, {}]
    )
    editor.keys("Y")
    pick(editor.bench, "Side that lays it", "Red")
    editor.click((1000, 1000))
    [flare] = editor.board.terrain.flares
    assert (flare.side, flare.lasts, flare.source) == ("red", 2, pytest.approx((1000, 1000), abs=3))
    editor.keys("V", "Escape")
    assert [is_drawn_lit(editor, (x, 1000)) for x in (960, 1170)] == [True, False]
    editor.keys(".")
    assert [is_drawn_lit(editor, (x, 1000)) for x in (990, 1180)] == [False, True]
    editor.keys(".")
    assert not is_drawn_lit(editor, (1180, 1000))


def test_a_drag_sets_the_width_of_a_round_and_one_undo_takes_it_back(editor):
    editor.open(units=[SCOUT])
    editor.keys("Y")
    editor.drag((500, 500), (600, 500), (650, 500))
    [smoke] = editor.board.terrain
    assert (smoke.kind, smoke.side, smoke.lasts) == ("smoke", "blue", 3)
    assert smoke.bounds == pytest.approx((350, 350, 650, 650), abs=6)
    editor.keys("Ctrl+Z")
    assert not editor.board.terrain


def test_laying_a_barrage_says_who_observes_for_it(editor):
    editor.open(terrain=[HOUSE], units=[SCOUT | {"at": [900, 1000]}])
    editor.keys("Y")
    pick(editor.bench, "Round to lay", "Heavy barrage")
    editor.click((500, 500))
    assert editor.message == "Heavy barrage for 1 turn: observed by Scout."
    editor.click((1500, 1000))
    assert "no unit of Blue observes it" in editor.message


def test_a_searchlight_is_fitted_swung_and_switched_off(editor):
    editor.open(terrain=[HOUSE], units=[SCOUT, LORRY], conditions=NIGHT)
    editor.keys("F6")
    editor.click(LORRY["at"])
    push(editor.panel("Inspector"), "Fitted")
    type_into(editor.panel("Inspector"), "Beam range", "350")
    [searchlight] = (one for one in editor.bench.selectables if hasattr(one, "found"))

    def says():
        editor.settle()
        return searchlight.lines(editor.board.unit("lorry"))

    assert says() == ["Finds nobody", "Seen by Scout"]
    editor.drag(handle_of(editor), (1200, 1000), (1000, 1400))
    assert editor.board.unit("lorry").turret == pytest.approx(180, abs=1)
    assert says() == ["Finds Scout", "Seen by Scout"]
    assert deadground.look(editor.board, "lorry", "scout").seen
    editor.view.set(layers=frozenset())
    assert [is_drawn_lit(editor, (1040, y)) for y in (800, 1200)] == [False, True]
    editor.click(handle_of(editor))
    assert not is_drawn_lit(editor, (1040, 1200))
    assert not deadground.look(editor.board, "scout", "lorry").seen


def test_the_inspector_gives_a_lit_area_a_source_and_a_height(editor):
    light = {"id": "light", "kind": "light", "points": box(800, 800, 1200, 1200)}
    editor.open(terrain=[HOUSE, light], units=[SCOUT], conditions=NIGHT)
    editor.view.select(["light"])
    push(editor.panel("Inspector"), "Throws shadows")
    assert not is_drawn_lit(editor, (1150, 1000))
    type_into(editor.panel("Inspector"), "Height", "300")
    assert is_drawn_lit(editor, (1150, 1000))


def test_the_ruler_from_a_mortar_draws_its_observers_line(editor):
    def is_line_drawn(weapon):
        gun = {"id": "gun", "side": "blue", "at": [1600, 1000], "weapon": {"kind": weapon}}
        editor.open(terrain=[HOUSE], units=[gun, SCOUT | {"at": [1000, 1900]}, LORRY])
        editor.keys("R")
        editor.drag((1600, 1000), (1200, 1000), (1000, 1000))
        editor.settle()
        return len({editor.colour_at((1000, y)).name() for y in range(1600, 1700, 10)}) > 1

    assert is_line_drawn("mortar")
    assert not is_line_drawn("rifle")


def test_a_mortars_contacts_say_who_observes_for_it(editor):
    mortar = {
        "id": "mortar",
        "name": "Mortar",
        "side": "blue",
        "at": [1300, 1000],
        "weapon": {"kind": "mortar"},
    }
    editor.open(terrain=[HOUSE], units=[mortar, SCOUT, LORRY])
    editor.view.select(["mortar"])
    tree = editor.panel("Contacts").tree
    editor.settle()
    group = tree.topLevelItem(2)
    assert group.text(0) == "Observed for Mortar: 1 target"
    assert [group.child(0).text(column) for column in range(3)] == ["Lorry", "by Scout", "300 m"]
