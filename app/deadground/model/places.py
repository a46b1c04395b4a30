"""Reads a place as a person gives it: an id, a cell's name such as F7, or X,Y in metres."""

import re
from typing import Any

import numpy as np

from deadground.errors import MapError
from deadground.model.board import Board
from deadground.model.diagrams.annotations import Annotation
from deadground.model.diagrams.figures import Figure
from deadground.model.records import Point
from deadground.text.words import quoted

_NUMBER = r"\s*([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)\s*"
_POINT = re.compile(rf"\(?{_NUMBER},{_NUMBER}\)?", re.IGNORECASE)


def read_point(board: Board, given: object) -> Point:
    """From a cell's name, text such as "640, 210", or a pair of numbers."""
    if isinstance(given, str):
        typed = _POINT.fullmatch(given.strip())
        return (float(typed[1]), float(typed[2])) if typed else board.cells.point_named(given)
    try:
        x, y = np.asarray(given, float).tolist()
        return float(x), float(y)
    except (TypeError, ValueError):
        raise MapError(f"expected a unit's id or a point (x, y), not {quoted(given)}") from None


def id_or_point(board: Board, given: object) -> str | Point:
    """As `read_point`, except that an id comes first. Text that is neither is left for the caller to refuse.

    Where no grid shows, a name must be in capitals, or a mistyped id such as t35 would pass for a square.
    """
    if not isinstance(given, str):
        return read_point(board, given)
    name = given if board.grid_style == "none" else given.upper()
    is_point = _POINT.fullmatch(given.strip()) or _is_cell(board, name.strip())
    return read_point(board, given) if is_point and not _is_id(board, given) else given


def with_cells_placed(board: Board) -> Board:
    """The map with a point for each cell that annotations and figures name where a unit's id might stand."""
    if not (board.annotations or board.figures):
        return board
    taken = board.taken_ids

    def anchor(at: Any) -> Any:
        is_cell = isinstance(at, str) and at not in taken and _is_cell(board, at)
        return board.cells.point_named(at) if is_cell else at

    def annotation(note: Annotation) -> Annotation:
        ids = 1 if note.kind in ("ghost", "name") else 0
        return note.replace(points=(*note.points[:ids], *map(anchor, note.points[ids:])))

    def move(fields: dict[str, Any]) -> dict[str, Any]:
        is_named = isinstance(fields.get("at"), str)
        return fields | {"at": board.cells.point_named(fields["at"])} if is_named else fields

    def figure(one: Figure) -> Figure:
        return one.replace(
            quarry=anchor(one.quarry),
            profile=one.profile and tuple(map(anchor, one.profile)),
            moves={name: move(fields) for name, fields in one.moves.items()},
            annotations=tuple(map(annotation, one.annotations)),
        )

    return board.replace(
        annotations=tuple(map(annotation, board.annotations)), figures=tuple(map(figure, board.figures))
    )


def _is_cell(board: Board, text: str) -> bool:
    cell = board.cells.spelled(text)
    return cell is not None and text == text.upper() and bool(board.cells.has(cell))


def _is_id(board: Board, text: str) -> bool:
    return text in board.taken_ids or text in board.ids_in_game
