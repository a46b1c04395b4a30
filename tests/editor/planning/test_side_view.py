"""Viewing the map as one side."""

from PySide6.QtCore import QPointF

import deadground
from deadground.rules.context import RulesContext
from tests.editor.driver import enter_file, flush, named, pick
from tests.editor.planning.scene import EAST, WALL, WEST, rows


def test_viewing_as_a_side_hides_what_it_does_not_know_everywhere(editor, tmp_path):
    known = EAST | {"id": "known", "at": [500, 300], "route": [[100, 100]]}
    editor.open(
        terrain=[WALL],
        units=[WEST, EAST | {"at": [1400, 1100], "type": "afv", "noise": 20}, known],
        secret="plan",
    )
    symbol = editor.colour_at((1400, 1100))
    pick(editor.bench, "View as", "Blue")
    overlay = editor.settle()
    assert editor.colour_at((1400, 1100)) != symbol
    assert [(wedge.listener, wedge.axis, wedge.text) for wedge in overlay.bearings] == [
        ((500, 1000), 90, "A vehicle")
    ]
    assert set(overlay.sightings) == {"contact-1"}
    assert "Seen by Blue" in [entry.text for entry in editor.bench.legend.entries]
    editor.keys("Ctrl+A")
    assert editor.view.selection == ("wall", "west")
    tree = named(editor.panel("Contacts"), "Contacts list")
    editor.settle()
    listed = [row.text(0) for group in rows(tree).values() for row in group]
    assert listed == ["Infantry #1", "Infantry #1", "A vehicle, at about 90°"]
    assert named(editor.panel("Outline"), "Everything on the map").model().rowCount() == 3
    editor.keys("F6")
    assert [named(editor.bench, "Target").findText(name) > 0 for name in ("Infantry #1", "east")] == [
        True,
        False,
    ]
    with editor.answering(enter_file(tmp_path / "blue.dgmap")):
        editor.menu("Turns", "Save as", "This side's map")
    saved = deadground.load(tmp_path / "blue.dgmap")
    assert [(unit.id, unit.route) for unit in saved.units] == [("west", ()), ("contact-1", ())]
    assert "plan" not in (tmp_path / "blue.dgmap").read_text()
    editor.drag((500, 1000), (800, 1800), (1400, 1800))
    editor.settle()
    assert (1400, 1100) in [unit.at for unit in editor.view.board.units]


def test_an_enemy_s_overlay_that_is_under_way_never_arrives_once_a_side_has_the_screen(editor):
    editor.open(terrain=[WALL], units=[WEST, EAST])
    titles = []
    editor.bench.live.changed.connect(lambda: titles.append(editor.bench.live.overlay.title))
    editor.view.select(["east"])
    flush()
    titles.clear()
    editor.document.view_as("blue")
    editor.settle()
    assert "east" not in titles and editor.bench.live.overlay.title != "east"


def test_a_side_gets_none_of_the_referee_s_notes_figures_or_exports(editor):
    note = {"kind": "text", "text": "Ambush here", "points": [[1500, 300]]}
    seen = EAST | {"id": "seen", "at": [500, 300], "firing_arc": {"axis": 10}, "plan": "flank"}
    editor.open(terrain=[WALL], units=[WEST, EAST, seen], annotations=[note], figures=[{"name": "All"}])
    figures = editor.panel("Figures")
    assert named(figures, "Export…").isEnabled()
    pick(editor.bench, "View as", "Blue")
    assert (editor.board.annotations, editor.board.figures) == ((), ())
    assert not any(named(figures, button).isEnabled() for button in ("Show", "Edit…", "Export…"))
    assert not editor.bench.commands["As PNG files"].isEnabled()
    assert not editor.board.unit("contact-1").fields().keys() & {"firing_arc", "plan"}
    pick(editor.bench, "View as", "Referee")
    assert len(editor.board.annotations) == len(editor.board.figures) == 1


def large_side(editor):
    """Thirty units west of the wall, an enemy in their sight, and one behind it."""
    own = [WEST | {"id": f"w{number}", "at": [500 + number, 1000]} for number in range(30)]
    editor.open(terrain=[WALL], units=[*own, EAST, EAST | {"id": "seen", "at": [500, 300]}])


def enemies_shown(editor):
    return [{(500, 300): "seen", (1500, 1000): "east"}[unit.at] for unit in editor.board.enemies_of("blue")]


def test_a_large_side_gets_the_screen_at_once_and_its_known_enemies_when_they_are_found(editor):
    large_side(editor)
    editor.document.view_as("blue")
    assert enemies_shown(editor) == []
    editor.settle()
    assert enemies_shown(editor) == ["seen"]


def test_what_is_saved_for_a_large_side_waits_for_its_known_enemies(editor):
    large_side(editor)
    editor.document.view_as("blue")
    assert [unit.at for unit in editor.document.exportable().enemies_of("blue")] == [(500, 300)]


def test_a_large_side_s_enemies_stay_through_a_drag_and_are_judged_again_after_it(editor):
    large_side(editor)
    pick(editor.bench, "View as", "Blue")
    editor.settle()
    editor.press((1000, 1000))
    editor.move((1000, 1300))
    editor.move((1000, 1600))
    assert "seen" in enemies_shown(editor)
    editor.release((1000, 1600))
    editor.settle()
    assert sorted(enemies_shown(editor)) == ["east", "seen"]


def test_a_large_side_s_enemies_are_found_after_other_work_on_other_maps(editor):
    large_side(editor)
    editor.click((500, 300))
    editor.settle()
    # As an export of several figures does, or a comparison of rules.
    for rules in ("optics", "fog", "contours"):
        RulesContext(editor.board, rules)
    pick(editor.bench, "View as", "Blue")
    editor.settle()
    assert enemies_shown(editor) == ["seen"]


def test_panels_learn_of_a_large_side_s_enemies_even_if_an_export_found_them_first(editor):
    large_side(editor)
    editor.settle()
    editor.document.view_as("blue")
    announced = []
    editor.view.rested.connect(lambda: announced.append(enemies_shown(editor)))
    editor.document.exportable()
    editor.settle()
    assert announced[-1:] == [["seen"]]


def test_a_side_keeps_its_colour_when_it_meets_an_enemy(editor):
    editor.open(
        terrain=[WALL],
        units=[WEST | {"side": "allies"}, EAST | {"side": "axis"}],
        sides=[{"id": "allies"}, {"id": "axis"}],
    )
    pick(editor.bench, "View as", "Axis")
    editor.settle()
    symbol = editor.pixel((1500, 1000)) + QPointF(5, 0)
    colour = editor.colour_at(symbol)
    editor.click((1000, 900))
    editor.keys("Del")
    editor.settle()
    assert (len(editor.board.units), editor.colour_at(symbol)) == (2, colour)


def test_a_large_side_s_enemies_come_back_after_an_edit_that_is_undone_before_the_next_frame(editor):
    large_side(editor)
    pick(editor.bench, "View as", "Blue")
    editor.settle()
    editor.click((1000, 1000))
    editor.settle()
    # Sending keys would let the window catch up between them, which a busy one does not.
    for command in ("Delete", "Undo"):
        editor.bench.commands[command].trigger()
    assert editor.document.history.canRedo()
    flush()
    editor.settle()
    assert enemies_shown(editor) == ["seen"]
