"""The difference between two maps. An edit is described once, and everything that follows it reads that."""

from itertools import compress
from operator import is_not
from typing import Generic

import numpy as np

from deadground.arrays import Ints
from deadground.caching import cached_property
from deadground.model.board import Board
from deadground.model.thing_list import Member, ThingList


class ListChange(Generic[Member]):
    """How the pieces or the units differ. Maps share what an edit did not touch, so identity tells."""

    def __init__(self, before: ThingList[Member], after: ThingList[Member]) -> None:
        self.before: ThingList[Member] = before
        self.after: ThingList[Member] = after

    def __bool__(self) -> bool:
        return self.before is not self.after

    @cached_property
    def sources(self) -> Ints:
        """For each member of `after`, its position in `before`, or -1 if it is new or edited."""
        if len(self.before) != len(self.after):
            known = {id(thing): place for place, thing in enumerate(self.before)}
            return np.array([known.get(id(thing), -1) for thing in self.after], np.intp)
        sources = np.arange(len(self.after))
        if self:
            sources[list(compress(range(len(sources)), map(is_not, self.before, self.after)))] = -1
        return sources

    @cached_property
    def new_places(self) -> list[int]:
        """The positions in `after` of the new and the edited."""
        return np.flatnonzero(self.sources < 0).tolist()

    @cached_property
    def added(self) -> list[Member]:
        """The new members, and the edited ones as they are now."""
        return [self.after[place] for place in self.new_places]

    @cached_property
    def removed(self) -> list[Member]:
        """The deleted members, and the edited ones as they were."""
        is_gone = np.ones(len(self.before), bool)
        is_gone[self.sources[self.sources >= 0]] = False
        return [self.before[place] for place in np.flatnonzero(is_gone).tolist()]


class MapChange:
    """One step from `before` to `after`: an edit, an undo or a frame of a drag."""

    def __init__(self, before: Board, after: Board) -> None:
        self.before = before
        self.after = after
        self.terrain = ListChange(before.terrain, after.terrain)
        self.units = ListChange(before.units, after.units)

    @cached_property
    def fields(self) -> frozenset[str]:
        """The names of the map's fields that may differ, such as "units" or "conditions"."""
        return frozenset(
            name for name in Board.model_fields if getattr(self.before, name) is not getattr(self.after, name)
        )

    def release(self) -> None:
        """Free the caches that only `before` uses, so that a long undo history stays small."""
        self.before.forget()
        for change in (self.terrain, self.units):
            if change:
                change.before.forget()
