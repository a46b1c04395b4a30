"""How a unit uses up its route, and the way that it went in a turn."""

import math
from collections.abc import Sequence
from itertools import pairwise

from deadground.model.forces.units import Unit
from deadground.model.records import Point, Ring
from deadground.model.scenario.turn import Fields

# A unit is on its route within its own radius of it, or within this share of the way that it has come.
_SLACK = 0.1
_REACHED = 1e-3


def length_of(path: Sequence[Point]) -> float:
    return math.fsum(math.dist(*leg) for leg in pairwise(path))


def _distance_to_leg(at: Point, start: Point, end: Point) -> float:
    dx = end[0] - start[0]
    dy = end[1] - start[1]
    along = ((at[0] - start[0]) * dx + (at[1] - start[1]) * dy) / (dx * dx + dy * dy or 1)
    along = min(max(along, 0), 1)
    return math.dist(at, (start[0] + along * dx, start[1] + along * dy))


def _doubles_back(at: Point, corner: Point, after: Point) -> bool:
    """Whether the way through the corner turns by more than a right angle."""
    return (corner[0] - at[0]) * (after[0] - corner[0]) + (corner[1] - at[1]) * (after[1] - corner[1]) < 0


def route_from(unit: Unit, at: Point) -> Ring:
    """What is left of its route when it has moved to `at`."""
    if not unit.route or at == unit.at:
        return unit.route
    path = (unit.at, *unit.route)
    apart = [_distance_to_leg(at, *leg) for leg in pairwise(path)]
    # Where a route passes one place twice, the unit is on its first visit.
    leg = apart.index(next(one for one in apart if one <= min(apart) + _REACHED))
    # At the leg's end, or beyond it.
    if math.dist(at, path[leg + 1]) <= apart[leg] + _REACHED:
        leg += 1
    # A sharp corner that was drawn stays. One that only the move would make is cut.
    while (
        leg + 2 < len(path)
        and _doubles_back(at, path[leg + 1], path[leg + 2])
        and not _doubles_back(*path[leg : leg + 3])
        and apart[leg] > unit.radius
    ):
        leg += 1
    return unit.route[leg:]


def path_between(before: Unit, after: Unit, move: Fields) -> Ring:
    """The way that it went: by its move's `via`, or else along its route if it kept to that, or straight."""
    if "via" not in move:
        return _along_route(before, after)
    return redirected(before, (before.at, *move["via"], move.get("at", before.at)), after.at)


def redirected(unit: Unit, path: Ring, at: Point) -> Ring:
    """The unit's path with its end moved to `at`. It keeps the corners that are still on the way."""
    if at == path[-1]:
        return path
    walker = unit.replace(route=(*path[1:], *route_from(unit, path[-1])))
    return _along_route(walker, walker.replace(at=at, route=route_from(walker, at)))


def _along_route(before: Unit, after: Unit) -> Ring:
    passed = len(before.route) - len(after.route)
    if passed <= 0 or before.route[passed:] != after.route:
        return before.at, after.at
    corners = (before.at, *before.route[:passed])
    ahead = after.route[0] if after.route else corners[-1]
    slack = max(before.radius, _SLACK * length_of(corners))
    if _distance_to_leg(after.at, corners[-1], ahead) > slack:
        return before.at, after.at
    return corners if corners[-1] == after.at else (*corners, after.at)
