"""All that the page says of a unit. The rules work it out here, so that the page's script knows no rule."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from deadground.analysis.knowledge.contacts import contact_of, noticed_by
from deadground.analysis.overlays.overlay import Shade
from deadground.analysis.overlays.sound_shades import sound_shades
from deadground.model.forces.stand_ins import usual_unit
from deadground.model.forces.units import Unit
from deadground.rules.cache import ResultCache
from deadground.rules.context import RulesContext
from deadground.rules.verdict import headline, in_brief
from deadground.rules.visibility import fan_of, judge
from deadground.sight import Region

# Besides those that it notices, a unit lists the nearest enemies, up to this many in all.
_MOST_LISTED = 8
_ORDER = ("seen", "heard", "hidden")


class ContactLine(NamedTuple):
    enemy: str
    contact: str
    headline: str
    distance: str
    reason: str


class Answers(NamedTuple):
    """`heard` is the outline of its sound, if it has or could make any."""

    seen: Sequence[Region]
    heard: Shade | None
    contacts: list[ContactLine]


def answers_on(context: RulesContext, cache: ResultCache, *, draft: bool) -> Iterator[tuple[Unit, Answers]]:
    """For each unit of one turn's map. `cache` keeps the views of those that stand still."""
    board = context.board
    target = usual_unit(board.units, "infantry")

    def shapes(unit: Unit) -> tuple[Sequence[Region], Shade | None]:
        def work_out() -> tuple[Sequence[Region], Shade | None]:
            sounds = sound_shades(context, unit, draft=True, in_detail=False)
            return fan_of(context, unit, target, draft=draft).seen, next(iter(sounds), None)

        return cache.get(("shapes", unit.id), (context.key, unit, target, draft), work_out)

    for side in dict.fromkeys(unit.side for unit in board.units):
        own = board.units_of(side)
        enemies = board.enemies_of(side)
        noticed = noticed_by(context, own, cache) if len(enemies) > _MOST_LISTED else {}
        pairs = {(pair.observer.id, enemy) for enemy, each in noticed.items() for pair in each}
        for unit in own:
            known = {enemy.id for enemy in enemies if (unit.id, enemy.id) in pairs}
            yield unit, Answers(*shapes(unit), _contacts(context, unit, enemies, known))


def _contacts(
    context: RulesContext, unit: Unit, enemies: Sequence[Unit], noticed: set[str]
) -> list[ContactLine]:
    listed = sorted(enemies, key=lambda enemy: (enemy.id not in noticed, math.dist(unit.at, enemy.at)))
    listed = listed[: max(len(noticed), _MOST_LISTED)]
    show = context.scale.for_play
    lines = [
        ContactLine(
            enemy.id, contact_of(verdict), headline(verdict), show(verdict.distance), in_brief(verdict)
        )
        for enemy, verdict in zip(listed, judge(context, unit, listed) if listed else (), strict=True)
    ]
    return sorted(lines, key=lambda line: _ORDER.index(line.contact))
