"""Opening, saving, and never losing work."""

import errno
import json
import os
import sys
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPoint, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication, QToolButton

import deadground
from deadground.bundled import MAPS
from deadground.editor.application import start
from deadground.editor.faults import Faults
from tests.boards import map_fields
from tests.editor.driver import LEFT, NONE, Driver, enter_file, press_button, push
from tests.games import game


@pytest.fixture
def file(tmp_path):
    path = tmp_path / "ford.dgmap"
    path.write_text(
        json.dumps(map_fields(name="Ford", notes={"by": "me"}, units=[{"id": "a", "at": [500, 500]}]))
    )
    return path


def opened(editor, path):
    with editor.answering(enter_file(path)):
        editor.keys("Ctrl+O")
    return editor


def draw_something(editor):
    editor.keys("B")
    editor.drag((1000, 1000), (1200, 1200))


def drop(editor, path):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path))])
    copy = Qt.DropAction.CopyAction
    QApplication.sendEvent(editor.bench, QDragEnterEvent(QPoint(300, 300), copy, data, LEFT, NONE))
    QApplication.sendEvent(editor.bench, QDropEvent(QPointF(300, 300), copy, data, LEFT, NONE))
    QApplication.processEvents()


def test_the_first_start_shows_an_example_with_a_unit_s_overlays(editor, qtbot):
    first = Driver(qtbot, start(None))
    assert first.bench.windowTitle() == "Mill Ridge[*] – Deadground"
    assert (first.view.selection, first.document.path) == (("panther",), None)
    assert {"seen", "dead", "sound"} <= {shade.style for shade in first.settle().shades}


def test_a_later_start_opens_the_last_map(editor, file, qtbot):
    opened(editor, file)
    assert start(None).document.path == file


def test_open_edit_and_save_keeps_unknown_fields(editor, file):
    draw_something(opened(editor, file))
    assert editor.bench.isWindowModified()
    editor.keys("Ctrl+S")
    assert not editor.bench.isWindowModified()
    assert deadground.load(file) == editor.board
    assert json.loads(file.read_text())["notes"] == {"by": "me"}


def test_save_as_adds_the_ending_and_the_file_is_then_recent(editor, tmp_path):
    draw_something(editor)
    with editor.answering(enter_file(tmp_path / "R&D")):
        editor.keys("Ctrl+S")
    editor.open()
    editor.menu("File", "Open recent", f"RD.dgmap ({tmp_path})")
    assert (editor.document.path, len(editor.board.terrain)) == (tmp_path / "R&D.dgmap", 1)


def test_a_failed_save_leaves_the_old_file_whole_and_the_work_open(editor, file, monkeypatch):
    before = file.read_bytes()
    draw_something(opened(editor, file))

    def disk_full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    def read_it(dialog):
        assert "No space left" in dialog.text()
        push(dialog, "OK")

    monkeypatch.setattr(os, "fsync", disk_full)
    with editor.answering(press_button("Save"), read_it):
        editor.bench.close()
    assert editor.bench.isVisible()
    assert editor.document.is_modified
    assert (file.read_bytes(), list(file.parent.iterdir())) == (before, [file])


def test_a_bad_file_is_explained_and_the_open_map_stays(editor, file):
    draw_something(editor)
    file.write_text(json.dumps(map_fields(terrain=[{"kind": "wods", "points": []}])))

    def read_it(dialog):
        assert 'ford.dgmap: terrain[0].kind: unknown word "wods"; did you mean "woods"?' in dialog.text()
        push(dialog, "OK")

    with editor.answering(enter_file(file), read_it):
        editor.keys("Ctrl+O")
    assert len(editor.board.terrain) == 1


def open_example(editor):
    menu = editor.bench.menus.menu("File/Examples")
    menu.popup(editor.bench.pos())
    buttons = menu.findChildren(QToolButton)
    assert len(buttons) == len(list(MAPS.glob("*.dgmap")))
    assert not any(button.icon().isNull() for button in buttons)
    editor.qtbot.mouseClick(buttons[-1], LEFT)


@pytest.mark.parametrize("way_out", ["new", "open", "drop", "example", "close", "quit"])
def test_every_way_out_asks_about_unsaved_work(editor, file, way_out):
    draw_something(editor)
    before = [enter_file(file)] if way_out == "open" else []
    with editor.answering(*before, press_button("Cancel")):
        {
            "new": lambda: editor.keys("Ctrl+N"),
            "open": lambda: editor.keys("Ctrl+O"),
            "drop": lambda: drop(editor, file),
            "example": lambda: open_example(editor),
            "close": editor.bench.close,
            "quit": lambda: editor.keys("Ctrl+Q"),
        }[way_out]()
    assert editor.bench.isVisible()
    assert len(editor.board.terrain) == 1


def test_a_dropped_map_opens_and_an_example_opens_as_a_copy(editor, file):
    drop(editor, file)
    assert editor.document.path == file
    open_example(editor)
    assert (editor.board.rules, editor.document.path) == ("warstrike", None)


def change_on_disk(file):
    newer = file.with_suffix(".new")
    newer.write_text(json.dumps(map_fields(name="Changed elsewhere")))
    newer.replace(file)


def test_a_change_on_disk_is_noticed_and_reloading_can_be_undone(editor, file):
    draw_something(opened(editor, file))
    change_on_disk(file)
    editor.qtbot.waitUntil(lambda: editor.banners == ["ford.dgmap has been changed by another program."])
    push(editor.bench, "Reload")
    assert (editor.board.name, editor.document.is_modified, editor.banners) == (
        "Changed elsewhere",
        False,
        [],
    )
    editor.keys("Ctrl+Z")
    assert len(editor.board.terrain) == 1


def test_saving_over_a_change_on_disk_asks_first(editor, file):
    draw_something(opened(editor, file))
    change_on_disk(file)
    with editor.answering(press_button("Cancel")):
        editor.keys("Ctrl+S")
    assert deadground.load(file).name == "Changed elsewhere"
    with editor.answering(press_button("Replace")):
        editor.keys("Ctrl+S")
    assert deadground.load(file).name == "Ford"


@pytest.mark.parametrize("reloads", [False, True])
def test_a_map_whose_file_was_cut_short_is_unsaved_and_autosaved(editor, file, reloads):
    opened(editor, file)
    file.write_text(file.read_text()[:30])
    editor.qtbot.waitUntil(lambda: bool(editor.banners))
    if reloads:
        with editor.answering(press_button("OK")):
            push(editor.bench, "Reload")
    editor.bench.autosave.save().result()
    assert deadground.load(editor.bench.autosave.folder.generations()[0]).name == "Ford"
    with editor.answering(press_button("Save"), press_button("Replace")):
        editor.bench.close()
    assert deadground.load(file).name == "Ford"


def test_closing_asks_even_before_the_change_on_disk_was_heard_of(editor, file):
    def read_it(dialog):
        assert "no longer holds this map" in dialog.text()
        push(dialog, "Cancel")

    opened(editor, file)
    file.write_text("")
    with editor.answering(read_it):
        editor.bench.close()
    assert editor.bench.isVisible()


def test_a_file_that_comes_back_the_same_is_saved_again(editor, file):
    content = file.read_bytes()
    opened(editor, file)
    file.write_text("")
    editor.qtbot.waitUntil(lambda: editor.document.is_modified)
    file.write_bytes(content)
    editor.qtbot.waitUntil(lambda: not editor.document.is_modified)
    assert not editor.banners


def test_a_start_says_why_the_last_map_did_not_open(editor, file, qtbot):
    opened(editor, file).open()
    file.write_text("[]")
    (banner,) = Driver(qtbot, start(None)).banners
    assert "ford.dgmap: is not a Deadground map" in banner


def test_a_deleted_file_leaves_the_map_unsaved(editor, file):
    opened(editor, file)
    file.unlink()
    editor.qtbot.waitUntil(lambda: editor.document.is_modified)
    assert "moved or deleted" in editor.banners[0]


@pytest.mark.qt_no_exception_capture
def test_an_error_while_painting_is_logged_once_with_no_dialog_and_the_work_is_autosaved(
    editor, home, monkeypatch
):
    faults = Faults()
    monkeypatch.setattr(sys, "excepthook", faults.report)
    draw_something(editor)
    editor.canvas.add_layer(5, lambda painter, viewport: 1 / 0)
    for _ in range(3):
        editor.canvas.viewport().repaint()
    editor.qtbot.waitUntil(lambda: len(editor.banners) == 1)
    assert QApplication.activeModalWidget() is None
    assert (home / "errors.log").read_text().count("ZeroDivisionError") == 1
    editor.qtbot.waitUntil(lambda: bool(editor.bench.autosave.folder.generations()))
    editor.bench.hide()


def test_a_title_of_only_punctuation_is_saved_as_a_map(editor):
    def cancel(dialog):
        assert Path(dialog.selectedFiles()[0]).name == "map.dgmap"
        dialog.reject()

    with editor.open(name="?!").answering(cancel):
        editor.keys("Ctrl+S")


def test_a_game_opens_on_the_turn_where_it_was_left(editor, tmp_path):
    deadground.save(game(), path := tmp_path / "game.dgmap")
    opened(editor, path).keys(".")
    editor.keys(".")
    editor.open()
    assert opened(editor, path).document.turn == 2
