"""Imports a BattleScribe or New Recruit army list, as XML, zipped XML or JSON."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from deadground.formats.exchange.job import MAX_SOURCE_BYTES, ImportJob
from deadground.formats.files import read_bytes
from deadground.formats.roster.armies.army import Army, Choice, enlist
from deadground.formats.roster.armies.selections import models_in
from deadground.formats.roster.armies.tree import Node, children, descendants, name_of, roster_in
from deadground.formats.roster.columns import alphanumeric
from deadground.formats.roster.forces import MAX_BYTES
from deadground.model.board import Board
from deadground.text.words import quoted

_POINTS = re.compile(r"(army|total)?(pts?|points?|punkte?|pkt|puntos?|punti)(cost|value)?")
# Spent beside points, and never in their place.
_COMMAND = re.compile(r"cp|command.*|victory.*|detachment.*")


def recognises(path: Path) -> bool:
    if path.suffix.lower() != ".json":
        return True
    content = read_bytes(path, MAX_SOURCE_BYTES)
    return b'"roster"' in content[:4096] and b'"forces"' in content


def read(job: ImportJob) -> Board:
    roster = roster_in(read_bytes(job.path, MAX_BYTES))
    selections = [one for force in descendants(roster, "forces") for one in children(force, "selections")]
    costs = [_costs([one, *descendants(one, "selections")]) for one in selections]
    currency = _currency(job, costs)
    army = Army(name_of(roster), total=_costs([roster]).get(currency))
    for selection, cost in zip(selections, costs, strict=True):
        points = cost.get(currency, 0)
        models = models_in(selection, is_paid=points > 0)
        army.choices.append(Choice(name_of(selection), points, tuple(models)))
    return enlist(job, army)


def _costs(nodes: Iterable[Node]) -> dict[str, float]:
    """What they cost together, in each currency. Every spelling of points is `points`."""
    costs: dict[str, float] = defaultdict(float)
    for cost in (cost for node in nodes for cost in children(node, "costs")):
        name = "points" if _POINTS.fullmatch(alphanumeric(name_of(cost))) else name_of(cost)
        with suppress(TypeError, ValueError, OverflowError):
            if math.isfinite(value := float(cost.get("value", 0))):
                costs[name] += value
    return costs


def _currency(job: ImportJob, costs: list[dict[str, float]]) -> str:
    """Points, or in a game that has none, what most is spent of."""
    spent: dict[str, float] = defaultdict(float)
    for name, value in (pair for cost in costs for pair in cost.items()):
        if value and not _COMMAND.fullmatch(alphanumeric(name)):
            spent[name] += value
    if "points" in spent or not spent:
        return "points"
    currency = max(spent, key=lambda name: spent[name])
    job.summary.assume(f"The cost {quoted(currency)} is taken as points.")
    return currency
