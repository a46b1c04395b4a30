"""Writes files, copies and prints in the background. A new job never cancels an earlier one."""

from collections import deque
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from PySide6.QtCore import QObject, Qt

from deadground.analysis.progress import Progress
from deadground.editor.background.jobs import Job, Result
from deadground.editor.background.tasks import Task
from deadground.editor.widgets.messages import ask
from deadground.errors import MapError

if TYPE_CHECKING:
    from deadground.editor.shell.workbench import Workbench

_TOPIC = "failed job"


class _QueuedJob(NamedTuple):
    doing: str
    work: Callable[[Progress], Any]
    done: Callable[[Any], object]


class JobQueue(QObject):
    """Runs jobs one after another, with their progress in the status bar."""

    def __init__(self, bench: "Workbench") -> None:
        super().__init__(bench)
        self._bench, self._task = bench, Task("", bench.new_worker())
        self._waiting: deque[_QueuedJob] = deque()
        bench.task_bar.watch(self._task)
        self._task.worker.busy_changed.connect(self._start_next, Qt.ConnectionType.QueuedConnection)
        bench.close_guards.insert(0, self._may_close)

    def add(self, doing: str, work: Callable[[Progress], Result], done: Callable[[Result], object]) -> None:
        """`doing` is such as "Writing ridge.png". A `MapError` from `work` becomes a banner."""
        self._bench.withdraw(_TOPIC)
        self._waiting.append(_QueuedJob(doing, work, done))
        self._start_next()

    def _start_next(self) -> None:
        if self._task.worker.is_busy or not self._waiting:
            return
        self._task.doing, work, done = self._waiting.popleft()
        failure = f"{self._task.doing} failed."

        def attempt(job: Job) -> Callable[[], object]:
            try:
                return partial(done, work(job.progress))
            except MapError as error:
                return partial(self._bench.notify, _TOPIC, f"{failure} {error}.")

        self._task.worker.start(attempt, self._finish)

    def _finish(self, report: Callable[[], object]) -> None:
        # The next one first, since a report may wait for an answer.
        self._start_next()
        report()

    def _may_close(self) -> bool:
        if not (self._task.worker.is_busy or self._waiting):
            return True
        detail = "Closing the window would stop it."
        return (
            ask(self._bench, f"{self._task.doing} is not finished.", detail, "Close anyway", "Cancel")
            == "Close anyway"
        )
