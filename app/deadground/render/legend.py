"""What a legend lists, and the little pictures beside its words."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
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
from deadground.render.primitives.pens import draw_at, saved_state
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.layers import shows_paint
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
HILL = "Hill"
_MOST_NAMED = 3
_BETWEEN_SWATCHES = 4
_BADGE_SLACK = 10
# In dots. What comes no further into the picture is hidden by its border.
_UNDER_FRAME = 2
_CONTACT_NAMES = {"seen": "Unit seen", "heard": "Heard only", "hidden": "Unit not seen"}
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
    # Beside another swatch, a small one gives up this much of its width.
    slack: float = 0

    def paint(self, painter: QPainter, box: QRectF) -> None:
        with saved_state(painter):
            self.swatch(painter, box)


def briefly(
    overlay: list[LegendEntry], contacts: list[LegendEntry], *others: list[LegendEntry]
) -> list[LegendEntry]:
    """The overlay's entries, then contacts up to `BRIEF` in all, then each other group that fits whole."""
    entries = overlay + contacts[: max(BRIEF - len(overlay), 0)]
    for group in others:
        if not entries or len(entries) + len(group) <= BRIEF:
            entries += group[:BRIEF]
    return entries


def merged(entries: Sequence[LegendEntry]) -> list[LegendEntry]:
    """Those with the same words become one, with their swatches side by side."""
    alike: dict[str, list[LegendEntry]] = {}
    for entry in entries:
        alike.setdefault(entry.text, []).append(entry)
    return [_in_a_row(same) if len(same) > 1 else same[0] for same in alike.values()]


def _in_a_row(entries: list[LegendEntry]) -> LegendEntry:
    entries = [replace(entry, width=entry.width - entry.slack) for entry in entries]
    width = sum(entry.width + _BETWEEN_SWATCHES for entry in entries) - _BETWEEN_SWATCHES

    def swatch(painter: QPainter, box: QRectF) -> None:
        zoom = box.width() / width
        left = box.left()
        for entry in entries:
            entry.paint(painter, QRectF(left, box.top(), entry.width * zoom, box.height()))
            left += (entry.width + _BETWEEN_SWATCHES) * zoom

    return LegendEntry(entries[0].text, swatch, width)


def terrain_entries(
    viewport: Viewport, board: Board, theme: Theme, hidden: Collection[str] = ()
) -> list[LegendEntry]:
    """An entry for each kind of terrain in the picture."""
    view = shapely.box(*viewport.reach(-_UNDER_FRAME))
    swatches = dict[str, Swatch]()
    within = pieces_within(board, viewport.bounds)
    groups = [found for kind, found in within.items() if layer_name(kind) not in hidden]
    for found in sorted(groups, key=lambda found: _rank(found[0].terrain.type)):
        for terrain in (piece.terrain for piece in found):
            text = terrain_name(board, terrain)
            if text not in swatches and shapely.dwithin(terrain.shape, view, (terrain.width or 0) / 2):
                colour = theme.side_colour(board, terrain.side).name() if terrain.side else None
                rank = side_rank(board, terrain.side) if terrain.side else 0
                level = 2 if terrain.level >= 0 else -2
                swatches[text] = Swatch(theme, terrain.type, level, colour, rank, terrain.is_dust, terrain.id)
                if terrain.type.role not in ("contour", "zone", "barrage"):
                    break
    lit = [] if "light" in hidden else patches_of(lit_ground(board).values())
    if any(patch.shape.intersects(view) for patch in lit):
        swatches.setdefault(terrain_name(board, lit[0]), Swatch(theme, lit[0].type))
    if shows_paint(board, theme, hidden):
        return [LegendEntry(text, partial(swatch.paint_as_on, board)) for text, swatch in swatches.items()]
    return [LegendEntry(text, swatch.paint) for text, swatch in swatches.items()]


def _rank(terrain_type: TerrainType) -> tuple[int, str]:
    return list(PATTERNS.values()).index(pattern_of(terrain_type)), terrain_type.name


def terrain_name(board: Board, terrain: Piece) -> str:
    if terrain.is_contour:
        return "Hollow" if terrain.level < 0 else HILL
    if terrain.is_dust and terrain.type.role == "barrage":
        return "Dust cloud"
    if terrain.is_zone:
        return (terrain.side and terrain.name) or board.zone_title(terrain)
    return terrain.type.name


def contact_entries(
    viewport: Viewport,
    board: Board,
    theme: Theme,
    marks: Mapping[str, Mark],
    units: Sequence[Unit] | None = None,
) -> list[LegendEntry]:
    """An entry for each contact and cover that a unit in the picture shows, or one of `units`."""
    units = units_in(viewport, board) if units is None else units
    shown = [(unit, marks[unit.id]) for unit in units if unit.id in marks]
    used = {word for unit, mark in shown for word in verdict_badges(unit, mark.contact, mark.cover)}
    # In a side's view the badges are the whole side's, whichever unit the shading is for.
    whose = {"seen": f"Seen by {board.side(board.viewer.side).name}"} if board.viewer else {}
    return _badge_entries(theme, _CONTACT_NAMES | whose | _COVER_NAMES, used)


def unit_entries(units: Sequence[Unit], board: Board, theme: Theme) -> list[LegendEntry]:
    """An entry for each look that a side's models have, with the names that they go by."""
    looks: dict[tuple[str, str], list[Unit]] = {}
    for unit in units:
        looks.setdefault((unit.side, _kind_of(board, unit)), []).append(unit)
    entries = []
    for (side, kind), alike in sorted(looks.items()):
        whose = board.side(side).name
        names = dict.fromkeys(_name_in_play(board, unit).removesuffix(f" ({whose})") for unit in alike)
        text = ", ".join(names) if all(names) and len(names) <= _MOST_NAMED else capital(kind)
        entries.append(_sample_entry(f"{text} ({whose})" if side else text, board, theme, alike[0]))
    return entries


def side_entries(units: Sequence[Unit], board: Board, theme: Theme) -> list[LegendEntry]:
    """Which side is which. One that is called after its colour needs no entry where there is colour."""
    samples = {unit.side: unit for unit in sorted(units, key=lambda unit: unit.is_foot)}
    names = {side: board.side(side).name for side in board.side_ids if side and side in samples}
    is_plain = not theme.monochrome and all(
        name.casefold() in theme.table["sides"]["named"] for name in names.values()
    )
    if is_plain or len(names) < 2:
        return []
    return [_sample_entry(name, board, theme, samples[side]) for side, name in names.items()]


def _name_in_play(board: Board, unit: Unit) -> str:
    return board.group(unit.group).name if unit.group else unit.name


def _sample_entry(text: str, board: Board, theme: Theme, unit: Unit) -> LegendEntry:
    sample = Unit(id="sample", side=unit.side, type=unit.type, drawing=drawing_of(unit), at=(0, 0), facing=90)
    return LegendEntry(text, partial(_paint_unit, board, theme, sample))


def number_entry(theme: Theme, number: int) -> LegendEntry:
    return LegendEntry("Number in its unit", partial(_paint_badge, theme, str(number)))


def status_entries(units: Sequence[Unit], theme: Theme) -> list[LegendEntry]:
    """An entry for each status and movement that has a badge on one of them."""
    used = {word for unit in units for word in (*unit.status, unit.movement, "raised" * (unit.elevation > 0))}
    names = {word: spoken(word) for word in get_args(Status)} | _MOVEMENT_NAMES
    return _badge_entries(theme, names | {"raised": "Above the ground"}, used)


def _kind_of(board: Board, unit: Unit) -> str:
    """What its model shows, or its symbol."""
    if board.unit_style == "symbols":
        return "AFV" if unit.type == "afv" else spoken(unit.type).lower()
    return name_of_drawing(drawing_of(unit)).lower()


def _badge_entries(theme: Theme, names: dict[str, str], used: Collection[str | None]) -> list[LegendEntry]:
    return [
        LegendEntry(text, partial(_paint_badge, theme, word), slack=_BADGE_SLACK)
        for word, text in names.items()
        if word in used
    ]


def units_in(viewport: Viewport, board: Board) -> list[Unit]:
    left, top, right, bottom = viewport.bounds
    return [unit for unit in board.units if left <= unit.at[0] <= right and top <= unit.at[1] <= bottom]


def _paint_unit(board: Board, theme: Theme, unit: Unit, painter: QPainter, box: QRectF) -> None:
    paint_symbol(painter, box.center(), board, unit, theme, 0.66 * box.height() / SWATCH_HEIGHT)


def _paint_badge(theme: Theme, word: str, painter: QPainter, box: QRectF) -> None:
    size = 1.15 * box.height() / SWATCH_HEIGHT
    draw_at(painter, box.center(), size, partial(draw_badge, theme=theme, word=word))
