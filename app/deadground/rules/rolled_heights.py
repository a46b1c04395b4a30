"""Rolled heights of trees and smoke."""

import math
import random

from deadground.model.terrain.pieces import Piece
from deadground.rules.parameters import RuleParameters


def usual_height_rows(piece: Piece) -> dict[str, str]:
    """For each of its heights that can be rolled, the row of `ground.usual_height`."""
    row = piece.type.usual_height
    if row is None:
        return {}
    return {"height": row, "end_height": f"{row}_end"} if piece.type.is_smoke else {"height": row}


def with_rolled_height(piece: Piece, parameters: RuleParameters, dice: random.Random) -> Piece:
    """Each whole number of contours in the usual range is equally likely, as it is on the published dice."""

    def roll(what: str) -> float:
        least, most = sorted(
            math.ceil(parameters[f"ground.usual_height.{what}.{end}"]) for end in ("least", "most")
        )
        return dice.randint(least, most) * parameters.rules_contour

    return piece.checked(**{field: roll(row) for field, row in usual_height_rows(piece).items()})
