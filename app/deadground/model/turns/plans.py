"""Routes as plans: how far each turn takes a unit, and the turns that result."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, combinations, islice, pairwise, zip_longest
from typing import NamedTuple

from deadground.errors import MapError
from deadground.limits import MAX_TURNS
from deadground.model.board import Board
from deadground.model.edits.squads import heading_of
from deadground.model.edits.transforms import turn as rotation
from deadground.model.forces.units import Unit
from deadground.model.geometry import bearing_to
from deadground.model.records import Point, Ring
from deadground.model.scenario.turn import Fields, Turn
from deadground.model.turns.paths import is_too_far, length_of, route_from
from deadground.model.turns.timeline import Timeline

_ENDLESS = 1e9
_HAIR = 1e-3
_MOST_TURNS_CLOSING_UP = 3
_PLANNED = ("at", "via", "facing", "route")


class Waypoint(NamedTuple):
    """The end of one turn's move: its facing then, what is left of its route, and the corners on the way."""

    at: Point
    facing: float
    route: Ring
    via: Ring


def followers_of(board: Board, leader: Unit) -> list[Unit]:
    """The rest of its group, but for those with routes of their own. They follow the group's first route."""
    group = board.members.get(leader.group or "", [])
    is_first = next((unit.id for unit in group if unit.route), None) == leader.id
    return [unit for unit in group if not unit.route] if is_first else []


def pace_of(board: Board, leader: Unit) -> float:
    """How far it goes in a turn: no further than its slowest follower."""
    return min(map(board.move_of, (leader, *followers_of(board, leader))))


def turns_along(length: float, pace: float) -> int:
    """How many turns it takes to go that far. A hair over a whole number of moves needs no other turn."""
    return math.ceil(min(length / pace, _ENDLESS) - 1e-6)


def halts(unit: Unit, pace: float) -> Iterator[Waypoint]:
    """One for each turn, the last at the route's end. None if it would never get there."""
    length = length_of((unit.at, *unit.route))
    if not 0 < length <= pace * MAX_TURNS:
        return
    count = turns_along(length, pace)
    made = 1
    behind = 0.0
    facing = unit.facing
    via: list[Point] = []
    for leg, (start, end) in enumerate(pairwise((unit.at, *unit.route))):
        if not (long := math.dist(start, end)):
            continue
        facing = round(bearing_to(start, end), 1)
        halted_at = None
        while made < count and made * pace <= behind + long:
            share = (made * pace - behind) / long
            x, y = (round(one + share * (other - one), 4) for one, other in zip(start, end, strict=True))
            yield Waypoint((x, y), facing, unit.route[leg + ((x, y) == end) :], tuple(via))
            via = []
            halted_at = (x, y)
            made += 1
        via += [end] * (end != halted_at)
        behind += long
    yield Waypoint(unit.route[-1], facing, (), tuple(via[:-1]))


def planned(game: Board, turn: int, ids: Iterable[str]) -> Board:
    """The game in which these units follow their routes from the next turn on, in place of later moves."""
    board = Timeline.of(game).board(turn)
    turns = list(game.turns)
    for leader in leaders_among(board, ids):
        pace = pace_of(board, leader)
        if not pace:
            raise MapError(f"{leader.label} cannot follow a route with a move of 0")
        stops = list(halts(leader, pace))
        if turn + turns_along(length_of((leader.at, *leader.route)), pace) > MAX_TURNS:
            raise MapError(f"the route of {leader.label} would go past turn {MAX_TURNS}, which is the limit")
        followers = followers_of(board, leader)
        ranks = list(islice(_following(board, leader, followers, stops), MAX_TURNS - turn))
        turns += [Turn.model_construct()] * (turn + len(ranks) - len(turns))
        _write(turns, turn, leader.id, list(_leading(leader, stops)))
        for number, unit in enumerate(followers):
            own = [(places[number], facing) for places, facing in ranks]
            _write(turns, turn, unit.id, list(_beside(leader, stops, unit, own)))
    return game.replace(turns=tuple(turns))


def leaders_among(board: Board, ids: Iterable[str]) -> list[Unit]:
    """The units with routes that these are, or follow."""
    chosen = set(ids)
    return [
        unit
        for unit in board.units
        if unit.route and any(one.id in chosen for one in (unit, *followers_of(board, unit)))
    ]


def _leading(unit: Unit, stops: Sequence[Waypoint]) -> Iterator[Fields]:
    for at, facing, route, via in stops:
        # A route is used up unasked, but one that crosses itself could be used up to the wrong place.
        yield _move(at, facing, via) | ({} if route_from(unit, at) == route else {"route": route})
        unit = unit.replace(at=at, route=route)


def _move(at: Point, facing: float, via: Ring) -> Fields:
    return {"at": at, "facing": facing} | ({"via": via} if via else {})


def _beside(
    leader: Unit, stops: Sequence[Waypoint], unit: Unit, places: Sequence[tuple[Point, float]]
) -> Iterator[Fields]:
    """A follower's moves. It rounds its leader's corners, unless wheeling leaves it no time for that."""
    led_from = leader.at
    start = unit.at
    for stop, (at, facing) in zip_longest(stops[: len(places)], places):
        via = tuple(_shifted(corner, led_from, start) for corner in stop.via) if stop else ()
        yield _move(at, facing, () if is_too_far(unit, (start, *via, at)) else via)
        led_from = stop.at if stop else led_from
        start = at


def _following(
    board: Board, leader: Unit, followers: Sequence[Unit], stops: Sequence[Waypoint]
) -> Iterator[tuple[list[Point], float]]:
    """The followers' places and their facing on each turn, until all have arrived.

    Infantry face about where they stand. Others wheel: each makes for its place in the turned formation, as
    far as its own move allows, so the outer flank may trail and close up after the leader has halted.
    """
    group = [leader, *followers]
    places = [unit.at for unit in followers]
    was = leader.at
    heading = heading_of(group)
    wheels = any(unit.type != "infantry" for unit in group)
    for step, (at, facing, _, _) in enumerate(chain(stops, [*stops[-1:]] * _MOST_TURNS_CLOSING_UP)):
        ahead = [_shifted(place, was, at) for place in places]
        if wheels:
            turned = rotation(facing - heading, leader.at)
            aims = [_shifted(turned.point(unit.at), leader.at, at) for unit in followers]
            wheeled = [
                _part_way(place, _on_table(board, unit, aim, at), board.move_of(unit))
                for unit, place, aim in zip(followers, places, aims, strict=True)
            ]
            if _has_room(group, [at, *wheeled], [at, *ahead]):
                ahead = wheeled
        if step >= len(stops) and ahead == places:
            return
        places = ahead
        was = at
        yield places, facing


def _shifted(place: Point, start: Point, end: Point) -> Point:
    return round(place[0] + end[0] - start[0], 4), round(place[1] + end[1] - start[1], 4)


def _part_way(start: Point, end: Point, most: float) -> Point:
    if (length := math.dist(start, end)) <= most + _HAIR:
        return end
    x, y = (round(one + most / length * (other - one), 4) for one, other in zip(start, end, strict=True))
    return x, y


def _on_table(board: Board, unit: Unit, place: Point, leader_at: Point) -> Point:
    """The nearest place with its base on the table, or no further off than its leader."""
    x, y = (
        min(max(value, min(unit.radius, led)), max(side - unit.radius, led))
        for value, side, led in zip(place, board.size, leader_at, strict=True)
    )
    return x, y


def _has_room(group: Sequence[Unit], wheeled: Sequence[Point], plain: Sequence[Point]) -> bool:
    """Whether wheeling puts no model further on to another than going straight on would."""
    models = zip((unit.radius for unit in group), wheeled, plain, strict=True)
    return all(
        math.dist(one[1], other[1]) + _HAIR >= min(one[0] + other[0], math.dist(one[2], other[2]))
        for one, other in combinations(models, 2)
    )


def _write(turns: list[Turn], after: int, name: str, moves: Sequence[Fields]) -> None:
    for step, turn in enumerate(turns[after:]):
        if name in turn.remove:
            break
        kept = {field: value for field, value in turn.moves.get(name, {}).items() if field not in _PLANNED}
        turns[after + step] = turn.with_move(name, (moves[step] if step < len(moves) else {}) | kept)
