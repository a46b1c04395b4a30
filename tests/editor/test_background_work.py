"""Background work waits for a busy window, and stops when it is no longer wanted."""

import itertools
import threading

import pytest

from deadground.checkpoints import with_checkpoints
from deadground.editor.background import foreground
from deadground.editor.background.foreground import FOREGROUND, writing_thread


@pytest.fixture
def waiting(qapp, monkeypatch):
    """Set when work first waits for the window, which it then does for as long as it takes."""
    monkeypatch.setattr(foreground, "_LONGEST_WAIT_SECONDS", 60)
    monkeypatch.setattr(foreground, "_PING_SECONDS", 0)
    qapp.processEvents()
    waiting, wait = threading.Event(), FOREGROUND._answered.wait
    monkeypatch.setattr(FOREGROUND._answered, "wait", lambda seconds: waiting.set() or wait(seconds))
    return waiting


def test_work_waits_until_the_window_is_back_in_its_event_loop(editor, waiting):
    editor.settle()
    totals = []
    editor.bench.new_worker().start(lambda _: sum(with_checkpoints(range(20))), totals.append)
    assert waiting.wait(30)
    editor.qtbot.waitUntil(lambda: totals == [190], timeout=30_000)


def test_a_write_does_not_wait_for_a_window_that_is_waiting_for_it(waiting):
    with writing_thread() as thread:
        total = thread.submit(lambda: sum(with_checkpoints(range(20))))
        assert waiting.wait(30)
        assert not total.done()
        with FOREGROUND.waiting():
            assert total.result(30) == 190


def test_endless_work_makes_way_for_the_next_job(editor):
    worker, begun, results = editor.bench.new_worker(), threading.Event(), []
    worker.start(lambda _: begun.set() or sum(with_checkpoints(itertools.count())), results.append)
    assert begun.wait(30)
    worker.start(lambda _: "next", results.append)
    editor.qtbot.waitUntil(lambda: results == ["next"], timeout=30_000)
