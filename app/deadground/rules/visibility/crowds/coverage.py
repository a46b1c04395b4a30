"""The ground that any of many observers sees. Joining their exact outlines would take far longer."""

import math
from collections.abc import Iterator, Sequence

from deadground.model.forces.units import Unit
from deadground.rules.context import RulesContext
from deadground.rules.visibility.crowds.casts import crowds_of
from deadground.rules.visibility.judging import is_any_part
from deadground.sight import Fineness, Region, scanned_union, sweep_many, trace

# Fewer observers than this have their exact outlines joined.
_FEWEST = 13
_DRAFT = Fineness(first_rays=128, rounds=3, doubt=2.2e-4)
_SETTLED = Fineness(first_rays=256, rounds=3, doubt=5e-5)
# On a square table.
_DRAFT_ROWS = 1000
_SETTLED_ROWS = 1600
# In rows.
_THINNING = 0.2


def is_crowd(context: RulesContext, observers: Sequence[Unit]) -> bool:
    return len(observers) >= _FEWEST and not is_any_part(context)


def crowd_views(
    context: RulesContext, observers: Sequence[Unit], target: Unit, *, draft: bool
) -> Iterator[Region]:
    """What each sees."""
    for crowd in crowds_of(context, observers, target):
        fans = sweep_many(crowd.viewpoints, context.board.size, crowd.seen, _DRAFT if draft else _SETTLED)
        for unit, fan in zip(crowd.table.units, fans, strict=True):
            yield trace([fan], unit.at)[0]


def covered(context: RulesContext, views: Sequence[Region], *, draft: bool) -> Region:
    size = context.board.size
    gap = math.sqrt(size[0] * size[1]) / (_DRAFT_ROWS if draft else _SETTLED_ROWS)
    return scanned_union(views, size, gap).thinned(gap * _THINNING)
