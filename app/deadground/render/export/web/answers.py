"""All that the page says of a unit. The rules work it out here, so that the page's script knows no rule."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from deadground.analysis.knowledge.contacts import contact_of
from deadground.analysis.matrix import Pair, looks_between
from deadground.analysis.overlays.overlay import Shade
from deadground.analysis.overlays.sound_shades import sound_shades
from deadground.model.forces.stand_ins import usual_unit
from deadground.model.forces.units import Unit
from deadground.rules.cache import ResultCache
from deadground.rules.context import RulesContext
from deadground.rules.verdict import Verdict, deciding_first, headline, in_brief
from deadground.rules.visibility import fan_of, judge
from deadground.sight import Region

# Besides those that it notices, a unit lists the nearest enemies, up to this many in all.
_MOST_LISTED = 8
_ORDER = ("seen", "heard", "hidden")


class ContactLine(NamedTuple):
    enemy: str
    contact: str
    distance: str
    reason: str


class Answers(NamedTuple):
    """`heard` is the outline of its sound, if it has or could make any."""

    seen: Sequence[Region]
    heard: Shade | None
    contacts: list[ContactLine]


def answers_on(
    context: RulesContext, cache: ResultCache, in_detail: Collection[str]
) -> Iterator[tuple[Unit, Answers]]:
    """For each unit of one turn's map. `cache` keeps the views of those that stand still.

    A unit whose id is not `in_detail` gets a draft of its view, and its contacts' reasons in a word or two.
    """
    board = context.board
    target = usual_unit(board.units, "infantry")

    def shapes(unit: Unit) -> tuple[Sequence[Region], Shade | None]:
        draft = unit.id not in in_detail

        def work_out() -> tuple[Sequence[Region], Shade | None]:
            sounds = sound_shades(context, unit, draft=True, in_detail=False)
            return fan_of(context, unit, target, draft=draft).seen, next(iter(sounds), None)

        return cache.get(("shapes", unit.id), (context.key, unit, target, draft), work_out)

    for side in dict.fromkeys(unit.side for unit in board.units):
        own = board.units_of(side)
        enemies = board.enemies_of(side)
        rows = looks_between(context, own, enemies) if enemies else [[] for _ in own]
        for unit, pairs in zip(own, rows, strict=True):
            yield unit, Answers(*shapes(unit), _contacts(context, pairs, explain=unit.id in in_detail))


def _contacts(context: RulesContext, pairs: Sequence[Pair], *, explain: bool) -> list[ContactLine]:
    ranked = sorted(pairs, key=lambda pair: (_ORDER.index(contact_of(pair.verdict)), pair.verdict.distance))
    noticed = sum(contact_of(pair.verdict) != "hidden" for pair in pairs)
    listed = ranked[: max(noticed, _MOST_LISTED)]
    reasons = [""] * len(listed)
    if explain and listed:
        reasons = list(map(_reason, judge(context, listed[0].observer, [pair.target for pair in listed])))
    show = context.scale.for_play
    return [
        ContactLine(
            enemy.id, contact_of(verdict), show(verdict.distance), f"{headline(verdict)}. {reason}".strip()
        )
        for (_, enemy, verdict), reason in zip(listed, reasons, strict=True)
    ]


def _reason(verdict: Verdict) -> str:
    return deciding_first(verdict)[0] if verdict.seen else in_brief(verdict).removeprefix("No. ")
