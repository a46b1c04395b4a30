"""The names of terrain and zones, and where they stand."""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

import shapely
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QTransform
from shapely.geometry.base import BaseGeometry

from deadground.model.geometry import Bounds, contains_xy, overlap, prepared, towards
from deadground.model.records import Point
from deadground.render.primitives.pens import borrowed
from deadground.render.primitives.shapes import sides_of
from deadground.render.primitives.text import LabelSpace, Lettering, draw_lettering
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.context import SPILL, TerrainContext
from deadground.render.terrain.pieces import PreparedPiece, is_named, named_within

# In painter units at ink 1.
_WIDEST = 2 * SPILL - 16
_SMALLEST_NAMED = 4
_SMALLEST_LETTERS = 9.5
_NAMED_BELOW = 46
_BESIDE_LINE = 12
_BESIDE_AREA = 10
_BELOW_STAR = 16
_SHARES_ALONG = (0.5, 0.35, 0.65, 0.2, 0.8, 0.1, 0.9)


class Name(NamedTuple):
    """Words centred on a place of the map, for the piece with the id `of`."""

    of: str
    lettering: Lettering
    colour: QColor
    halo: QColor
    at: Point
    degrees: float = 0

    def box(self, viewport: Viewport) -> QRectF:
        """The upright box that holds it."""
        width, height = self.lettering.width * viewport.ink, self.lettering.height * viewport.ink
        box = QRectF(-width / 2, -height / 2, width, height)
        turned = QTransform().rotate(self.degrees).mapRect(box) if self.degrees else box
        return turned.translated(viewport.to_view(self.at))


def steady_names(context: TerrainContext, hidden: Collection[str]) -> list[Name]:
    """Each name at its usual place, unless a more important one reaches it there.

    A dropped name still reserves its box, so the result depends on neighbours and not on the viewport.
    """
    viewport, space, names = context.viewport, LabelSpace(), []
    nearby = named_within(context.board, viewport.reach(3 * SPILL))
    for piece in _named(context, (piece for piece in nearby if piece.terrain.kind not in hidden)):
        if not (name := _usual_name(context, piece)):
            continue
        box = name.box(viewport)
        if space.is_free(*sides_of(box)):
            names.append(name)
        space.reserve(box)
    return names


def _usual_name(context: TerrainContext, piece: PreparedPiece) -> Name | None:
    """Its best place that is wholly on the table. A line that has none goes without."""

    def make() -> Name | None:
        viewport, shape, table = context.viewport, piece.terrain.shape, (0, 0, *context.board.size)
        visible = _part_within(piece, table)
        if visible.length:
            spill = SPILL * viewport.ink + (piece.terrain.width or 0) * viewport.scale
            room = viewport.rect_of(table) & viewport.rect_of(piece.bounds).adjusted(
                -spill, -spill, spill, spill
            )
            for name in _choices(context, piece, visible):
                if room.contains(name.box(viewport)):
                    return name
            if piece.terrain.is_line:
                return None
        return next(_choices(context, piece, shape))

    board = context.board
    return piece.kept("name", (context.dot, context.theme, board.size, board.sides, board.side_ids), make)


def _part_within(piece: PreparedPiece, bounds: Bounds) -> BaseGeometry:
    shape, box = piece.terrain.shape, shapely.box(*bounds)
    if box.covers(shape):
        return shape
    part = shape.intersection(box)
    return shapely.line_merge(part) if piece.terrain.is_line else part


def fitted_names(context: TerrainContext, space: LabelSpace) -> list[Name]:
    """For a finished picture: each name wholly inside the viewport, moved to where there is room."""
    viewport, table, names = context.viewport, (0, 0, *context.board.size), []
    if not (view := overlap(viewport.bounds, table)):
        return []
    for piece in _named(context, context.pieces):
        visible = _part_within(piece, view)
        if visible.length >= _SMALLEST_NAMED * context.dot:
            choices = _choices(context, piece, visible)
            if piece.terrain.is_line:
                choices = (name for name in choices if viewport.rect_of(table).contains(name.box(viewport)))
            names += first_with_room(viewport, space, choices)
    return names


def first_with_room(viewport: Viewport, space: LabelSpace, choices: Iterable[Name]) -> list[Name]:
    """The best of them that is free and inside the viewport, or none."""
    inside = viewport.rect.adjusted(2 * viewport.ink, 2 * viewport.ink, -2 * viewport.ink, -2 * viewport.ink)
    boxes = ((name.box(viewport), name) for name in choices)
    by_box = {sides_of(box): name for box, name in boxes if inside.contains(box)}
    found = space.claim(by_box)
    return [by_box[found]] if found else []


def _named(context: TerrainContext, pieces: Iterable[PreparedPiece]) -> list[PreparedPiece]:
    least = _SMALLEST_NAMED * context.dot
    named = (p for p in pieces if is_named(p.terrain) and p.extent >= least)
    # Where two names would collide, zones and settlements win; then the larger piece.
    return sorted(
        named, key=lambda p: (not (p.terrain.is_zone or p.terrain.type.settlement), -p.extent, p.terrain.id)
    )


def zone_colour(context: TerrainContext, piece: PreparedPiece) -> QColor:
    side, theme = piece.terrain.side, context.theme
    if not side or theme.monochrome:
        return theme.colour("zone.fill")
    return theme.legible(theme.side_colour(context.board, side))


def paint_names(painter: QPainter, viewport: Viewport, names: Sequence[Name]) -> None:
    for name in names:
        if name.box(viewport).intersects(viewport.rect.adjusted(-2, -2, 2, 2)):
            with borrowed(painter):
                painter.translate(viewport.to_view(name.at))
                painter.rotate(name.degrees)
                corner = QPointF(name.lettering.width, name.lettering.height) * (-viewport.ink / 2)
                draw_lettering(painter, viewport, corner, name.lettering, name.colour, name.halo)


def _style(context: TerrainContext, piece: PreparedPiece) -> tuple[Lettering, QColor]:
    terrain, theme = piece.terrain, context.theme
    its_type, palette, ink = terrain.type, theme.palette(terrain.type), theme.colour("map.ink")
    if its_type.is_zone:
        text = terrain.name or context.board.zone_title(terrain)
        return Lettering(text, 12, bold=True), zone_colour(context, piece)
    if its_type.is_contour:
        return Lettering(terrain.name, 13, bold=True, italic=True), palette["number"]
    if its_type.settlement:
        return Lettering(terrain.name, 14, bold=True), ink
    if "name" in palette:
        return Lettering(terrain.name, 13, italic=True), palette["name"]
    if its_type.is_building or its_type.width:
        return Lettering(terrain.name, 11), ink
    return Lettering(terrain.name, 13, italic=True), ink


def _narrowed(lettering: Lettering) -> Lettering:
    """A long name is set smaller, and only then cut short."""
    while lettering.width > _WIDEST and lettering.size > _SMALLEST_LETTERS:
        lettering = lettering._replace(size=lettering.size - 0.5)
    return lettering.elided(_WIDEST)


def _choices(context: TerrainContext, piece: PreparedPiece, visible: BaseGeometry) -> Iterator[Name]:
    """Its name at each place on or beside the `visible` part of it, best first."""
    lettering, colour = _style(context, piece)
    lettering = _narrowed(lettering)
    places = _along_line if piece.terrain.is_line else _about_area
    for at, degrees in places(context, piece, visible, lettering):
        yield Name(piece.terrain.id, lettering, colour, context.theme.colour("map.halo"), at, degrees)


def _along_line(
    context: TerrainContext, piece: PreparedPiece, visible: BaseGeometry, lettering: Lettering
) -> Iterator[tuple[Point, float]]:
    line = max(shapely.get_parts(visible), key=lambda part: part.length)
    half, lift = (
        lettering.width * context.dot / 2,
        _BESIDE_LINE * context.dot + (piece.terrain.width or 0) / 2,
    )
    for middle in (share * line.length for share in _SHARES_ALONG):
        places = (max(middle - half, 0), middle, middle + half)
        start, centre, end = (line.interpolate(along).coords[0] for along in places)
        degrees = (math.degrees(math.atan2(end[1] - start[1], end[0] - start[0])) + 90) % 180 - 90
        yield towards(centre, degrees, lift), degrees
        yield towards(centre, degrees, -lift), degrees


def _about_area(
    context: TerrainContext, piece: PreparedPiece, visible: BaseGeometry, lettering: Lettering
) -> Iterator[tuple[Point, float]]:
    terrain, dot = piece.terrain, context.dot
    is_whole = visible is terrain.shape
    left, top, right, bottom = piece.bounds if is_whole else shapely.bounds(visible).tolist()
    if not terrain.type.is_building and piece.extent >= _NAMED_BELOW * dot:
        x, y = piece.heart if is_whole else shapely.get_coordinates(shapely.point_on_surface(visible))[0]
        below_star = _BELOW_STAR * dot * (terrain.is_zone and not terrain.side)
        yield (x, y + below_star), 0
        visible = prepared(visible)
        for reach in range(16, 100, 16):
            nearby = (
                towards((x, y), bearing, reach * dot) for bearing in (0, 180, 90, 270, 45, 135, 225, 315)
            )
            yield from ((at, 0) for at in nearby if contains_xy(visible, *at))
    x, y, aside = (left + right) / 2, (top + bottom) / 2, (lettering.width / 2 + 2) * dot
    above, below = top - _BESIDE_AREA * dot, bottom + _BESIDE_AREA * dot
    yield from ((at, 0) for at in ((x, below), (x, above), (right + aside, y), (left - aside, y)))
