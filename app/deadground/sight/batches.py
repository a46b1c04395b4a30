"""Keeps the memory of a cast bounded, however deeply terrain overlaps."""

import math
from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np

Worked = TypeVar("Worked")

_MOST_RAYS = 1024
_MOST_ENTRIES = 250_000

# Once it has freed a block this large, glibc keeps freed memory for reuse. Otherwise each batch's arrays are
# mapped afresh, which takes a fifth of a heat map's time.
np.empty(12 << 20, np.uint8)


class _TooLarge(Exception):
    def __init__(self, entries: int) -> None:
        self.entries = entries


def require_modest(entries: int, rays: int) -> None:
    """Call before making arrays of that many entries for these rays. `in_batches` then tries fewer."""
    if entries > _MOST_ENTRIES and rays > 1:
        raise _TooLarge(entries)


def in_batches(count: int, work: Callable[[slice], Worked], size: int = _MOST_RAYS) -> Iterator[Worked]:
    """`work` on one slice of `count` rays after another, each small enough for `require_modest`."""
    done = 0
    most = size
    while done < count:
        size = min(size, count - done)
        try:
            outcome = work(slice(done, done + size))
        except _TooLarge as large:
            size = max(1, size // math.ceil(1.5 * large.entries / _MOST_ENTRIES))
            continue
        yield outcome
        done = done + size
        size = min(most, size + size // 4 + 1)
