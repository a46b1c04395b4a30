"""Chooses the spot heights that bring sloping ground closest to the grid that it was traced from."""

import math
from collections.abc import Callable, Sequence

import numpy as np

from deadground.arrays import Floats
from deadground.formats.elevation.surface import cell_centres, sample
from deadground.formats.exchange.job import edges_of
from deadground.model.geometry import Bounds
from deadground.model.terrain.pieces import Piece
from deadground.model.terrain.spot_heights import SpotHeight
from deadground.rules.slopes.surface import surface_through

# The ground is compared at this many places along its longer side, in square blocks of `_BLOCK`.
_PLACES = 240
_BLOCK = 6
_ROUNDS = 3
# In contours: an error that is worth a spot.
_LEAST_ERROR = 0.04
# Every spot slows sight a little.
_MOST_IN_A_ROUND = 500


def spot_heights(
    contours: Sequence[Piece], levels: Floats, box: Bounds, tick: Callable[[], None]
) -> list[SpotHeight]:
    """Each round adds one where each block is furthest out: on summits, saddles and valley floors.

    `levels` is the ground, in contours, in cells that fill `box`.
    """
    corner = np.array(box[:2])
    size = np.subtract(box[2:], box[:2])
    # Simple ground needs fewer.
    along = min(_PLACES, 30 + 5 * math.sqrt(edges_of(contours)))
    columns, rows = np.ceil(size / size.max() * along / _BLOCK).astype(int)
    xs, ys = np.meshgrid(*cell_centres(box, (rows * _BLOCK, columns * _BLOCK)))
    places = (
        np.stack([xs, ys], axis=-1).reshape(rows, _BLOCK, columns, _BLOCK, 2).swapaxes(1, 2).reshape(-1, 2)
    )
    true = sample(levels, (places - corner) / size * levels.shape[::-1] - 0.5)
    ranked = sorted(contours, key=lambda piece: (piece.level > 0, abs(piece.level)))
    spots: list[SpotHeight] = []
    is_free = np.ones(len(places), bool)
    for _ in range(_ROUNDS):
        tick()
        surface = surface_through(ranked, spots, (box[2], box[3]), 1)
        errors = abs(surface.height_at(places[:, 0], places[:, 1]) - true) * is_free
        worst = errors.reshape(-1, _BLOCK**2).argmax(axis=1) + np.arange(0, len(places), _BLOCK**2)
        worst = worst[np.argsort(-errors[worst])][:_MOST_IN_A_ROUND]
        worst = worst[errors[worst] > _LEAST_ERROR]
        is_free[worst] = False
        spots += [
            SpotHeight(at=(round(x, 2), round(y, 2)), level=round(level, 3))
            for x, y, level in np.column_stack([places[worst], true[worst]]).tolist()
        ]
    return spots
