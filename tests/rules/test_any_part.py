"""Any-part sight, against a brute-force search that shares nothing with the product's."""

import itertools
import math

import numpy as np
import pytest
import shapely
from shapely import affinity

import deadground
from deadground.rules.cache import ResultCache
from deadground.rules.context import RulesContext
from deadground.rules.visibility import seen_regions
from tests.boards import box, make_board
from tests.rules.skirmishes import MM, SIDE, model, random_table, table, wall


def base_of(unit):
    base = unit.base
    if base.shape == "polygon":
        shape = shapely.Polygon(base.points)
    else:
        whole = shapely.box(-1, -1, 1, 1) if base.shape == "rectangle" else shapely.Point(0, 0).buffer(1, 64)
        shape = affinity.scale(whole, base.width / 2, (base.length or base.width) / 2)
    return affinity.translate(affinity.rotate(shape, unit.facing, (0, 0)), *unit.at)


def cross(one, other):
    return one[..., 0] * other[..., 1] - one[..., 1] * other[..., 0]


def are_clear(board, starts, ends, eye, aim, spare=0):
    """By line: it passes over every edge that it crosses, with that much to spare."""
    is_clear = np.ones(len(starts), bool)
    way = ends - starts
    for piece in board.terrain:
        ring = np.array(piece.points if piece.kind == "wall" else [*piece.points, piece.points[0]])
        for corner, edge in zip(ring[:-1], np.diff(ring, axis=0), strict=True):
            slant = cross(way, edge) + 1e-300
            along = cross(corner - starts, edge) / slant
            across = cross(corner - starts, way) / slant
            aside = spare / np.hypot(*edge)
            crosses = (along > 0) & (along < 1) & (across > -aside) & (across < 1 + aside)
            is_clear &= ~(crosses & (eye + (aim - eye) * along < piece.height + spare - 1e-6))
    return is_clear


def brute_force(board, one, other):
    rims = [
        shapely.get_coordinates(
            base_of(unit).buffer(-MM / 2).exterior.segmentize(0.1).simplify(0).segmentize(0.1)
        )
        for unit in (one, other)
    ]
    rims = [rim[:: len(rim) // 70 + 1] for rim in rims]
    starts = rims[0].repeat(len(rims[1]), axis=0)
    ends = np.tile(rims[1], (len(rims[0]), 1))
    tops = (unit.elevation + unit.height for unit in (one, other))
    return are_clear(board, starts, ends, *tops, spare=MM / 2).any()


@pytest.mark.parametrize("heights", [False, True], ids=["flat", "with heights"])
@pytest.mark.parametrize("seed", range(6))
def test_no_line_is_missed_and_each_one_reported_is_clear_both_ways(seed, heights):
    board = random_table(seed, heights=heights)
    outcomes = set()
    for one, other in itertools.combinations(board.units, 2):
        there, back = (deadground.look(board, a.id, b.id).to_dict() for a, b in ((one, other), (other, one)))
        assert there["seen"] == back["seen"], (one.id, other.id)
        assert there["distance"] == pytest.approx(base_of(one).distance(base_of(other)), abs=MM / 4)
        outcomes.add(there["seen"])
        if not there["seen"]:
            assert there["line"] is None
            assert not brute_force(board, one, other), (one.id, other.id)
            continue
        start, end = np.array(there["line"])
        assert base_of(one).buffer(1e-4).contains(shapely.Point(start))
        assert base_of(other).buffer(1e-4).contains(shapely.Point(end))
        assert are_clear(
            board, start[None], end[None], one.elevation + one.height, other.elevation + other.height
        )
    assert outcomes == {True, False}


@pytest.mark.parametrize("turn", [0, 17, 45, 163])
@pytest.mark.parametrize(("gap", "seen"), [(MM, True), (0, False)])
def test_a_gap_of_one_millimetre_is_found_across_the_table(gap, seen, turn):
    def turned(x, y):
        cos = math.cos(math.radians(turn))
        sin = math.sin(math.radians(turn))
        return [x * cos - y * sin + 40, x * sin + y * cos + 40]

    walls = [wall(turned(3, -9), turned(3, 0.31)), wall(turned(3, 0.31 + gap), turned(3, 9))]
    board = table(walls, [model("a", *turned(-35, 0)), model("b", *turned(35, 0))], size=[80, 80])
    verdict = deadground.look(board, "a", "b").to_dict()
    assert verdict["seen"] is seen
    if seen:
        assert (verdict["fully_visible"], verdict["cover"]) == (False, "cover")


def test_a_base_does_not_see_through_the_wall_that_it_leans_on():
    board = table([wall([10, 0], [10, SIDE], height=2)], [model("a", 9.7, 12), model("b", 20, 12)])
    assert [deadground.look(board, *pair).seen for pair in ("ab", "ba")] == [False, False]


@pytest.mark.parametrize(
    ("terrain", "whole"),
    [([], True), ([wall([19, 0], [19, SIDE], height=0.5)], False), ([wall([19, 0], [19, 11.8])], False)],
    ids=["in the open", "feet hidden", "one side hidden"],
)
def test_a_model_that_is_not_fully_visible_has_cover(terrain, whole):
    verdict = deadground.look(table(terrain, [model("a", 2, 12), model("b", 20, 12)]), "a", "b").to_dict()
    assert (verdict["seen"], verdict["fully_visible"]) == (True, whole)
    assert verdict["cover"] == ("open" if whole else "cover")


def test_a_group_is_seen_if_any_model_is_and_its_models_are_counted():
    squad = [model(f"s{n}", 20, 2 + 2 * n, group="squad") for n in range(10)]
    board = table(
        [{"kind": "obstacle", "points": box(18, 12.9, 19, SIDE), "height": 9}], [model("a", 2, 12), *squad]
    )
    verdict = deadground.look(board, "a", "squad").to_dict()
    assert (verdict["seen"], verdict["models"], verdict["models_seen"]) == (True, 10, 6)
    assert verdict["distance"] == pytest.approx(17)
    assert deadground.look(board, "squad", "a").to_dict()["models_seen"] == 1


@pytest.mark.parametrize("target", ["infantry", {"height": 1.5, "base": {"shape": "round", "width": 1.26}}])
@pytest.mark.parametrize("heights", [False, True], ids=["flat", "with heights"])
def test_the_shading_agrees_with_the_ruler(heights, target):
    wrong = []
    for seed in range(3):
        view = deadground.view(random_table(seed, heights=heights), "m0", target_type=target)
        xs, ys = np.random.default_rng(seed).uniform(0, SIDE, (2, 400))
        wrong.append(shapely.contains_xy(view.seen, xs, ys) != view.contains(xs, ys))
    assert np.mean(wrong) <= 0.005


@pytest.mark.parametrize(
    "base", [{"shape": "round", "width": 4}, {"shape": "rectangle", "width": 4, "length": 6}]
)
def test_a_draft_shades_no_strip_behind_a_building_and_still_allows_for_the_base(base):
    house = {"kind": "building", "height": 9, "points": box(30, 20, 40, 40)}
    board = make_board(
        size=[90, 60], rules="skirmish", terrain=[house], units=[{"id": "a", "at": [5, 30], "radius": 0}]
    )
    # Just behind the house; in the edge of its shadow, which passes (55, 50); and well inside that.
    places = [41.5, 55, 55], [30, 49, 44]
    for draft in (True, False):
        view = deadground.view(board, "a", target_type={"base": base}, draft=draft)
        assert view.contains(*places).tolist() == [False, True, False]


def test_a_huge_base_among_crossing_hedges_has_a_view():
    terrain = [
        {"id": "hedge", "kind": "hedge", "points": [[3, 4], [3, 6], [0, 4], [0, 6]]},
        {"id": "bocage", "kind": "bocage", "points": [[5, -2], [7, 0], [7, -2], [5, 0]], "height": 5},
    ]
    tank = {"id": "tank", "type": "afv", "at": [6, 2], "radius": 20, "facing": 270}
    board = make_board(size=[6, 6], metres_per_inch=5, rules="skirmish", terrain=terrain, units=[tank])
    context = RulesContext(board)
    [seen] = seen_regions(context, board.units, board.units[0], ResultCache(), draft=False)
    assert seen.shape.covers(shapely.box(4, 1, 6, 3))
