"""Progress callbacks for long work, and ways to divide one among stages."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")

# Called with the fraction done. It may raise to cancel the work.
Progress = Callable[[float], None]


def quietly(fraction: float) -> None:
    """The callback for a caller that shows no progress."""


def between(progress: Progress, start: float, end: float) -> Progress:
    """The progress of one stage, which takes the whole from `start` to `end`."""
    return lambda fraction: progress(start + (end - start) * fraction)


def stages(items: Sequence[Item], progress: Progress) -> Iterator[tuple[Item, Progress]]:
    """Each item, with an equal part of the progress."""
    for done, item in enumerate(items):
        progress(done / len(items))
        yield item, between(progress, done / len(items), (done + 1) / len(items))
    progress(1)


def tracked(items: Sequence[Item], progress: Progress) -> Iterator[Item]:
    return (item for item, _ in stages(items, progress))
