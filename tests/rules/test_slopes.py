"""Sloping ground: its surface, and sight over it against heights sampled along each line."""

import itertools
import math
import re
from typing import get_args

import numpy as np
import pytest
import shapely

import deadground
from deadground.analysis.overlays.builder import overlay_of
from deadground.analysis.overlays.overlay import LAYERS, Focus, Request
from deadground.bundled import MAPS
from deadground.formats.native import dgmap
from deadground.rules.context import RulesContext
from deadground.rules.rulesets import rule_set_ids
from deadground.rules.visibility import section
from tests.boards import box, make_board
from tests.rules.battlefields import RULE_SETS, battlefield, snapped_battlefield
from tests.rules.oracle.line import Spot

SLOPES = {"rules": "true-sight", "house_rules": {"relief": {"use": "slopes"}}}


def circle(radius, centre=(1000, 1000)):
    return shapely.get_coordinates(shapely.Point(centre).buffer(radius, quad_segs=16))[:-1].tolist()


def hill(*outlines, sign=1):
    return [
        {"id": f"c{level}", "kind": "contour", "level": sign * level, "points": points}
        for level, points in enumerate(outlines, 1)
    ]


def unit(name, x, y=1000, type="infantry"):
    return {"id": name, "side": "blue", "type": type, "at": [x, y]}


def heights(board, *places):
    return RulesContext(board).surface.height_at(*np.array(places, float).T)


CONE = hill(*(circle(radius) for radius in range(800, 0, -100)))


def test_a_cone_rises_evenly_and_carries_on_to_level_ground():
    board = make_board(terrain=CONE, **SLOPES)
    radii = np.array([150, 275, 440, 790, 850, 950])
    found = heights(board, *((1000 + r * math.cos(r), 1000 + r * math.sin(r)) for r in radii))
    assert found == pytest.approx(np.maximum(45 - radii / 20, 0), abs=0.15)
    assert 40 < heights(board, (1000, 1000))[0] < 45


def test_a_man_on_the_tip_of_a_cone_sees_the_whole_table():
    fields = {"terrain": CONE, "units": [unit("man", 1000)]}
    assert deadground.view(make_board(**fields, rules="true-sight"), "man").seen.area < 0.2 * 2000**2
    assert deadground.view(make_board(**fields, **SLOPES), "man").seen.area > 0.999 * 2000**2


def test_a_hollow_is_rounded_downwards():
    board = make_board(terrain=hill(circle(400), circle(200), sign=-1), **SLOPES)
    rim, between, bottom, far = heights(board, (1400, 1000), (1300, 1000), (1000, 1000), (1900, 1000))
    assert (rim, between, far) == pytest.approx((-5, -7.5, 0), abs=0.05)
    assert -15 < bottom < -10


def test_a_summit_is_at_its_spot_height_and_one_left_behind_is_ignored():
    spots = [{"at": [1020, 990], "level": 8.2}, {"at": [30, 30], "level": 8.2}]
    board = make_board(terrain=CONE, spot_heights=spots, **SLOPES)
    assert heights(board, (1020, 990), (30, 30)) == pytest.approx([41, 0])
    assert RulesContext(board).surface.heights.max() == pytest.approx(41)
    assert dgmap.from_text(dgmap.to_text(board)) == board


def test_contours_cut_off_by_the_tables_edge_make_no_cliff_there():
    board = make_board(terrain=hill(*(box(x, 0, 2000, 2000) for x in (400, 800, 1200, 1600))), **SLOPES)
    places = list(itertools.product([500, 1000, 1500], [0, 3, 1000, 2000]))
    assert heights(board, *places) == pytest.approx([x / 80 for x, _ in places], abs=0.01)


# A ridge along x = 1000, which rises 1 in 20 to its contour at 15 m.
RIDGE = hill(box(790, 0, 1210, 2000), box(890, 0, 1110, 2000), box(990, 0, 1010, 2000))


@pytest.mark.parametrize("rules", ["true-sight", "combined", "skirmish"])
def test_a_tank_climbing_the_far_slope_is_hidden_then_hull_down_then_in_the_open(rules):
    def verdict(x, type="afv"):
        units = [unit("eye", 100) | {"facing": 90, "height": 15.25}, unit("it", x, type=type) | {"radius": 0}]
        board = make_board(terrain=RIDGE, units=units, **SLOPES | {"rules": rules})
        return deadground.look(board, "eye", "it").to_dict()

    # The eye is level with the crest, so a tank 2.4 m high shows until the ground is that much lower.
    assert (verdict(1056)["seen"], verdict(1050)["seen"]) == (False, True)
    assert verdict(1056)["blocker"].startswith("c")
    assert (verdict(1040)["cover"], verdict(980)["cover"]) == ("hull-down", "open")
    assert verdict(1030, "infantry")["cover"] == "cover"
    assert sum("lower half" in step for step in verdict(1040)["steps"]) == 1


def test_terrain_and_sections_stand_on_the_slope():
    wall = {"id": "wall", "kind": "wall", "points": [[840, 0], [840, 2000]], "height": 4}
    board = make_board(terrain=[*RIDGE, wall], units=[unit("a", 800), unit("b", 980)], **SLOPES)
    cut = section(RulesContext(board), *board.units)
    assert (cut.eye, cut.aim, cut.standing[0].top) == pytest.approx((5.5 + 1.7, 14.5 + 1.7, 7.5 + 4))
    assert (cut.ground[0].height, cut.ground[-1].end_height) == pytest.approx((5.5, 14.5))
    assert cut.verdict.blocker == "wall"


def sloping(seed, kinds=None, make=battlefield):
    fields = make(seed) | SLOPES
    fields["terrain"] = [piece for piece in fields["terrain"] if not kinds or piece["kind"] in kinds]
    return dgmap.from_fields(fields)


@pytest.mark.parametrize("seed", range(8))
def test_the_surface_is_at_each_contours_height_along_its_outline(seed):
    board = sloping(seed, ["contour"])
    table = shapely.box(0, 0, *board.size).buffer(-1)
    errors = []
    for piece in board.terrain:
        others = shapely.union_all([one.shape.boundary for one in board.terrain if one is not piece])
        for point in shapely.line_interpolate_point(
            piece.shape.boundary, np.arange(0, 1, 0.02), normalized=True
        ):
            beside = shapely.get_coordinates(point.buffer(0.01, quad_segs=1))[:4]
            spots = [Spot(board.terrain, place) for place in beside]
            is_outline = piece in [spot.contour for spot in spots] and len({s.level for s in spots}) > 1
            if is_outline and table.contains(point) and not point.dwithin(others, board.size[0] / 50):
                errors.append(heights(board, point.coords[0])[0] - 5 * piece.level)
    assert errors
    assert np.abs(errors).max() < 0.01


def clearance(board, one, other):
    """The least height of the line above the ground, and above buildings that hold neither end."""
    share = np.linspace(0, 1, 1500)
    xs, ys = (a + (b - a) * share for a, b in zip(one.at, other.at, strict=True))
    tops = heights(board, *zip(xs, ys, strict=True))
    eye = tops[0] + one.stature
    aim = tops[-1] + other.stature
    ground = tops.copy()
    for piece in board.terrain:
        if piece.kind == "building":
            tops = np.maximum(tops, np.where(shapely.contains_xy(piece.shape, xs, ys), ground + 7, ground))
    return (eye + (aim - eye) * share - tops).min()


@pytest.mark.parametrize("seed", range(6))
def test_sight_agrees_with_heights_sampled_along_the_line(seed):
    board = sloping(seed, ["contour", "building"])
    houses = [piece.replace(height=7) for piece in board.terrain if piece.kind == "building"]
    board = board.replacing(houses)
    indoors = shapely.union_all([house.shape for house in houses])
    outside = [one for one in board.units if not shapely.contains_xy(indoors, *one.at)]
    margins = {pair: clearance(board, *pair) for pair in itertools.combinations(outside, 2)}
    plain = {pair: margin > 0 for pair, margin in margins.items() if abs(margin) > 0.2}
    assert len(plain) > 10
    assert {pair: deadground.look(board, pair[0].id, pair[1].id).seen for pair in plain} == plain


@pytest.mark.parametrize("make", [battlefield, snapped_battlefield])
@pytest.mark.parametrize("seed", range(5))
def test_sight_is_mutual(seed, make):
    board = sloping(seed, make=make)
    for one, other in itertools.combinations([unit.id for unit in board.units[:8]], 2):
        assert deadground.look(board, one, other).seen == deadground.look(board, other, one).seen


@pytest.mark.parametrize("rules", RULE_SETS)
def test_the_shading_agrees_with_the_ruler(rules):
    wrong = []
    for seed in range(2):
        board = sloping(f"{rules} {seed}").replace(rules=rules)
        view = deadground.view(board, "unit-0")
        xs, ys = np.random.default_rng(seed).uniform(0, board.size[0], (2, 3000))
        seen = view.contains(xs, ys)
        wrong.append(shapely.contains_xy(view.seen, xs, ys) != seen)
        for x, y, is_seen in zip(xs[:8], ys, seen, strict=False):
            assert deadground.look(board, "unit-0", (x, y)).seen == is_seen
    assert np.mean(wrong) < 0.002


@pytest.mark.parametrize("rules", rule_set_ids())
def test_every_overlay_can_be_made_on_slopes(rules):
    board = deadground.load(MAPS / "mill-ridge.dgmap").replace(
        rules=rules, house_rules={"relief": {"use": "slopes"}}
    )
    context = RulesContext(board)
    own = board.units[0]
    enemy = context.board.enemies_of(board.units[0].side)[0]
    for focus in get_args(Focus):
        request = Request((own.id,), focus, layers=frozenset(LAYERS), quarry=enemy.id)
        assert overlay_of(context, request, draft=True).shades, focus


def test_the_blocked_sentence_gives_the_heights_at_the_distance_that_it_names():
    """The cone rises 1 in 20 from x = 100. The men's line is level at 1.7 m, and enters it at 134 m."""
    board = make_board(terrain=CONE, units=[unit("a", 0), unit("b", 2000)], **SLOPES)
    [sentence] = [step for step in deadground.look(board, "a", "b").steps if step.startswith("Blocked")]
    away, top = map(float, re.search(r"([\d.]+) m away, rises to ([\d.]+) m", sentence).groups())
    assert top == pytest.approx((away - 100) / 20, abs=0.15)


def test_a_tank_on_the_table_s_very_corner_has_a_view():
    hill = {"id": "hill", "kind": "contour", "level": 1, "points": box(-200, 700, 200, 1200)}
    tank = {"id": "tank", "type": "afv", "at": [0, 1200]}
    board = make_board(size=[1200, 1200], terrain=[hill], units=[tank], **SLOPES)
    view = deadground.view(board, "tank", target_type="afv")
    xs, ys = np.random.default_rng(0).uniform(0, 1200, (2, 2000))
    assert view.seen.area / 1200**2 == pytest.approx(view.contains(xs, ys).mean(), abs=0.03)
