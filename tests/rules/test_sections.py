"""A side profile shows the one line that decided the verdict."""

import itertools
import math

import pytest
import shapely

from deadground.rules.context import RulesContext
from deadground.rules.sections import section
from tests.rules.skirmishes import random_table


@pytest.mark.parametrize("heights", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_an_any_part_profile_runs_once_along_the_line_that_gives_sight(seed, heights):
    board, off_centre = random_table(seed, heights=heights), 0
    context = RulesContext(board)
    for one, other in itertools.permutations(board.units, 2):
        cut = section(context, one, other)
        start, end = cut.verdict.line or (one.at, other.at)
        off_centre += tuple(start) != one.at
        edges = [0, *(at for step in cut.ground for at in step[:2]), math.dist(start, end)]
        assert edges[::2] == pytest.approx(edges[1::2], abs=1e-6)
        assert cut.origin == pytest.approx(start)
        line = shapely.LineString([start, end])
        assert all(thing.piece.shape.distance(line) < 1e-5 for thing in cut.standing)
        assert all(first.end <= second.start + 1e-6 for first, second in itertools.pairwise(cut.unseen))
        if cut.verdict.seen:
            assert all(unseen.end < line.length - 1e-6 for unseen in cut.unseen)
    assert off_centre
