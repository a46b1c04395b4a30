"""What must never change a verdict, and how ties are settled."""

import copy
import itertools
import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from shapely import Polygon
from shapely import box as rectangle

import deadground
from deadground.formats.native import dgmap
from deadground.model.geometry import polygons_of
from tests.boards import box, make_board
from tests.rules.battlefields import CLOSE, LINES, RULE_SETS, battlefield, snapped_battlefield
from tests.rules.verdicts import differences

seeds = st.integers(0, 10**6)
general_maps = seeds.map(lambda seed: battlefield(seed, units=4))
snapped_maps = seeds.map(lambda seed: snapped_battlefield(seed, units=4))
any_maps = general_maps | snapped_maps
rule_sets = st.sampled_from(RULE_SETS)
offsets = st.tuples(st.floats(-5000, 5000), st.floats(-5000, 5000))
angles = st.sampled_from([0, 90, 180, 45]) | st.floats(0, 360)
quickly = settings(max_examples=30)


def verdicts(fields, rules):
    board = dgmap.from_fields(fields)
    pairs = itertools.permutations([unit.id for unit in board.units], 2)
    return {pair: deadground.look(board, *pair, rules=rules).to_dict() for pair in pairs}


def assert_same_verdicts(fields, changed, rules, ignoring=()):
    before = verdicts(fields, rules)
    after = verdicts(changed, rules)
    for pair in before:
        assert not differences(after[pair], before[pair], ignoring=ignoring), pair


def transformed(fields, offset, angle, mirror):
    """The map mirrored left to right, then turned clockwise, then moved."""
    sign = -1 if mirror else 1
    sin = math.sin(math.radians(angle))
    cos = math.cos(math.radians(angle))

    def place(x, y):
        return [sign * x * cos - y * sin + offset[0], sign * x * sin + y * cos + offset[1]]

    def turn(holder, name):
        if holder.get(name) is not None:
            holder[name] = (sign * holder[name] + angle) % 360

    fields = copy.deepcopy(fields)
    turn(fields["conditions"], "wind")
    for piece in fields["terrain"]:
        piece["points"] = [place(*point) for point in piece["points"]]
        piece["holes"] = [[place(*point) for point in hole] for hole in piece.get("holes", [])]
    for unit in fields["units"]:
        unit["at"] = place(*unit["at"])
        turn(unit, "facing")
        turn(unit, "turret")
        turn(unit.get("firing_arc", {}), "axis")
    return fields


@pytest.mark.parametrize("maps", [general_maps, snapped_maps], ids=["general", "snapped"])
@quickly
@given(st.data(), rule_sets, offsets, angles, st.booleans())
def test_moving_turning_or_mirroring_a_map_changes_no_verdict(maps, data, rules, offset, angle, mirror):
    fields = data.draw(maps)
    assert_same_verdicts(fields, transformed(fields, offset, angle, mirror), rules, ignoring=["bearing"])


@quickly
@given(any_maps, st.sampled_from(["combined", "contours", "true-sight", "warstrike"]))
def test_relief_is_the_same_both_ways(fields, rules):
    only_terrain = {"range": {"use": "unlimited"}, "arcs": {"use": "all-round"}}
    found = verdicts(fields | {"house_rules": only_terrain}, rules)
    for (first, second), verdict in found.items():
        assert (verdict["reason"] == "blocked") == (found[second, first]["reason"] == "blocked"), (
            first,
            second,
        )


@quickly
@given(any_maps, rule_sets, st.sampled_from([0.5, 0.25, 0.371]))
def test_adding_a_point_to_every_edge_changes_no_verdict(fields, rules, share):
    changed = copy.deepcopy(fields)
    for piece in changed["terrain"]:
        points = np.array(piece["points"])
        is_line = piece["kind"] in LINES
        added = points + share * (np.roll(points, -1, axis=0) - points)
        piece["points"] = np.stack([points, added], axis=1).reshape(-1, 2).tolist()[: -1 if is_line else None]
    assert_same_verdicts(fields, changed, rules)


def halves(piece):
    """A line as its separate segments, and close terrain as the parts either side of a cut."""
    if piece["kind"] in LINES:
        return [{"points": list(ends)} for ends in itertools.pairwise(piece["points"])]
    if piece["kind"] not in CLOSE:
        return [{}]
    area = Polygon(piece["points"], piece.get("holes"))
    left, top, right, bottom = area.bounds
    sides = (rectangle(x, top - 1, (left + right) / 2, bottom + 1) for x in (left - 1, right + 1))
    return [
        {"points": list(part.exterior.coords), "holes": [list(hole.coords) for hole in part.interiors]}
        for side in sides
        for part in polygons_of(area & side)
    ]


@quickly
@given(any_maps, rule_sets)
def test_cutting_woods_and_hedges_into_pieces_that_abut_changes_no_verdict(fields, rules):
    terrain = [piece | part | {"id": None} for piece in fields["terrain"] for part in halves(piece)]
    assert_same_verdicts(fields, fields | {"terrain": terrain}, rules, ignoring=["blocker"])


def along_the_axis(rules, terrain, **target):
    """The verdict on a line from (100, 1000) to (300, 1000)."""
    units = [{"id": "a", "at": [100, 1000]}, {"id": "t", "at": [300, 1000], **target}]
    return deadground.look(make_board(rules=rules, terrain=terrain, units=units), "a", "t").to_dict()


@pytest.mark.parametrize("side", [-50, 50], ids=["left", "right"])
class TestALineThatOnlyTouchesGetsTheWorseSide:
    @pytest.mark.parametrize("rules", ["combined", "contours", "true-sight"])
    @pytest.mark.parametrize("kind", ["building", "woods", "smoke", "contour"])
    def test_an_edge_or_a_corner_blocks(self, side, rules, kind):
        corner = [[200, 1000], [180, 1000 + side], [220, 1000 + side]]
        for points in (box(180, 1000, 220, 1000 + side), corner):
            assert along_the_axis(rules, [{"id": "it", "kind": kind, "points": points}])["blocker"] == "it"

    def test_the_end_of_a_hedge_gives_its_cover(self, side):
        hedge = {"kind": "hedge", "points": [[297, 1000], [297, 1000 + side]]}
        assert along_the_axis("combined", [hedge])["cover"] == "cover"

    def test_the_edge_of_a_wood_lowers_visibility(self, side):
        wood = {"kind": "woods", "points": box(180, 1000, 220, 1000 + side)}
        assert along_the_axis("warstrike", [wood])["visibility"] == -2

    def test_sound_takes_the_shorter_range(self, side):
        house = {"kind": "building", "points": box(180, 1000, 220, 1000 + side)}
        assert along_the_axis("signature", [house], noise=20)["sound_range"] == 125

    def test_the_two_sides_are_not_added_together(self, side):
        walls = [
            {"kind": "wall", "points": [[x, 1000], [x, 1000 + y]]} for x, y in ((150, side), (250, -side))
        ]
        assert along_the_axis("signature", walls, noise=20)["sound_range"] == 1000

    def test_a_point_on_an_outline_is_inside_it(self, side):
        wood = {"kind": "jungle", "points": box(300, 1000, 350, 1000 + side)}
        verdict = along_the_axis("combined", [wood])
        assert (verdict["seen"], verdict["cover"], verdict["first_shot"]) == (True, "cover", -20)

    def test_a_point_is_inside_an_outline_that_the_observer_stands_on_too(self, side):
        wood = {"kind": "forest", "points": box(50, 1000, 350, 1000 + side)}
        units = [{"id": "a", "at": [100, 1000]}, {"id": "t", "at": [120, 1000]}]
        verdict = deadground.look(make_board(terrain=[wood], units=units), "a", "t", rules="optics").to_dict()
        assert (verdict["revealed"], verdict["first_shot"]) == (False, -10)

    def test_a_unit_on_a_hedge_lines_it_in_every_direction(self, side):
        hedge = {"kind": "hedge", "points": [[300 - side, 950], [300 + side, 1050]]}
        verdict = along_the_axis("combined", [hedge])
        assert (verdict["seen"], verdict["cover"]) == (True, "cover")


def test_a_line_that_grazes_a_top_is_clear():
    wall = {"kind": "wall", "points": [[200, 900], [200, 1100]]}
    assert along_the_axis("true-sight", [wall | {"height": 1.7}])["seen"]
    assert not along_the_axis("true-sight", [wall | {"height": 1.71}])["seen"]


@pytest.mark.parametrize("rules", RULE_SETS)
def test_at_no_distance_every_arc_holds_and_nothing_blocks(rules):
    tank = {"type": "afv", "at": [100, 100], "facing": 180, "status": ["closed-up", "suppressed"]}
    terrain = [{"kind": kind, "points": box(100, 100, 200, 200)} for kind in ("smoke", "jungle", "wall")]
    board = make_board(rules=rules, terrain=terrain, units=[{"id": "a", **tank}, {"id": "t", **tank}])
    assert deadground.look(board, "a", "t").reason == "clear"


@quickly
@given(snapped_maps, rule_sets, st.data())
def test_an_awkward_observer_gets_an_answer(fields, rules, data):
    first, second, *_ = data.draw(st.sampled_from(fields["terrain"]))["points"]
    midway = np.mean([first, second], axis=0).tolist()
    width, depth = fields["size"]
    places = [first, midway, [0, 0], [width, depth / 2], [-30, -30], fields["units"][1]["at"]]
    fields["units"][0]["at"] = data.draw(st.sampled_from(places))
    board = dgmap.from_fields(fields)
    for target in ("unit-1", *map(tuple, places)):
        verdict = deadground.look(board, "unit-0", target, rules=rules)
        assert verdict.seen == (verdict.reason == "clear")
        assert verdict.steps
    view = deadground.view(board, "unit-0", rules=rules, draft=True)
    for shape in (view.seen, view.dead_ground, deadground.earshot(board, "unit-0", rules=rules)):
        assert shape.is_valid
