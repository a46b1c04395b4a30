"""Shades the ground by what one unit sees, and by where a unit could shoot from cover."""

from collections.abc import Collection, Iterator

import numpy as np
import shapely

from deadground.analysis.overlays.overlay import Layer, Shade
from deadground.analysis.overlays.spotting_shades import roll_shade
from deadground.analysis.overlays.styles import GRADINGS
from deadground.model.forces.units import Unit
from deadground.model.geometry import Bounds, degrees_apart
from deadground.model.records import Point
from deadground.model.terrain.pieces import Piece
from deadground.rules.context import RulesContext
from deadground.rules.part import Part
from deadground.rules.visibility import Fan, fan_of
from deadground.sight import Strips

_LABEL_SPOTS = 24


def one_view(fan: Fan, layers: Collection[Layer], window: Bounds | None) -> Iterator[Shade]:
    """Seen ground is left lit. The rest is out of arc or range, or else hidden."""
    faced, seen, dead = fan.ground()
    if "vision" in layers:
        yield Shade.over("seen", "Seen", seen)
        if fan.bounded_by:
            yield Shade("out-of-sight", f"Out of {' or '.join(fan.bounded_by)}", faced, inverted=True)
    if "dead-ground" in layers and dead is None:
        yield Shade.over("dead", _hidden_words(fan, window), seen, inverted=True)
    elif "dead-ground" in layers and dead:
        yield Shade("dead", _hidden_words(fan, window), dead)
    if "vision" in layers and fan.context.spotting:
        yield from _by_roll(fan)
    for part in fan.context.parts.values():
        for field in part.reports:
            if field in GRADINGS and GRADINGS[field].layer in layers and part.varies():
                yield from _graded(fan, part, field)


def _hidden_words(fan: Fan, window: Bounds | None) -> str:
    """Only relief makes dead ground. The words go by what could hide, so they hold still during a drag."""
    context = fan.context
    board = context.board
    pieces: Collection[Piece] = board.terrain
    if window:
        looked_over = shapely.convex_hull(shapely.box(*window) | shapely.Point(fan.near.at))
        pieces = [piece for piece in pieces if looked_over.intersects(piece.shape)]
    is_hilly = context.surface or any(piece.is_contour for piece in pieces)
    if not (is_hilly and "relief" in context.parts):
        return "Out of sight"
    is_screened = context.spotting or any(piece.type.has_height and not piece.is_contour for piece in pieces)
    return "Dead ground or out of sight" if is_screened else "Dead ground"


def _by_roll(fan: Fan) -> Iterator[Shade]:
    bands = fan.roll_bands
    regions = fan.outlines([band.strips for band in bands])
    for (roll, strips), region in zip(bands, regions, strict=True):
        yield roll_shade(fan.context, roll, region, _label_spots(strips, fan.near))


def _graded(fan: Fan, part: Part, field: str) -> Iterator[Shade]:
    _, style, legend, label, strength = GRADINGS[field]
    bands = fan.bands(field, [part])
    # The best ground stays bright, however poor it is.
    best = min((strength(band.value) for band in bands if style == "grade"), default=0)
    for value, strips in (band for band in bands if label(band.value)):
        spots = _label_spots(strips, fan.near)
        region = fan.outline(strips)
        yield Shade(
            style, legend, region, strength=strength(value) - best, label=label(value), label_spots=spots
        )


def _label_spots(strips: Strips, unit: Unit) -> tuple[Point, ...]:
    """The middles of the longer strips, from the one nearest a common bearing, so that labels line up."""
    length = strips.high - strips.low
    roomy = np.flatnonzero(length >= 0.6 * np.sort(length)[len(length) * 9 // 10])
    angle = strips.angle[strips.ray[roomy]]
    order = np.argsort(degrees_apart(np.degrees(angle), unit.facing))
    chosen = order[:: max(1, len(order) // _LABEL_SPOTS)]
    middle = (strips.low + length / 2)[roomy[chosen]]
    xs = unit.at[0] + np.sin(angle[chosen]) * middle
    ys = unit.at[1] - np.cos(angle[chosen]) * middle
    return tuple(zip(xs.tolist(), ys.tolist(), strict=True))


def firing_positions(context: RulesContext, seeker: Unit, quarry: Unit, *, draft: bool) -> Iterator[Shade]:
    """Where `seeker`, turned towards `quarry`, sees it, and where it is then hull-down or in cover."""
    if "cover" not in context.parts:
        context = context.with_part("cover", "positions")
    fan = fan_of(context, quarry, seeker, draft=draft, reverse=True)
    yield Shade.over("dead", f"No sight of {quarry.label}", fan.seen, inverted=True)
    yield Shade.over("seen", "Sees it, from the open", fan.seen)
    for cover, strips in fan.bands(
        "cover", [context.parts[slot] for slot in ("cover", "snow") if slot in context.parts]
    ):
        if cover != "open":
            name = "Sees it, from cover" if cover == "cover" else f"Sees it, {cover}"
            yield Shade("cover" if cover == "cover" else "hull-down", name, fan.outline(strips))
