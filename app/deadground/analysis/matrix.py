"""Who sees whom: each unit against each unit of another side."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import Any, NamedTuple

from deadground.analysis.progress import Progress, quietly, tracked
from deadground.errors import MapError
from deadground.model.forces.units import Unit
from deadground.rules.context import RulesContext
from deadground.rules.verdict import Verdict
from deadground.rules.visibility import judge_all

MAX_PAIRS = 500_000


class Pair(NamedTuple):
    observer: Unit
    target: Unit
    verdict: Verdict

    def to_dict(self) -> dict[str, Any]:
        return {"observer": self.observer.id, "target": self.target.id, **self.verdict.to_dict()}


def who_sees_whom(
    context: RulesContext, progress: Progress = quietly, *, explain: bool = False
) -> list[Pair]:
    """By observer and then by target. The verdicts have steps and a blocker only with `explain`."""
    board = context.board
    sizes = Counter(unit.side for unit in board.units)
    count = sum(size * (len(board.units) - size) for size in sizes.values())
    if count > MAX_PAIRS:
        raise MapError(f"has {count:,} opposing pairs, too many for one table (the limit is {MAX_PAIRS:,})")
    rows = {}
    for side in sizes:
        own = board.units_of(side)
        rows[side] = looks_between(context, own, board.enemies_of(side), explain=explain)
    return [pair for observer in tracked(board.units, progress) for pair in next(rows[observer.side])]


def looks_between(
    context: RulesContext, observers: Sequence[Unit], targets: Sequence[Unit], *, explain: bool = False
) -> Iterator[list[Pair]]:
    """For each observer in turn, its pair with each target."""
    judged = judge_all(context, observers, targets, explain=explain)
    for observer, verdicts in zip(observers, judged, strict=True):
        yield list(map(Pair._make, zip(repeat(observer), targets, verdicts)))
