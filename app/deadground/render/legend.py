"""What a legend lists, and the little pictures beside its words."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from functools import partial
from typing import get_args

import shapely
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from deadground.model.board import Board
from deadground.model.forces.drawings import drawing_of, name_of_drawing
from deadground.model.forces.units import Status, Unit
from deadground.model.terrain.layer_names import layer_name
from deadground.model.terrain.pieces import Piece
from deadground.model.terrain.types import TerrainType
from deadground.render.primitives.pens import draw_at
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.lit_ground import lit_ground, patches_of
from deadground.render.terrain.patterns import PATTERNS, pattern_of
from deadground.render.terrain.pieces import pieces_within
from deadground.render.terrain.swatches import SWATCH_HEIGHT, SWATCH_WIDTH, Swatch
from deadground.render.theme import Theme, side_rank
from deadground.render.units.badges import draw_badge
from deadground.render.units.painting import Mark, paint_symbol
from deadground.render.units.tokens import verdict_badges
from deadground.text.words import capital, spoken

# The most entries in a legend that is not asked to be full.
BRIEF = 7
_CONTACT_NAMES = {"seen": "Unit seen", "heard": "Heard only", "hidden": "Hidden"}
_COVER_NAMES = {
    "open": "In the open",
    "cover": "In cover",
    "hull-down": "Hull-down",
    "turret-down": "Turret-down",
}
_MOVEMENT_NAMES = {"slow": "Moving slowly", "fast": "Moving fast", "reversing": "Reversing"}


@dataclass(frozen=True)
class LegendEntry:
    text: str
    swatch: Callable[[QPainter, QRectF], None]
    # Of the swatch, in painter units at ink 1.
    width: float = SWATCH_WIDTH


def briefly(
    overlay: list[LegendEntry], contacts: list[LegendEntry], *others: list[LegendEntry]
) -> list[LegendEntry]:
    """The overlay's entries, then contacts up to `BRIEF` in all, then each other group that fits whole."""
    entries = overlay + contacts[: max(BRIEF - len(overlay), 0)]
    for group in others:
        if not entries or len(entries) + len(group) <= BRIEF:
            entries += group[:BRIEF]
    return entries


def terrain_entries(
    viewport: Viewport, board: Board, theme: Theme, hidden: Collection[str] = ()
) -> list[LegendEntry]:
    """An entry for each kind of terrain in the picture."""
    view = shapely.box(*viewport.bounds)
    swatches = dict[str, Swatch]()
    within = pieces_within(board, viewport.bounds)
    groups = [found for kind, found in within.items() if layer_name(kind) not in hidden]
    for found in sorted(groups, key=lambda found: _rank(found[0].terrain.type)):
        for terrain in (piece.terrain for piece in found):
            text = _name(board, terrain)
            if text not in swatches and shapely.dwithin(terrain.shape, view, (terrain.width or 0) / 2):
                colour = theme.side_colour(board, terrain.side).name() if terrain.side else None
                rank = side_rank(board, terrain.side) if terrain.side else 0
                level = 2 if terrain.level >= 0 else -2
                swatches[text] = Swatch(theme, terrain.type, level, colour, rank, terrain.is_dust)
                if terrain.type.role not in ("contour", "zone", "barrage"):
                    break
    lit = [] if "light" in hidden else patches_of(lit_ground(board).values())
    if any(patch.shape.intersects(view) for patch in lit):
        swatches.setdefault(_name(board, lit[0]), Swatch(theme, lit[0].type))
    return [LegendEntry(text, swatch.paint) for text, swatch in swatches.items()]


def _rank(terrain_type: TerrainType) -> tuple[int, str]:
    return list(PATTERNS.values()).index(pattern_of(terrain_type)), terrain_type.name


def _name(board: Board, terrain: Piece) -> str:
    if terrain.is_contour:
        return "Hollow" if terrain.level < 0 else "Hill"
    if terrain.is_dust and terrain.type.role == "barrage":
        return "Dust cloud"
    return board.zone_title(terrain) if terrain.is_zone else terrain.type.name


def contact_entries(
    viewport: Viewport, board: Board, theme: Theme, marks: Mapping[str, Mark]
) -> list[LegendEntry]:
    """An entry for each contact and cover that a unit in the picture shows."""
    shown = [(unit, marks[unit.id]) for unit in _units_in(viewport, board) if unit.id in marks]
    used = {word for unit, mark in shown for word in verdict_badges(unit, mark.contact, mark.cover)}
    # In a side's view the badges are the whole side's, whichever unit the shading is for.
    whose = {"seen": f"Seen by {board.side(board.viewer.side).name}"} if board.viewer else {}
    return _badge_entries(theme, _CONTACT_NAMES | whose | _COVER_NAMES, used)


def unit_entries(viewport: Viewport, board: Board, theme: Theme, *, badges: bool = True) -> list[LegendEntry]:
    """An entry for each side's kinds of unit in the picture, and with `badges` each status and movement."""
    units = _units_in(viewport, board)
    entries = []
    for (side, name), unit in sorted({(unit.side, _kind_of(board, unit)): unit for unit in units}.items()):
        sample = Unit(id="sample", side=side, type=unit.type, drawing=drawing_of(unit), at=(0, 0), facing=90)
        text = f"{board.side(side).name} {name}" if side else capital(name)
        entries.append(LegendEntry(text, partial(_paint_unit, board, theme, sample)))
    if not badges:
        return entries
    used = {word for unit in units for word in (*unit.status, unit.movement, "raised" * (unit.elevation > 0))}
    names = {word: spoken(word) for word in get_args(Status)} | _MOVEMENT_NAMES
    return entries + _badge_entries(theme, names | {"raised": "Above the ground"}, used)


def _kind_of(board: Board, unit: Unit) -> str:
    """What its model shows, or its symbol."""
    if board.unit_style == "symbols":
        return "AFV" if unit.type == "afv" else spoken(unit.type).lower()
    return name_of_drawing(drawing_of(unit)).lower()


def _badge_entries(theme: Theme, names: dict[str, str], used: Collection[str | None]) -> list[LegendEntry]:
    return [
        LegendEntry(text, partial(_paint_badge, theme, word)) for word, text in names.items() if word in used
    ]


def _units_in(viewport: Viewport, board: Board) -> list[Unit]:
    left, top, right, bottom = viewport.bounds
    return [unit for unit in board.units if left <= unit.at[0] <= right and top <= unit.at[1] <= bottom]


def _paint_unit(board: Board, theme: Theme, unit: Unit, painter: QPainter, box: QRectF) -> None:
    paint_symbol(painter, box.center(), board, unit, theme, 0.66 * box.height() / SWATCH_HEIGHT)


def _paint_badge(theme: Theme, word: str, painter: QPainter, box: QRectF) -> None:
    size = 1.15 * box.height() / SWATCH_HEIGHT
    draw_at(painter, box.center(), size, partial(draw_badge, theme=theme, word=word))
