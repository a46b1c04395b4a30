"""How each unit looks in one picture: its model or symbol, its badges, and the room that they take."""

import functools
import math
from typing import NamedTuple

from PySide6.QtCore import QPointF

from deadground.model.board import Board, UnitStyle
from deadground.model.forces.units import Unit
from deadground.model.geometry import Bounds
from deadground.render.fonts import family
from deadground.render.primitives.shapes import sides_of
from deadground.render.primitives.text import Lettering
from deadground.render.theme import Theme, side_rank
from deadground.render.units.badge_rows import BadgeRows, free_corner
from deadground.render.units.models import Miniature, miniature_of
from deadground.render.units.symbols import Symbol

# In painter units at ink 1.
WIDEST_LABEL = 140
SELECTION_WIDTH = 4
_LABEL_GAP = 1.5
# Without colour, this many sides differ plainly in tone. The rest also carry their number.
_TOLD_BY_TONE = 2
# A narrower model shows its number in its group only while it is selected.
_LEAST_NUMBERED = 36

UnitShape = Miniature | Symbol


class SideStyle(NamedTuple):
    """`colour` is ARGB."""

    colour: int
    rank: int
    units: UnitStyle


class Membership(NamedTuple):
    """The name of a unit's group, and its number there."""

    group: str
    number: int


class Token(NamedTuple):
    """A unit as it is drawn. Places and boxes are in painter units at ink 1, from its centre."""

    shape: UnitShape
    badges: BadgeRows | None
    badges_at: tuple[float, float]
    # The model's box, and then that of its badges.
    boxes: tuple[Bounds, ...]
    label: Lettering
    label_places: tuple[Bounds, ...]
    # Its number in its group, on the rim of its base.
    number: BadgeRows | None = None
    number_at: tuple[float, float] = (0, 0)


def membership_of(board: Board, unit: Unit) -> Membership | None:
    if unit.group is None or unit.id not in board.numbers:
        return None
    return Membership(board.group(unit.group).label, board.numbers[unit.id])


def side_style(board: Board, theme: Theme, side_id: str) -> SideStyle:
    return SideStyle(theme.side_colour(board, side_id).rgba(), side_rank(board, side_id), board.unit_style)


def shape_of(
    unit: Unit, theme: Theme, side: SideStyle, scale: float, contact: str | None = None
) -> UnitShape:
    """`scale` is painter units at ink 1 to the metre."""
    if side.units == "models":
        return miniature_of(unit, theme, side.colour, contact in ("heard", "hidden"), scale)
    turret = round(unit.turret_bearing) % 360 if unit.type == "afv" else None
    return Symbol(theme, unit.type, side.colour, side.rank, round(unit.facing) % 360, turret, contact)


def verdict_badges(unit: Unit, contact: str | None, cover: str | None) -> tuple[str | None, ...]:
    """A group's models stand too close for two each, so one that is seen shows its cover, or else the eye."""
    if unit.group is None or contact != "seen":
        return contact, cover
    return (contact if cover in (None, "open") else cover,)


def token_of(
    unit: Unit,
    theme: Theme,
    side: SideStyle,
    scale: float,
    contact: str | None = None,
    cover: str | None = None,
    is_selected: bool = False,
    member: Membership | None = None,
    corner: tuple[int, int] | None = None,
    is_spoken_for: bool = False,
) -> Token:
    """A group's models all carry the group's name, which one of them shows. `corner` is for its badges."""
    shape = shape_of(unit, theme, side, scale, contact)
    is_model = isinstance(shape, Miniature)
    is_numbered = is_model and theme.monochrome and side.rank >= _TOLD_BY_TONE
    words = (
        *(() if is_spoken_for else verdict_badges(unit, contact, cover)),
        unit.elevation > 0 and "raised",
        *unit.status,
        unit.is_moving and unit.movement,
    )
    named = tuple(dict.fromkeys(word for word in (*words, is_numbered and str(side.rank + 1)) if word))
    letter = "" if isinstance(shape, Miniature) and shape.letter else unit.letter.strip()
    badges = None
    if named or letter:
        corner = corner or free_corner(
            unit.facing, unit.turret_bearing if unit.type == "afv" else unit.facing
        )
        badges = BadgeRows(theme, letter, named, corner, _rough(unit.facing) if unit.is_moving else 0)
    token = _laid_out(shape, badges, member.group if member else unit.label, is_selected, family())
    left, _, right, _ = body_of(shape)
    if not member or not (is_selected or right - left >= _LEAST_NUMBERED):
        return token
    corner = (-badges.corner[0], -badges.corner[1]) if badges else (-1, 1)
    x, y = _shoulder(shape, corner)
    number = BadgeRows(theme, "", (str(member.number),), corner, 0)
    return token._replace(number=number, number_at=(x - 4 * corner[0], y - 4 * corner[1]))


def _rough(bearing: float) -> int:
    """Near enough for a small chevron, so that units share their badges' sprites."""
    return round(bearing / 15) * 15 % 360


@functools.lru_cache(maxsize=2048)
def body_of(shape: UnitShape) -> Bounds:
    return sides_of(shape.body())


@functools.lru_cache(maxsize=2048)
def _shoulder(shape: UnitShape, corner: tuple[int, int]) -> tuple[float, float]:
    """Just off the outline, on the diagonal. Found by halving, since outlines are of any convex shape."""
    outline = shape.outline()
    inside = 0.0
    outside = math.hypot(*outline.boundingRect().size().toTuple())
    while outside - inside > 1:
        middle = (inside + outside) / 2
        if outline.contains(QPointF(*corner) * middle):
            inside = middle
        else:
            outside = middle
    return corner[0] * round(inside + 4), corner[1] * round(inside + 4)


_badge_box = functools.lru_cache(maxsize=512)(BadgeRows.box)


@functools.lru_cache(maxsize=2048)
def _laid_out(
    shape: UnitShape, badges: BadgeRows | None, name: str, is_selected: bool, _family: str
) -> Token:
    grown = SELECTION_WIDTH if is_selected else 0
    left, top, right, bottom = (
        edge + grown * way for edge, way in zip(body_of(shape), (-1, -1, 1, 1), strict=True)
    )
    boxes = [(left, top, right, bottom)]
    at = (0.0, 0.0)
    lowest = bottom
    highest = top
    if badges:
        at = _shoulder(shape, badges.corner)
        boxes.append(sides_of(_badge_box(badges).translated(*at)))
        lowest = max(bottom, boxes[1][3])
        highest = min(top, boxes[1][1])
    label = Lettering(name, 12, bold=is_selected).elided(WIDEST_LABEL)
    width = label.width
    height = label.height
    below = lowest + _LABEL_GAP
    above = highest - _LABEL_GAP - height
    after = right + _LABEL_GAP
    before = left - _LABEL_GAP - width
    corners = (
        *((-width / 2, below), (after, -height / 2), (before, -height / 2), (-width / 2, above)),
        *((after, -3), (before, -3), (after, 4), (after, -4 - height), (before, 4), (before, -4 - height)),
    )
    places = tuple((x, y, x + width, y + height) for x, y in corners)
    return Token(shape, badges, at, tuple(boxes), label, places)
