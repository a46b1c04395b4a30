"""Upper floors and the tops of containers: which a model can stand on, and keeping it on one."""

from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.model.geometry import covers_xy
from deadground.model.terrain.pieces import Piece
from deadground.rules.rulesets import rules_on
from deadground.rules.terrain_index import height_of

# In metres: a model this near a floor's height stands on it.
_ON = 0.01


def platforms_of(board: Board) -> list[tuple[Piece, float]]:
    """Each piece that can be stood on, with its height."""
    if not board.terrain.platforms:
        return []
    parameters = rules_on(board).parameters
    return [(piece, height_of(piece, parameters)) for piece in board.terrain.platforms]


class Floors:
    def __init__(self, board: Board) -> None:
        self._platforms = platforms_of(board)
        self.heights = {0.0, *(height for _, height in self._platforms)}

    def under(self, unit: Unit) -> list[float]:
        """The heights at which it could stand here, lowest first. Nobody stands inside a container."""
        x, y = unit.at
        here = [
            (piece, height)
            for piece, height in self._platforms
            if piece.bounds[0] <= x <= piece.bounds[2] and covers_xy(piece.shape, x, y)
        ]
        lowest = max((height for piece, height in here if piece.type.is_building), default=0.0)
        return sorted({lowest, *(height for _, height in here if height > lowest)})

    def holds(self, unit: Unit) -> bool:
        """Whether it stands on the ground or on a floor, and is not flying."""
        return not unit.elevation or any(abs(height - unit.elevation) <= _ON for height in self.under(unit))

    def drop_of(self, unit: Unit) -> float:
        """How far it must climb down to the ground before it walks. One that flies does not."""
        return unit.elevation if self.holds(unit) else 0

    def landed(self, unit: Unit) -> Unit:
        """On the highest floor there that is no higher than it is, or else on top of what it is inside."""
        heights = self.under(unit)
        height = max((height for height in heights if height <= unit.elevation + _ON), default=heights[0])
        return unit if abs(height - unit.elevation) <= _ON else unit.replace(elevation=height)

    def climbed(self, unit: Unit, way: int) -> Unit:
        """One floor up if `way` is 1, or down if it is -1. With no such floor it stays."""
        beyond = [height for height in self.under(unit) if (height - unit.elevation) * way > _ON]
        return unit.replace(elevation=beyond[0 if way > 0 else -1]) if beyond else unit


def with_footing(board: Board, before: Board) -> Board:
    """After an edit: models step down from floors that they have left, and up onto containers.

    One that was flying stays at its height.
    """
    if not (board.units and (before.terrain.platforms or board.terrain.platforms)):
        return board
    now = Floors(board)
    then = Floors(before)

    def needs_landing(unit: Unit) -> bool:
        if (old := before.units.find(unit.id)) is None:
            # A copy does not say what it stood on, so its height must.
            return any(abs(height - unit.elevation) <= _ON for height in now.heights)
        is_affected = old.at != unit.at or bool(unit.elevation and board.terrain is not before.terrain)
        return is_affected and then.holds(old)

    landed = ((unit, now.landed(unit)) for unit in board.units if needs_landing(unit))
    return board.replacing(new for old, new in landed if new is not old)
