"""The briefing, and the scenario pack that is made from it."""

import shutil
import subprocess

import pytest
from PySide6.QtTest import QTest

import deadground
from deadground.cli import main
from tests.boards import make_board
from tests.editor.driver import enter_file, named, pick, push

UNITS = [{"id": "a", "side": "blue", "at": [500, 1000]}]


def first_line(pdf):
    return subprocess.check_output(["pdftotext", pdf, "-"], text=True).splitlines()[0]


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
@pytest.mark.parametrize(("name", "title"), [("The Ford", "The Ford"), ("", "round-3")])
def test_a_pack_is_titled_by_the_map_s_name_or_else_by_its_file(editor, tmp_path, name, title):
    file = tmp_path / "round-3.dgmap"
    deadground.save(make_board(name=name, units=UNITS), file)
    editor.bench.files.open(file)
    with editor.answering(enter_file(tmp_path)):
        push(editor.panel("Briefing"), "Write scenario pack…")
    editor.qtbot.waitUntil(lambda: editor.message.startswith("Wrote"), timeout=60_000)
    assert main(["pack", str(file), "-o", str(tmp_path / "typed")]) == 0
    assert [first_line(folder / "blue.pdf") for folder in (tmp_path, tmp_path / "typed")] == [title] * 2


def test_each_part_of_the_briefing_keeps_its_own_words_and_showing_one_is_no_edit(editor):
    panel = editor.open(units=UNITS).panel("Briefing")
    QTest.keyClicks(named(panel, "Briefing"), "Dawn.")
    pick(panel, "Part of the briefing", "Orders for Blue")
    QTest.keyClicks(named(panel, "Briefing"), "Hold.")
    pick(panel, "Part of the briefing", "Situation")
    assert named(panel, "Briefing").toPlainText() == "Dawn."
    assert editor.board.briefing.sides == {"blue": "Hold."}
    assert editor.document.history.count() == 2
