"""The one kind of background result: a value worked out from a key, which is fresh, stale or pending."""

import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any, Generic, Literal, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from deadground.checkpoints import AT_CHECKPOINTS
from deadground.editor.background.foreground import FOREGROUND
from deadground.errors import MapError
from deadground.rules.cache import ResultCache

Value = TypeVar("Value")
State = Literal["fresh", "stale", "pending"]

# The error of a value whose work the user has cancelled.
CANCELLED = MapError("cancelled")
_NO_KEY = object()


class _Cancelled(Exception):
    pass


class Job:
    """What running work is given. Its `cache` is its own, and holds what earlier work left there."""

    def __init__(self, key: object, cache: ResultCache, report: Callable[["Job", float, str], None]) -> None:
        self.key = key
        self.cache = cache
        self.is_cancelled = False
        self._report = report

    def checkpoint(self) -> None:
        """Waits while the window is busy, and raises if the job is no longer wanted."""
        FOREGROUND.give_way()
        if self.is_cancelled:
            raise _Cancelled

    def progress(self, fraction: float, text: str = "") -> None:
        self.checkpoint()
        self._report(self, fraction, text)


class Derived(QObject, Generic[Value]):
    """Call `ask` with a key, which is all that the value depends on, and a function that works it out.

    `value` is None until the answer for that very key has come, so nothing pending can pass for an answer.
    The function runs on a thread of its own. It must touch no widget, and read only immutable values.
    It is cleared when its window shows another map or another side's view, so it cannot leak a secret.
    """

    # An answer has come from the worker, or the user has cancelled it. `ask(at_once=True)` does not emit it.
    arrived = Signal()
    progressed = Signal(float, str)
    busy_changed = Signal()
    _reported = Signal(object, float, str)
    _finished = Signal(object, object, object)

    def __init__(self, parent: QObject, doing: str = "", *, outlives_view: bool = False) -> None:
        """`doing` is for the progress bar, such as "Making the heat map".

        Work that `outlives_view`, such as reading or writing a file, is not cleared with the rest.
        """
        super().__init__(parent)
        self.doing = doing
        self.outlives_view = outlives_view
        # The last value that came, even if it is stale. Show it only as what it is.
        self.latest: Value | None = None
        self._key: object = _NO_KEY
        self._is_fresh = False
        self._error: MapError | None = None
        self._cache = ResultCache()
        self._job: Job | None = None
        self._next: Callable[[Job], Value] | None = None
        self._thread = ThreadPoolExecutor(1, "deadground")
        self._is_closed = False
        self._reported.connect(self._pass_on_progress, Qt.ConnectionType.QueuedConnection)
        self._finished.connect(self._receive, Qt.ConnectionType.QueuedConnection)

    @property
    def state(self) -> State:
        return "fresh" if self._is_fresh else "pending" if self.latest is None else "stale"

    @property
    def value(self) -> Value | None:
        return self.latest if self._is_fresh and not self._error else None

    @property
    def error(self) -> MapError | None:
        """Why a fresh answer has no value."""
        return self._error if self._is_fresh else None

    @property
    def is_busy(self) -> bool:
        return self._job is not None

    def ask(
        self, key: object, work: Callable[[Job], Value], *, at_once: bool = False, patient: bool = False
    ) -> None:
        """Work out the value for `key`, unless it is known or under way.

        `at_once` does so on this thread, for work known to be quick. `patient` lets a running job finish
        first, so that a steady drag still gets stale values to show.
        """
        is_same = self._set_key(key)
        if self._is_closed or self._is_fresh or (is_same and self._job and not at_once):
            return
        if at_once:
            self._stop()
            job = Job(key, self._cache, lambda *_: None)
            self._keep(job, *_attempt(work, job))
        elif patient and self._job:
            self._next = work
        else:
            self._start(work)

    def expect(self, key: object) -> None:
        """Stop any work, and count the value as stale unless it is the one for `key`."""
        self._set_key(key)
        self._stop()

    def put(self, key: object, value: Value) -> None:
        """Store a value for `key` that the caller has worked out itself."""
        self.expect(key)
        self._keep(Job(key, self._cache, lambda *_: None), value, None)

    def clear(self) -> None:
        """Forget the value, so that it cannot stand in for the next."""
        self.expect(_NO_KEY)
        self.latest = None

    def cancel(self) -> None:
        """It stays cancelled until the key changes or `retry` is called."""
        if self._job:
            self._stop()
            self._is_fresh = True
            self._error = CANCELLED
            self.arrived.emit()

    def retry(self) -> None:
        self._is_fresh = self._is_fresh and not self._error

    def close(self, *, wait: bool) -> None:
        """Stop for good. The thread must have ended, by `wait`, before this object is deleted."""
        self._is_closed = True
        self._stop()
        with FOREGROUND.waiting():
            self._thread.shutdown(wait, cancel_futures=True)

    def _set_key(self, key: object) -> bool:
        is_same = key is self._key or key == self._key
        # The newer key is kept even if equal, since keys compare fastest when they hold the same objects.
        if is_same and self._job and self._job.key is self._key:
            self._job.key = key
        self._key = key
        self._is_fresh = self._is_fresh and is_same
        return is_same

    def _start(self, work: Callable[[Job], Value]) -> None:
        if self._job:
            self._job.is_cancelled = True
        self._next = None
        self._job = Job(self._key, self._cache.copy(), self._reported.emit)
        self._thread.submit(self._run, self._job, work)
        self.busy_changed.emit()

    def _stop(self) -> None:
        self._next = None
        if self._job:
            self._job.is_cancelled = True
            self._job = None
            self.busy_changed.emit()

    def _run(self, job: Job, work: Callable[[Job], Value]) -> None:
        AT_CHECKPOINTS.set(job.checkpoint)
        with suppress(_Cancelled):
            job.checkpoint()
            self._finished.emit(job, *_attempt(work, job))

    def _pass_on_progress(self, job: Job, fraction: float, text: str) -> None:
        if job is self._job:
            self.progressed.emit(fraction, text)

    def _receive(self, job: Job, value: Value | None, error: MapError | None) -> None:
        if job is self._job:
            self._job = None
            self._keep(job, value, error)
            if self._next:
                self._start(self._next)
            self.busy_changed.emit()
            self.arrived.emit()

    def _keep(self, job: Job, value: Value | None, error: MapError | None) -> None:
        self.latest = self.latest if error else value
        self._error = error
        self._cache = job.cache
        self._is_fresh = job.key is self._key


def _attempt(work: Callable[[Job], Value], job: Job) -> tuple[Value | None, MapError | None]:
    try:
        return work(job), None
    except MapError as error:
        return None, error
    except Exception as error:
        # A library may have wrapped the exception that a checkpoint raised.
        if job.is_cancelled:
            raise _Cancelled from None
        sys.excepthook(type(error), error, error.__traceback__)
        return None, MapError("an unexpected error stopped this")


def background_work(window: QObject) -> list[Derived[Any]]:
    return list(window.findChildren(Derived))


def forget_answers(window: QObject) -> None:
    """Its document calls this before it shows another map, or another side's view."""
    for derived in background_work(window):
        if not derived.outlives_view:
            derived.clear()


def finish_background_work(window: QObject) -> None:
    """Call this when a window closes."""
    for derived in background_work(window):
        derived.close(wait=True)
