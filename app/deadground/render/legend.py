"""What a legend lists, and the little pictures beside its words."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import NamedTuple, get_args

import shapely
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from deadground.limits import MAX_COORDINATE
from deadground.model.board import Board
from deadground.model.records import Ring
from deadground.model.sides import Side
from deadground.model.terrain import KINDS, LINES, Kind, Piece
from deadground.model.units import Status, Unit
from deadground.render.primitives.pens import borrowed
from deadground.render.primitives.sprites import Sprite, make_sprite, pixels_of, stamp
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.context import TerrainContext
from deadground.render.terrain.layers import kind_painter
from deadground.render.terrain.pieces import PreparedPiece, pieces_within
from deadground.render.theme import Theme
from deadground.render.units.badges import draw_badge
from deadground.render.units.painting import Mark, paint_symbol
from deadground.text.words import spoken

# In painter units at ink 1.
SWATCH_WIDTH, SWATCH_HEIGHT = 32.0, 17.0

_KIND_NAMES = {"built-up": "Built-up area", "light": "Lit area"}
_CONTACT_NAMES = {"seen": "Unit seen", "heard": "Heard only", "hidden": "Hidden"}
_COVER_NAMES = {
    "open": "In the open",
    "cover": "In cover",
    "hull-down": "Hull-down",
    "turret-down": "Turret-down",
}
_MOVEMENT_NAMES = {"slow": "Moving slowly", "fast": "Moving fast", "reversing": "Reversing"}
# Symbols in a swatch are drawn as at this many metres to a painter unit, where they are smallest.
_METRES = 8.0


@dataclass(frozen=True)
class LegendEntry:
    text: str
    swatch: Callable[[QPainter, QRectF], None]


class _Sample(NamedTuple):
    """A scrap of terrain, drawn by the painter that draws it on the map."""

    theme: Theme
    kind: Kind
    level: int
    side_colour: str | None

    def draw(self, painter: QPainter) -> None:
        side = Side(id="side", colour=self.side_colour)
        board = Board(size=(MAX_COORDINATE, MAX_COORDINATE), sides=(side,))
        terrain = Piece(
            id="sample",
            kind=self.kind,
            level=self.level,
            side=side.id if side.colour else None,
            points=_outline(self.kind),
        )
        frame = Viewport(0, 0, 1 / _METRES, SWATCH_WIDTH, SWATCH_HEIGHT, vector=True)
        scene = TerrainContext(
            frame, board, self.theme, {self.kind: [PreparedPiece(terrain)]}, is_sample=True
        )
        kind_painter(self.kind)(painter, scene)


def terrain_entries(
    frame: Viewport, board: Board, theme: Theme, hidden: Collection[str] = ()
) -> list[LegendEntry]:
    """An entry for each kind of terrain in the picture."""
    view, pieces = shapely.box(*frame.bounds), pieces_within(board, frame.bounds)
    samples: dict[str, _Sample] = {}
    for kind in KINDS:
        for piece in () if kind in hidden else pieces.get(kind, ()):
            terrain = piece.terrain
            text = _name(board, terrain)
            if text not in samples and shapely.dwithin(terrain.shape, view, (terrain.width or 0) / 2):
                colour = theme.side_colour(board, terrain.side).name() if terrain.side else None
                samples[text] = _Sample(theme, kind, 2 if terrain.level >= 0 else -2, colour)
                if kind not in ("contour", "zone"):
                    break
    return [LegendEntry(text, partial(_paint_sample, frame, sample)) for text, sample in samples.items()]


def _name(board: Board, terrain: Piece) -> str:
    if terrain.kind == "contour":
        return "Hollow" if terrain.level < 0 else "Hill, with its level"
    if terrain.kind == "zone":
        return board.zone_title(terrain)
    return _KIND_NAMES.get(terrain.kind, spoken(terrain.kind))


def _outline(kind: Kind) -> Ring:
    width, height = SWATCH_WIDTH, SWATCH_HEIGHT
    if kind in LINES:
        wave = 2 if kind == "river" else 0
        points = [
            (3 + (width - 6) * step / 12, height / 2 + wave * math.sin(step * math.pi / 6))
            for step in range(13)
        ]
    elif kind in ("contour", "smoke"):
        angles = [step * math.pi / 12 for step in range(24)]
        points = [(width / 2 + 14.5 * math.cos(angle), height / 2 + 7 * math.sin(angle)) for angle in angles]
    else:
        x, y = (6, 3) if kind == "building" else (1, 1)
        points = [(x, y), (width - x, y), (width - x, height - y), (x, height - y)]
    return tuple((x * _METRES, y * _METRES) for x, y in points)


def _paint_sample(frame: Viewport, sample: _Sample, painter: QPainter, box: QRectF) -> None:
    ink = min(box.width() / SWATCH_WIDTH, box.height() / SWATCH_HEIGHT)
    corner = box.center() - QPointF(SWATCH_WIDTH, SWATCH_HEIGHT) * ink / 2
    if pixels := pixels_of(painter, frame):
        stamp(painter, pixels, _sprite(sample, round(ink * pixels.ratio, 3)), corner)
        return
    with borrowed(painter):
        painter.translate(corner)
        painter.scale(ink, ink)
        sample.draw(painter)


@lru_cache(maxsize=128)
def _sprite(sample: _Sample, zoom: float) -> Sprite:
    return make_sprite(QRectF(-3, -3, SWATCH_WIDTH + 8, SWATCH_HEIGHT + 8), zoom, sample.draw)


def contact_entries(
    frame: Viewport, board: Board, theme: Theme, marks: Mapping[str, Mark], as_side: str | None
) -> list[LegendEntry]:
    """An entry for each contact and cover that a unit in the picture shows."""
    shown = [marks[unit.id] for unit in _units_in(frame, board) if unit.id in marks]
    used = {mark.contact for mark in shown} | {mark.cover for mark in shown}
    # In a side's view the badges are the whole side's, whichever unit the shading is for.
    whose = {} if as_side is None else {"seen": f"Seen by {board.side(as_side).name}"}
    return _badge_entries(theme, _CONTACT_NAMES | whose | _COVER_NAMES, used)


def unit_entries(frame: Viewport, board: Board, theme: Theme) -> list[LegendEntry]:
    """An entry for each side's types of unit in the picture, and for each status and movement."""
    units = _units_in(frame, board)
    entries = []
    for side, unit_type in sorted({(unit.side, unit.type) for unit in units}):
        sample = Unit(id="sample", side=side, type=unit_type, at=(0, 0), facing=90)
        text = f"{board.side(side).name}: {'AFV' if unit_type == 'afv' else spoken(unit_type).lower()}"
        entries.append(LegendEntry(text, partial(_paint_unit, board, theme, sample)))
    used = {word for unit in units for word in (*unit.status, unit.movement)}
    names = {word: spoken(word) for word in get_args(Status)} | _MOVEMENT_NAMES
    return entries + _badge_entries(theme, names, used)


def _badge_entries(theme: Theme, names: dict[str, str], used: Collection[str | None]) -> list[LegendEntry]:
    return [
        LegendEntry(text, partial(_paint_badge, theme, word)) for word, text in names.items() if word in used
    ]


def _units_in(frame: Viewport, board: Board) -> list[Unit]:
    left, top, right, bottom = frame.bounds
    return [unit for unit in board.units if left <= unit.at[0] <= right and top <= unit.at[1] <= bottom]


def _paint_unit(board: Board, theme: Theme, unit: Unit, painter: QPainter, box: QRectF) -> None:
    paint_symbol(painter, box.center(), board, unit, theme, Mark(), 0.66 * box.height() / SWATCH_HEIGHT)


def _paint_badge(theme: Theme, word: str, painter: QPainter, box: QRectF) -> None:
    size = 1.15 * box.height() / SWATCH_HEIGHT
    with borrowed(painter):
        painter.translate(box.center())
        painter.scale(size, size)
        draw_badge(painter, theme, word)
