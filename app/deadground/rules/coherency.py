"""Whether the models of a group keep together."""

import numpy as np
import shapely

from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.rules.facts.measure import base_core, base_padding
from deadground.rules.rulesets import RuleSet, rules_on


def coherency_of(board: Board, group_id: str, rules: RuleSet | None = None) -> float | None:
    """The widest gap, in metres, between a model and the nearest of its group. None if there is no rule."""
    own = board.group(group_id).coherency
    rules = rules or rules_on(board)
    if own is None and rules.part_name("measure") == "bases":
        return rules.parameters["measure.coherency"] * board.metres_per_inch
    return own


def strays(board: Board, group_id: str, rules: RuleSet | None = None) -> list[tuple[Unit, float]]:
    """The models that are cut off from the main body of their group, each with its gap from it."""
    members = board.members.get(group_id, [])
    limit = coherency_of(board, group_id, rules)
    if limit is None or len(members) < 2:
        return []
    cores = np.array(list(map(base_core, members)))
    paddings = np.array(list(map(base_padding, members)))
    gaps = shapely.distance(cores[:, None], cores) - paddings[:, None] - paddings
    joined = gaps <= limit * (1 + 1e-6)
    for _ in range(len(members).bit_length()):
        joined = joined @ joined
    body = joined[joined.sum(axis=1).argmax()]
    return [(members[one], float(gaps[one, body].min())) for one in np.flatnonzero(~body)]
