"""A small sample of a terrain type, drawn by the painter that draws it on the map."""

import math
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from deadground.limits import MAX_COORDINATE
from deadground.model.board import Board
from deadground.model.forces.sides import Side
from deadground.model.geometry import as_ring
from deadground.model.records import Ring
from deadground.model.terrain.pieces import Piece
from deadground.model.terrain.types import TerrainType
from deadground.render.primitives.pens import draw_at, saved_state
from deadground.render.primitives.resolution import pixels_per_unit
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.context import TerrainContext
from deadground.render.terrain.painted.picture import picture_of
from deadground.render.terrain.painted.subject import Subject, model_metre
from deadground.render.terrain.patterns import pattern_of
from deadground.render.terrain.pieces import PreparedPiece
from deadground.render.theme import Theme

# In painter units at ink 1.
SWATCH_WIDTH = 32.0
SWATCH_HEIGHT = 17.0
# Symbols in a swatch are drawn as at this many metres to a painter unit, where they are smallest.
_METRES = 8.0
# In a painted swatch: the model metres to a painter unit, and the painter units across a road or a river.
_PAINTED_DOT = 0.7
_PAINTED_WIDTH = 6


class Swatch(NamedTuple):
    theme: Theme
    type: TerrainType
    level: int = 2
    side_colour: str | None = None
    side_rank: int = 0
    is_dust: bool = False
    # A painted piece takes its colour by its id.
    like: str = "sample"

    def paint(self, painter: QPainter, box: QRectF) -> None:
        """As large as fits in `box`."""
        ink = min(box.width() / SWATCH_WIDTH, box.height() / SWATCH_HEIGHT)
        corner = box.center() - QPointF(SWATCH_WIDTH, SWATCH_HEIGHT) * ink / 2
        draw_at(painter, corner, ink, self.draw)

    def paint_as_on(self, table: Board, painter: QPainter, box: QRectF) -> None:
        """As a painted table has it. Zones, and lights by day, are marks that keep their flat look."""
        if self.type.is_zone or (self.type.role == "light" and not self.theme.darkness):
            self.paint(painter, box)
            return
        dot = _PAINTED_DOT * model_metre(table)
        sample = "block" if self.type.is_building else pattern_of(self.type).sample
        points = np.array(_outline(sample, self.type.is_line, SWATCH_WIDTH)) * dot / _METRES
        piece = Piece.model_construct(
            id=self.like,
            kind=self.type.kind,
            own_type=self.type,
            level=self.level // 2,
            is_dust=self.is_dust,
            width=_PAINTED_WIDTH * dot if self.type.width else None,
            points=as_ring(points),
        )
        size = SWATCH_WIDTH * dot, SWATCH_HEIGHT * dot
        board = Board(size=size, metres_per_inch=table.metres_per_inch).replace(terrain=(piece,))
        viewport = Viewport(0, 0, box.width() / size[0], box.width(), box.height())
        picture = picture_of(Subject(board, self.theme, (), dot), viewport, pixels_per_unit(painter, box))
        painter.drawImage(box, picture)

    def draw(self, painter: QPainter, width: float = SWATCH_WIDTH) -> None:
        side = Side(id="side", colour=self.side_colour)
        pattern = pattern_of(self.type)
        board = Board(
            size=(MAX_COORDINATE, MAX_COORDINATE),
            sides=(*(Side(id=str(rank)) for rank in range(self.side_rank)), side),
        )
        piece = Piece.model_construct(
            id="sample",
            kind=self.type.kind,
            own_type=self.type,
            level=self.level,
            is_dust=self.is_dust,
            side=side.id if side.colour else None,
            points=_outline(
                "ring" if self.type.is_zone and not side.colour else pattern.sample, self.type.is_line, width
            ),
        )
        viewport = Viewport(0, 0, 1 / _METRES, width, SWATCH_HEIGHT, vector=True)
        context = TerrainContext(viewport, board, self.theme, [PreparedPiece(piece)], is_sample=True)
        for paint in filter(None, (pattern.banks, pattern.paint)):
            with saved_state(painter):
                paint(painter, context)


def paint_swatch(painter: QPainter, box: QRectF, terrain_type: TerrainType, theme: Theme) -> None:
    """The type on the theme's paper, filling a box of any shape: for a tool's icon or a list of patterns."""
    zoom = box.height() / SWATCH_HEIGHT
    with saved_state(painter):
        painter.setBrush(theme.colour("map.paper"))
        painter.drawRoundedRect(box, 2 * zoom, 2 * zoom)
        painter.setClipRect(box, Qt.ClipOperation.IntersectClip)
        painter.translate(box.topLeft())
        painter.scale(zoom, zoom)
        Swatch(theme, terrain_type).draw(painter, max(box.width() / zoom, SWATCH_HEIGHT))


def _outline(sample: str, is_line: bool, width: float) -> Ring:
    height = SWATCH_HEIGHT
    if is_line:
        wave = 2 if sample == "wave" else 0
        points = [
            (3 + (width - 6) * step / 12, height / 2 + wave * math.sin(step * math.pi / 6))
            for step in range(13)
        ]
    elif sample in ("oval", "ring"):
        across = 8 if sample == "ring" else width / 2 - 1.5
        down = 8 if sample == "ring" else 7
        angles = [step * math.pi / 12 for step in range(24)]
        points = [
            (width / 2 + across * math.cos(angle), height / 2 + down * math.sin(angle)) for angle in angles
        ]
    else:
        x, y = (width * 3 / 16, 3) if sample == "block" else (1, 1)
        points = [(x, y), (width - x, y), (width - x, height - y), (x, height - y)]
    return tuple((x * _METRES, y * _METRES) for x, y in points)
