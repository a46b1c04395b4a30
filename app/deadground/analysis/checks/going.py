"""Findings about the going: units that stand or pass where they cannot, or go too far over it."""

from collections.abc import Iterator

from deadground.analysis.checks.findings import Finding
from deadground.analysis.movement.forecast import Forecast
from deadground.analysis.movement.trails import trail_of
from deadground.analysis.movement.ways import unjudged
from deadground.analysis.sampling.survey import Survey
from deadground.model.forces.units import Unit
from deadground.model.records import Point
from deadground.model.turns.timeline import Timeline
from deadground.rules.context import RulesContext
from deadground.rules.going.costs import Obstacle
from deadground.rules.going.going import barrier_under, lasting


def _ids(unit: Unit, barrier: Obstacle) -> tuple[str, ...]:
    """A cliff has no id."""
    return (unit.id, barrier.id) if barrier.id else (unit.id,)


def _contexts(survey: Survey, first: int) -> Iterator[tuple[int, RulesContext]]:
    """Each turn from `first` on. Those that differ only in smoke and light share a context."""
    timeline = Timeline.of(survey.game)
    context = survey.context
    known = lasting(timeline.state(survey.turn).pieces.values())
    for number in range(first, timeline.last + 1):
        if (pieces := lasting(timeline.state(number).pieces.values())) != known:
            context = survey.on_turn(number).context
            known = pieces
        yield number, context


def cannot_stand(survey: Survey) -> Iterator[Finding]:
    """One for each unit: on the turn that is checked, or else on the first later one that bars it."""
    timeline = Timeline.of(survey.game)
    found = set()
    asked: dict[str, tuple[RulesContext, Unit]] = {}
    for number, context in _contexts(survey, survey.turn):
        for unit in timeline.units(number):
            if unit.id in found or asked.get(unit.id) == (context, unit):
                continue
            asked[unit.id] = context, unit
            if barrier := barrier_under(context, unit):
                found.add(unit.id)
                when = f" on turn {number}" if number else ""
                message = f"{unit.label}: cannot stand there{when}, because of {barrier.label}."
                yield Finding("cannot-stand", message, _ids(unit, barrier), spot=unit.at)


def faulty_moves(survey: Survey) -> Iterator[Finding]:
    """For each unit, the first move that is too far, and the first that is barred, or else a barred route."""
    timeline = Timeline.of(survey.game)
    show = survey.context.scale.show
    first: dict[tuple[str, str], Finding] = {}

    def barred(unit: Unit, barrier: tuple[Obstacle, Point], when: str) -> None:
        message = f"{unit.label}: cannot pass {barrier[0].label} {when}."
        first.setdefault(
            ("pass", unit.id), Finding("cannot-pass", message, _ids(unit, barrier[0]), spot=barrier[1])
        )

    for number, context in _contexts(survey, 1):
        for move in timeline.moves(number):
            unit = move.now
            trail = trail_of(context, move)
            if trail.barrier:
                barred(unit, trail.barrier, f"on turn {number}")
            if trail.is_too_far:
                length = show(survey.context.distance(*trail.path))
                going = f" counts as {show(trail.cost)}" if show(trail.cost) != length else ""
                lengths = f"{length} on turn {number}{going}, with a move of {show(unit.move or 0)}"
                finding = Finding("moved-too-far", f"{unit.label}: {lengths}.", (unit.id,), spot=unit.at)
                first.setdefault(("far", unit.id), finding)
    forecast = Forecast(survey.context)
    for unit in survey.board.units:
        if unit.route and (barrier := unjudged(forecast, unit).barrier):
            barred(unit, barrier, "on its route")
    return iter(first.values())
