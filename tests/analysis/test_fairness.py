import math
import random

import numpy as np
import pytest
import shapely

from deadground.analysis.checks.fairness import fairness, fairness_rows
from deadground.analysis.checks.scenario import check
from deadground.text.words import percent
from tests.analysis.scenarios import EAST, WEST, area, high_wall, line, survey_of


def shares(found, key):
    return list(found.measure(key).shares.values())


def test_on_an_empty_table_all_is_seen_and_the_lane_is_the_diagonal():
    found = fairness(survey_of(terrain=[WEST, EAST, area("farm", "zone", 900, 400, 1100, 600)]))
    assert shares(found, "table") == shares(found, "objective:farm") == pytest.approx([1, 1])
    assert shares(found, "safe") == shares(found, "cover") == shares(found, "high-ground") == [0, 0]
    assert [lane.length for lane in found.lanes] == pytest.approx([math.hypot(2000, 1000)] * 2, abs=0.01)


def test_one_wall_gives_each_side_the_ground_up_to_it():
    found = fairness(
        survey_of(terrain=[WEST, EAST, high_wall(500), area("farm", "zone", 400, 400, 800, 600)])
    )
    assert shares(found, "table") == pytest.approx([0.25, 0.75], abs=0.02)
    assert shares(found, "objective:farm") == pytest.approx([0.25, 0.75], abs=0.04)
    assert shares(found, "safe") == pytest.approx([1, 1])
    assert found.lanes == (None, None)


def test_range_limits_the_share_and_the_lane():
    survey = survey_of(terrain=[WEST, EAST], rules="optics", conditions={"weather": "heavy-rain"})
    found = fairness(survey)
    assert shares(found, "table") == pytest.approx([(200 + 750) / 2000] * 2, abs=0.02)
    assert fairness_rows(survey, found)[-1][:3] == ["Longest clear lane", "none found", "none found"]


def test_cover_and_high_ground_are_shares_of_the_zone():
    terrain = [
        WEST,
        EAST,
        area("wood", "woods", -9, -9, 300, 400),
        area("hill", "contour", 1700, 750, 2100, 1100),
    ]
    found = fairness(survey_of(terrain=terrain))
    assert shares(found, "cover") == pytest.approx([0.4, 0], abs=0.025)
    assert shares(found, "high-ground") == pytest.approx([0, 0.25], abs=0.02)


def test_the_strip_behind_a_hedge_is_not_called_safe():
    hedge = line("hedge", "hedge", [1900, -10], [1900, 1010])
    found = fairness(survey_of(terrain=[WEST, area("east", "zone", 1901, 0, 2000, 1000, side="red"), hedge]))
    assert 0.9 < shares(found, "safe")[1] < 0.97


@pytest.mark.parametrize("rules", ["combined", "contours", "warstrike"])
@pytest.mark.parametrize("turned", [False, True])
def test_a_mirrored_or_turned_layout_comes_out_exactly_even(rules, turned):
    half = [
        line("zone", "zone", [0, 50], [330, 120], [260, 940], [0, 1000], side="blue"),
        line("hill", "contour", [150, 200], [520, 170], [610, 480], [190, 530]),
        line("wood", "forest", [200, 700], [480, 640], [530, 900], [240, 860]),
        line("hedge", "hedge", [700, 30], [760, 420], [690, 800]),
        area("barn", "building", 850, 500, 880, 520),
    ]
    other = [
        {
            **piece,
            "id": f"{piece['id']}-2",
            "points": [[2000 - x, 1000 - y if turned else y] for x, y in piece["points"]],
        }
        for piece in half
    ]
    other[0]["side"] = "red"
    found = fairness(
        survey_of(terrain=[*half, *other, area("farm", "zone", 800, 300, 1200, 700)], rules=rules)
    )
    assert 0.3 < shares(found, "table")[0] < 0.99
    assert [measure.spread for measure in found.measures] == [0] * 8


def test_a_vehicle_stand_in_may_face_any_way():
    found = fairness(survey_of(terrain=[WEST, EAST], rules="contours", checks={"stand_in": "vehicle"}))
    assert shares(found, "table") == pytest.approx([1, 1])


def test_a_map_with_no_zones_has_no_table():
    assert not fairness(survey_of()).measures


def test_samples_weigh_as_much_as_their_area_and_hug_both_sides_of_a_hedge():
    survey = survey_of(terrain=[line("hedge", "hedge", [303, 0], [303, 1000])])
    triangle = shapely.Polygon([(0, 0), (900, 0), (0, 600)])
    samples = survey.sample(triangle, 200, 100)
    assert samples.weight.sum() == pytest.approx(900 * 600 / 2)
    assert shapely.intersects_xy(triangle.buffer(1e-9), *samples.points.T).all()
    assert np.unique(samples.points[samples.in_grid :, 0]).tolist() == [300.5, 305.5]
    assert f"and {len(samples.along)} along edges" in samples.density(survey.board.scale)


@pytest.mark.parametrize(
    ("share", "text"), [(0, "0%"), (0.001, "<1%"), (0.5, "50%"), (0.999, ">99%"), (1, "100%")]
)
def test_a_share_is_never_rounded_to_all_or_none(share, text):
    assert percent(share) == text


def test_a_crowd_of_edges_is_thinned_evenly_and_keeps_its_weight():
    hedges = [
        line(f"h{x}-{y}", "hedge", [x, y], [x + 20, y])
        for x in range(15, 2000, 50)
        for y in range(25, 1000, 50)
    ]
    survey = survey_of(terrain=hedges)
    samples = survey.sample(survey.table, 50, 100)
    strips = samples.points[samples.in_grid :]
    assert 60 <= len(strips) <= 150
    assert samples.weight[samples.in_grid :].sum() == pytest.approx(800 * 20 * 2 * 5)
    assert {(x, y) for x, y in strips.tolist()} == {(2000 - x, y) for x, y in strips.tolist()}


def unbalanced(survey):
    return [finding for finding in check(survey).findings if finding.code == "unbalanced"]


def farm(name, x):
    return area(name, "zone", x - 50, 450, x + 50, 550)


def test_a_near_and_a_far_objective_each_is_fair():
    survey = survey_of(terrain=[WEST, EAST, high_wall(1000), farm("a", 500), farm("b", 1500)])
    assert not unbalanced(survey)
    found = fairness(survey)
    assert shares(found, "objective:a") == pytest.approx([1, 0])
    assert found.to_dict()["objective_distances"]["a"] == {"blue": 250, "red": 1250}
    listed = [row["measure"] for row in found.to_dict()["shares"]]
    assert listed == [
        "table",
        "objective:a",
        "objective:b",
        "safe",
        "cover",
        "high-ground",
        "half-hills",
        "half-cover",
    ]


def test_an_objective_on_one_sides_doorstep_is_unfair_in_the_maps_unit():
    [finding] = unbalanced(survey_of(terrain=[WEST, EAST, farm("farm", 300)], length_unit="inches"))
    assert finding.message == 'Distance to farm: a difference of 28" (Blue 1", Red 29").'
    assert finding.ids == ("farm", "west", "east")


def test_a_third_objective_on_one_side_is_named():
    farms = [farm("a", 400), farm("extra", 700), farm("b", 1600)]
    found = unbalanced(survey_of(terrain=[WEST, EAST, high_wall(1000), *farms]))
    assert [(one.about, one.ids[0] != "b") for one in found] == [("objective", True), ("distance", True)]


@pytest.mark.parametrize("rules", ["combined", "true-sight"])
def test_adding_a_wood_never_lengthens_a_lane(rules):
    chance = random.Random(3)
    terrain = [WEST, EAST]
    before = [math.inf] * 2
    for number in range(6):
        x = chance.uniform(0, 1700)
        y = chance.uniform(-100, 800)
        terrain.append(area(f"wood-{number}", "forest", x, y, x + 300, y + 300))
        lanes = fairness(survey_of(terrain=terrain, rules=rules)).lanes
        after = [lane.length if lane else 0 for lane in lanes]
        assert after[0] <= before[0]
        assert after[1] <= before[1]
        before = after
    assert before[0] < math.hypot(2000, 1000)


def test_both_sides_have_the_same_lane_where_sight_goes_both_ways():
    walls = [high_wall(700, bottom=310), high_wall(700, top=390, name="lower")]
    blue, red = fairness(survey_of(terrain=[WEST, EAST, *walls])).lanes
    assert blue.length == pytest.approx(red.length)


def test_edges_buried_in_a_wood_are_not_sampled():
    woods = [area(f"w{n}", "woods", 800 + n * 10, 300, 1100 + n * 10, 700) for n in range(10)]
    survey = survey_of(terrain=woods)
    samples = survey.sample(survey.table, 200, 200)
    apart = shapely.distance(shapely.box(800, 300, 1190, 700).boundary, shapely.points(samples.points))
    assert 0 < apart[samples.in_grid :].max() <= 2.5


def test_ground_seen_only_through_a_narrow_gap_is_not_called_safe():
    walls = [high_wall(1000, bottom=496), high_wall(1000, top=504, name="lower")]
    found = fairness(survey_of(terrain=[WEST, EAST, *walls], rules="true-sight"), with_lanes=False)
    # From any point of one zone, the line through the middle of the table ends in the other.
    assert shares(found, "safe") == pytest.approx([0, 0], abs=0.02)
