"""The Contacts panel, routes and firing orders."""

import pytest
from PySide6.QtTest import QTest

from tests.boards import box
from tests.editor.driver import CTRL, LEFT, named
from tests.editor.planning.scene import EAST, WALL, WEST, rows, texts


def test_contacts_lists_both_directions_and_a_click_opens_the_ruler(editor):
    truck = EAST | {"id": "truck", "type": "vehicle", "at": [500, 400], "facing": 0}
    editor.open(terrain=[WALL], units=[WEST, EAST | {"noise": 20}, truck])
    editor.click((500, 1000))
    tree = named(editor.panel("Contacts"), "Contacts list")
    editor.settle()
    outward, inward = rows(tree).values()
    assert [texts(row) for row in outward] == [
        ["truck", "Seen", "600 m"],
        ["east", "Heard", "1000 m"],
    ]
    assert [texts(row)[:2] for row in inward] == [["truck", "Hidden"], ["east", "Hidden"]]
    QTest.mouseClick(tree.viewport(), LEFT, pos=tree.visualItemRect(inward[0]).center())
    assert editor.bench.panels["Sight line"].section().verdict.reason == "arc"


def test_contacts_says_who_is_in_cover_and_wraps_a_long_name(editor):
    wood = {"kind": "woods", "points": box(1495, 900, 1700, 1100)}
    editor.open(terrain=[wood], units=[WEST, EAST | {"name": "Second platoon of the Guards rifle company"}])
    editor.click(WEST["at"])
    tree = named(editor.panel("Contacts"), "Contacts list")
    editor.settle()
    (row,), _ = rows(tree).values()
    assert texts(row)[1:] == ["In cover", "1000 m"]
    assert tree.visualItemRect(row).height() >= 2 * tree.fontMetrics().height()


def test_a_route_shows_which_stretches_are_exposed_to_whom_and_for_how_far(editor):
    editor.open(terrain=[WALL], units=[WEST, EAST])
    editor.click((500, 1000))
    editor.keys("T")
    editor.click((500, 1900), modifiers=CTRL)
    editor.keys("Return")
    assert editor.board.unit("west").route == ((500, 1900),)
    hidden, exposed = editor.settle().routes["west"].stretches
    assert (hidden.watchers, exposed.watchers) == ((), ("east",))
    assert (exposed.start, exposed.end) == pytest.approx((400, 900), abs=1)
    editor.settle()
    title, (row,) = next(iter(rows(named(editor.bench, "Contacts list")).items()))
    assert (title, texts(row)[0]) == (
        "Route: 500 m of 900 m exposed, 3 turns",
        "Turns 2 and 3: 500 m, by east",
    )
    editor.menu("Plan", "Clear route")
    assert not editor.settle().routes


def test_a_line_widens_its_flanks_and_pairs_off_with_the_enemy(editor):
    ours = [WEST | {"id": f"b{y}", "at": [500, y], "facing": 90} for y in (1000, 500, 1500)]
    theirs = [EAST | {"id": f"r{y}", "at": [1500, y]} for y in (1500, 500)]
    editor.open(units=ours + theirs)
    editor.drag((300, 300), (700, 1700))
    editor.menu("Plan", "Widen the arcs at the flanks")
    arcs = [
        unit.firing_arc and (unit.firing_arc.axis, unit.firing_arc.half_width)
        for unit in editor.board.units[:3]
    ]
    assert arcs == [None, (75, 45), (105, 45)]
    editor.menu("Plan", "Pair off with the enemy line")
    assert [unit.firing_arc.axis for unit in editor.board.units[1:3]] == [90, 90]


def test_the_panels_put_no_verb_after_a_name_which_may_be_plural(editor):
    editor.open(units=[WEST | {"name": "Scouts"}]).click(WEST["at"])
    assert editor.panel("Weather").summary.text().startswith("Scouts can see up to")
    contacts = editor.panel("Contacts")
    editor.settle()
    assert contacts.note.text() == "There are no enemies on show."


def test_contacts_keeps_its_tab_through_another_mode(editor):
    editor.open(units=[WEST, EAST])
    panel = editor.panel("Contacts")
    editor.keys("F5")
    editor.settle()
    editor.keys("F6")
    editor.settle()
    assert panel.is_on_top


def test_a_squad_with_one_model_in_the_open_has_only_some_cover(editor):
    wood = {"kind": "woods", "points": box(1495, 900, 1700, 1100)}
    squad = [EAST | {"group": "g"}, EAST | {"id": "far", "at": [1500, 1300], "group": "g"}]
    editor.open(terrain=[wood], units=[WEST, *squad]).click(WEST["at"])
    tree = named(editor.panel("Contacts"), "Contacts list")
    editor.settle()
    (row,), _ = rows(tree).values()
    assert texts(row)[1] == "2 of 2, some cover"
