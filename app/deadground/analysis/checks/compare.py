"""What changes on one map between two rule sets or two conditions."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from deadground.analysis.checks.heat import Heat, table_samples, watchers
from deadground.analysis.matrix import Pair, who_sees_whom
from deadground.analysis.progress import Progress, between, quietly, stages
from deadground.analysis.sampling.samples import Samples
from deadground.analysis.sampling.survey import Survey, conditions_in_words
from deadground.model.records import differences
from deadground.rules.verdict import Verdict, headline


class ChangedPair(NamedTuple):
    before: Pair
    after: Pair

    def to_dict(self) -> dict[str, Any]:
        ends = {"observer": self.before.observer.id, "target": self.before.target.id}
        return ends | {"before": self.before.verdict.to_dict(), "after": self.after.verdict.to_dict()}


class ChangedGround(NamedTuple):
    """Shares of the table that a side's units see: under the first, and only under one or the other."""

    side: str
    before: float
    lost: float
    gained: float
    heat: Heat

    @property
    def after(self) -> float:
        return self.before - self.lost + self.gained


@dataclass(frozen=True)
class Comparison:
    before: str
    after: str
    pair_count: int
    pairs: list[ChangedPair]
    ground: list[ChangedGround]

    def to_dict(self) -> dict[str, Any]:
        shares = ("before", "after", "lost", "gained")
        return {
            "before": self.before,
            "after": self.after,
            "pairs": [pair.to_dict() for pair in self.pairs],
            "ground": [
                {"side": ground.side} | {name: round(getattr(ground, name), 4) for name in shares}
                for ground in self.ground
            ],
        }


def compare(
    first: Survey, second: Survey, progress: Progress = quietly, *, explain: bool = False
) -> Comparison:
    """The pairs whose sight, hearing or cover changes, and the ground that each side gains and loses."""
    before = who_sees_whom(first.context, between(progress, 0, 0.1), explain=explain)
    after = who_sees_whom(second.context, between(progress, 0.1, 0.2), explain=explain)
    pairs = [ChangedPair(a, b) for a, b in zip(before, after, strict=True) if _differ(a.verdict, b.verdict)]
    names = (_name(first, second), _name(second, first))
    samples = table_samples(first, 2 * len(first.board.units))
    sides = list(dict.fromkeys(unit.side for unit in first.board.units))
    ground = [
        _changed_ground(first, second, side, samples, names, stage)
        for side, stage in stages(sides, between(progress, 0.2, 1))
    ]
    return Comparison(*names, len(before), pairs, ground)


def changed_words(pair: Pair) -> str:
    """All of a verdict that counts as a change."""
    verdict = pair.verdict
    return headline(verdict) + (", and heard" if verdict.seen and verdict.heard else "")


def _differ(before: Verdict, after: Verdict) -> bool:
    """A field that only one rule set reports is no change for a target that both see."""
    if before.seen != after.seen or (not before.seen and bool(before.heard) != bool(after.heard)):
        return True
    both: list[tuple[object, object]] = [
        (before.heard, after.heard),
        *([(before.cover, after.cover)] if before.seen else []),
    ]
    both.append((before.spot_chance, after.spot_chance))
    return any(old != new and None not in (old, new) for old, new in both)


def _name(survey: Survey, other: Survey) -> str:
    """What sets it apart from the other."""
    changed = differences(other.board.conditions, survey.board.conditions)
    rules = survey.context.rules
    other_rules = other.context.rules
    title = rules.title if rules.id != other_rules.id or not changed else ""
    if rules.id == other_rules.id and rules is not other_rules and not isinstance(survey.rules, str | None):
        title = f"{rules.title} with house rules"
    return ", ".join(filter(None, (title, conditions_in_words(changed, survey.board.scale))))


def _changed_ground(
    first: Survey, second: Survey, side: str, samples: Samples, names: tuple[str, str], progress: Progress
) -> ChangedGround:
    board = first.board
    units = board.units_of(side)
    before, after = (
        watchers(survey.context, units, survey.stand_in, samples, stage) > 0
        for survey, stage in stages((first, second), progress)
    )
    change = after.astype(np.intp) - before
    heat = Heat(
        "change",
        f"Ground seen by {board.side(side).name}",
        f"At {samples.density(board.scale)}.",
        board.size,
        samples,
        change.astype(float),
        change + 1,
        (f"Only with {names[0]}", "No change", f"Only with {names[1]}"),
    )
    return ChangedGround(
        side, samples.share(before), samples.share(change < 0), samples.share(change > 0), heat
    )
