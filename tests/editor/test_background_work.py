"""Background work waits for a busy window, and stops when it is no longer wanted."""

import itertools
import threading

import pytest
from PySide6.QtWidgets import QWidget

from deadground.checkpoints import with_checkpoints
from deadground.editor.background import foreground
from deadground.editor.background.derived import CANCELLED, Derived
from deadground.editor.background.foreground import FOREGROUND, writing_thread
from deadground.errors import MapError
from tests.editor.driver import flush


@pytest.fixture
def waiting(qapp, monkeypatch):
    """Set when work first waits for the window, which it then does for as long as it takes."""
    monkeypatch.setattr(foreground, "LONGEST_WAIT_SECONDS", 60)
    monkeypatch.setattr(foreground, "PING_SECONDS", 0)
    qapp.processEvents()
    waiting = threading.Event()
    wait = FOREGROUND.answered.wait
    monkeypatch.setattr(FOREGROUND.answered, "wait", lambda seconds: waiting.set() or wait(seconds))
    return waiting


def test_work_waits_until_the_window_is_back_in_its_event_loop(editor, waiting):
    editor.settle()
    total = Derived(editor.bench)
    total.ask(20, lambda _: sum(with_checkpoints(range(20))))
    assert waiting.wait(30)
    editor.qtbot.waitUntil(lambda: total.value == 190, timeout=30_000)


def test_a_write_does_not_wait_for_a_window_that_is_waiting_for_it(waiting):
    with writing_thread() as thread:
        total = thread.submit(lambda: sum(with_checkpoints(range(20))))
        assert waiting.wait(30)
        assert not total.done()
        with FOREGROUND.waiting():
            assert total.result(30) == 190


def test_endless_work_makes_way_for_the_next_job(editor):
    derived = Derived(editor.bench)
    begun = threading.Event()
    derived.ask(1, lambda _: begun.set() or sum(with_checkpoints(itertools.count())))
    assert begun.wait(30)
    derived.ask(2, lambda _: "next")
    editor.qtbot.waitUntil(lambda: derived.value == "next", timeout=30_000)


def test_only_the_answer_for_the_current_key_is_ever_the_value(editor):
    derived = Derived(editor.bench)
    gate = threading.Event()
    derived.ask("a", lambda _: "first")
    assert (derived.state, derived.value, derived.latest) == ("pending", None, None)
    editor.settle()
    assert (derived.state, derived.value) == ("fresh", "first")
    derived.ask("b", lambda _: gate.wait(30) and "second")
    assert (derived.state, derived.value, derived.latest) == ("stale", None, "first")
    derived.ask("c", lambda _: "third", patient=True)
    arrivals = []
    derived.arrived.connect(lambda: arrivals.append((derived.state, derived.value, derived.latest)))
    gate.set()
    editor.settle()
    assert arrivals == [("stale", None, "second"), ("fresh", "third", "third")]


def test_work_that_fails_or_is_cancelled_has_no_value(editor):
    def refuse(_):
        raise MapError("too many")

    derived = Derived(editor.bench)
    derived.put("a", "first")
    derived.ask("b", refuse)
    editor.settle()
    assert (derived.value, str(derived.error)) == (None, "too many")
    derived.ask("c", lambda _: sum(with_checkpoints(itertools.count())))
    derived.cancel()
    assert (derived.value, derived.error, derived.is_busy) == (None, CANCELLED, False)


def test_a_message_that_comes_as_the_task_bar_goes_is_not_printed_over_the_hint(editor):
    bench = editor.bench
    parts = bench.task_bar.findChildren(QWidget)
    for part in parts:
        part.show()
    flush()
    bench.say("Done.")
    for part in parts:
        part.hide()
    for _ in range(3):
        flush()
    assert not bench.hint.isVisible()
    bench.statusBar().clearMessage()
    assert bench.hint.isVisible()
