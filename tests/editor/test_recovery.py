"""Autosaves, tested by really killing the program."""

import json
import os
import subprocess
import sys

import pytest

import deadground
from deadground.editor.application import start
from deadground.editor.features.files.autosaves import abandoned_folders, new_autosave_folder
from deadground.editor.window import open_windows
from tests.boards import make_board, map_fields
from tests.editor.driver import Driver, named, press_button, push

# Places three units, each autosaved by the editor's own timer, then waits to be killed.
VICTIM = """
import os, sys, time
from pathlib import Path
from PySide6.QtCore import Qt, QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
import deadground
from deadground.editor.application import start
from deadground.editor.features.files import recovery

recovery.AFTER_MS = 10
application, path = QApplication([]), Path(sys.argv[1])
bench = start((deadground.load(path), path))
bench.commands["Unit"].trigger()
for number in (1, 2, 3):
    if number == 2 and sys.argv[2] == "shared":
        # Another program saves the file. Its size and time stay as they were.
        status = path.stat()
        path.write_text(path.read_text().replace("Ford", "Farm"))
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    QTest.mouseClick(bench.canvas.viewport(), Qt.MouseButton.LeftButton, pos=QPoint(60 * number + 60, 200))
    while not (folder := bench.autosave.folder) or len(folder.generations()) < number:
        application.processEvents()
        time.sleep(0.005)

def hang(*_):
    print("ready", flush=True)
    time.sleep(60)

if sys.argv[2] == "saving":
    os.fsync = hang
    bench.commands["Save"].trigger()
elif sys.argv[2] == "autosaving":
    os.fsync = hang
    bench.autosave.save().result()
hang()
"""


def crash(path, moment="idle"):
    path.write_text(json.dumps(map_fields(name="Ford")))
    with subprocess.Popen(
        [sys.executable, "-c", VICTIM, str(path), moment], stdout=subprocess.PIPE
    ) as victim:
        try:
            assert victim.stdout.readline().strip() == b"ready"
            assert not abandoned_folders(), "a running program's autosaves are its own"
        finally:
            victim.kill()


@pytest.mark.parametrize("moment", ["idle", "saving", "autosaving"])
def test_work_is_offered_after_the_program_is_killed(editor, qtbot, tmp_path, moment):
    path = tmp_path / "ford.dgmap"
    crash(path, moment)
    assert not deadground.load(path).units

    def recover(dialog):
        assert dialog.list.count() == 3
        push(dialog, "Recover")

    with editor.answering(recover):
        again = Driver(qtbot, start(None))
    assert (len(again.board.units), again.document.path, again.document.is_modified) == (3, path, True)
    again.keys("Ctrl+S")
    assert len(deadground.load(path).units) == 3
    again.bench.close()
    assert not abandoned_folders()


def abandon(*names):
    folder = new_autosave_folder()
    for name in names:
        folder.put(make_board(name=name), None)
    folder.lock.unlock()
    return folder


def test_not_now_keeps_the_autosaves_and_discard_removes_them(editor):
    folder = abandon("Ford")
    with editor.answering(press_button("Not now")):
        start(None)
    assert folder.generations()
    with editor.answering(press_button("Discard")):
        start(None)
    assert not folder.generations()


def test_a_damaged_autosave_gives_way_to_the_one_before(editor):
    abandon("Older", "Newer").generations()[0].write_text("{")

    def recover(dialog):
        assert "the very last changes are lost" in named(dialog, "Problem").text()
        push(dialog, "Recover")

    with editor.answering(recover):
        bench = start(None)
    assert bench.document.title == "Older"


def test_autosaves_that_are_all_damaged_are_reported_and_kept_until_discarded(editor, qtbot):
    folder = abandon("Ford")
    folder.generations()[0].write_text("{")
    again = Driver(qtbot, start(None))
    qtbot.waitUntil(lambda: bool(again.banners))
    assert "are damaged" in again.banners[0] and str(folder.path) in again.banners[0]
    assert folder.generations()
    push(again.bench, "Discard")
    assert not folder.generations()


def test_the_last_edits_are_kept_and_a_few_from_long_before(home):
    folder = new_autosave_folder()
    for minute in range(40):
        folder.put(make_board(name=str(minute)), None)
        os.utime(folder.generations()[0], (minute * 60, minute * 60))
    assert [int(deadground.load(path).name) for path in folder.generations()] == [
        39,
        38,
        37,
        36,
        34,
        32,
        30,
        28,
    ]
    folder.remove()


def test_a_clean_exit_leaves_no_autosaves(editor, home):
    editor.keys("U")
    editor.click((500, 500))
    editor.bench.autosave.save().result()
    with editor.answering(press_button("Discard")):
        editor.bench.close()
    assert not list((home / "autosaves").iterdir())


def test_recovered_work_does_not_replace_a_newer_file_unasked(editor, qtbot, tmp_path):
    path = tmp_path / "ford.dgmap"
    folder = new_autosave_folder()
    folder.put(make_board(name="Recovered"), path)
    folder.lock.unlock()
    path.write_text(json.dumps(map_fields(name="Newer")))
    with editor.answering(press_button("Recover")):
        again = Driver(qtbot, start(None))
    assert "changed by another program" in again.banners[0]
    with again.answering(press_button("Cancel")):
        again.keys("Ctrl+S")
    assert deadground.load(path).name == "Newer"


def test_what_another_program_saved_before_the_crash_is_not_replaced_unasked(editor, qtbot, tmp_path):
    crash(path := tmp_path / "ford.dgmap", "shared")
    with editor.answering(press_button("Recover")):
        again = Driver(qtbot, start(None))
    with again.answering(press_button("Cancel")):
        again.keys("Ctrl+S")
    assert deadground.load(path).name == "Farm"


def test_recovering_an_earlier_autosave_keeps_the_later_ones_and_each_says_what_it_holds(
    editor, qtbot, tmp_path
):
    crash(tmp_path / "ford.dgmap")
    rows = []

    def recover(row):
        def answer(dialog):
            rows.append(
                [dialog.list.item(number).text().splitlines()[1] for number in range(dialog.list.count())]
            )
            dialog.list.setCurrentRow(row)
            push(dialog, "Recover")

        return answer

    with editor.answering(recover(2)):
        again = Driver(qtbot, start(None))
    assert len(again.board.units) == 1
    with again.answering(recover(0)):
        push(again.bench, "Show them")
    assert rows == [["Added Tank 3", "Added Tank 2", "The earliest that is kept"]] * 2
    assert [len(window.document.board.units) for window in open_windows[-2:]] == [1, 3]
