"""A side profile shows the one line that decided the verdict."""

import itertools
import math
import random

import pytest
import shapely

from deadground import load
from deadground.bundled import MAPS
from deadground.formats.native import dgmap
from deadground.model.geometry import towards
from deadground.rules.context import RulesContext
from deadground.rules.visibility import judge, section
from tests.boards import box, make_board
from tests.rules.battlefields import snapped_battlefield
from tests.rules.skirmishes import random_table


@pytest.mark.parametrize("heights", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_an_any_part_profile_runs_once_along_the_line_that_gives_sight(seed, heights):
    board = random_table(seed, heights=heights)
    off_centre = 0
    context = RulesContext(board)
    for one, other in itertools.permutations(board.units, 2):
        cut = section(context, one, other, draft=True)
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


def reason_at_target(cut):
    return next((one.reason for one in cut.unseen if one.end > cut.ground[-1].end - 1e-6), "clear")


def test_the_band_is_clear_under_a_model_that_is_seen_because_its_base_overlaps_a_ruin():
    """The ruin ends at x = 18. The target's centre is half a metre past it, and its base reaches back in."""
    board = make_board(
        size=[60, 40],
        metres_per_inch=1.5,
        rules="skirmish",
        terrain=[{"id": "ruin", "kind": "ruin", "points": box(15, 0, 18, 40)}],
        units=[{"id": "a", "at": [5, 20], "radius": 1}, {"id": "b", "at": [18.5, 20], "radius": 1}],
    )
    cut = section(RulesContext(board), *board.units)
    assert cut.verdict.seen and reason_at_target(cut) == "clear"


def test_at_the_target_the_band_gives_the_reason_of_the_verdict():
    board = load(MAPS / "foundry-quarter.dgmap")
    chance = random.Random(1)
    context = RulesContext(board)
    for _ in range(500):
        units = chance.sample(list(board.units), 2)
        placed = [unit.replace(at=tuple(chance.uniform(0, side) for side in board.size)) for unit in units]
        cut = section(context, *placed, draft=True)
        assert reason_at_target(cut) == cut.verdict.reason
        assert all(first.end <= second.start + 1e-6 for first, second in itertools.pairwise(cut.unseen))


@pytest.mark.parametrize("rules", ["combined", "optics", "skirmish"])
def test_all_along_the_band_is_what_look_says_of_the_target_there(rules):
    for seed in (3, 4):
        board = dgmap.from_fields(snapped_battlefield(seed) | {"rules": rules})
        context = RulesContext(board)
        for one, other in itertools.permutations(board.units[: 3 if rules == "skirmish" else None], 2):
            cut = section(context, one, other)
            if length := cut.ground[-1].end:
                assert reason_at_target(cut) == cut.verdict.reason
                places = [length * (step + 0.37) / 12 for step in range(11)]
                models = [other.replace(at=towards(cut.origin, cut.bearing, at)) for at in places]
                shaded = [any(part.start <= at <= part.end for part in cut.unseen) for at in places]
                assert shaded == [not verdict.seen for verdict in judge(context, one, models, explain=False)]
