"""A large map is read and written in the background, and no work is lost meanwhile."""

import errno
import json
import os
import threading

import pytest

import deadground
from deadground.editor import map_files
from tests.boards import map_fields
from tests.editor.driver import press_button, push
from tests.editor.test_files import draw_something, opened


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setattr(map_files, "MOST_BYTES_AT_ONCE", 0)
    monkeypatch.setattr(map_files, "MOST_POINTS_AT_ONCE", 0)
    path = tmp_path / "ford.dgmap"
    path.write_text(json.dumps(map_fields(name="Ford", units=[{"id": "a", "at": [500, 500]}])))
    return path


def held(monkeypatch, name):
    """That function waits until the event is set."""
    gate = threading.Event()
    function = getattr(map_files, name)
    monkeypatch.setattr(map_files, name, lambda *given: gate.wait(30) and function(*given))
    return gate


@pytest.fixture
def edited(editor, file):
    opened(editor, file).settle()
    draw_something(editor)
    return editor


def test_work_done_while_a_map_is_read_is_asked_about(editor, file, monkeypatch):
    gate = held(monkeypatch, "load")
    draw_something(opened(editor, file))
    with editor.answering(press_button("Cancel")):
        gate.set()
    assert (len(editor.board.terrain), editor.document.path) == (1, None)


def test_a_bad_large_file_is_explained(editor, file):
    file.write_text(json.dumps(map_fields(terrain=[{"kind": "wods", "points": []}])))
    said = []
    with editor.answering(lambda dialog: (said.append(dialog.text()), push(dialog, "OK"))):
        editor.bench.files.open(file)
    assert "wods" in said[0]


def test_an_edit_made_during_a_save_leaves_the_map_unsaved(edited, file, monkeypatch):
    gate = held(monkeypatch, "save")
    saved = edited.board
    edited.keys("Ctrl+S")
    edited.drag((300, 1000), (500, 1200))
    gate.set()
    edited.qtbot.waitUntil(lambda: edited.message == "Saved ford.dgmap.")
    assert (deadground.load(file), len(edited.board.terrain)) == (saved, 2)
    assert edited.document.is_modified and not edited.banners
    edited.keys("Ctrl+S")
    edited.qtbot.waitUntil(lambda: not edited.document.is_modified)
    assert deadground.load(file) == edited.board


def test_closing_waits_for_the_save(edited, file, monkeypatch):
    opener = threading.Timer(0.2, held(monkeypatch, "save").set)
    saved = edited.board
    edited.keys("Ctrl+S")
    opener.start()
    assert edited.bench.close()
    assert deadground.load(file) == saved
    opener.join()


def test_a_save_that_fails_in_the_background_says_so(edited, file, monkeypatch):
    def disk_full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = file.read_bytes()
    said = []
    monkeypatch.setattr(os, "fsync", disk_full)
    with edited.answering(lambda dialog: (said.append(dialog.text()), push(dialog, "OK"))):
        edited.keys("Ctrl+S")
    assert "No space left" in said[0]
    assert (edited.document.is_modified, file.read_bytes()) == (True, before)
