"""The names of terrain and zones, and where they stand. All are level."""

import itertools
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import shapely
from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter
from shapely.geometry.base import BaseGeometry

from deadground.checkpoints import with_checkpoints
from deadground.model.board import Board
from deadground.model.geometry import Bounds, bearing_to, contains_xy, overlap, prepared, towards
from deadground.model.records import Point
from deadground.model.terrain.pieces import Piece
from deadground.render.labels.placer import LabelPlacer, box_beside
from deadground.render.primitives.shapes import grown, sides_of
from deadground.render.primitives.text import Lettering, draw_lettering, paint_name_card
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.context import TerrainContext
from deadground.render.terrain.painted.boundaries import half_thickness
from deadground.render.terrain.painted.subject import Subject
from deadground.render.terrain.pieces import PreparedPiece, pieces_within
from deadground.render.theme import Theme

# In painter units at ink 1.
_WIDEST = 176
_SMALLEST_NAMED = 4
_SMALLEST_LETTERS = 9.5
_NAMED_BELOW = 46
_BESIDE_LINE = 3
_BESIDE_AREA = 3.5
_BELOW_STAR = 17
_INSIDE_ZONE = 4
_STEP = 16
_APART = 2.5
# With more names than this in view, each takes its first free place.
_MOST_WEIGHED = 40
# Letters need more contrast than a line does.
_CONTRAST = 0.58
_SHARES_ALONG = (0.5, 0.35, 0.65, 0.2, 0.8, 0.1, 0.9)
_BEARINGS = (180, 0, 90, 270, 135, 225, 45, 315)
# A piece with less than this share of it in the picture is not named, unless that is still a large area.
_LEAST_SHOWN = 0.25


class Name(NamedTuple):
    """Words centred on a place of the map, for the piece with the id `of`."""

    of: str
    lettering: Lettering
    colour: QColor
    halo: QColor
    at: Point

    def box(self, viewport: Viewport) -> QRectF:
        width = self.lettering.width * viewport.ink
        height = self.lettering.height * viewport.ink
        return QRectF(-width / 2, -height / 2, width, height).translated(viewport.to_view(self.at))


def usual_name_boxes(context: TerrainContext, pieces: Iterable[PreparedPiece]) -> dict[str, QRectF]:
    """By id, where each area's name goes when nothing is in its way. Trees leave that place bare."""
    named = (piece for piece in pieces if piece.terrain.name and not piece.terrain.is_line)
    return {
        piece.terrain.id: name.box(context.viewport)
        for piece in _named(context, named)
        for name in itertools.islice(_choices(context, piece, piece.terrain.shape), 1)
    }


def _part_within(piece: PreparedPiece, bounds: Bounds) -> BaseGeometry:
    shape = piece.terrain.shape
    box = shapely.box(*bounds)
    if box.covers(shape):
        return shape
    part = shape.intersection(box)
    return shapely.line_merge(part) if piece.terrain.is_line else part


def is_worth_naming(piece: Piece, visible: BaseGeometry, dot: float) -> bool:
    """A scrap at the picture's edge is not. `dot` is the metres in a painter unit."""
    if visible.length < _SMALLEST_NAMED * dot:
        return False
    if piece.is_line:
        return bool(visible.length >= min(_LEAST_SHOWN * piece.shape.length, _NAMED_BELOW * dot))
    return bool(visible.area >= min(_LEAST_SHOWN * piece.shape.area, (_NAMED_BELOW * dot) ** 2))


def fitted_names(context: TerrainContext, placer: LabelPlacer) -> list[Name]:
    """Each name wholly inside the viewport, moved to where there is room."""
    viewport = context.viewport
    table = context.board.bounds
    names = []
    if not (view := overlap(viewport.bounds, table)):
        return []
    named = _named(context, context.pieces)
    for piece in with_checkpoints(named):
        visible = _part_within(piece, view)
        if is_worth_naming(piece.terrain, visible, context.dot):
            choices = _choices(context, piece, visible)
            if piece.terrain.is_line:
                choices = (name for name in choices if viewport.rect_of(table).contains(name.box(viewport)))
            is_small = piece.terrain.type.is_building or piece.extent < _NAMED_BELOW * context.dot
            if len(named) <= _MOST_WEIGHED and (is_small or piece.terrain.is_line):
                choices = _off_ways_first(context, choices)
            names += first_with_room(viewport, placer, choices)
    return names


def _off_ways_first(context: TerrainContext, choices: Iterable[Name]) -> Iterator[Name]:
    """A name that lies across a road or a river seems to be its name."""
    later = []
    for name in choices:
        bounds = context.viewport.part(name.box(context.viewport)).bounds
        near = (each.terrain for found in pieces_within(context.board, bounds).values() for each in found)
        if any(piece.type.width and piece.shape.intersects(shapely.box(*bounds)) for piece in near):
            later.append(name)
        else:
            yield name
    yield from later


def first_with_room(viewport: Viewport, placer: LabelPlacer, choices: Iterable[Name]) -> list[Name]:
    """The best of them that is free and inside the viewport, or none."""
    inside = grown(viewport.rect, -2 * viewport.ink)
    by_box: dict[Bounds, Name] = {}

    def boxes() -> Iterator[Bounds]:
        for name in choices:
            if inside.contains(box := name.box(viewport)):
                # Words that met end to end would be read as one name.
                sides = sides_of(box.adjusted(-_APART * viewport.ink, 0, _APART * viewport.ink, 0))
                by_box[sides] = name
                yield sides

    found = placer.claim(boxes())
    return [by_box[found]] if found else []


def _named(context: TerrainContext, pieces: Iterable[PreparedPiece]) -> list[PreparedPiece]:
    least = _SMALLEST_NAMED * context.dot
    named = (p for p in pieces if (p.terrain.name or p.terrain.is_zone) and p.extent >= least)
    # Where two names would collide, zones and settlements win; then the larger piece.
    return sorted(
        named, key=lambda p: (not (p.terrain.is_zone or p.terrain.type.settlement), -p.extent, p.terrain.id)
    )


def zone_colour(board: Board, theme: Theme, side: str | None) -> QColor:
    if not side or theme.monochrome:
        return theme.colour("zone.fill")
    return theme.legible(theme.side_colour(board, side))


def paint_names(painter: QPainter, viewport: Viewport, names: Sequence[Name]) -> None:
    for name in names:
        if (box := name.box(viewport)).intersects(grown(viewport.rect, 2)):
            draw_lettering(painter, viewport, box.topLeft(), name.lettering, name.colour, name.halo)


def paint_names_on_cards(painter: QPainter, viewport: Viewport, theme: Theme, names: Sequence[Name]) -> None:
    """As a figure sets its units' names. In print, a halo is lost among painted leaves and tiles."""
    for name in names:
        if (box := name.box(viewport)).intersects(grown(viewport.rect, 2)):
            paint_name_card(painter, theme, box)
            draw_lettering(painter, viewport, box.topLeft(), name.lettering, name.colour, None)


def name_style(board: Board, theme: Theme, terrain: Piece) -> tuple[Lettering, QColor]:
    lettering, colour = _style(board, theme, terrain)
    return _narrowed(lettering), colour


def _style(board: Board, theme: Theme, terrain: Piece) -> tuple[Lettering, QColor]:
    its_type = terrain.type
    palette = theme.palette(terrain.type)
    ink = theme.colour("map.ink")
    if its_type.is_zone:
        text = terrain.name or board.zone_title(terrain)
        return Lettering(text, 12, bold=True), theme.legible(
            zone_colour(board, theme, terrain.side), _CONTRAST
        )
    if its_type.is_contour:
        return Lettering(terrain.name, 13, bold=True, italic=True), palette["number"]
    if its_type.settlement:
        return Lettering(terrain.name, 14, bold=True), ink
    if "name" in palette:
        return Lettering(terrain.name, 13, italic=True), theme.legible(palette["name"], _CONTRAST)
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
    lettering, colour = name_style(context.board, context.theme, piece.terrain)
    size = QSizeF(lettering.width, lettering.height) * context.dot
    places: Iterable[Point]
    if piece.terrain.is_line:
        places = _beside_line(context, piece, visible, size)
    elif piece.terrain.is_zone:
        places = _about_zone(context, piece, visible, size)
    else:
        places = itertools.chain(_within(context, piece, visible), _around(context, visible, size))
    for at in places:
        yield Name(piece.terrain.id, lettering, colour, context.theme.colour("map.halo"), at)


def _beside_line(
    context: TerrainContext, piece: PreparedPiece, visible: BaseGeometry, size: QSizeF
) -> Iterator[Point]:
    line = max(shapely.get_parts(visible), key=lambda part: part.length)
    half = _half_drawn(context, piece.terrain)
    gap = _BESIDE_LINE * context.dot + half
    # Level words lie closest along a level stretch, and end on against an upright one.
    stretches = []
    for share in _SHARES_ALONG:
        at, ahead = (line.interpolate(share + step, normalized=True).coords[0] for step in (0, 0.02))
        stretches.append((at, bearing_to(at, ahead) % 180 - 90))
    at_bends = []
    for at, upwards in sorted(stretches, key=lambda each: 20 < abs(each[1]) < 70):
        for bearing in (upwards, upwards + 180):
            box = box_beside(size, at, bearing, gap)
            if line.distance(shapely.box(*sides_of(box))) > half:
                yield box.center().toTuple()
            else:
                at_bends.append(box.center().toTuple())
    yield from at_bends


def _half_drawn(context: TerrainContext, line: Piece) -> float:
    """In ground metres. A wall has no width in play, but is painted with one."""
    half = (line.width or line.type.width or 0) / 2
    if not context.theme.is_painted:
        return half
    metre = Subject(context.board, context.theme, (), context.dot).metre
    return max(half, half_thickness(line.type.pattern, context.dot / metre) * metre)


def _within(context: TerrainContext, piece: PreparedPiece, visible: BaseGeometry) -> Iterator[Point]:
    """From its heart outwards. A name would hide a building or a small area."""
    terrain = piece.terrain
    dot = context.dot
    if terrain.type.is_building or piece.extent < _NAMED_BELOW * dot:
        return
    is_heart_shown = visible is terrain.shape or contains_xy(visible, *piece.heart)
    x, y = piece.heart if is_heart_shown else shapely.get_coordinates(shapely.point_on_surface(visible))[0]
    yield x, y + _BELOW_STAR * dot * (terrain.is_zone and not terrain.side)
    visible = prepared(visible)
    for reach in range(_STEP, 10 * _STEP, _STEP):
        nearby = (towards((x, y), bearing, reach * dot) for bearing in (0, 180, 90, 270, 45, 135, 225, 315))
        yield from (at for at in nearby if contains_xy(visible, *at))


def _around(context: TerrainContext, visible: BaseGeometry, size: QSizeF) -> Iterator[Point]:
    """Against its furthest point each way."""
    corners = shapely.get_coordinates(visible)
    left, top, right, bottom = visible.bounds
    x = (left + right) / 2
    y = (top + bottom) / 2
    gap = _BESIDE_AREA * context.dot
    aside = _APART * context.dot
    sides = (x, bottom), (x, top), (right + aside, y), (left - aside, y)
    for at, bearing in zip(sides, _BEARINGS, strict=False):
        yield box_beside(size, at, bearing, gap).center().toTuple()
    for slide, (edge, bearing) in itertools.product((0.3, -0.3), ((bottom, 180), (top, 0))):
        yield box_beside(size, (x + slide * size.width(), edge), bearing, gap).center().toTuple()
    for bearing in _BEARINGS[4:]:
        across, down = towards((0, 0), bearing, 1)
        x, y = corners[(corners @ (across, down)).argmax()].tolist()
        yield x + across * (gap + size.width() * 0.7), y + down * (gap + size.height() * 0.7)


def _about_zone(
    context: TerrainContext, piece: PreparedPiece, visible: BaseGeometry, size: QSizeF
) -> Iterator[Point]:
    """Never across its edge. A side's zone that runs out of the picture is named inside it or not at all."""
    across, down = (side / 2 + _INSIDE_ZONE * context.dot for side in size.toTuple())
    for x, y in _within(context, piece, visible):
        if piece.terrain.shape.contains(shapely.box(x - across, y - down, x + across, y + down)):
            yield x, y
    if not piece.terrain.side or visible.area >= (1 - _LEAST_SHOWN) * piece.terrain.shape.area:
        yield from _around(context, visible, size)
