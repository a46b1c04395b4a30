"""Where a requirement fails and how badly, for a search that moves terrain to meet it."""

import shapely
from shapely.geometry.base import BaseGeometry

from deadground.analysis.checks.requirements import Outcome, things_at
from deadground.analysis.layout.estimate import affects_sight
from deadground.analysis.sampling.survey import Survey
from deadground.model.forces.units import Unit
from deadground.model.scenario.checks import AttackRequirement
from deadground.rules.visibility import judge

# Stand-ins for a zone, and the most models of a group, that are tried against the other end.
_MOST_PLACES = 12


def _models(survey: Survey, name: str) -> list[Unit]:
    things = things_at(survey.board, name)
    units = [thing for thing in things if isinstance(thing, Unit)]
    zones = [thing for thing in things if not isinstance(thing, Unit)]
    posts = (
        survey.posts(survey.ground_of(zones), _MOST_PLACES)
        if any(zone in survey.zones for zone in zones)
        else ()
    )
    return [*units[:_MOST_PLACES], *map(survey.stand_in_at, posts)]


def _middle(survey: Survey, name: str) -> BaseGeometry:
    things = things_at(survey.board, name)
    shapes = [shapely.Point(thing.at) if isinstance(thing, Unit) else thing.shape for thing in things]
    return shapely.union_all(shapes).centroid


def trouble_of(survey: Survey, outcome: Outcome) -> BaseGeometry:
    """The lines along which terrain decides it. Empty if it names something that is not there."""
    requirement = outcome.requirement
    if outcome.line:
        return shapely.LineString(outcome.line)
    if isinstance(requirement, AttackRequirement):
        ends = [zone.id for zone in survey.objectives if zone.id in requirement.ids or not requirement.ids]
        pairs = [(zone.id, end) for zone in survey.deployments for end in ends]
    else:
        survey = survey.on_turn(requirement.turn)
        pairs = [(requirement.observer, requirement.target)]
    lines = shapely.shortest_line(*([_middle(survey, pair[end]) for pair in pairs] for end in (0, 1)))
    return shapely.MultiLineString([line for line in lines if line is not None])


def shortfall_of(survey: Survey, outcome: Outcome) -> float:
    """0 if it holds, and else over 1: more for each piece in the way, or for each sight line to be cut."""
    requirement = outcome.requirement
    if outcome.holds or isinstance(requirement, AttackRequirement) or requirement.seen is None:
        return len(outcome.faults)
    if requirement.seen:
        trouble = trouble_of(survey, outcome)
        return 1 + sum(affects_sight(one) and trouble.intersects(one.shape) for one in survey.board.terrain)
    survey = survey.on_turn(requirement.turn).under(requirement.conditions)
    targets = _models(survey, requirement.target)
    observers = _models(survey, requirement.observer)
    return 1 + sum(
        one.seen for unit in observers for one in judge(survey.context, unit, targets, explain=False)
    )
