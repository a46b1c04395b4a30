"""Hills and hollows: stepped tints, outlines, relief shading and level numbers."""

import itertools
from collections.abc import Collection, Iterator

import numpy as np
import shapely
from PySide6.QtGui import QPainter, QPainterPath
from shapely import affinity

from deadground.checkpoints import with_checkpoints
from deadground.model.board import Board
from deadground.model.geometry import overlap
from deadground.model.records import Point
from deadground.model.terrain.layer_names import layer_name
from deadground.render.labels.placer import LabelPlacer
from deadground.render.primitives.paths import shape_path
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.spacing import stations
from deadground.render.primitives.text import Lettering
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.context import TerrainContext
from deadground.render.terrain.hillshade import sloping_ground
from deadground.render.terrain.names import Name, first_with_room
from deadground.render.terrain.pieces import PreparedPiece, pieces_within
from deadground.render.theme import Theme, with_alpha

# Light falls from the top left. Sizes are painter units at ink 1.
_SHADOW_STEPS = (1.7, 3.0, 4.6)
_SHADOW_SLANT = 0.75
# A slope is shaded no further than this share of its hill's size. Negative steps are towards the light.
_SLOPE_SHARE = 0.09
_SLOPE_STEPS = (-9, -5.5, -2.5, 1.5, 3, 5, 7.5, 10.5, 14)
_LINE = 0.65
_TICK = 4.0
_TICK_STEP = 9.0
_NUMBER_STEP = 900
_SHORTEST_NUMBERED = 110
_CLEAR_OF_RIM = 10
_TRIES = 12
_TINT_OVER_PICTURE = 0.22


def paint_hills(painter: QPainter, context: TerrainContext) -> None:
    # Any hill wins over a hollow, and a deeper hollow over a shallower one.
    ordered = sorted(context.pieces, key=lambda piece: (piece.terrain.level >= 0, abs(piece.terrain.level)))
    surface = None if context.is_sample else sloping_ground(context.board)
    for level, group in itertools.groupby(ordered, key=lambda piece: piece.terrain.level):
        _paint_level(painter, context, level, list(group), is_stepped=not surface)


def _paint_level(
    painter: QPainter, context: TerrainContext, level: int, pieces: list[PreparedPiece], *, is_stepped: bool
) -> None:
    theme = context.theme
    ink = context.viewport.ink
    paths = [context.path(piece) for piece in pieces]
    tint = theme.level_colour(level, context.highest)
    line = context.palette["line"]
    shadow = context.palette["shadow"]
    if context.over_picture:
        painter.setBrush(with_alpha(tint, _TINT_OVER_PICTURE))
        painter.setPen(pen(line, 1.2 * ink))
        for path in paths:
            painter.drawPath(path)
    else:
        if level > 0 and is_stepped:
            _paint_slopes(painter, context, paths, pieces)
        # The tint hides the inner half of each line, and all of it where two pieces of a level overlap.
        outline = pen(line, 2 * _LINE * ink)
        for path in paths:
            painter.strokePath(path, outline)
        for path in paths:
            painter.fillPath(path, tint)
    if level < 0:
        for piece in pieces if is_stepped else ():
            for rim in _shaded_rims(context, piece):
                painter.fillPath(context.transform.map(rim), shadow)
        ticks = stations(context.legs(pieces), _TICK_STEP * context.dot, context.window)
        ends = np.stack([ticks.at, ticks.at + ticks.across * _TICK * context.dot], axis=1)
        painter.strokePath(context.strokes(ends), pen(line, 1.05 * ink, flat=True))


def _paint_slopes(
    painter: QPainter, context: TerrainContext, paths: list[QPainterPath], pieces: list[PreparedPiece]
) -> None:
    """Light below each hill's north-west edge and shade below its south-east, fading outwards."""
    shadow = context.palette["shadow"]
    light = context.palette["light"]
    ink = context.viewport.ink
    with saved_state(painter):
        # Each step is too faint to show jagged edges, and smoothing them would double the hills' time.
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, context.viewport.vector)
        for hill, piece in zip(paths, pieces, strict=True):
            longest = max(piece.extent / context.dot * _SLOPE_SHARE, _SHADOW_STEPS[1])
            for step in (step for step in _SLOPE_STEPS if abs(step) <= longest):
                # With the hill itself cut out, only a thin rim has to be blended.
                rim = hill.translated(step * _SHADOW_SLANT * ink, step * ink)
                rim.addPath(hill)
                painter.fillPath(rim, shadow if step > 0 else light)


def _shaded_rims(context: TerrainContext, hollow: PreparedPiece) -> list[QPainterPath]:
    def make() -> list[QPainterPath]:
        shape = hollow.terrain.shape
        steps = (step * context.dot for step in _SHADOW_STEPS)
        return [shape_path(shape - affinity.translate(shape, step * _SHADOW_SLANT, step)) for step in steps]

    return hollow.kept("rims", context.dot, make)


def fitted_levels(context: TerrainContext, placer: LabelPlacer) -> Iterator[Name]:
    """A number on every line in the viewport, where there is room."""
    clear = _CLEAR_OF_RIM * context.dot
    width, height = context.board.size
    window = overlap(context.viewport.reach(-_CLEAR_OF_RIM), (clear, clear, width - clear, height - clear))
    if not window:
        return
    for piece in with_checkpoints(context.pieces):
        visible = shapely.clip_by_rect(shapely.MultiLineString(piece.lines), *window)
        for line in shapely.get_parts(shapely.line_merge(visible)):
            if line.length < _SHORTEST_NUMBERED * context.dot / 2:
                continue
            count = max(1, round(line.length / context.dot / _NUMBER_STEP))
            shares = (_first_share(piece) + np.arange(_TRIES) / _TRIES) % 1 * 0.8 + 0.1
            for part in range(count):
                places = shapely.line_interpolate_point(line, (part + shares) / count, normalized=True)
                choices = (
                    _level(context, piece, (x, y)) for x, y in shapely.get_coordinates(places).tolist()
                )
                yield from first_with_room(context.viewport, placer, choices)


def first_level(viewport: Viewport, board: Board, theme: Theme, hidden: Collection[str]) -> Name | None:
    """One of the numbers that a picture has, if nothing is in their way."""
    within = pieces_within(board, viewport.bounds)
    contours = [
        piece
        for kind, found in within.items()
        if layer_name(kind) not in hidden
        for piece in found
        if piece.terrain.is_contour
    ]
    levels = fitted_levels(TerrainContext(viewport, board, theme, contours), LabelPlacer())
    return None if "levels" in hidden else next(levels, None)


def _first_share(piece: PreparedPiece) -> float:
    """Each level starts elsewhere, so that the numbers of a steep slope do not pile up."""
    return (0.1 + piece.terrain.level * 0.382) % 1


def _level(context: TerrainContext, piece: PreparedPiece, at: Point) -> Name:
    level = piece.terrain.level
    theme = context.theme
    number = Lettering(str(level).replace("-", "−"), 10, bold=True)
    return Name(
        piece.terrain.id,
        number,
        theme.palette(piece.terrain.type)["number"],
        theme.colour("map.halo") if theme.is_painted else theme.level_colour(level, context.highest),
        at,
    )
