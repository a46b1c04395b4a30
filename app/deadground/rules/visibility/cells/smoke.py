"""Where smoke only hinders: how far it would go, in each cell, towards hiding a unit."""

from typing import NamedTuple

import numpy as np
import shapely

from deadground.arrays import Floats, Ints, indices_of, stacked
from deadground.limits import TOLERANCE
from deadground.model.forces.units import Unit
from deadground.model.ids import IdMaker
from deadground.model.terrain.pieces import Piece
from deadground.rules.context import RulesContext
from deadground.rules.facts.hindrance import hindrance_by_side, hindrances
from deadground.rules.visibility.judging import exact_lines


class SmokeShares(NamedTuple):
    """Smoke in a `cell` gives a `share` of the hindrance that the line to a `point` lacks on one `side`.

    `side` is 0 or 1, and the line is cut when the shares on either add up to 1.
    """

    point: Ints
    side: Ints
    cell: Ints
    share: Floats


class SmokeTrial:
    """The map is compared with one that has smoke everywhere."""

    def __init__(self, context: RulesContext) -> None:
        board = context.board
        corners = shapely.box(*board.bounds).buffer(board.grid, join_style="mitre").exterior.coords[:-1]
        smoke = Piece.read(
            {"id": IdMaker(board.taken_ids).claim("smoke"), "kind": "smoke", "points": corners}
        )
        still = board.conditions.replace(wind=None)
        self._context = context
        self._smoked = context.on(board.replace(terrain=board.terrain.adding([smoke]), conditions=still))

    def shares(self, observer: Unit, target: Unit, points: Floats) -> SmokeShares:
        context = self._context
        grid = context.board.cells
        [observer] = context.standing([observer])
        xs, ys = grid.centred(points).T
        lacking = np.full((2, len(points)), context.parameters["foliage.limit"], float)
        smoky = [np.zeros(0, np.intp)]
        for index, lines in exact_lines(context, observer, target, xs, ys, only_side=1):
            lacking[:, index] -= hindrance_by_side(lines)
            now = hindrances(lines)
            smoky.append(now.cell[now.adds[:, 1] > 0])
        found = []
        for index, lines in exact_lines(self._smoked, observer, target, xs, ys, only_side=1):
            then = hindrances(lines)
            is_new = (then.adds[:, 1] > 0) & ~np.isin(then.cell, np.concatenate(smoky))
            for side, other in enumerate((1, -1)):
                own = indices_of(is_new & (then.side != other))
                point = index[then.ray[own]]
                share = then.adds[own, 1] / np.maximum(lacking[side, point], TOLERANCE)
                found.append(SmokeShares(point, np.full(len(own), side), then.cell[own], share))
        return stacked(found)
