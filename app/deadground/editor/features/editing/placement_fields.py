"""The inspector's fields for where the selection lies, measured from any edge of the table."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from deadground.editor.widgets.form import Field, FieldKind
from deadground.errors import MapError
from deadground.model.board import Board, Thing
from deadground.model.edits.placement import footprint
from deadground.model.edits.transforms import Affine, bounds_of, shift, transformed
from deadground.model.terrain.pieces import Piece

# Each edge's axis, and whether it is at the far end of it.
_EDGES = {"left": (0, False), "right": (0, True), "top": (1, False), "bottom": (1, True)}
# A line that is thinner than this share of its length is straight, and has no depth to change.
_STRAIGHT = 1e-5


def _moving(label: str, kind: FieldKind, value: float, move: Callable[[float], Affine], tip: str) -> Field:
    """A measure of the whole selection. Typing another moves everything in it as one."""

    def put(thing: Thing, typed: float | None) -> Thing:
        if typed is None:
            raise MapError("must not be blank")
        return transformed(thing, move(typed)).checked()

    return Field(label, kind, lambda _: value, put, tip=tip)


def _from_edge(edge: str, bounds: Sequence[float], board: Board, tip: str) -> Field:
    axis, is_far = _EDGES[edge]
    gap = board.size[axis] - bounds[axis + 2] if is_far else bounds[axis]

    def move(typed: float) -> Affine:
        by = gap - typed if is_far else typed - gap
        return shift(0, by) if axis else shift(by, 0)

    return _moving(f"From the {edge}", "length", gap, move, tip)


def placement_fields(things: Sequence[Thing], board: Board) -> Iterator[Field]:
    pieces = [thing for thing in things if isinstance(thing, Piece)]
    yield Field("Size and position" if pieces else "Position", "heading")
    if len(pieces) == len(things):
        lies = footprint(pieces)
        for axis, label in enumerate(("Width", "Depth")):
            if lies.size[axis] > _STRAIGHT * max(lies.size):
                tip = "Along its own side, however it is turned"
                yield _moving(label, "length", lies.size[axis], partial(lies.resized, axis), tip)
        yield _moving("Angle", "bearing", lies.angle, lies.turned_to, "Clockwise from lying left to right")
    bounds = bounds_of(things)
    tip = f"From that edge of the table to {'its nearest point' if pieces else 'its centre'}"
    yield from (_from_edge(edge, bounds, board, tip) for edge in _EDGES)
