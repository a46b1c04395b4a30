"""Where the cut-outs stand: the trees of a wood, the bushes of a hedge and the puffs of smoke."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Floats
from deadground.model.geometry import contains_xy
from deadground.model.records import Point
from deadground.model.terrain.pieces import Piece
from deadground.render.perspective.cutouts import Cutout
from deadground.render.primitives.paths import lines_of
from deadground.render.primitives.spacing import chances

# Seen from near by, one plant is a heap of small ones. Each tier's top and height, as shares of the whole.
HEDGE = ((1, 0.44), (0.8, 0.44), (0.6, 0.44), (0.4, 0.4))
CLOUD = ((1, 0.72), (0.6, 0.6))
# A hedge's bushes stand this share of their height apart, unless there would be too many.
_HEDGE_STEP = 0.6
_MOST_IN_A_TIER = 400


class Trees(NamedTuple):
    """`feet` has shape (n, 3), and `heights` (n,)."""

    cutout: Cutout
    feet: Floats
    heights: Floats


def scattered(piece: Piece, shape: BaseGeometry, step: float) -> tuple[Floats, Floats]:
    """Places, and a chance for each. They lie on a fixed lattice, so as not to shift with the view."""
    step = min(step, math.sqrt(piece.shape.area) / 2)
    left, top, right, bottom = np.array(shape.bounds) / step
    # A long thin piece that lies across the lattice would otherwise ask for any number of cells.
    skip = math.ceil(math.sqrt((right - left + 2) * (bottom - top + 2) / 200_000))
    cells = (
        np.mgrid[math.floor(left) - 1 : right + 1 : skip, math.floor(top) : bottom + 1 : skip]
        .reshape(2, -1)
        .T
    )
    luck = np.sin(cells @ np.array([(12.9898, 39.346, 73.156), (78.233, 11.135, 52.235)])) * 43758.5453 % 1
    jitter = 0 if piece.type.pattern == "orchard" else 0.55
    places = (cells + cells[:, ::-1] % 2 * (0.5, 0) * bool(jitter) + jitter * (luck[:, :2] - 0.5)) * step
    inside = contains_xy(shape, places[:, 0], places[:, 1])
    return places[inside], luck[inside, 2]


def along(shape: BaseGeometry, height: float) -> Floats:
    """Places for a hedge's bushes, which are that high as they are stretched."""
    step = max(_HEDGE_STEP * height, shape.length / _MOST_IN_A_TIER)
    return np.concatenate([np.zeros((0, 2)), *lines_of(shapely.segmentize(shape, step))])


def planted(cutouts: list[Cutout], feet: Floats, heights: Floats, luck: Floats) -> Iterator[Trees]:
    for number, cutout in enumerate(cutouts):
        own = (997 * luck).astype(int) % len(cutouts) == number
        yield Trees(cutout, feet[own], heights[own])


def heaped(
    cutouts: list[Cutout],
    feet: Floats,
    heights: Floats,
    eye: Point,
    stretch: float,
    tiers: Sequence[tuple[float, float]],
) -> Iterator[Trees]:
    """Each tier is nearer the eye than the one above, and so covers its foot."""
    way = eye - feet[:, :2]
    way /= np.maximum(np.hypot(*way.T), 1e-9)[:, None]
    across = way[:, ::-1] * (1, -1)
    for tier, (top, share) in enumerate(tiers):
        luck = chances(np.arange(len(feet)) + 100_003 * tier)
        shift = (0.1 * tier * way + 0.22 * (luck[:, :1] - 0.5) * across) * (heights * stretch)[:, None]
        tall = share * heights * (0.92 + 0.12 * luck[:, 1])
        yield from planted(
            cutouts, feet + np.column_stack([shift, (top - share) * heights]), tall, luck[:, 2]
        )
