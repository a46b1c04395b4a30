"""Results kept from one question to the next, so that moving one unit recomputes one."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, TypeVar

Result = TypeVar("Result")

_MOST_KEPT = 20_000


class ResultCache:
    """One result in each slot, good while its key is unchanged.

    A cache belongs to one thread. Give a worker a `copy`, and take that back with the worker's result.
    """

    def __init__(self) -> None:
        self._kept: dict[Hashable, tuple[object, Any]] = {}

    def copy(self) -> "ResultCache":
        other = ResultCache()
        if len(self._kept) <= _MOST_KEPT:
            other._kept = self._kept.copy()
        return other

    def has(self, slot: Hashable, key: object) -> bool:
        return slot in self._kept and self._kept[slot][0] == key

    def get(self, slot: Hashable, key: object, compute: Callable[[], Result]) -> Result:
        return self.get_many([(slot, key)], lambda _: [compute()])[0]

    def get_best(self, slot: Hashable, key: object, compute: Callable[..., Result], *, draft: bool) -> Result:
        """`compute` takes `draft`. One that is kept in full serves for a draft too."""
        draft = draft and not self.has((slot, False), key)
        return self.get((slot, draft), key, lambda: compute(draft=draft))

    def get_many(
        self, wanted: Sequence[tuple[Hashable, object]], compute: Callable[[list[int]], Iterable[Result]]
    ) -> list[Result]:
        """For each slot and key. `compute` is given the positions of those that are not kept."""
        missing = [position for position, entry in enumerate(wanted) if not self.has(*entry)]
        computed = dict(zip(missing, compute(missing), strict=True)) if missing else {}
        results = []
        for position, (slot, key) in enumerate(wanted):
            results.append(computed[position] if position in computed else self._kept[slot][1])
            # The newer key is kept, since equal keys compare fastest when they hold the same objects.
            self._kept[slot] = key, results[-1]
        return results
