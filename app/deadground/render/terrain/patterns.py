"""The one table of patterns: the ways in which a terrain type can be painted.

A pattern takes its colours from the theme section of the same name, or from the type's own colour.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QPainter

from deadground.errors import located
from deadground.model.terrain_types import TerrainType
from deadground.render.terrain.context import TerrainContext
from deadground.render.terrain.painters import areas, buildings, glyphs, hills, lines, smoke
from deadground.render.terrain.painters.areas import Scatter
from deadground.text.words import choose

TerrainPainter = Callable[[QPainter, TerrainContext], None]


class Pattern(NamedTuple):
    paint: TerrainPainter
    # The outline of its swatch.
    sample: str = "box"
    shapes: tuple[str, ...] = ("area",)
    # Painted for all the types of a layer before any `paint`, so that roads and waters join openly.
    banks: TerrainPainter | None = None


def _area(symbols: Scatter, dashed: tuple[float, float, float] | None = None) -> Pattern:
    return Pattern(partial(areas.paint_area, symbols=symbols, dashed=dashed))


def _line(paint: TerrainPainter) -> Pattern:
    return Pattern(paint, "line", ("line",))


def _ribbon(narrowest: float, sample: str) -> Pattern:
    paint = partial(lines.paint_ribbons, narrowest=narrowest)
    return Pattern(paint, sample, ("line",), banks=partial(paint, banks=True))


def _paint_plain(painter: QPainter, context: TerrainContext) -> None:
    if context.pieces[0].terrain.is_line:
        lines.paint_ribbons(painter, context, 2, banks=True)
        lines.paint_ribbons(painter, context, 2)
    else:
        areas.paint_area(painter, context)


# In the order of the legend.
PATTERNS = {
    "hills": Pattern(hills.paint_hills, "oval"),
    "broadleaf": _area(Scatter(glyphs.crown, 17.5, 14.5, 0.14, 5)),
    "conifers": _area(Scatter(glyphs.conifer, 10.6, 10, 0.13, 4.2, sample=(-9, 0, 9))),
    "palms": _area(Scatter(glyphs.palm, 16, 13, 0.13, 5.4)),
    "houses": _area(Scatter(glyphs.house, 15, 12, 0.11, 5.2)),
    "roofs": Pattern(buildings.paint_buildings, "block"),
    "smoke": Pattern(smoke.paint_smoke, "oval"),
    "sparkles": _area(Scatter(glyphs.sparkle, 24, 20, 0.12, 5), dashed=(0.1, 4.0, 1.7)),
    "bursts": _area(Scatter(glyphs.burst, 23, 19, 0.18, 6.5), dashed=(6.0, 3.5, 1.3)),
    "hedge": _line(lines.paint_hedges),
    "bocage": _line(lines.paint_bocage),
    "wall": _line(lines.paint_walls),
    "trench": _line(lines.paint_trenches),
    "road": _ribbon(3.2, "line"),
    "river": _ribbon(2.6, "wave"),
    "furrows": Pattern(areas.paint_fields),
    "water": Pattern(
        partial(areas.scatter, symbols=Scatter(glyphs.ripple, 26, 12, 0.16, 7)), banks=lines.paint_lakes
    ),
    "plain": Pattern(_paint_plain, shapes=("area", "line")),
    "zone": Pattern(areas.paint_zones),
}


def pattern_names(shape: str) -> list[str]:
    """The patterns that a type of that shape, "area" or "line", can take."""
    return [name for name, pattern in PATTERNS.items() if shape in pattern.shapes]


def pattern_of(terrain_type: TerrainType) -> Pattern:
    with located(f"{terrain_type.kind}: pattern"):
        return PATTERNS[choose(terrain_type.pattern, pattern_names(terrain_type.shape), "pattern")]
