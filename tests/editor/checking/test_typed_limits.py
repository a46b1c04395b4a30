"""The organiser's limits, typed where a table is generated or balanced."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from tests.analysis.scenarios import EAST, WEST, area
from tests.editor.checking.test_checking import start
from tests.editor.driver import named, push, type_into

FARM = area("farm", "zone", 900, 400, 1100, 600)


def test_balance_works_to_a_limit_typed_in_the_settings(editor):
    panel = start(
        editor,
        "Check settings",
        terrain=[WEST, EAST, FARM, area("r", "rubble", 900, 700, 1100, 900)],
        units=[],
    )
    type_into(panel, "Objective cover (%)", "40")
    editor.menu("Check", "Balance")
    editor.settle()
    push(panel, "Make these moves")
    assert (editor.board.find("r").shape & editor.board.find("farm").shape).area >= 0.4 * 200 * 200


def test_generate_takes_a_typed_limit_and_names_it_when_it_cannot_be_met(editor):
    kit = {"limits": {"widest_base": 2}, "pieces": [{"name": "Field", "kind": "field", "size": [6, 5]}]}
    start(editor, "Check settings", terrain=[WEST, EAST, FARM], units=[], kit=kit)
    said = []

    def choose(dialog):
        type_into(dialog, "Longest lane", "20")
        editor.qtbot.waitUntil(lambda: dialog.proposed is not None, timeout=60_000)
        said.append(dialog.note.text())
        QTest.mouseDClick(named(dialog, "Table 1"), Qt.MouseButton.LeftButton)

    with editor.answering(choose):
        editor.menu("Map", "Generate a table")
    assert (editor.board.checks.longest_lane, editor.board.checks.widest_base) == (1000, 100)
    assert "The longest lane between the zones is" in said[0] and "the limit is 1000 m" in said[0]
