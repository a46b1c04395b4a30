"""Rolled heights of trees and smoke."""

import math
import random

from deadground.model.terrain import Piece
from deadground.rules.parameters import RuleParameters


def with_rolled_height(piece: Piece, parameters: RuleParameters, dice: random.Random) -> Piece:
    """Each whole number of contours in the usual range is equally likely, as it is on the published dice."""

    def roll(what: str) -> float:
        least, most = sorted(
            math.ceil(parameters[f"ground.usual_height.{what}.{end}"]) for end in ("least", "most")
        )
        return dice.randint(least, most) * parameters["ground.contour"]

    if piece.kind == "smoke":
        return piece.checked(height=roll("smoke"), end_height=roll("smoke_end"))
    return piece.checked(height=roll("trees"))
