"""Who sees whom: each unit against each unit of another side."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from deadground.analysis.progress import Progress, quietly, tracked
from deadground.model.errors import MapError
from deadground.model.units import Unit
from deadground.rules.queries import exact_lines, judge
from deadground.rules.setting import Setting
from deadground.rules.verdict import Verdict

MAX_PAIRS = 500_000
_GLANCED = ("heard", "cover")


class Pair(NamedTuple):
    observer: Unit
    target: Unit
    verdict: Verdict

    def to_dict(self) -> dict[str, Any]:
        return {"observer": self.observer.id, "target": self.target.id, **self.verdict.to_dict()}


def who_sees_whom(setting: Setting, progress: Progress = quietly, *, explain: bool = False) -> list[Pair]:
    """By observer and then by target. The verdicts are whole only with `explain`: see `glance`."""
    board = setting.board
    sizes = Counter(unit.side for unit in board.units)
    count = sum(size * (len(board.units) - size) for size in sizes.values())
    if count > MAX_PAIRS:
        raise MapError(f"has {count:,} opposing pairs, too many for one table (the limit is {MAX_PAIRS:,})")
    pairs: list[Pair] = []
    for observer in tracked(board.units, progress):
        if targets := board.enemies_of(observer.side):
            verdicts = (judge if explain else glance)(setting, observer, targets)
            pairs += (Pair(observer, *judged) for judged in zip(targets, verdicts, strict=True))
    return pairs


def glance(setting: Setting, observer: Unit, targets: Sequence[Unit]) -> list[Verdict]:
    """As `judge` in half the time, but sure to have only seen, reason, distance, bearing, heard and cover."""
    if not targets:
        return []
    xs, ys = np.array([target.at for target in targets], float).T
    verdicts: dict[int, Verdict] = {}
    delicate: set[int] = set()
    for index, lines in exact_lines(setting, observer, targets, xs, ys):
        profile, reach = lines.profile, lines.profile.rays.reach
        reasons = np.full(len(index), "clear", object)
        for failure, passing in reversed(setting.tests(lines).items()):
            reasons[~passing.holds(reach, profile.last)] = failure
        fields = setting.report(lines)
        heard, cover = (
            np.broadcast_to(lines.at_last_span(fields.get(name, np.asarray(None))), len(index))
            for name in _GLANCED
        )
        columns = (index, reasons, reach, np.degrees(profile.rays.angle) % 360, heard, cover)
        for place, reason, distance, bearing, is_heard, its_cover in zip(
            *(one.tolist() for one in columns), strict=True
        ):
            verdicts[place] = Verdict(
                seen=reason == "clear",
                reason=reason,
                distance=distance,
                bearing=bearing,
                heard=is_heard,
                cover=its_cover,
            )
        delicate.update(index[profile.tied | (reach == 0)].tolist())
    # Ties, and units on one spot, have rules of their own.
    if places := sorted(delicate):
        judged = judge(setting, observer, [targets[place] for place in places], explain=False)
        verdicts.update(zip(places, judged, strict=True))
    return [verdicts[place] for place in range(len(targets))]
