"""The three advisers, the count of who is seen while deploying, and the marks of bad going."""

import pytest
import shapely
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

import deadground
from deadground.editor.features.advice.deployment import DeploymentCount
from deadground.editor.features.forces.footing import FootingLayer
from tests.analysis.scenarios import area, line, unit
from tests.editor.driver import CTRL, SHIFT, named, pick, type_into

TANK = unit("tank", "blue", 200, 1000, type="afv", move=600)
GUN = unit("gun", "red", 1000, 200) | {"name": "Pak 40"}
# Its shadow is a covered way, well south of the straight one.
RIDGE = area("ridge", "obstacle", 300, 1200, 1700, 1240, height=30)
HOME = area("home", "zone", 0, 0, 400, 2000, side="blue")
THEIRS = area("theirs", "zone", 1800, 0, 2000, 2000, side="red") | {"name": "Red's zone"}


def start(editor, key, terrain=(), units=(TANK, GUN), **fields):
    editor.open(rules="true-sight", terrain=list(terrain), units=list(units), **fields)
    editor.click(tuple(units[0]["at"]))
    editor.keys(key)
    editor.settle()
    return editor.bench.toolbox.tool


def pointed_at(editor, tool, at):
    editor.move(at)
    editor.settle()
    return tool.shown


def test_the_way_follows_the_pointer_from_safest_to_quickest_and_a_click_keeps_it(editor):
    tool = start(editor, "T", [RIDGE])
    covered = pointed_at(editor, tool, (1800, 1000))
    assert max(y for _, y in covered.points) > 1240
    slider = named(editor.bench, "Caution")
    for _ in range(3):
        QTest.keyClick(slider, Qt.Key.Key_Left)
    quick = pointed_at(editor, tool, (1800, 1000))
    assert quick.in_words(editor.board) == "3 turns; seen for 1600 m on turns 1 to 3, by Pak 40"
    assert covered.exposed < 600
    assert "cannot stand" in str(pointed_at(editor, tool, (1000, 1220)))
    editor.click((1800, 1000))
    editor.settle()
    assert editor.board.unit("tank").route == ((1800, 1000),)
    editor.keys("Ctrl+Z")
    assert not editor.board.unit("tank").route


def test_a_route_names_only_the_turns_on_which_it_is_seen(editor):
    # Seen from the gun, it hides x = 470 to 1530 on the route, and so all of turns 2 and 3.
    shed = area("shed", "obstacle", 735, 600, 1265, 610, height=30)
    start(editor, "1", [shed], [TANK | {"move": 400, "route": [[1800, 1000]]}, GUN])
    assert editor.settle().routes["tank"].in_words(editor.board).endswith("on turns 1 and 4, by Pak 40")


def test_waypoints_are_added_dragged_and_removed_and_a_barred_route_says_so(editor):
    start(editor, "T", [RIDGE])
    editor.click((1800, 1000), modifiers=CTRL)
    editor.keys("Return")
    editor.settle()
    editor.drag((1000, 1000), (1000, 1100), (1000, 1500))
    assert editor.board.unit("tank").route == ((1000, 1500), (1800, 1000))
    assert editor.settle().routes["tank"].in_words(editor.board) == "Cannot pass ridge"
    editor.drag((1800, 1000), (1800, 900), (1800, 800))
    editor.double_click((1000, 1500))
    assert editor.board.unit("tank").route == ((1800, 800),)


def test_a_side_finds_its_way_by_what_it_knows_or_round_a_zone(editor):
    hidden = unit("gun", "red", 1900, 100, status=["camouflaged"])
    barn = area("barn", "building", 1500, 0, 1520, 700, height=30)
    tool = start(editor, "T", [HOME, THEIRS, barn], [TANK | {"at": [200, 300]}, hidden])
    assert pointed_at(editor, tool, (1400, 1500)).exposed > 0
    pick(editor.bench, "View as", "Blue")
    editor.click((200, 300))
    editor.keys("T")
    assert pointed_at(editor, tool, (1400, 1500)).in_words(editor.board).endswith("never seen")
    pick(editor.bench, "Avoid", "Also Red's zone")
    assert pointed_at(editor, tool, (1400, 1500)).in_words(editor.board).endswith("by Red's zone")


def test_guns_are_sited_on_a_clicked_road_in_one_step_and_show_their_crossfire(editor):
    guns = [unit(f"g{n}", "blue", 100, 900 + 200 * n) for n in range(2)]
    terrain = [
        HOME,
        line("road", "road", [1200, 0], [1200, 2000]) | {"name": "the road"},
        area("farm", "building", 600, 500, 900, 1500),
    ]
    editor.open(rules="true-sight", terrain=terrain, units=guns)
    editor.click((100, 900))
    editor.click((100, 1100), modifiers=SHIFT)
    editor.keys("Shift+P")
    tool = editor.bench.toolbox.tool
    editor.click((1200, 300))
    editor.settle()
    best, *others = tool.placings.value
    assert others
    assert "% of the road" in best.in_words
    before = editor.board
    editor.click(best.units[0].at)
    assert tuple(editor.board.units) == best.units
    shades = {shade.name: shade.region.shape for shade in editor.settle().shades}
    for at in ((1200, 100), (1200, 1000), (1200, 1900), (500, 1000)):
        count = sum(deadground.look(editor.board, gun["id"], at).seen for gun in guns)
        assert [shades[name].covers(shapely.Point(at)) for name in ("Seen by one", "Seen by two")] == [
            count == 1,
            count == 2,
        ]
    editor.keys("Ctrl+Z")
    assert editor.board == before


@pytest.mark.parametrize("viewer", ["Referee", "Blue"])
def test_smoke_is_offered_for_a_route_laid_on_its_turn_and_then_counts(editor, viewer):
    editor.open(rules="true-sight", units=[TANK | {"route": [[1800, 1000]]}, GUN], turns=[{}])
    pick(editor.bench, "View as", viewer)
    editor.click((200, 1000))
    editor.keys("K")
    type_into(editor.bench, "Width of a cloud", '3"')
    editor.settle()
    assert (
        editor.bench.toolbox.tool.screen.value.in_words(editor.board)
        == "1 round, on turn 1: never seen instead of 1600 m"
    )
    editor.keys("Return")
    [cloud] = editor.document.whole_game.turns[0].added
    assert (cloud.kind, cloud.side, round(cloud.bounds[2] - cloud.bounds[0])) == ("smoke", "blue", 150)
    assert editor.settle().routes["tank"].exposed == 0


def test_a_dragged_squad_is_told_how_many_can_be_seen_from_the_enemy_s_zone(editor):
    men = [unit(f"m{n}", "blue", 200, 200 + 60 * n, group="g") for n in range(3)]
    yard = line("yard", "ruined-wall", [50, 1400], [350, 1400], [350, 1700], [50, 1700], height=20)
    editor.open(rules="true-sight", terrain=[HOME, THEIRS, yard], units=men)
    count = editor.bench.findChild(DeploymentCount)
    editor.click((200, 200))
    editor.press((200, 200))
    for at, words in (((200, 500), "3 of 3"), ((200, 1620), "1 of 3"), ((200, 1500), "0 of 3")):
        editor.move(at)
        editor.settle()
        assert count.words == f"{words} can be seen from Red's zone"
    editor.release((200, 1500))


def test_a_unit_dropped_in_water_is_marked_and_one_snapped_to_a_wall_is_not(editor):
    terrain = [area("lake", "water", 800, 800, 1200, 1200), line("wall", "wall", [500, 0], [500, 2000])]
    editor.open(terrain=terrain, units=[unit("lorry", "blue", 200, 1000, type="vehicle", radius=20)])
    footing = editor.bench.findChild(FootingLayer)
    editor.drag((200, 1000), (600, 1000), (1000, 1000))
    editor.settle()
    assert footing.barred.value == {"lorry": ((1000, 1000), "the lake")}
    editor.drag((1000, 1000), (600, 1000), (495, 1000))
    editor.settle()
    assert (footing.barred.value, editor.board.unit("lorry").at) == ({}, (480.1, 1000))


def test_a_unit_in_water_is_marked_on_a_map_whose_crowd_is_painted_in_the_background(editor):
    crowd = [unit(f"man{number}", "blue", 20 + 10 * number, 100) for number in range(150)]
    editor.open(
        terrain=[area("lake", "water", 800, 800, 1200, 1200)], units=[*crowd, TANK | {"at": [900, 900]}]
    )
    footing = editor.bench.findChild(FootingLayer)
    editor.qtbot.waitUntil(lambda: footing.barred.value == {"tank": ((900, 900), "the lake")}, timeout=60_000)


def test_a_terrain_type_s_going_is_typed_in_its_dialog(editor):
    def fill_in(dialog):
        type_into(dialog, "Name", "Bog", enter=False)
        type_into(dialog, "On foot", "x2", enter=False)
        type_into(dialog, "Vehicles", "No", enter=False)
        dialog.accept()

    editor.open()
    with editor.answering(fill_in):
        editor.menu("Map", "New terrain type")
    assert editor.board.terrain_types["bog"].going == {"foot": 2, "vehicles": "no"}
