"""Findings about where things stand. No verb follows a name, since a name may be plural."""

from collections.abc import Iterator, Sequence

import shapely

from deadground.analysis.checks.findings import Finding
from deadground.analysis.progress import Progress, tracked
from deadground.analysis.sampling.survey import Survey
from deadground.limits import TOLERANCE
from deadground.model.forces.units import Unit
from deadground.rules.coherency import coherency_of, strays
from deadground.rules.visibility import Segment, judge
from deadground.text.words import all_of

# A unit that this many enemies see is looked for no further.
_MOST_WATCHERS = 4


def off_table(survey: Survey) -> Iterator[Finding]:
    """Terrain may hang over the edge, so long as some of it is on the table."""
    board = survey.board
    for unit in board.units:
        if not all(
            -TOLERANCE <= at <= side + TOLERANCE for at, side in zip(unit.at, board.size, strict=True)
        ):
            yield Finding("off-table", f"{unit.label}: off the table.", (unit.id,))
    apart = shapely.distance(survey.table, [piece.shape for piece in board.terrain])
    for piece, distance in zip(board.terrain, apart, strict=True):
        # Smoke may drift away.
        if distance > TOLERANCE and not (survey.turn and piece.type.is_smoke):
            yield Finding("off-table", f"{piece.label}: wholly off the table.", (piece.id,))


def outside_zones(survey: Survey) -> Iterator[Finding]:
    board = survey.board
    for side in () if survey.turn else board.side_ids:
        zones = [piece.shape for piece in board.terrain if piece.is_zone and side and piece.side == side]
        area = shapely.union_all(zones)
        for unit in board.units_of(side) if zones else ():
            if (apart := area.distance(shapely.Point(unit.at))) > TOLERANCE:
                where = f"{board.scale.for_play(apart)} outside the {board.side(side).name} deployment"
                yield Finding("outside-zone", f"{unit.label}: {where}.", (unit.id,))


def out_of_coherency(survey: Survey) -> Iterator[Finding]:
    board = survey.board
    context = survey.context
    for group in board.members:
        for unit, gap in strays(board, group, context.rules):
            apart, limit = (
                board.scale.closely(metres)
                for metres in (gap, coherency_of(board, group, context.rules) or 0)
            )
            message = (
                f"{unit.label}: {apart} from the rest of {board.group(group).label}; the limit is {limit}."
            )
            yield Finding("out-of-coherency", message, (unit.id, group), spot=unit.at)


def vehicles_indoors(survey: Survey) -> Iterator[Finding]:
    buildings = [piece for piece in survey.board.terrain if piece.type.is_building]
    tree = shapely.STRtree([building.shape for building in buildings])
    for unit in survey.board.units:
        if unit.is_vehicle and len(holding := tree.query(shapely.Point(unit.at), "dwithin", TOLERANCE)):
            building = buildings[holding.min()]
            message = f"{unit.label}: a vehicle inside {building.label}."
            yield Finding("vehicle-indoors", message, (unit.id, building.id), spot=unit.at)


def seen_at_start(survey: Survey, progress: Progress) -> Iterator[Finding]:
    """One for each unit that is seen. Its id comes first, and then those of the enemies that see it."""
    board = survey.board
    watchers: dict[str, list[Unit]] = {unit.id: [] for unit in board.units}
    for observer in tracked(board.units, progress):
        targets = [
            unit for unit in board.enemies_of(observer.side) if len(watchers[unit.id]) < _MOST_WATCHERS
        ]
        for target, verdict in zip(
            targets, judge(survey.context, observer, targets, explain=False), strict=True
        ):
            if verdict.seen:
                watchers[target.id].append(observer)
    for unit in board.units:
        if seen_by := watchers[unit.id]:
            when = f"on turn {survey.turn}" if survey.turn else "at the start"
            message = f"{unit.label}: seen {when} by {_listed(seen_by)}."
            ids = (unit.id, *(watcher.id for watcher in seen_by))
            yield Finding("seen-at-start", message, ids, line=Segment(seen_by[0].at, unit.at))


def _listed(units: Sequence[Unit]) -> str:
    names = [unit.label for unit in units]
    return all_of([*names[:-1], "at least one more"] if len(units) == _MOST_WATCHERS else names)
