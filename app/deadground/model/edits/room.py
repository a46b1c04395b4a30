"""Finding room for a formation: on the table, and clear of walls and other bases."""

from collections.abc import Sequence

import numpy as np
import shapely

from deadground.arrays import Floats
from deadground.model.board import Board
from deadground.model.edits.transforms import centre_of, shift
from deadground.model.forces.units import Unit

# The places that are tried, in a square from -1 to 1.
_LATTICE = np.mgrid[-1:1:45j, -1:1:45j].reshape(2, -1).T


def with_room(models: Sequence[Unit], board: Board) -> list[Unit]:
    """The formation, moved as one onto the table.

    A model on a true base that is in a wall, beyond one or on another base then takes the nearest free place
    that is open from the formation's middle. With no such place it stays.
    """
    models = _on_table(models, board)
    if not all(model.base and not model.elevation for model in models):
        return models
    places = np.array([model.at for model in models])
    middle = np.array(centre_of(models))
    radius = max(model.implied_radius for model in models)
    reach = abs(places - middle).max() + 6 * radius
    around = shapely.box(*(middle - reach - radius), *(middle + reach + radius))
    walls = shapely.MultiLineString(
        [piece.points for piece in board.terrain if piece.type.is_barrier and around.intersects(piece.shape)]
    )
    own = {model.id for model in models}
    others = [unit for unit in board.units if unit.base and not unit.elevation and unit.id not in own]
    bases = np.array([(*unit.at, unit.implied_radius) for unit in others]).reshape(-1, 3)
    bases = bases[(abs(bases[:, :2] - middle) < reach + radius + bases[:, 2:]).all(axis=1)]

    def are_free(spots: Floats) -> np.ndarray:
        ways = shapely.linestrings(np.stack([np.broadcast_to(middle, spots.shape), spots], axis=1))
        is_walled = shapely.dwithin(walls, shapely.points(spots), radius) | shapely.crosses(walls, ways)
        return np.asarray(~is_walled & (_apart(spots, bases[:, :2]) >= bases[:, 2] + radius).all(axis=1))

    is_placed = are_free(places)
    if is_placed.all():
        return models
    spots = (middle + reach * _LATTICE).round(4)
    spots = spots[are_free(spots) & ((spots >= radius) & (spots + radius <= board.size)).all(axis=1)]
    spots = spots[(_apart(spots, places[is_placed]) >= 2 * radius).all(axis=1)]
    for index in np.flatnonzero(~is_placed).tolist():
        if len(spots):
            x, y = spots[np.hypot(*(spots - places[index]).T).argmin()].tolist()
            models[index] = models[index].replace(at=(x, y))
            spots = spots[np.hypot(*(spots - (x, y)).T) >= 2 * radius]
    return models


def _apart(these: Floats, those: Floats) -> Floats:
    return np.asarray(np.linalg.norm(these[:, None] - those, axis=2))


def _on_table(models: Sequence[Unit], board: Board) -> list[Unit]:
    corners = np.concatenate([model.footprint for model in models])
    by = np.maximum(-corners.min(axis=0), 0) + np.minimum(board.size - corners.max(axis=0), 0)
    return [model.replace(at=shift(*by.tolist()).point(model.at)) for model in models]
