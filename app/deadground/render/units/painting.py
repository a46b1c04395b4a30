"""Paints units: their models or symbols, their badges, the selection and their labels."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from deadground.checkpoints import with_checkpoints
from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.model.geometry import Bounds
from deadground.render.labels.placer import LabelPlacer
from deadground.render.primitives.pens import draw_at, pen, saved_state
from deadground.render.primitives.shapes import grown
from deadground.render.primitives.sprites import (
    Sprite,
    make_sprite,
    pixels_of,
    stamp_all,
)
from deadground.render.primitives.text import Lettering, draw_lettering, lettering_sprite
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme, with_alpha
from deadground.render.units.badge_rows import BadgeRows
from deadground.render.units.bases import base_of, base_paths
from deadground.render.units.models import Miniature
from deadground.render.units.tokens import (
    SELECTION_WIDTH,
    Membership,
    SideStyle,
    Token,
    UnitShape,
    body_of,
    membership_of,
    shape_of,
    side_style,
    token_of,
)

# In painter units at ink 1: how far badges and labels lie beyond a base, and a shadow beyond a model.
_FURTHEST_INK = 64
_SHADOW = 6
# A base smaller than this is lost under its symbol.
_UNDER_SYMBOL = 24
# Larger models, in pixels across, are drawn afresh: few are in view, and their sprites would fill memory.
_LARGEST_SPRITE = 200


@dataclass(frozen=True)
class Mark:
    """What is known of a unit in this picture."""

    contact: Literal["seen", "heard", "hidden"] | None = None
    cover: str | None = None
    selected: bool = False
    # Where its badges go, across and down, if not at the usual corner.
    corner: tuple[int, int] | None = None
    # Whether another of its group carries the badge for its contact.
    is_spoken_for: bool = False
    is_numbered: bool = True


_PLAIN = Mark()


def marked_token(
    unit: Unit, theme: Theme, side: SideStyle, scale: float, mark: Mark, member: Membership | None
) -> Token:
    token = token_of(
        unit,
        theme,
        side,
        scale,
        mark.contact,
        mark.cover,
        mark.selected,
        member,
        mark.corner,
        mark.is_spoken_for,
    )
    return token if mark.is_numbered else token._replace(number=None)


class PlacedLabel(NamedTuple):
    box: Bounds
    lettering: Lettering


class _ShownUnit(NamedTuple):
    """A token, with what it was made from and its sprites."""

    unit: Unit
    mark: Mark
    side: SideStyle
    member: Membership | None
    token: Token
    sprite: Sprite | None
    # Its badges and its number: where each lies, and its sprite.
    badges: tuple[tuple[float, float, BadgeRows, Sprite | None], ...]


class _TokenCache:
    """The units last painted in one theme and size: between frames, few of them change."""

    def __init__(self, theme: Theme, scale: float, zoom: float | None) -> None:
        self.theme = theme
        self._scale = scale
        self._zoom = zoom
        self.shown: dict[str, _ShownUnit] = {}

    def make(self, unit: Unit, mark: Mark, side: SideStyle, member: Membership | None) -> _ShownUnit:
        token = marked_token(unit, self.theme, side, self._scale, mark, member)
        zoom = self._zoom
        badges = tuple(
            (*at, rows, _badges_sprite(rows, zoom) if zoom else None)
            for rows, at in ((token.badges, token.badges_at), (token.number, token.number_at))
            if rows
        )
        sprite = _sprite(token.shape, zoom, mark.selected) if zoom else None
        return _ShownUnit(unit, mark, side, member, token, sprite, badges)


_token_cache = functools.lru_cache(maxsize=4)(_TokenCache)
_PlacedUnit = tuple[float, float, _ShownUnit]


def paint_units(
    painter: QPainter,
    viewport: Viewport,
    board: Board,
    theme: Theme,
    marks: Mapping[str, Mark],
    *,
    units: Sequence[Unit] | None = None,
    models: bool = True,
    badges: bool = True,
    labels: bool = True,
    placer: LabelPlacer | None = None,
) -> None:
    """Paint the map's units, or `units` instead. A label with no free place in `placer` is left out."""
    pixels = pixels_of(painter, viewport)
    ink = viewport.ink
    placed = _in_view(viewport, board, theme, marks, units, pixels.ratio * ink if pixels else None)
    sprites = []
    with saved_state(painter):
        for x, y, (unit, mark, _, _, token, sprite, _) in placed if models else ():
            if mark.selected:
                _paint_footprint(painter, viewport, theme, unit, token.shape)
            if sprite:
                sprites.append((x, y, sprite))
            else:
                draw_at(
                    painter, QPointF(x, y), ink, functools.partial(_draw_shape, token.shape, mark.selected)
                )
        # Badges go last, so that no neighbour covers them.
        for x, y, shown in placed if badges else ():
            for across, down, rows, sprite in shown.badges:
                if sprite:
                    sprites.append((x + across * ink, y + down * ink, sprite))
                else:
                    draw_at(painter, QPointF(x + across * ink, y + down * ink), ink, rows.draw)
        if pixels:
            stamp_all(painter, pixels, with_checkpoints(sprites))
        if labels or placer is not None:
            placer = LabelPlacer() if placer is None else placer
            _reserve(placer, placed, ink)
            if labels:
                paint_labels(painter, viewport, theme, _place_labels(viewport, placer, placed))


def placed_labels(
    viewport: Viewport,
    board: Board,
    theme: Theme,
    marks: Mapping[str, Mark],
    placer: LabelPlacer,
    units: Sequence[Unit] | None = None,
) -> list[PlacedLabel]:
    return _place_labels(viewport, placer, _in_view(viewport, board, theme, marks, units))


def label_places(
    viewport: Viewport, board: Board, theme: Theme, marks: Mapping[str, Mark], units: Sequence[Unit]
) -> list[list[QRectF]]:
    """For each of those in view, where its label may go, best first."""
    ink = viewport.ink
    return [
        [
            QRectF(QPointF(left, top) * ink, QPointF(right, bottom) * ink).translated(x, y)
            for left, top, right, bottom in shown.token.label_places
        ]
        for x, y, shown in _in_view(viewport, board, theme, marks, units)
    ]


def reserve_units(
    placer: LabelPlacer,
    viewport: Viewport,
    board: Board,
    theme: Theme,
    marks: Mapping[str, Mark],
    units: Sequence[Unit] | None = None,
) -> None:
    """Keep later labels off the map's units, or `units` instead, and their badges."""
    _reserve(placer, _in_view(viewport, board, theme, marks, units), viewport.ink)


def paint_symbol(
    painter: QPainter,
    centre: QPointF,
    board: Board,
    unit: Unit,
    theme: Theme,
    ink: float = 1,
    scale: float = 0,
) -> None:
    """One unit as vectors, with no label: at its least size, or at `scale` painter units to the metre."""
    token = token_of(unit, theme, side_style(board, theme, unit.side), scale / ink)
    draw_at(painter, centre, ink, token.shape.draw)
    if token.badges:
        draw_at(painter, centre + QPointF(*token.badges_at) * ink, ink, token.badges.draw)


def paint_ghost(painter: QPainter, viewport: Viewport, board: Board, unit: Unit, theme: Theme) -> None:
    """A faded model or symbol, to mark where the unit was."""
    faded = shape_of(unit, theme, side_style(board, theme, unit.side), viewport.scale, "hidden")
    draw_at(painter, viewport.to_view(unit.at), 1, faded.draw)


def _in_view(
    viewport: Viewport,
    board: Board,
    theme: Theme,
    marks: Mapping[str, Mark],
    units: Sequence[Unit] | None = None,
    zoom: float | None = None,
) -> list[_PlacedUnit]:
    """Where each unit in the viewport lies, and its look. Selected ones come last, to lie on top."""
    left, top, right, bottom = viewport.reach(_FURTHEST_INK)
    units = board.units if units is None else units
    cache = _token_cache(theme, viewport.scale / viewport.ink, zoom)
    sides: dict[str, SideStyle] = {}
    plain: list[_PlacedUnit] = []
    selected: list[_PlacedUnit] = []
    known = cache.shown
    if len(known) > 2 * len(board.units) + len(units):
        known.clear()
    for unit in with_checkpoints(units):
        x, y = unit.at
        if not (left < x < right and top < y < bottom):
            # A gun may reach well beyond its base.
            reach = base_of(unit)[1]
            if not (left - reach < x < right + reach and top - reach < y < bottom + reach):
                continue
        mark = marks.get(unit.id, _PLAIN)
        if (side := sides.get(unit.side)) is None:
            side = sides[unit.side] = side_style(board, theme, unit.side)
        shown = known.get(unit.id)
        member = membership_of(board, unit)
        if (
            shown is None
            or shown.member != member
            or shown.unit is not unit
            or shown.side != side
            or (shown.mark is not mark and shown.mark != mark)
        ):
            shown = known[unit.id] = cache.make(unit, mark, side, member)
        (selected if mark.selected else plain).append(
            ((x - viewport.left) * viewport.scale, (y - viewport.top) * viewport.scale, shown)
        )
    return plain + selected


def _reserve(placer: LabelPlacer, placed: list[_PlacedUnit], ink: float) -> None:
    for x, y, shown in with_checkpoints(placed):
        for left, top, right, bottom in shown.token.boxes:
            placer.take(x + left * ink, y + top * ink, x + right * ink, y + bottom * ink)


def _draw_shape(shape: UnitShape, is_selected: bool, painter: QPainter) -> None:
    """The selection hugs the outline, so that it stays off the neighbours."""
    if is_selected:
        outline = shape.outline()
        theme = shape.theme
        painter.strokePath(outline, pen(theme.colour("map.halo"), 2 * SELECTION_WIDTH + 2.4))
        painter.strokePath(outline, pen(theme.colour("overlay.selection"), 2 * SELECTION_WIDTH))
        painter.setBrush(theme.colour("unit.rim"))
        painter.setPen(pen(theme.colour("unit.rim"), 3.6))
        painter.drawPath(outline)
    with saved_state(painter):
        shape.draw(painter)


@functools.lru_cache(maxsize=1024)
def _sprite(shape: UnitShape, zoom: float, is_selected: bool) -> Sprite | None:
    left, top, right, bottom = body_of(shape)
    if max(right - left, bottom - top) * zoom > _LARGEST_SPRITE:
        return None
    box = QRectF(QPointF(left, top), QPointF(right, bottom)) | shape.outline().boundingRect()
    return make_sprite(grown(box, _SHADOW), zoom, functools.partial(_draw_shape, shape, is_selected))


@functools.lru_cache(maxsize=512)
def _badges_sprite(badges: BadgeRows, zoom: float) -> Sprite:
    return make_sprite(grown(badges.box(), 1), zoom, badges.draw)


def _paint_footprint(
    painter: QPainter, viewport: Viewport, theme: Theme, unit: Unit, shape: UnitShape
) -> None:
    """The true base of a unit that is not drawn on it."""
    base, metres = base_of(unit)
    if metres * viewport.scale > _UNDER_SYMBOL * viewport.ink and not (
        isinstance(shape, Miniature) and shape.base
    ):
        colour = theme.colour("overlay.selection")
        with saved_state(painter):
            painter.setBrush(with_alpha(colour, 0.16))
            painter.setPen(pen(colour, viewport.ink))
            outline = base_paths(base, metres * viewport.scale, unit.facing)[0]
            painter.drawPath(outline.translated(viewport.to_view(unit.at)))


def _place_labels(viewport: Viewport, placer: LabelPlacer, placed: list[_PlacedUnit]) -> list[PlacedLabel]:
    """Each label that has room: one for each group, under it if it can be. Selected units choose first."""
    found = []
    width = viewport.width
    height = viewport.height
    ink = viewport.ink
    together: dict[str, list[_PlacedUnit]] = {}
    for each in reversed(placed):
        together.setdefault(each[2].unit.group or each[2].unit.id, []).append(each)
    for name, members in with_checkpoints(together.items()):
        if name in placer.renamed:
            continue
        places = (
            (left * ink + x, top * ink + y, right * ink + x, bottom * ink + y)
            for x, y, shown in (members if len(members) == 1 else _from_the_foot(members))
            for left, top, right, bottom in shown.token.label_places
        )
        if box := placer.claim(
            box for box in places if min(box) >= 0 and box[2] <= width and box[3] <= height
        ):
            placer.names[members[0][2].unit.id] = box
            found.append(PlacedLabel(box, members[0][2].token.label))
    return found


def _from_the_foot(members: list[_PlacedUnit]) -> list[_PlacedUnit]:
    """From the middle of the lowest rank."""
    middle = sum(x for x, _, _ in members) / len(members)
    return sorted(members, key=lambda each: abs(each[0] - middle) / 4 - each[1])


def paint_labels(painter: QPainter, viewport: Viewport, theme: Theme, labels: Sequence[PlacedLabel]) -> None:
    colour = theme.colour("map.ink")
    halo = theme.colour("map.halo")
    if pixels := pixels_of(painter, viewport):
        style = colour.rgba(), halo.rgba(), viewport.ink * pixels.ratio
        sprites = ((box[0], box[1], lettering_sprite(text, *style)) for box, text in with_checkpoints(labels))
        stamp_all(painter, pixels, sprites)
    else:
        for box, text in labels:
            draw_lettering(painter, viewport, QPointF(*box[:2]), text, colour, halo)
