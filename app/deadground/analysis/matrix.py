"""Who sees whom: each unit against each unit of another side."""

from collections import Counter
from typing import Any, NamedTuple

from deadground.analysis.progress import Progress, quietly, tracked
from deadground.errors import MapError
from deadground.model.units import Unit
from deadground.rules.context import RulesContext
from deadground.rules.queries import judge
from deadground.rules.verdict import Verdict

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
    pairs: list[Pair] = []
    for observer in tracked(board.units, progress):
        if targets := board.enemies_of(observer.side):
            verdicts = judge(context, observer, targets, explain=explain)
            pairs += (Pair(observer, *judged) for judged in zip(targets, verdicts, strict=True))
    return pairs
