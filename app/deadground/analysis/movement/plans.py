"""Routes as plans: the turns that result when units follow them."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from deadground.analysis.movement.following import following
from deadground.analysis.movement.halts import Halt, fitting_facing, followers_of, halts_of, pace_of
from deadground.errors import MapError
from deadground.limits import MAX_TURNS
from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.model.records import Point, Ring
from deadground.model.scenario.turn import Fields, Turn
from deadground.model.turns.paths import length_of, route_from
from deadground.model.turns.timeline import Timeline
from deadground.rules.context import RulesContext
from deadground.rules.going.floors import Floors
from deadground.rules.going.going import Going, going_for

_PLANNED = ("at", "via", "facing", "route")


def planned(game: Board, turn: int, ids: Iterable[str]) -> Board:
    """The game in which these units follow their routes from the next turn on, in place of later moves."""
    board = Timeline.of(game).board(turn)
    context = RulesContext(board)
    floors = Floors(board)
    turns = list(game.turns)
    for leader in leaders_among(board, ids):
        if not pace_of(board, leader):
            raise MapError(f"{leader.label} cannot follow a route with a move of 0")
        halts = halts_of(context, leader)
        if turn + len(halts) > MAX_TURNS or (not halts and length_of((leader.at, *leader.route))):
            raise MapError(f"the route of {leader.label} would go past turn {MAX_TURNS}, which is the limit")
        followers = followers_of(board, leader)
        ranks = list(islice(following(context, leader, followers, halts), MAX_TURNS - turn))
        turns += [Turn.model_construct()] * (turn + len(ranks) - len(turns))
        facings = [halt.facing for halt in halts]
        facings += facings[-1:] * (len(ranks) - len(halts))
        plans = [list(_leading(leader, halts))]
        for number, unit in enumerate(followers):
            plans.append(
                list(_following(going_for(context, unit), unit, [rank[number] for rank in ranks], facings))
            )
        for unit, moves in zip((leader, *followers), plans, strict=True):
            if moves and floors.drop_of(unit):
                moves[0] |= {"elevation": 0.0}
            _write(turns, turn, unit.id, moves)
    return game.replace(turns=tuple(turns))


def leaders_among(board: Board, ids: Iterable[str]) -> list[Unit]:
    """The units with routes that these are, or follow."""
    chosen = set(ids)
    return [
        unit
        for unit in board.units
        if unit.route and any(one.id in chosen for one in (unit, *followers_of(board, unit)))
    ]


def _leading(unit: Unit, halts: Sequence[Halt]) -> Iterator[Fields]:
    for at, facing, route, via, _ in halts:
        # A route is used up unasked, but one that crosses itself could be used up to the wrong place.
        yield _move(at, facing, via) | ({} if route_from(unit, at) == route else {"route": route})
        unit = unit.replace(at=at, route=route)


def _following(going: Going, unit: Unit, paths: Sequence[Ring], facings: Sequence[float]) -> Iterator[Fields]:
    for path, facing in zip(paths, facings, strict=True):
        yield _move(path[-1], fitting_facing(going, unit.replace(at=path[-1], facing=facing)), path[1:-1])


def _move(at: Point, facing: float, via: Ring) -> Fields:
    return {"at": at, "facing": facing} | ({"via": via} if via else {})


def _write(turns: list[Turn], after: int, name: str, moves: Sequence[Fields]) -> None:
    for step, turn in enumerate(turns[after:]):
        if name in turn.remove:
            break
        kept = {field: value for field, value in turn.moves.get(name, {}).items() if field not in _PLANNED}
        turns[after + step] = turn.with_move(name, (moves[step] if step < len(moves) else {}) | kept)
