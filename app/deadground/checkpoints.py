"""Places where long work can be paused or stopped by whoever runs its thread."""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

Item = TypeVar("Item")

# What this thread does at a checkpoint. It may wait, or raise.
AT_CHECKPOINTS: ContextVar[Callable[[], None]] = ContextVar("at checkpoints", default=lambda: None)


def checkpoint() -> None:
    AT_CHECKPOINTS.get()()


def with_checkpoints(items: Iterable[Item]) -> Iterator[Item]:
    for item in items:
        checkpoint()
        yield item
