"""What terrain lies on and under: the paper, the backdrop picture, the grid and the table's edge."""

import base64
import functools
import math

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from deadground.arrays import Floats
from deadground.model.geometry import Bounds, as_ring, overlap
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.shapes import grown
from deadground.render.primitives.spacing import parts_within
from deadground.render.primitives.text import draw_label
from deadground.render.terrain.context import TerrainContext
from deadground.render.theme import mixed
from deadground.rules.rulesets import played_grid

# A grid finer than this, in painter units at ink 1, would only grey the map.
_FINEST_GRID = 7
# Cells are named from this width, in the same units.
_SMALLEST_NAMED = 34
_LARGEST_NAME = 13
_PASSES_ON_PAINT = ((0.3, True), (0.7, False))
_NAME_STRENGTH = 0.55


def _table(context: TerrainContext) -> QRectF:
    """The table in painter units, cut down to a little more than the viewport."""
    viewport = context.viewport
    return viewport.rect_of(context.board.bounds) & grown(viewport.rect, 20 * viewport.ink)


def paint_surround(painter: QPainter, context: TerrainContext) -> None:
    painter.fillRect(context.viewport.rect, context.theme.colour("map.surround"))
    table = _table(context)
    ink = context.viewport.ink
    if not table.isEmpty():
        for width in (4, 8, 13):
            painter.setPen(pen(context.theme.colour("map.shadow"), width * ink))
            painter.drawRect(table.adjusted(2 * ink, 3 * ink, 0, ink))


def paint_paper(painter: QPainter, context: TerrainContext) -> None:
    painter.fillRect(_table(context), context.theme.colour("map.paper"))


def paint_edge(painter: QPainter, context: TerrainContext) -> None:
    if not (table := _table(context)).isEmpty():
        painter.setPen(pen(context.theme.colour("map.edge"), 1.4 * context.viewport.ink, sharp=True))
        painter.drawRect(table)


def paint_backdrop(painter: QPainter, context: TerrainContext) -> None:
    backdrop = context.board.backdrop
    if backdrop is None or (picture := _picture(backdrop.image, context.theme.monochrome, 0)).isNull():
        return
    target = context.transform.mapRect(QRectF(*backdrop.at, *backdrop.size))
    if not context.viewport.vector:
        # Qt's smoothing looks at only four pixels, so a large photo is halved until that is enough.
        shrink = picture.width() / (target.width() * abs(painter.deviceTransform().m11()) or 1)
        picture = _picture(backdrop.image, context.theme.monochrome, int(math.log2(max(shrink, 1))))
    painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
    painter.setOpacity(painter.opacity() * backdrop.opacity)
    painter.drawImage(target, picture)


@functools.lru_cache(maxsize=3)
def _picture(encoded: str, grey: bool, halvings: int) -> QImage:
    """The decoded picture, or a null one if it cannot be read."""
    if halvings:
        whole = _picture(encoded, grey, 0)
        width = max(1, whole.width() >> halvings)
        height = max(1, whole.height() >> halvings)
        return whole.scaled(width, height, mode=Qt.TransformationMode.SmoothTransformation)
    try:
        picture = QImage.fromData(base64.b64decode(encoded))
    except ValueError:
        return QImage()
    if not grey or picture.isNull():
        return picture
    greyed = picture.convertToFormat(QImage.Format.Format_Grayscale8)
    if picture.hasAlphaChannel():
        greyed.setAlphaChannel(picture.convertToFormat(QImage.Format.Format_Alpha8))
    return greyed


def paint_grid(painter: QPainter, context: TerrainContext) -> None:
    board = context.board
    window = overlap(context.viewport.reach(4), board.bounds)
    if window is None or board.grid < _FINEST_GRID * context.dot:
        return
    lines = _hexes(board.grid, window) if board.grid_style == "hex" else _squares(board.grid, window)
    stroke = pen(context.theme.colour("map.grid"), 0.8 * context.viewport.ink, flat=True)
    painter.strokePath(context.strokes(lines), stroke)
    if board.grid >= _SMALLEST_NAMED * context.dot and played_grid(board):
        _paint_cell_names(painter, context, window)


def _paint_cell_names(painter: QPainter, context: TerrainContext, window: Bounds) -> None:
    """At the top of each cell, as on a printed board."""
    grid = context.board.cells
    theme = context.theme
    size = min(round(6 + grid.across / context.dot / 20), _LARGEST_NAME)
    margin = size * context.dot
    cells = grid.within(window)
    places = grid.centres(cells) - (0, grid.across / 2 - 0.8 * margin)
    inset = (1.3 * margin, margin / 2)
    is_on_table = ((places >= inset) & (places <= np.subtract(grid.table, inset))).all(axis=1)
    # Paler, and not transparent, which a printer's file must not be.
    colour = mixed(
        theme.colour("map.paper"), theme.colour("map.ink"), 1 if theme.is_painted else _NAME_STRENGTH
    )
    # On paint, hundreds of full halos would bury the terrain. So they are faint, under plain letters.
    passes = _PASSES_ON_PAINT if theme.is_painted else ((1, True),)
    for opacity, halo in passes:
        with saved_state(painter):
            painter.setOpacity(painter.opacity() * opacity)
            for cell, at in zip(cells[is_on_table].tolist(), as_ring(places[is_on_table]), strict=True):
                centre = context.viewport.to_view(at)
                name = grid.name((cell[0], cell[1]))
                draw_label(
                    painter, context.viewport, theme, centre, name, size=size, colour=colour, halo=halo
                )


def _squares(side: float, window: Bounds) -> Floats:
    left, top, right, bottom = window
    xs = np.arange(math.ceil(left / side), math.floor(right / side) + 1) * side
    ys = np.arange(math.ceil(top / side), math.floor(bottom / side) + 1) * side
    lines = [[(x, top), (x, bottom)] for x in xs] + [[(left, y), (right, y)] for y in ys]
    return np.array(lines, dtype=float).reshape(-1, 2, 2)


def _hexes(across: float, window: Bounds) -> Floats:
    """Flat-topped hexes, `across` from flat to flat, with one centred on the table's corner."""
    left, top, right, bottom = window
    side = across / math.sqrt(3)
    column, row = np.meshgrid(
        np.arange(math.floor(left / side / 1.5) - 1, math.ceil(right / side / 1.5) + 2),
        np.arange(math.floor(top / across) - 1, math.ceil(bottom / across) + 2),
    )
    centres = np.stack([column * 1.5 * side, (row + column % 2 / 2) * across], axis=-1).reshape(-1, 1, 2)
    upper = centres + np.array([(-side, 0), (-side / 2, -across / 2), (side / 2, -across / 2), (side, 0)])
    return parts_within(upper[:, :-1].reshape(-1, 2), upper[:, 1:].reshape(-1, 2), window)
