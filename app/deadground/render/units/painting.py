"""Paints units: their symbols, the selection and their labels."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QBrush, QPainter

from deadground.model.board import Board
from deadground.model.geometry import Bounds
from deadground.model.units import Unit
from deadground.render.primitives.pens import borrowed, pen
from deadground.render.primitives.sprites import (
    HALF,
    Pixels,
    Sprite,
    in_pixels,
    make_sprite,
    pixels_of,
    place,
)
from deadground.render.primitives.text import LabelSpace, Lettering, draw_lettering, lettering_sprite
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme, side_rank, with_alpha
from deadground.render.units.symbols import Symbol

# In painter units at ink 1.
_RING_RADIUS = 25
_UNDER_SYMBOL = 5
_FURTHEST_INK = 64
WIDEST_LABEL = 140
_LABEL_GAP = 1.5


@dataclass(frozen=True)
class Mark:
    """What is known of a unit in this picture."""

    contact: Literal["seen", "heard", "hidden"] | None = None
    cover: str | None = None
    selected: bool = False


_PLAIN = Mark()


class PlacedLabel(NamedTuple):
    box: Bounds
    lettering: Lettering


class _UnitDrawing(NamedTuple):
    """A unit as it is drawn. Boxes are in painter units, from its centre."""

    unit: Unit
    mark: Mark
    side: tuple[int, int]
    symbol: Symbol
    body: Bounds
    label: Lettering
    label_places: tuple[Bounds, ...]
    sprite: Sprite | None


class _SymbolCache:
    """The looks of the units last painted in one theme and size: between frames, few of them change."""

    def __init__(self, theme: Theme, ink: float, ratio: float | None) -> None:
        self.theme, self.ink, self.ratio = theme, ink, ratio
        self.looks: dict[str, _UnitDrawing] = {}

    def make(self, unit: Unit, mark: Mark, side: tuple[int, int]) -> _UnitDrawing:
        symbol = _symbol(unit, self.theme, mark, side)
        return _UnitDrawing(
            unit, mark, side, symbol, *_laid_out(symbol, unit.label, mark.selected, self.ink, self.ratio)
        )


@functools.lru_cache(maxsize=256)
def _laid_out(
    symbol: Symbol, name: str, selected: bool, ink: float, ratio: float | None
) -> tuple[Bounds, Lettering, tuple[Bounds, ...], Sprite | None]:
    box = symbol.body()
    left, top, right, bottom = box.left(), box.top(), box.right(), box.bottom()
    if selected:
        left, top = min(left, -_RING_RADIUS), min(top, -_RING_RADIUS)
        right, bottom = max(right, _RING_RADIUS), max(bottom, _RING_RADIUS)
    label = Lettering(name, 12, bold=selected).elided(WIDEST_LABEL)
    width, height = label.width, label.height
    below, above = bottom + _LABEL_GAP, top - _LABEL_GAP - height
    after, before = right + _LABEL_GAP, left - _LABEL_GAP - width
    corners = (
        *((-width / 2, below), (after, -height / 2), (before, -height / 2), (-width / 2, above)),
        *((after, 4), (after, -4 - height), (before, 4), (before, -4 - height)),
    )
    places = tuple((x * ink, y * ink, (x + width) * ink, (y + height) * ink) for x, y in corners)
    sprite = None if ratio is None else _sprite(symbol, ink * ratio)
    return (left * ink, top * ink, right * ink, bottom * ink), label, places, sprite


_wardrobe = functools.lru_cache(maxsize=4)(_SymbolCache)
_PlacedUnit = tuple[float, float, _UnitDrawing]


def paint_units(
    painter: QPainter,
    viewport: Viewport,
    board: Board,
    theme: Theme,
    marks: Mapping[str, Mark],
    *,
    units: Sequence[Unit] | None = None,
    labels: bool = True,
    space: LabelSpace | None = None,
) -> None:
    """Paint the map's units, or `units` instead. A label with no free place in `space` is left out."""
    pixels = pixels_of(painter, viewport)
    wardrobe = _wardrobe(theme, viewport.ink, pixels.ratio if pixels else None)
    placed = _in_view(viewport, board, wardrobe, marks, board.units if units is None else units)
    with borrowed(painter):
        for x, y, look in placed:
            if look.mark.selected:
                place(painter, viewport, _SelectionRing(theme), QPointF(x, y))
                _paint_footprint(
                    painter, theme, QPointF(x, y), viewport.ink, look.unit.radius * viewport.scale
                )
        if pixels:
            _stamp(painter, pixels, [(x, y, look.sprite) for x, y, look in placed if look.sprite])
        else:
            for x, y, look in placed:
                _draw(painter, QPointF(x, y), look.symbol, viewport.ink)
        if labels or space is not None:
            space = LabelSpace() if space is None else space
            _reserve(space, placed)
            if labels:
                paint_labels(painter, viewport, theme, _place_labels(viewport, space, placed))


def paint_unit_labels(
    painter: QPainter,
    viewport: Viewport,
    board: Board,
    theme: Theme,
    marks: Mapping[str, Mark],
    space: LabelSpace,
) -> None:
    """The labels alone, for where others must find room between them and the symbols."""
    paint_labels(painter, viewport, theme, placed_labels(viewport, board, theme, marks, space))


def placed_labels(
    viewport: Viewport, board: Board, theme: Theme, marks: Mapping[str, Mark], space: LabelSpace
) -> list[PlacedLabel]:
    return _place_labels(
        viewport, space, _in_view(viewport, board, _wardrobe(theme, viewport.ink, None), marks, board.units)
    )


def reserve_units(
    space: LabelSpace, viewport: Viewport, board: Board, theme: Theme, marks: Mapping[str, Mark]
) -> None:
    """Keep later labels off the units' symbols."""
    _reserve(space, _in_view(viewport, board, _wardrobe(theme, viewport.ink, None), marks, board.units))


def _reserve(space: LabelSpace, placed: list[_PlacedUnit]) -> None:
    for x, y, look in placed:
        left, top, right, bottom = look.body
        space.take(x + left, y + top, x + right, y + bottom)


def paint_symbol(
    painter: QPainter,
    centre: QPointF,
    board: Board,
    unit: Unit,
    theme: Theme,
    mark: Mark = _PLAIN,
    ink: float = 1,
) -> None:
    """One unit's symbol as vectors, with no label or footprint."""
    with borrowed(painter):
        if mark.selected:
            _draw(painter, centre, _SelectionRing(theme), ink)
        _draw(painter, centre, _symbol(unit, theme, mark, _side(board, theme, unit.side)), ink)


def _in_view(
    viewport: Viewport, board: Board, wardrobe: _SymbolCache, marks: Mapping[str, Mark], units: Sequence[Unit]
) -> list[_PlacedUnit]:
    """Where each unit in the viewport lies, and its look. Selected ones come last, to lie on top."""
    left, top, right, bottom = viewport.reach(_FURTHEST_INK)
    sides: dict[str, tuple[int, int]] = {}
    plain: list[_PlacedUnit] = []
    selected: list[_PlacedUnit] = []
    looks = wardrobe.looks
    if len(looks) > 2 * len(board.units) + len(units):
        looks.clear()
    for unit in units:
        x, y = unit.at
        mark = marks.get(unit.id, _PLAIN)
        reach = unit.radius if mark.selected else 0
        if not (left - reach < x < right + reach and top - reach < y < bottom + reach):
            continue
        if (side := sides.get(unit.side)) is None:
            side = sides[unit.side] = _side(board, wardrobe.theme, unit.side)
        look = looks.get(unit.id)
        if (
            look is None
            or look.unit is not unit
            or look.side != side
            or (look.mark is not mark and look.mark != mark)
        ):
            look = looks[unit.id] = wardrobe.make(unit, mark, side)
        (selected if mark.selected else plain).append(
            ((x - viewport.left) * viewport.scale, (y - viewport.top) * viewport.scale, look)
        )
    return plain + selected


def _side(board: Board, theme: Theme, side_id: str) -> tuple[int, int]:
    return theme.side_colour(board, side_id).rgba(), side_rank(board, side_id)


def _symbol(unit: Unit, theme: Theme, mark: Mark, side: tuple[int, int]) -> Symbol:
    turret = round(unit.turret_bearing) % 360 if unit.type == "afv" else None
    movement = unit.movement if unit.is_moving else None
    badges = tuple(dict.fromkeys(word for word in (mark.contact, mark.cover, *unit.status, movement) if word))
    return Symbol(theme, unit.type, *side, round(unit.facing) % 360, turret, mark.contact, badges)


@functools.lru_cache(maxsize=1024)
def _sprite(symbol: Symbol, zoom: float) -> Sprite:
    return make_sprite(symbol.body().adjusted(-2, -2, 2, 2), zoom, symbol.draw)


def _draw(painter: QPainter, centre: QPointF, symbol: "Symbol | _SelectionRing", ink: float) -> None:
    with borrowed(painter):
        painter.translate(centre)
        painter.scale(ink, ink)
        symbol.draw(painter)


def _stamp(painter: QPainter, pixels: Pixels, sprites: list[tuple[float, float, Sprite]]) -> None:
    ratio, across, down = pixels.ratio, pixels.left + HALF, pixels.top + HALF
    with in_pixels(painter):
        for x, y, (image, left, top) in sprites:
            painter.drawImage(QPointF((x * ratio + across) // 1 + left, (y * ratio + down) // 1 + top), image)


class _SelectionRing(NamedTuple):
    theme: Theme

    def box(self) -> QRectF:
        return QRectF().adjusted(-_RING_RADIUS - 3, -_RING_RADIUS - 3, _RING_RADIUS + 3, _RING_RADIUS + 3)

    def draw(self, painter: QPainter) -> None:
        halo = self.theme.colour("map.halo")
        painter.setBrush(with_alpha(halo, 0.45))
        painter.setPen(pen(halo, 4.4))
        painter.drawEllipse(QPointF(), _RING_RADIUS, _RING_RADIUS)
        painter.setBrush(QBrush())
        painter.setPen(pen(self.theme.colour("overlay.selection"), 2))
        painter.drawEllipse(QPointF(), _RING_RADIUS, _RING_RADIUS)


def _paint_footprint(painter: QPainter, theme: Theme, centre: QPointF, ink: float, radius: float) -> None:
    if radius > _UNDER_SYMBOL * ink:
        colour = theme.colour("overlay.selection")
        with borrowed(painter):
            painter.setBrush(with_alpha(colour, 0.16))
            painter.setPen(pen(colour, ink))
            painter.drawEllipse(centre, radius, radius)


def _place_labels(viewport: Viewport, space: LabelSpace, placed: list[_PlacedUnit]) -> list[PlacedLabel]:
    """Each label that has room. Selected units choose first."""
    found = []
    width, height = viewport.width, viewport.height
    for x, y, look in reversed(placed):
        boxes = (
            (left + x, top + y, right + x, bottom + y)
            for left, top, right, bottom in look.label_places
            if left + x >= 0 and top + y >= 0 and right + x <= width and bottom + y <= height
        )
        if box := space.claim(boxes):
            found.append(PlacedLabel(box, look.label))
    return found


def paint_labels(painter: QPainter, viewport: Viewport, theme: Theme, labels: Sequence[PlacedLabel]) -> None:
    colour, halo = theme.colour("map.ink"), theme.colour("map.halo")
    if pixels := pixels_of(painter, viewport):
        style = colour.rgba(), halo.rgba(), viewport.ink * pixels.ratio
        _stamp(painter, pixels, [(box[0], box[1], lettering_sprite(text, *style)) for box, text in labels])
    else:
        for box, text in labels:
            draw_lettering(painter, viewport, QPointF(*box[:2]), text, colour, halo)
