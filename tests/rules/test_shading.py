"""The overlays shade what the point query answers."""

import numpy as np
import pytest
import shapely

import deadground
from deadground.formats.native import dgmap
from deadground.model.forces.units import Unit
from tests.rules.battlefields import RULE_SETS, battlefield, stand_in

MAPS = 4
TOLERANCE = 0.001


def scenes(name):
    """Crowded maps, each with a unit and a source of random places on the table."""
    for number in range(MAPS):
        board = dgmap.from_fields(battlefield(f"{name} {number}"))
        dice = np.random.default_rng(number)
        yield number, board, lambda count, dice=dice, side=board.size[0]: dice.uniform(0, side, (2, count))


@pytest.mark.parametrize("kind", ["point", "stand-in"])
@pytest.mark.parametrize("rules", RULE_SETS)
def test_the_shaded_ground_is_what_the_query_calls_seen(rules, kind):
    wrongly_shaded = []
    for number, board, places in scenes(f"{rules} {kind}"):
        target_type = ("infantry", "afv")[number % 2] if kind == "point" else stand_in(f"{rules} {number}")
        options = {"rules": rules, "target_type": target_type}
        view = deadground.view(board, "unit-0", **options)
        xs, ys = places(5000)
        seen = view.contains(xs, ys)
        wrongly_shaded.append(shapely.contains_xy(view.seen, xs, ys) != seen)
        wrongly_shaded[-1] |= shapely.contains_xy(view.dead_ground, xs, ys) & seen
        for index in (*np.flatnonzero(seen)[:10], *np.flatnonzero(~seen)[:10]):
            assert deadground.look(board, "unit-0", (xs[index], ys[index]), **options).seen == seen[index]
    assert np.mean(wrongly_shaded) <= TOLERANCE


@pytest.mark.parametrize("rules", ["combined", "contours", "optics"])
def test_dead_ground_is_in_range_and_arc_and_not_seen(rules):
    wrongly_shaded = []
    for _, board, places in scenes(rules):
        dead_ground = deadground.view(board, "unit-0", rules=rules).dead_ground
        for point in map(tuple, places(40).T):
            reason = deadground.look(board, "unit-0", point, rules=rules).reason
            if reason != "blind-spot":
                is_dead = reason not in ("clear", "range", "arc")
                wrongly_shaded.append(shapely.contains_xy(dead_ground, *point) != is_dead)
    assert np.mean(wrongly_shaded) <= TOLERANCE


@pytest.mark.parametrize("rules", ["combined", "contours", "signature"])
def test_earshot_is_where_a_listener_in_the_open_hears(rules):
    wrongly_shaded = []
    for number, board, places in scenes(f"{rules} sound"):
        source = board.units[0].replace(noise=6 + 3 * number)
        earshot = deadground.earshot(board.replace(units=(source,)), source.id, rules=rules)
        for point in map(tuple, places(60).T.tolist()):
            listener = Unit(id="ear", at=point, radius=0, traits=("recon",))
            verdict = deadground.look(board.replace(units=(source, listener)), "ear", source.id, rules=rules)
            wrongly_shaded.append(shapely.contains_xy(earshot, *point) != verdict.to_dict()["heard"])
    assert np.mean(wrongly_shaded) <= TOLERANCE


@pytest.mark.parametrize("rules", RULE_SETS)
def test_overlays_stay_on_the_table(rules):
    board = dgmap.from_fields(battlefield(rules))
    board = board.replacing([board.units[0].replace(noise=20)])
    view = deadground.view(board, "unit-0", rules=rules)
    table = shapely.box(0, 0, *board.size).buffer(1e-6)
    for shape in (view.seen, view.dead_ground, deadground.earshot(board, "unit-0", rules=rules)):
        assert shape.difference(table).is_empty


@pytest.mark.parametrize("rules", RULE_SETS)
def test_earshot_is_empty_for_a_silent_unit_and_under_rules_with_no_sound(rules):
    board = dgmap.from_fields(battlefield(0) | {"conditions": {}})
    for noise in (0, 15):
        noisy = board.replacing([board.units[0].replace(noise=noise, at=(100, 100))])
        has_sound = noise > 0 and rules in ("combined", "contours", "signature")
        assert deadground.earshot(noisy, "unit-0", rules=rules).is_empty != has_sound
