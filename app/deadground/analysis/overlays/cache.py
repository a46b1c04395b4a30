"""Results kept from one overlay to the next, so that moving one unit recomputes one."""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from deadground.analysis.overlays.overlay import Sighting
from deadground.rules.context import RulesContext

Kept = TypeVar("Kept")

_MOST_KEPT = 20_000


class OverlayCache:
    """One result for each slot, good while the terrain, the rules and its own inputs are unchanged."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, tuple[object, Any]] = {}
        self._world: object = None
        # The units whose enemies were last badged, and the badges, for drafts that cannot wait for new ones.
        self.last_badges: tuple[tuple[str, ...], Mapping[str, Sighting]] = (), {}
        self._lasting: dict[Hashable, tuple[object, Any]] = {}

    def has(self, context: RulesContext, slot: Hashable, inputs: object) -> bool:
        key = self._world_of(context), inputs
        kept = self._kept.get(slot)
        return kept is not None and kept[0] == key

    def get(
        self, context: RulesContext, slot: Hashable, inputs: object, work_out: Callable[[], Kept]
    ) -> Kept:
        return self.get_many(context, [(slot, inputs)], lambda _: [work_out()])[0]

    def get_many(
        self,
        context: RulesContext,
        wanted: Sequence[tuple[Hashable, object]],
        work_out: Callable[[list[int]], Iterable[Kept]],
    ) -> list[Kept]:
        """For each slot and its inputs. `work_out` is given the places of those that must be made afresh."""
        world = self._world_of(context)
        keys = [(world, inputs) for _, inputs in wanted]
        found: list[tuple[object, Any]] = [self._kept.get(slot, (None, None)) for slot, _ in wanted]
        if stale := [place for place, key in enumerate(keys) if found[place][0] != key]:
            for place, result in zip(stale, work_out(stale), strict=True):
                found[place] = self._kept[wanted[place][0]] = keys[place], result
        return [result for _, result in found]

    def has_lasting(self, slot: Hashable, inputs: object) -> bool:
        return slot in self._lasting and self._lasting[slot][0] == inputs

    def get_lasting(self, slot: Hashable, inputs: object, work_out: Callable[[], Kept]) -> Kept:
        """For a result about some other turn, which depends on `inputs` alone."""
        kept = self._lasting.get(slot)
        result: Kept = kept[1] if kept and kept[0] == inputs else work_out()
        # The newer inputs are kept, since equal ones are quicker to compare when they are the same objects.
        self._lasting[slot] = inputs, result
        return result

    def _world_of(self, context: RulesContext) -> object:
        board = context.board
        # By the terrain's identity, not its index's: two contexts of one map may each have built one.
        ground = id(board.terrain), board.terrain, board.spot_heights, context.parameters
        world = ground, board.conditions, board.size, board.grid, board.metres_per_inch
        if world != self._world or len(self._kept) > _MOST_KEPT:
            self._kept, self._world = {}, world
        return world
