"""A small map that tries a terrain type out: one observer, and targets in it and behind it."""

from typing import get_args

from deadground.model.board import Board
from deadground.model.edits.shaping import rectangle
from deadground.model.forces.units import Unit, UnitType
from deadground.model.terrain.own_types import TypeDefinition
from deadground.model.terrain.pieces import Piece
from deadground.rules.parameters import nested
from deadground.rules.rulesets import checked_overrides
from deadground.text.words import same_word, spoken

OBSERVER = "observer"
_KIND = "trial"
# In steps of a sixth of the piece's thickness.
_SIZE = (21, 14)
_CORNERS = ((7, 0.8), (13, 13.2))
# In metres.
_TALL = 6
# Only the terrain may decide what is seen.
_PLAIN_SIGHT = {
    "spotting.use": "none",
    "arcs.use": "all-round",
    "range.use": "unlimited",
    "hiding.use": "none",
    "sound.use": "none",
}


def observers_for(own: TypeDefinition) -> list[str]:
    """The unit types and tags that are worth trying as the observer."""
    return list(dict.fromkeys(("infantry", "afv", *own.ignored_by)))


def _like(word: str) -> dict[str, object]:
    unit_type = same_word(word, get_args(UnitType))
    return {"type": unit_type} if unit_type else {"tags": (word,)}


def trial_board(own: TypeDefinition, like: Board, observer: str) -> Board:
    """Under the rules and at the scale of `like`."""
    depth = like.scale.read(own.depth) if isinstance(own.depth, str) else own.depth
    step = min(max(depth / 2 if depth and own.sight == "depth" else like.metres_per_inch, 0.01), 10_000)
    tag = next((word for word in own.only_hides if "tags" in _like(word)), None)
    units: list[tuple[str, str, tuple[float, float], dict[str, object]]] = [
        (OBSERVER, "Observer", (2.2, 7), _like(observer)),
        ("foot", "Foot", (17.6, 2), {}),
        ("vehicle", "Vehicle", (17.6, 6.3), {"type": "afv"}),
        ("other", spoken(tag), (17.6, 10.6), _like(tag))
        if tag
        else ("other", "Very tall", (17.6, 10.6), {"type": "afv", "height": _TALL}),
    ]
    if own.shape == "area":
        units += [("edge", "Just inside", (7.9, 3), {}), ("deep", "Deep inside", (11.4, 9.6), {})]
    board = Board(
        size=(_SIZE[0] * step, _SIZE[1] * step),
        metres_per_inch=like.metres_per_inch,
        rules=like.rules,
        house_rules=nested(checked_overrides(like.house_rules) | _PLAIN_SIGHT),
        terrain_types={_KIND: own},
    )
    outline = rectangle(*_CORNERS) if own.shape == "area" else ((10, _CORNERS[0][1]), (10, _CORNERS[1][1]))
    piece = Piece.of_type(board.types[_KIND], id="piece", points=[(x * step, y * step) for x, y in outline])
    placed = (
        Unit.read(
            {
                "id": name,
                "name": label,
                "side": "blue" if name == OBSERVER else "red",
                "at": (x * step, y * step),
                "facing": 90 if name == OBSERVER else 270,
                "radius": step * (1 if fields.get("type") in ("afv", "vehicle") else 0.7),
                **fields,
            }
        )
        for name, label, (x, y), fields in units
    )
    return board.replace(terrain=[piece], units=list(placed))
