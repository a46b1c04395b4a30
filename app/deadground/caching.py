"""Caches that threads may share, and that never make one wait for another."""

import functools
from collections import deque
from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

__all__ = ["KeptResults", "RecentResults", "cached_property"]

Item = TypeVar("Item")
Result = TypeVar("Result")


class RecentResults(Generic[Result]):
    """The last few that were worked out. Keys are compared, so unlike `lru_cache` it need not hash them."""

    def __init__(self, size: int) -> None:
        self._kept: deque[tuple[object, Result]] = deque(maxlen=size)

    def get(self, key: object, compute: Callable[[], Result]) -> Result:
        # A copy, since another thread may add one meanwhile.
        for known, result in list(self._kept):
            if known == key:
                return result
        result = compute()
        self._kept.appendleft((key, result))
        return result


class KeptResults(Generic[Result]):
    """For work that is quicker in bulk. It starts afresh when it holds more than `most`."""

    def __init__(self, most: int) -> None:
        self._most = most
        self._kept: dict[Hashable, Result] = {}

    def get(
        self, keys: Sequence[Hashable], items: Sequence[Item], compute: Callable[[list[Item]], list[Result]]
    ) -> list[Result]:
        """One for each item. `compute` is given those whose keys are new."""
        if len(self._kept) > self._most:
            self._kept = {}
        # Another thread may start afresh meanwhile.
        kept = self._kept
        if new := {key: item for key, item in zip(keys, items, strict=True) if key not in kept}:
            kept.update(zip(new, compute(list(new.values())), strict=True))
        return [kept[key] for key in keys]


if TYPE_CHECKING:
    from functools import cached_property
else:

    class cached_property(functools.cached_property):
        """Python 3.11's holds one lock for all instances, so a drag would wait for a worker's fan.

        A `Record` must use Python's own, since Pydantic takes any other for a field.
        """

        def __get__(self, instance: Any, owner: type | None = None) -> Any:
            if instance is None:
                return self
            value = instance.__dict__[self.attrname] = self.func(instance)
            return value
