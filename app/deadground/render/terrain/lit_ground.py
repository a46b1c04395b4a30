"""The ground that flares and searchlights light, as pieces to paint. It is where a standing man is lit."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from deadground.limits import MAX_LIGHTS
from deadground.model.board import Board
from deadground.model.forces.units import ground_point
from deadground.model.terrain.pieces import Piece
from deadground.render.terrain.pieces import PreparedPiece
from deadground.rules.context import RulesContext
from deadground.rules.lights.beams import Beam
from deadground.sight import Region

LitGround = Mapping[Beam, Region]


class LitPiece(PreparedPiece):
    """One patch of a lamp's light. Its edges are those of shadows."""


def lit_ground(board: Board, *, draft_unless_in: LitGround | None = None) -> LitGround:
    """During a drag, give what is on show: only the lamps that have changed since are then drafted."""
    if not (board.terrain.flares or board.units.shining):
        return {}
    shown = draft_unless_in or {}
    return {
        beam: shown[beam] if beam in shown else beam.region(ground_point(), draft=draft_unless_in is not None)
        for beam in RulesContext(board).lighting.beams
    }


def patches_of(regions: Iterable[Region]) -> list[Piece]:
    """As lights with no source."""
    return [piece for region in regions for piece in _patches(region)]


@lru_cache(maxsize=2 * MAX_LIGHTS)
def _patches(region: Region) -> list[Piece]:
    return Piece.model_construct(id="lit ground", kind="light").reshaped(region.shape)
