"""A table with a piece of every built-in kind, and of every pattern that only a map's own type can have."""

import math

from deadground.model.terrain.types import TERRAIN_TYPES
from tests.boards import box, make_board

OWN_TYPES = {
    "bog": {"pattern": "marsh"},
    "gorse": {"pattern": "scrub"},
    "boulders": {"pattern": "rocks"},
    "mud": {"pattern": "plain", "colour": "#7a5c40"},
    "pipe": {"shape": "line", "pattern": "plain", "colour": "#8090a0"},
}
KINDS = [*TERRAIN_TYPES, *OWN_TYPES]
ACROSS = 8
# In inches.
CELL = 6


def middle_of(kind, metres_per_inch):
    row, column = divmod(KINDS.index(kind), ACROSS)
    return (column + 0.5) * CELL * metres_per_inch, (row + 0.5) * CELL * metres_per_inch


def _piece(kind, metres_per_inch):
    x, y = middle_of(kind, metres_per_inch)
    reach = 2.4 * metres_per_inch
    its_type = TERRAIN_TYPES.get(kind)
    if kind == "pipe" or (its_type and its_type.is_line):
        points = [(x + reach * step / 4, y + 0.4 * reach * math.sin(step / 1.5)) for step in range(-4, 5)]
    elif its_type and (its_type.drawn_as == "rectangle" or kind in ("field", "crops", "orchard")):
        half = min(reach, 25) if its_type.is_building else reach
        points = box(x - half, y - 0.6 * half, x + half, y + 0.6 * half)
    else:
        turns = [step * math.pi / 12 for step in range(24)]
        outs = [reach * (0.9 + 0.1 * math.sin(3 * turn)) for turn in turns]
        points = [
            (x + out * math.cos(turn), y + out * math.sin(turn))
            for turn, out in zip(turns, outs, strict=True)
        ]
    return {"id": kind, "kind": kind, "points": points}


def sampler(metres_per_inch, **fields):
    size = [count * CELL * metres_per_inch for count in (ACROSS, math.ceil(len(KINDS) / ACROSS))]
    terrain = [_piece(kind, metres_per_inch) for kind in KINDS]
    return make_board(
        size=size, metres_per_inch=metres_per_inch, terrain_types=OWN_TYPES, terrain=terrain, **fields
    )
