"""The lights that throw shadows: flares, and searchlights that are on."""

from typing import NamedTuple

import numpy as np

from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.model.geometry import Bounds
from deadground.model.terrain.pieces import Piece
from deadground.rules.parameters import RuleParameters


class Lamp(NamedTuple):
    """It shines from the top of `source` over a sector, and a flare only within its `outline`.

    `source` has the id of the flare or of the searchlight's bearer.
    """

    source: Unit
    reach: float
    axis: float = 0
    half_width: float = 180
    outline: Piece | None = None

    @property
    def bounds(self) -> Bounds:
        x, y = self.source.at
        return x - self.reach, y - self.reach, x + self.reach, y + self.reach


def flare_height(flare: Piece, parameters: RuleParameters) -> float:
    return parameters.contours("range.flare_height") if flare.height is None else flare.height


def lamps_on(board: Board, parameters: RuleParameters) -> list[Lamp]:
    board.require_few_lights()
    lamps = []
    for flare in board.terrain.flares:
        height = flare_height(flare, parameters)
        source = Unit.model_construct(id=flare.id, at=flare.source, radius=0, height=height)
        reach = np.hypot(*(flare.arrays[0] - source.at).T).max()
        lamps.append(Lamp(source, float(reach), outline=flare))
    for unit in board.units.shining:
        assert unit.searchlight
        # Nothing else about the bearer, such as terrain that it ignores, bears on its light.
        place = {name: getattr(unit, name) for name in ("id", "at", "radius", "storey", "elevation")}
        source = Unit.model_construct(**place, height=unit.stature)
        lamps.append(Lamp(source, unit.searchlight.range, unit.turret_bearing, unit.searchlight.half_width))
    return lamps
