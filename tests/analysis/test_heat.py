import math

import numpy as np
import pytest

from deadground.analysis.checks.compare import compare
from deadground.analysis.checks.heat import enemy_heat, vantage_heat, zone_heat
from deadground.analysis.progress import quietly
from deadground.rules.visibility import seen_roughly, sees
from tests.analysis.scenarios import WEST, area, high_wall, line, survey_of, unit


def at(heat, x, y):
    return heat.values[heat.nearest((x, y))]


def test_each_spot_counts_the_enemies_that_see_it():
    units = [
        unit("a", "red", 100, 200),
        unit("b", "red", 100, 800),
        unit("c", "red", 1900, 500),
        unit("own", "blue", 700, 500),
    ]
    heat = enemy_heat(survey_of(terrain=[high_wall(500), high_wall(1500, name="other")], units=units), "blue")
    assert [at(heat, x, 500) for x in (300, 1000, 1700)] == [2, 0, 1]
    assert heat.labels[heat.grades[heat.nearest((300, 500))]] == "2"
    assert heat.samples.share(heat.values == 0) == pytest.approx(0.5, abs=0.01)


def test_many_enemies_are_graded_in_runs_that_hold_their_counts():
    units = [unit(f"u{n}", "red", 50 * n + 10, 30 * n + 10) for n in range(30)]
    heat = enemy_heat(survey_of(units=units, rules="fog"), "blue")
    assert heat.values.max() > 5
    for grade, label in enumerate(heat.labels[1:], 1):
        low = int(label.split("–")[0])
        high = int(label.split("–")[-1])
        assert ((heat.grades == grade) == ((heat.values >= low) & (heat.values <= high))).all()


def test_few_rays_still_find_the_strip_behind_a_slanting_hedge():
    survey = survey_of(
        terrain=[line("hedge", "hedge", [1200, -10], [1600, 1010])], units=[unit("a", "red", 100, 500)]
    )
    samples = survey.sample(survey.table, 2000, 400)
    observer = survey.board.units[0]
    exact = sees(survey.context, observer, survey.stand_in, samples.points)
    # So many observers share the rays that each has few.
    quick = next(
        seen_roughly(survey.context, [observer] * 375, survey.stand_in, samples.points, samples.along)
    )
    assert exact[samples.in_grid :].all()
    assert quick[samples.in_grid :].mean() > 0.9
    assert np.mean(exact != quick) < 0.02


def test_a_zone_sees_up_to_a_wall_and_no_further():
    survey = survey_of(terrain=[WEST, high_wall(500)])
    heat = zone_heat(survey, survey.zones)
    assert (at(heat, 400, 500), at(heat, 600, 500)) == (1, 0)
    assert heat.samples.share(heat.grades > 0) == pytest.approx(0.25, abs=0.015)


def test_a_spot_is_worth_the_share_of_the_table_that_it_sees():
    heat = vantage_heat(survey_of(terrain=[high_wall(500)]), quietly, 60)
    assert (at(heat, 250, 500), at(heat, 1300, 500)) == pytest.approx((0.25, 0.75), abs=0.01)


def test_the_best_vantage_point_is_on_the_hill():
    terrain = [area("hill", "contour", 900, 400, 1100, 600)]
    terrain += [line(f"h{x}", "hedge", [x, -10], [x, 1010]) for x in (700, 1300)]
    x, y = vantage_heat(survey_of(terrain=terrain, rules="combined"), quietly, 150).peaks[0].at
    assert 900 <= x <= 1100
    assert 400 <= y <= 600


def test_an_empty_table_has_no_best_spot():
    heat = vantage_heat(survey_of(), quietly, 30)
    assert heat.values == pytest.approx(1)
    assert not heat.peaks


def test_fog_loses_the_far_pairs_and_all_ground_beyond_250_metres():
    units = [unit("a", "blue", 1000, 500), unit("near", "red", 1200, 500), unit("far", "red", 1900, 500)]
    clear = survey_of(units=units, rules="optics")
    found = compare(clear, clear.under({"weather": "fog"}))
    assert (found.before, found.after, found.pair_count) == ("weather clear", "weather fog", 4)
    assert [(pair.before.observer.id, pair.before.target.id) for pair in found.pairs] == [
        ("a", "far"),
        ("far", "a"),
    ]
    blue = found.ground[0]
    assert (blue.before, blue.after, blue.gained) == pytest.approx((1, math.pi * 250**2 / 2e6, 0), abs=0.003)


def test_rule_sets_that_agree_show_no_change():
    survey = survey_of(units=[unit("a", "blue", 1000, 500), unit("b", "red", 1200, 500)])
    found = compare(survey, survey.under({}, "combined"))
    assert (found.before, found.after, found.pairs) == ("True sight", "Combined", [])
    assert [(ground.lost, ground.gained) for ground in found.ground] == [(0, 0)] * 2
