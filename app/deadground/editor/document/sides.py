"""The sides that the editor offers. It never makes one whose id differs from another's only by case."""

from collections.abc import Iterable, Sequence

import shapely

from deadground.model.board import Board, Thing
from deadground.model.forces.sides import Side
from deadground.model.geometry import covers_xy
from deadground.model.terrain.pieces import Piece
from deadground.model.turns.timeline import every_thing

_USUAL = ("blue", "red")
# A deployment zone lies within this share of the table of an edge, along this share of that edge.
_NEAR_EDGE = 0.03
_ALONG_EDGE = 0.45


def side_meant(board: Board, side: str) -> str:
    """The map's own spelling of a side's id."""
    alike = (known for known in board.side_ids if known.casefold() == side.casefold())
    return side if side in board.side_ids else next(alike, side)


def side_names(board: Board) -> dict[str, str]:
    """The map's sides, by id."""
    return {side: board.side(side).name for side in board.side_ids}


def side_choices(board: Board) -> list[tuple[str, str]]:
    """Each id and name: the map's sides, and blue and red while it has fewer than two."""
    usual = _USUAL if sum(map(bool, board.side_ids)) < 2 else ()
    sides = dict.fromkeys([*board.side_ids, *(side_meant(board, side) for side in usual)])
    return [(side, board.side(side).name) for side in sides]


def with_every_side(board: Board) -> Board:
    """With each of the `side_choices` declared, in the order that picks their colours."""
    declared = {side.id: side for side in board.sides}
    return board.replace(sides=tuple(declared.get(side) or Side(id=side) for side, _ in side_choices(board)))


def in_own_spelling(board: Board, thing: Thing) -> Thing:
    """A thing from another map, on this map's side of that id."""
    return thing.replace(side=side_meant(board, thing.side)) if thing.side else thing


def for_other_side(board: Board, thing: Thing) -> Thing:
    """Between two sides, a unit or a deployment zone made the other's. A side keeps its own."""
    if board.viewer:
        return thing
    others = [side for side, _ in side_choices(board) if side and side != thing.side]
    return thing.replace(side=others[0]) if thing.side and len(others) == 1 else thing


def side_deploying_in(board: Board, zones: Sequence[Piece]) -> str | None:
    """For a zone along a table edge, a side that has none yet: the one with most units in it."""
    width, depth = board.size
    shape = shapely.union_all([zone.shape for zone in zones])
    across = _NEAR_EDGE * width
    down = _NEAR_EDGE * depth
    edges = [
        *(shapely.LineString([(0, y), (width, y)]) for y in (down, depth - down)),
        *(shapely.LineString([(x, 0), (x, depth)]) for x in (across, width - across)),
    ]
    if not any(shape.intersection(edge).length >= _ALONG_EDGE * edge.length for edge in edges):
        return None
    served = {piece.side for piece in board.terrain if piece.is_zone}
    inside = [unit.side for unit in board.units if covers_xy(shape, *unit.at)]
    waiting = [side for side, _ in side_choices(board) if side and side not in served]
    return max(waiting, key=inside.count, default=None)


def members_of(board: Board, side: str) -> list[Thing]:
    """Its units and zones, on any turn."""
    return [thing for thing in every_thing(board) if thing.side == side]


def without_side(board: Board, side: str, successor: str | None) -> Board:
    """Its units, zones and figures go to the `successor`. With None, its units and zones are deleted."""
    members = members_of(board, side)
    board = board.replace(sides=tuple(other for other in board.sides if other.id != side))
    if successor is None:
        return board.without([thing.id for thing in members])
    figures = tuple(one.replace(as_side=successor) if one.as_side == side else one for one in board.figures)

    def inherited(things: Iterable[Thing]) -> list[Thing]:
        return [thing.replace(side=successor) if thing.side == side else thing for thing in things]

    turns = tuple(turn.with_added(inherited(turn.added)) for turn in board.turns)
    return board.replace(
        terrain=inherited(board.terrain), units=inherited(board.units), figures=figures, turns=turns
    )
