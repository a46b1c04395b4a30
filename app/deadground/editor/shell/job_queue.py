"""Writes files, copies and prints in the background. A new job never cancels an earlier one."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple, TypeVar

from PySide6.QtCore import QObject, Qt

from deadground.analysis.progress import Progress
from deadground.editor.background.derived import CANCELLED, Derived
from deadground.editor.shell.frame import Frame
from deadground.editor.widgets.messages import ask

Result = TypeVar("Result")

_TOPIC = "failed job"


class _QueuedJob(NamedTuple):
    doing: str
    work: Callable[[Progress], Any]
    done: Callable[[Any], object]
    side: str | None


class JobQueue(QObject):
    """Runs jobs one after another, with their progress in the status bar."""

    def __init__(self, window: Frame) -> None:
        super().__init__(window)
        self._window = window
        self._result = Derived[Any](self, outlives_view=True)
        # The first is the one that is running.
        self._jobs: deque[_QueuedJob] = deque()
        # What a job says may name hidden units, so it waits until the side that asked is viewing again.
        self._reports: list[tuple[str | None, Callable[[], object]]] = []
        window.task_bar.watch(self._result)
        self._result.arrived.connect(self._finish)
        window.document.switched.connect(self._report, Qt.ConnectionType.QueuedConnection)
        window.close_guards.insert(0, self._may_close)

    def add(self, doing: str, work: Callable[[Progress], Result], done: Callable[[Result], object]) -> None:
        """`doing` is such as "Writing ridge.png". A `MapError` from `work` becomes a banner."""
        self._window.withdraw(_TOPIC)
        self._jobs.append(_QueuedJob(doing, work, done, self._window.document.side))
        if len(self._jobs) == 1:
            self._start_next()

    def _start_next(self) -> None:
        if self._jobs:
            self._result.doing, work, *_ = self._jobs[0]
            self._result.ask(object(), lambda job: work(job.progress))

    def _finish(self) -> None:
        doing, _, done, side = self._jobs.popleft()
        if not (error := self._result.error):
            self._reports.append((side, partial(done, self._result.value)))
        elif error is not CANCELLED:
            self._reports.append((side, partial(self._window.notify, _TOPIC, f"{doing} failed. {error}.")))
        # The next one first, since a report may wait for an answer.
        self._start_next()
        self._report()

    def _report(self) -> None:
        for entry in [entry for entry in self._reports if entry[0] == self._window.document.side]:
            self._reports.remove(entry)
            entry[1]()

    def _may_close(self) -> bool:
        if not self._jobs:
            return True
        question = f"{self._jobs[0].doing} is not finished."
        return (
            ask(self._window, question, "Closing the window would stop it.", "Close anyway", "Cancel")
            == "Close anyway"
        )
