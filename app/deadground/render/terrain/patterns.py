"""The one table of patterns: the ways in which a terrain type can be painted.

A pattern takes its colours from the theme section of the same name, or from the type's own colour.
"""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from PySide6.QtGui import QPainter

from deadground.errors import located
from deadground.model.terrain.types import TerrainType
from deadground.render.terrain.context import TerrainContext
from deadground.render.terrain.painters import areas, buildings, glyphs, hills, lights, lines, smoke, zones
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


def _planted(plants: Scatter) -> Pattern:
    return Pattern(partial(areas.paint_planted, plants=plants))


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
    "broadleaf": _area(Scatter(glyphs.crown, 14.5, 12.5, 0.17, 4.5, sample=(-7.5, 7))),
    "conifers": _area(Scatter(glyphs.conifer, 12.5, 10.8, 0.16, 4.5, sample=(-7.5, 7))),
    "palms": _area(Scatter(glyphs.palm, 16, 13.5, 0.16, 5.4)),
    "orchard": _planted(Scatter(glyphs.fruit_tree, 13, 13, 0, 3.5, sample=(-9.5, 0, 9.5))),
    "scrub": _area(Scatter(glyphs.shrubs, 17, 14.5, 0.25, 5)),
    "rows": _planted(Scatter(glyphs.plant, 4.4, 9, 0, 2, sample=())),
    "houses": _area(Scatter(glyphs.house, 15, 12.5, 0.11, 5.2)),
    "roofs": Pattern(buildings.paint_buildings, "block"),
    "ruin": Pattern(buildings.paint_ruins),
    "boards": Pattern(buildings.paint_floors, "block"),
    "container": Pattern(buildings.paint_containers, "block"),
    "rubble": _area(Scatter(glyphs.debris, 9.5, 8.5, 0.3, 3)),
    "rocks": _area(Scatter(glyphs.boulder, 15, 13, 0.22, 4.5)),
    "smoke": Pattern(smoke.paint_smoke, "oval"),
    "sparkles": Pattern(lights.paint_lights),
    "bursts": Pattern(smoke.paint_barrages),
    "hedge": _line(lines.paint_hedges),
    "bocage": _line(lines.paint_bocage),
    "wall": _line(lines.paint_walls),
    "ruined-wall": _line(lines.paint_ruined_walls),
    "fence": _line(lines.paint_fences),
    "trench": _line(lines.paint_trenches),
    "road": _ribbon(3.2, "line")._replace(paint=partial(lines.paint_roads, narrowest=3.2)),
    "river": _ribbon(2.6, "wave"),
    "furrows": Pattern(areas.paint_fields),
    "marsh": _area(Scatter(glyphs.reeds, 20, 14, 0.18, 6)),
    "water": Pattern(
        partial(areas.scatter, symbols=Scatter(glyphs.ripple, 26, 12, 0.16, 7)), banks=lines.paint_lakes
    ),
    "plain": Pattern(_paint_plain, shapes=("area", "line")),
    "zone": Pattern(zones.paint_zones),
}
# These show a piece's level, light or side, which other types do not have.
_RESERVED = ("hills", "sparkles", "zone")


def pattern_names(shape: str) -> list[str]:
    """The patterns to offer for a new type of that shape, "area" or "line"."""
    return [name for name in _fitting(shape) if name not in _RESERVED]


def _fitting(shape: str) -> list[str]:
    return [name for name, pattern in PATTERNS.items() if shape in pattern.shapes]


def pattern_of(terrain_type: TerrainType) -> Pattern:
    with located(f"{terrain_type.kind}: pattern"):
        return PATTERNS[choose(terrain_type.pattern, _fitting(terrain_type.shape), "pattern")]
