"""A value that may be too slow to work out between two events."""

from collections.abc import Callable
from typing import Generic

from deadground.editor.background.jobs import Result, Worker


class Trailing(Generic[Result]):
    """The last `value` stands in while a worker makes the next, and then `arrived` is called."""

    def __init__(self, worker: Worker, arrived: Callable[[], None]) -> None:
        self._worker, self._arrived = worker, arrived
        self.value: Result | None = None

    def now(self, make: Callable[[], Result]) -> Result:
        self._worker.cancel()
        self.value = make()
        return self.value

    def soon(self, make: Callable[[], Result]) -> None:
        """A running job is left to finish, or a steady drag would never show one. Ask again on arrival."""
        if not self._worker.is_busy:
            self._worker.start(lambda _: make(), self._receive)

    def forget(self) -> None:
        self._worker.cancel()
        self.value = None

    def _receive(self, value: Result) -> None:
        self.value = value
        self._arrived()
