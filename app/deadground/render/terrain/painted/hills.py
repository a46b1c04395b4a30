"""Hills and hollows. A step is a bank on the low side of its contour, so the rules' edge is its crisp rim."""

import functools
import math
from typing import NamedTuple

import numpy as np

from deadground.arrays import Bools, Ints, rows_of
from deadground.checkpoints import checkpoint
from deadground.model.records import Point
from deadground.render.terrain.hillshade import sloping_ground
from deadground.render.terrain.painted.colours import daylit, mix, ramp, sunniness
from deadground.render.terrain.painted.noise import Reals, blurred, resampled
from deadground.render.terrain.painted.spots import Edges, Spots, along_lines, owners
from deadground.render.terrain.painted.tile import Pieces, Tile
from deadground.sight import Surface

# In inches on the table: steep at the rim, and easing out to this width.
_BANK = 1.4
_SAMPLES = 90_000
_PADDING = 12
_TINTED_LEVELS = 4.5


class Relief(NamedTuple):
    """For each pixel: its level, and the sun that falls on it. `bank` is the steps' pixels."""

    levels: Reals
    sun: Reals
    bank: Spots | None = None
    # On slopes: the metres in a level.
    rise: float | None = None


def relief_of(tile: Tile) -> Relief | None:
    """None where the ground is level, and at 0."""
    board = tile.subject.board
    if "contour" in tile.subject.hidden:
        return None
    contours = tile.nearby.pieces.get("contour", [])
    # Any hill wins over a hollow, and a deeper hollow over a shallower one.
    ordered = sorted(contours, key=lambda piece: (piece.terrain.level >= 0, abs(piece.terrain.level)))
    if surface := sloping_ground(board):
        return _sloping(tile, surface, ordered)
    return _stepped(tile, ordered) if ordered else None


def _bank_width(tile: Tile) -> float:
    return tile.subject.inch * _BANK


def _stepped(tile: Tile, contours: Pieces) -> Relief:
    edges = Edges.of(tile, contours)
    own = np.array([*(piece.terrain.level for piece in contours), 0])
    level = own.take(owners(tile, edges))
    above = own + (own < 0)

    def is_below(piece: Ints, index: Ints) -> Bools:
        return np.asarray(level.take(index) < above.take(piece))

    width = _bank_width(tile)
    # Those that are all below the tile have no bank in it.
    edges = rows_of(edges, above.take(edges.piece) > level.min())
    bank = along_lines(tile, edges, 0, width, is_below)
    left = 1 - ramp(bank.depth, 0, -width)
    # Gullies run down it.
    rough = 1 + 0.1 * tile.noise(6.5, bank.index) + 0.08 * tile.noise(2.3, bank.index)
    fall = left * (0.66 + 0.3 * left**4) * rough * ramp(bank.depth, 0, -tile.pixel)
    east, south = _rounded_off(tile, edges, bank, above, level)
    sun = np.ones(len(level), np.float32)
    lit = sunniness(east * fall, south * fall)
    sun[bank.index] = tile.softened(bank.index, np.where(lit > 1, 1.3 * lit - 0.3, 0.95 * lit + 0.05))
    levels = level.astype(np.float32)
    levels[bank.index] += (above.take(bank.piece) - level.take(bank.index)) * left**2
    return Relief(levels, sun, bank)


def _rounded_off(tile: Tile, edges: Edges, bank: Spots, above: Ints, level: Ints) -> tuple[Reals, Reals]:
    """Which way each of the bank's pixels falls. Where two hills' banks meet, a valley takes the crease."""
    steps = above.take(np.unique(edges.piece))
    shared = [step for step in set(steps.tolist()) if np.count_nonzero(steps == step) > 1]
    if not shared:
        return bank.east, bank.south
    nearest = np.full(len(level), -1)
    nearest[bank.index] = bank.piece

    def is_rival(piece: Ints, index: Ints) -> Bools:
        first = nearest.take(index)
        return np.asarray((first >= 0) & (first != piece) & (above.take(first) == above.take(piece)))

    width = _bank_width(tile)
    rival = along_lines(tile, rows_of(edges, np.isin(above.take(edges.piece), shared)), 0, width, is_rival)
    at = bank.index.searchsorted(rival.index)
    own, other = (ramp(depth, -width, 0) ** 3 for depth in (bank.depth.take(at), rival.depth))
    # At a rim the bank is all its own.
    share = other / (own + other + 1e-9) * ramp(bank.depth.take(at), 0, -0.1 * width)
    east, south = bank.east.copy(), bank.south.copy()
    east[at] = mix(east[at], rival.east, share)
    south[at] = mix(south[at], rival.south, share)
    return east, south


@functools.lru_cache(maxsize=2)
def _survey(surface: Surface, size: Point) -> tuple[float, Reals, Reals]:
    """The step of a grid over the table, with the heights and the sun at its points."""
    step = max(math.sqrt(size[0] * size[1] / _SAMPLES), max(size) / 2000)
    xs, ys = (((np.arange(side / step + 2 * _PADDING) - _PADDING) * step).clip(0, side) for side in size)
    rows = []
    for part in np.array_split(ys, 12):
        checkpoint()
        rows.append(surface.height_at(*(each.ravel() for each in np.meshgrid(xs, part))))
    heights = np.concatenate(rows).reshape(len(ys), len(xs))
    # Blurring hides the edges of the surface's triangles.
    south, east = np.gradient(-blurred(heights, 1.8))
    # Gentle and steep maps both use the whole range.
    steep = np.hypot(east, south)[_PADDING:-_PADDING, _PADDING:-_PADDING]
    scale = np.float32(0.48 / max(np.percentile(steep, 97), steep.max() / 3, 1e-6))
    sun = sunniness(east * scale, south * scale)
    return step, heights.astype(np.float32), np.where(sun > 1, 1.6 * sun - 0.6, sun)


def _sloping(tile: Tile, surface: Surface, contours: Pieces) -> Relief:
    subject = tile.subject
    step, heights, sun = _survey(surface, subject.board.size)
    places = [each * (subject.metre / step) + _PADDING for each in (tile.xs, tile.ys)]
    sun = resampled(sun, *places).ravel()
    if contours:
        lines = along_lines(tile, Edges.of(tile, contours), 0, tile.dot)
        sun[lines.index] -= 0.42 * tile.line(lines.depth, tile.dot)
    # Tints run through the same range on any map.
    rise = max(float(np.abs(surface.heights).max()), 1e-6) / _TINTED_LEVELS
    return Relief(resampled(heights, *places).ravel() / np.float32(rise), sun, rise=rise)


def heights_of(tile: Tile, contour: float) -> Reals:
    """In metres, row by row, where a contour is that high."""
    relief = relief_of(tile)
    shape = tile.height, tile.width
    return (
        (relief.levels * np.float32(relief.rise or contour)).reshape(shape)
        if relief
        else np.zeros(shape, np.float32)
    )


def tint_hills(tile: Tile, relief: Relief) -> None:
    """High ground is drier and paler, hollows are lusher, and earth shows on the banks."""
    subject = tile.subject
    share = relief.levels / (np.abs(relief.levels) + 2.4)
    if subject.theme.is_snowy:
        tile.colour *= daylit(1 + 0.12 * share)
    else:
        usual = np.maximum(subject.colour("ground"), 0.05)
        high, low = (subject.colour("hills", number) / usual - 1 for number in range(2))
        tile.colour *= 1 + high * np.maximum(share, 0) - low * np.minimum(share, 0)
    if bank := relief.bank:
        grain = tile.grain(bank.index)
        steep = ramp(bank.depth, -0.3 * _bank_width(tile), 0)
        bare = steep + 0.13 * tile.noise(19, bank.index) + 0.12 * tile.noise(2.3, bank.index) + 0.13 * grain
        cover = 0.62 * ramp(bare, 0.45, 1.15) * ramp(bank.depth, 0, -tile.pixel)
        tile.lay(
            bank.index,
            subject.colour("earth") * (1 + 0.1 * grain),
            cover * (0.6 if subject.theme.is_snowy else 1),
        )
        lip = tile.line(bank.depth + tile.dot, 1.1 * tile.dot)
        tile.multiply(
            bank.index,
            mix(np.ones((3, 1), np.float32), 0.6 * subject.colour("earth"), 0.32 * lip + 0.1 * steep),
        )


def light_hills(tile: Tile, relief: Relief) -> None:
    sun = relief.sun
    # Snow is nearly white already.
    tile.colour *= daylit(np.minimum(sun, 0.7 + 0.3 * sun) if tile.subject.theme.is_snowy else sun)
