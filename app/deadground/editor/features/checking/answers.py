"""A result computed in the background, and withdrawn when the map changes under it."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

from deadground.analysis.progress import Progress
from deadground.editor.background.jobs import Job, Worker
from deadground.editor.background.tasks import Task
from deadground.editor.widgets.messages import sentence
from deadground.errors import MapError

Result = TypeVar("Result")
Work = Callable[[Progress], Result]


class Answer(Task, Generic[Result]):
    """`basis` gives all that the result depends on, and `prepare` the work for the map as it now stands."""

    def __init__(
        self,
        doing: str,
        worker: Worker,
        basis: Callable[[], object],
        prepare: Callable[[], Work[Result]],
        arrived: Callable[[], None],
    ) -> None:
        super().__init__(doing, worker)
        self._basis, self._prepare, self._arrived = basis, prepare, arrived
        self._asked: object = None
        self._known: tuple[object, Result | None, str] = (None, None, "")
        # The last result that arrived, even if the map has changed since.
        self.latest: Result | None = None

    @property
    def value(self) -> Result | None:
        basis, value, _ = self._known
        return value if value is not None and basis == self._basis() else None

    @property
    def trouble(self) -> str:
        """The reason that there is no value, if it failed or was cancelled."""
        basis, _, trouble = self._known
        return trouble if trouble and basis == self._basis() else ""

    def keep_up(self, is_wanted: bool) -> None:
        basis = self._basis() if is_wanted else None
        if not is_wanted or basis == self._known[0]:
            self.worker.cancel()
        elif basis != self._asked or not self.worker.is_busy:
            self._asked, work = basis, self._prepare()

            def attempt(job: Job) -> tuple[Any, str]:
                try:
                    return work(job.progress), ""
                except MapError as error:
                    # Limits are worded to follow a file's name.
                    return None, sentence(f"the map {error}" if str(error).startswith("has ") else error)

            self.worker.start(attempt, lambda outcome: self._settle(basis, *outcome))

    def cancel(self) -> None:
        """It stays cancelled until the map changes or `retry` is called."""
        if self.worker.is_busy:
            self.worker.cancel()
            self._settle(self._asked, None, "Cancelled.")

    def retry(self) -> None:
        if self._known[2]:
            self._known = (None, None, "")

    def _settle(self, basis: object, value: Result | None, trouble: str) -> None:
        self._known = (basis, value, trouble)
        self.latest = self.latest if value is None else value
        self._arrived()
