"""Work done off the GUI thread, where only the newest request matters."""

import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from deadground.checkpoints import AT_CHECKPOINTS
from deadground.editor.background.foreground import FOREGROUND

Result = TypeVar("Result")


class _Cancelled(Exception):
    pass


class Job:
    """Passed to running work, so that it can report progress and notice cancellation."""

    def __init__(self, report: Callable[["Job", float, str], None], done: Callable[[Any], None]) -> None:
        self._report = report
        self.done = done
        self.cancelled = threading.Event()

    def checkpoint(self) -> None:
        """Raises if the job was cancelled."""
        FOREGROUND.give_way()
        if self.cancelled.is_set():
            raise _Cancelled

    def progress(self, fraction: float, text: str = "") -> None:
        self.checkpoint()
        self._report(self, fraction, text)


class Worker(QObject):
    """Runs one job at a time. A cancelled job's result is never delivered. Work must touch no widget."""

    progressed = Signal(float, str)
    busy_changed = Signal(bool)
    failed = Signal(object)
    _reported = Signal(object, float, str)
    _finished = Signal(object, object, object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._thread = ThreadPoolExecutor(1, "deadground")
        self._job: Job | None = None
        self._is_closed = False
        self._reported.connect(self._pass_on_progress, Qt.ConnectionType.QueuedConnection)
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def is_busy(self) -> bool:
        return self._job is not None

    def start(self, work: Callable[[Job], Result], done: Callable[[Result], None]) -> None:
        """Cancel the running job and start this one. `done` is called on the GUI thread."""
        if self._is_closed:
            return
        if self._job:
            self._job.cancelled.set()
        self._job = Job(self._reported.emit, done)
        self._thread.submit(self._run, self._job, work)
        self.busy_changed.emit(True)

    def cancel(self) -> None:
        if self._job:
            self._job.cancelled.set()
            self._job = None
            self.busy_changed.emit(False)

    def close(self) -> None:
        """Cancel, and wait for the thread to end."""
        self._is_closed = True
        self.cancel()
        with FOREGROUND.waiting():
            self._thread.shutdown(cancel_futures=True)

    def _run(self, job: Job, work: Callable[[Job], Any]) -> None:
        AT_CHECKPOINTS.set(job.checkpoint)
        try:
            job.checkpoint()
            self._finished.emit(job, work(job), None)
        except _Cancelled:
            pass
        except Exception as error:
            self._finished.emit(job, None, error)

    def _pass_on_progress(self, job: Job, fraction: float, text: str) -> None:
        if job is self._job:
            self.progressed.emit(fraction, text)

    def _deliver(self, job: Job, result: object, error: Exception | None) -> None:
        if job is not self._job:
            return
        self._job = None
        self.busy_changed.emit(False)
        if error:
            self.failed.emit(error)
        else:
            job.done(result)
