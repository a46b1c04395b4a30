"""The names of terrain and zones, and where they stand."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import shapely
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QTransform
from shapely.geometry.base import BaseGeometry

from deadground.checkpoints import with_checkpoints
from deadground.model.geometry import Bounds, contains_xy, overlap, prepared, towards
from deadground.model.records import Point
from deadground.render.labels.placer import LabelPlacer
from deadground.render.primitives.pens import saved_state
from deadground.render.primitives.shapes import grown, sides_of
from deadground.render.primitives.text import Lettering, draw_lettering
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.context import TerrainContext
from deadground.render.terrain.pieces import PreparedPiece

# In painter units at ink 1.
_WIDEST = 176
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
        width = self.lettering.width * viewport.ink
        height = self.lettering.height * viewport.ink
        box = QRectF(-width / 2, -height / 2, width, height)
        turned = QTransform().rotate(self.degrees).mapRect(box) if self.degrees else box
        return turned.translated(viewport.to_view(self.at))


def usual_name_boxes(context: TerrainContext, pieces: Iterable[PreparedPiece]) -> dict[str, QRectF]:
    """By id, where each area's name goes when nothing is in its way. Trees leave that place bare."""
    named = (piece for piece in pieces if piece.terrain.name and not piece.terrain.is_line)
    return {
        piece.terrain.id: next(_choices(context, piece, piece.terrain.shape)).box(context.viewport)
        for piece in _named(context, named)
    }


def _part_within(piece: PreparedPiece, bounds: Bounds) -> BaseGeometry:
    shape = piece.terrain.shape
    box = shapely.box(*bounds)
    if box.covers(shape):
        return shape
    part = shape.intersection(box)
    return shapely.line_merge(part) if piece.terrain.is_line else part


def fitted_names(context: TerrainContext, placer: LabelPlacer) -> list[Name]:
    """Each name wholly inside the viewport, moved to where there is room."""
    viewport = context.viewport
    table = context.board.bounds
    names = []
    if not (view := overlap(viewport.bounds, table)):
        return []
    for piece in with_checkpoints(_named(context, context.pieces)):
        visible = _part_within(piece, view)
        if visible.length >= _SMALLEST_NAMED * context.dot:
            choices = _choices(context, piece, visible)
            if piece.terrain.is_line:
                choices = (name for name in choices if viewport.rect_of(table).contains(name.box(viewport)))
            names += first_with_room(viewport, placer, choices)
    return names


def first_with_room(viewport: Viewport, placer: LabelPlacer, choices: Iterable[Name]) -> list[Name]:
    """The best of them that is free and inside the viewport, or none."""
    inside = grown(viewport.rect, -2 * viewport.ink)
    by_box: dict[Bounds, Name] = {}

    def boxes() -> Iterator[Bounds]:
        for name in choices:
            if inside.contains(box := name.box(viewport)):
                by_box[sides_of(box)] = name
                yield sides_of(box)

    found = placer.claim(boxes())
    return [by_box[found]] if found else []


def _named(context: TerrainContext, pieces: Iterable[PreparedPiece]) -> list[PreparedPiece]:
    least = _SMALLEST_NAMED * context.dot
    named = (p for p in pieces if (p.terrain.name or p.terrain.is_zone) and p.extent >= least)
    # Where two names would collide, zones and settlements win; then the larger piece.
    return sorted(
        named, key=lambda p: (not (p.terrain.is_zone or p.terrain.type.settlement), -p.extent, p.terrain.id)
    )


def zone_colour(context: TerrainContext, piece: PreparedPiece) -> QColor:
    side = piece.terrain.side
    theme = context.theme
    if not side or theme.monochrome:
        return theme.colour("zone.fill")
    return theme.legible(theme.side_colour(context.board, side))


def paint_names(painter: QPainter, viewport: Viewport, names: Sequence[Name]) -> None:
    for name in names:
        if name.box(viewport).intersects(grown(viewport.rect, 2)):
            with saved_state(painter):
                painter.translate(viewport.to_view(name.at))
                painter.rotate(name.degrees)
                corner = QPointF(name.lettering.width, name.lettering.height) * (-viewport.ink / 2)
                draw_lettering(painter, viewport, corner, name.lettering, name.colour, name.halo)


def _style(context: TerrainContext, piece: PreparedPiece) -> tuple[Lettering, QColor]:
    terrain = piece.terrain
    theme = context.theme
    its_type = terrain.type
    palette = theme.palette(terrain.type)
    ink = theme.colour("map.ink")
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
    half = lettering.width * context.dot / 2
    lift = _BESIDE_LINE * context.dot + (piece.terrain.width or 0) / 2
    for middle in (share * line.length for share in _SHARES_ALONG):
        places = (max(middle - half, 0), middle, middle + half)
        start, centre, end = (line.interpolate(along).coords[0] for along in places)
        degrees = (math.degrees(math.atan2(end[1] - start[1], end[0] - start[0])) + 90) % 180 - 90
        yield towards(centre, degrees, lift), degrees
        yield towards(centre, degrees, -lift), degrees


def _about_area(
    context: TerrainContext, piece: PreparedPiece, visible: BaseGeometry, lettering: Lettering
) -> Iterator[tuple[Point, float]]:
    terrain = piece.terrain
    dot = context.dot
    is_whole = visible is terrain.shape
    left, top, right, bottom = piece.bounds if is_whole else shapely.bounds(visible).tolist()
    if not terrain.type.is_building and piece.extent >= _NAMED_BELOW * dot:
        is_heart_shown = is_whole or contains_xy(visible, *piece.heart)
        x, y = (
            piece.heart if is_heart_shown else shapely.get_coordinates(shapely.point_on_surface(visible))[0]
        )
        below_star = _BELOW_STAR * dot * (terrain.is_zone and not terrain.side)
        yield (x, y + below_star), 0
        visible = prepared(visible)
        for reach in range(16, 100, 16):
            nearby = (
                towards((x, y), bearing, reach * dot) for bearing in (0, 180, 90, 270, 45, 135, 225, 315)
            )
            yield from ((at, 0) for at in nearby if contains_xy(visible, *at))
    x = (left + right) / 2
    y = (top + bottom) / 2
    aside = (lettering.width / 2 + 2) * dot
    above = top - _BESIDE_AREA * dot
    below = bottom + _BESIDE_AREA * dot
    yield from ((at, 0) for at in ((x, below), (x, above), (right + aside, y), (left - aside, y)))
