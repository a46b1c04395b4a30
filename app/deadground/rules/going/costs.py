"""What each piece of terrain costs one unit."""

import math
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.arrays import indices_of
from deadground.limits import TOLERANCE
from deadground.model.forces.units import Unit
from deadground.model.geometry import covers_xy
from deadground.model.terrain.going import BARRED, costs_for
from deadground.model.terrain.pieces import Piece
from deadground.model.terrain.types import TERRAIN_TYPES, Effect, TerrainType
from deadground.model.terrain.widths import swath_of, width_of
from deadground.rules.context import RulesContext
from deadground.rules.going.cliffs import cliffs_of
from deadground.rules.going.floors import Floors
from deadground.rules.parameters import RuleParameters


class Obstacle(NamedTuple):
    """Ground that a unit pays for: `cost` for each metre, or if it `is_crossed` for each crossing.

    An infinite cost bars the way. `id` is the piece's, and empty for a cliff.
    """

    id: str
    label: str
    shape: BaseGeometry
    cost: float
    is_crossed: bool = False
    is_road: bool = False
    blocks_roads: bool = False
    width: float = 0


def obstacles_to(context: RulesContext, unit: Unit) -> list[Obstacle]:
    """One that flies minds only what is solid and taller. One on a floor may cross what it stands on."""
    parameters = context.parameters
    is_flying = bool(unit.elevation) and not Floors(context.board).holds(unit)
    top = unit.stature + unit.elevation * is_flying
    table = context.terrain_index.table
    own = [None if is_flying else _own_cost(terrain, unit, parameters) for terrain in table.types]
    is_tall = table.having(Effect.BUILDING | Effect.BARRIER) & (table.height > top + TOLERANCE)
    has_own = np.array([cost is not None for cost in own], bool)[table.code]
    found = []
    for number in indices_of(has_own | is_tall).tolist():
        piece = context.board.terrain[number]
        if unit.elevation and piece.type.is_platform and covers_xy(piece.shape, *unit.at):
            continue
        cost = own[table.code[number]]
        found.append(
            _obstacle(piece, _row("solid", piece.is_line, unit, parameters) if cost is None else cost)
        )
    if not is_flying and (cliffs := cliffs_of(context)):
        cost = _row("cliff", True, unit, parameters)
        parts = shapely.get_parts(cliffs if cost == math.inf or not cliffs.area else cliffs.boundary)
        found += [Obstacle("", "a cliff", part, cost, is_crossed=True) for part in parts]
    return [one for one in found if not one.shape.is_empty]


def _obstacle(piece: Piece, cost: float) -> Obstacle:
    is_road = piece.is_line and piece.type.is_road
    is_crossed = piece.is_line and not is_road
    shape = swath_of(piece) if is_road or cost == math.inf else piece.shape
    width = width_of(piece) if is_road else 0
    return Obstacle(piece.id, piece.label, shape, cost, is_crossed, is_road, piece.type.blocks_roads, width)


def _own_cost(terrain: TerrainType, unit: Unit, parameters: RuleParameters) -> float | None:
    """None if the type says nothing of this unit."""
    if terrain.kind in TERRAIN_TYPES:
        is_crossed = terrain.is_line and not terrain.is_road
        has_row = _key(terrain.kind, is_crossed, unit) in parameters.values
        return _row(terrain.kind, is_crossed, unit, parameters) if has_row else None
    costs = costs_for(terrain.going, unit)
    return max((math.inf if cost == BARRED else parameters.metres(cost) for cost in costs), default=None)


def _key(row: str, is_crossed: bool, unit: Unit) -> str:
    return f"going.{'lines' if is_crossed else 'areas'}.{row}.{'foot' if unit.is_foot else unit.type}"


def _row(row: str, is_crossed: bool, unit: Unit, parameters: RuleParameters) -> float:
    key = _key(row, is_crossed, unit)
    if parameters.word(key) == BARRED:
        return math.inf
    return parameters[key] * (parameters.scale.metres_per_inch if is_crossed else 1)
