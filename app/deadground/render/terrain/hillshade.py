"""Relief shading of sloping ground, as nested bands so that it prints as vectors."""

import math
from functools import lru_cache

import numpy as np
import shapely
from PySide6.QtGui import QColor, QPainter

from deadground.arrays import Floats
from deadground.errors import MapError
from deadground.model.board import Board
from deadground.model.geometry import traced_area
from deadground.render.primitives.paths import shape_path
from deadground.render.primitives.pens import saved_state
from deadground.render.terrain.context import TerrainContext
from deadground.render.theme import Theme, with_alpha
from deadground.rules.context import RulesContext
from deadground.rules.rulesets import rules_on
from deadground.sight import Surface

_SAMPLES = 24_000
_BANDS = 10
# The way that the light travels, from the top left.
_LIGHT = (0.6, 0.8)
# Each band's share of the theme's shadow and light, which are made for a few steps at an edge.
_SHADOW_SHARE = 0.55
_LIGHT_SHARE = 0.3


def is_sloping(board: Board) -> bool:
    """Found without indexing the terrain. Rules that are at fault are no reason not to draw a map."""
    try:
        return rules_on(board).part_name("relief") == "slopes"
    except MapError:
        return False


def sloping_ground(board: Board) -> Surface | None:
    return RulesContext(board).surface if is_sloping(board) else None


def hillshade(surface: Surface, board: Board, theme: Theme) -> list[tuple[shapely.MultiPolygon, QColor]]:
    """Nested bands of ground, each with the colour that it adds."""
    shadow, light = (theme.colour(f"hills.{key}") for key in ("shadow", "light"))
    colours = (
        with_alpha(shadow, shadow.alphaF() * _SHADOW_SHARE),
        with_alpha(light, light.alphaF() * _LIGHT_SHARE),
    )
    pairs = zip(_bands(surface, board.size), colours, strict=True)
    return [(band, colour) for bands, colour in pairs if colour.alpha() for band in bands]


def paint_hillshade(painter: QPainter, context: TerrainContext, surface: Surface) -> None:
    with saved_state(painter):
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, context.viewport.vector)
        for band, colour in hillshade(surface, context.board, context.theme):
            painter.fillPath(context.transform.map(_path(band)), colour)


_path = lru_cache(maxsize=4 * _BANDS)(shape_path)


@lru_cache(maxsize=2)
def _bands(surface: Surface, size: tuple[float, float]) -> list[list[shapely.MultiPolygon]]:
    """Those that face away from the light, then those that face it, in ground metres."""
    import contourpy

    step = math.sqrt(size[0] * size[1] / _SAMPLES)
    xs, ys = (np.linspace(0, side, min(max(round(side / step), 3), _SAMPLES // 3)) for side in size)
    heights = surface.height_at(*(each.ravel() for each in np.meshgrid(xs, ys))).reshape(len(ys), len(xs))
    down, across = np.gradient(heights, ys, xs)
    lit = _blurred(_blurred(across * _LIGHT[0] + down * _LIGHT[1]))
    # Gentle and steep maps both use the whole range.
    steepest = np.percentile(np.abs(lit), 98) or np.abs(lit).max()
    if steepest < 1e-9:
        return [[], []]
    tracers = (
        contourpy.contour_generator(xs, ys, lit * sign / steepest, fill_type="OuterOffset")
        for sign in (-1, 1)
    )
    return [
        [traced_area(*tracer.filled((band + 0.5) / _BANDS, np.inf)) for band in range(_BANDS)]
        for tracer in tracers
    ]


def _blurred(grid: Floats) -> Floats:
    """This hides the edges of the surface's triangles."""
    padded = np.pad(grid, 1, "edge")
    rows = padded[:-2] + padded[1:-1] + padded[2:]
    return np.asarray((rows[:, :-2] + rows[:, 1:-1] + rows[:, 2:]) / 9)
