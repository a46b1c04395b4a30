"""The room that a unit takes in a picture, for picking it and for keeping clear of it."""

from PySide6.QtCore import QPointF, QRectF

from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import DEFAULT_THEME, load_theme, side_rank
from deadground.render.units.bases import base_of
from deadground.render.units.tokens import SideStyle, UnitShape, body_of, shape_of

# No model or symbol reaches further than this at its least size, in painter units at ink 1.
_LEAST_REACH = 30
# Badges reach this far beyond a base, and this far from the centre of the smallest.
_BADGES_BEYOND = 38
_LEAST_WITH_BADGES = 50
# A gun reaches at most this share of the base's longer side from the centre.
_OVERHANG = 0.8


def _shape(viewport: Viewport, board: Board, unit: Unit) -> UnitShape:
    rank = side_rank(board, unit.side) if board.unit_style == "symbols" else 0
    side = SideStyle(0, rank, board.unit_style)
    return shape_of(unit, load_theme(DEFAULT_THEME), side, viewport.scale / viewport.ink)


def unit_reach(viewport: Viewport, unit: Unit) -> float:
    """A quick upper bound on how far it is drawn from its centre, without its badges."""
    return max(_LEAST_REACH * viewport.ink, _OVERHANG * base_of(unit)[1] * viewport.scale)


def badges_reach(viewport: Viewport, unit: Unit) -> float:
    """The same with its badges."""
    beyond = _OVERHANG * base_of(unit)[1] * viewport.scale + _BADGES_BEYOND * viewport.ink
    return max(_LEAST_WITH_BADGES * viewport.ink, beyond)


def unit_box(viewport: Viewport, board: Board, unit: Unit) -> QRectF:
    """The box of its model or symbol, without its badges."""
    left, top, right, bottom = (edge * viewport.ink for edge in body_of(_shape(viewport, board, unit)))
    return QRectF(left, top, right - left, bottom - top).translated(viewport.to_view(unit.at))


def is_on_unit(viewport: Viewport, board: Board, unit: Unit, pos: QPointF) -> bool:
    """Whether a place in the picture is on its base or hull."""
    return _shape(viewport, board, unit).outline().contains((pos - viewport.to_view(unit.at)) / viewport.ink)
