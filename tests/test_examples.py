"""Each example map tells the story that it was drawn for."""

import math
from functools import cache

import pytest
import shapely

import deadground
from deadground.analysis.attack.answers import answers_for
from deadground.analysis.sampling.survey import Survey
from deadground.bundled import MAPS
from deadground.cli import main
from deadground.formats.native.house_rules import load_house_rules
from deadground.rules.rulesets import checked_overrides, rule_set_ids

NAMES = sorted(path.stem for path in MAPS.glob("*.dgmap"))


@cache
def example(name):
    return deadground.load(MAPS / f"{name}.dgmap")


def outcome(board, observer, target, *fields):
    verdict = deadground.look(board, observer, target)
    return (verdict.reason, *(getattr(verdict, field) for field in fields))


def changed(board, thing, **fields):
    return board.replacing([board.find(thing).checked(**fields)])


def test_every_rule_set_has_an_example():
    assert {example(name).rules for name in NAMES} == set(rule_set_ids())


@pytest.mark.parametrize("name", NAMES)
def test_an_example_passes_its_checks_with_no_warning_left(name, capsys):
    assert example(name).must
    assert main(["check", str(MAPS / f"{name}.dgmap"), "--json"]) == 0
    assert '"findings": []' in capsys.readouterr().out


@pytest.mark.parametrize("name", NAMES)
def test_the_first_unit_sees_some_enemies_and_misses_others(name):
    board = deadground.at_turn(example(name), 0)
    first = board.units[0]
    seen = {deadground.look(board, first.id, enemy.id).seen for enemy in board.enemies_of(first.side)}
    assert seen == {True, False}


@pytest.mark.parametrize("name", NAMES)
def test_units_have_bases_or_counters_of_20_to_40_mm_and_stand_clear_of_the_legend(name):
    board = example(name)
    for unit in board.units:
        assert unit.base or 20 <= 2 * unit.radius / board.metres_per_inch * 25.4 <= 40.01, unit.id
        assert unit.at[0] < 0.75 * board.size[0] or unit.at[1] < 0.7 * board.size[1], unit.id


def test_on_mill_ridge_the_panther_and_the_t34_duel_hull_down():
    board = example("mill-ridge")
    assert (board.name, board.units[0].id) == ("Mill Ridge", "panther")
    assert outcome(board, "t34", "panther", "cover") == ("clear", "hull-down")
    assert outcome(board, "panther", "t34", "cover") == ("clear", "hull-down")


def test_on_mill_ridge_the_gun_behind_the_knoll_is_only_heard():
    found = outcome(example("mill-ridge"), "panther", "su76", "blocker", "state")
    assert found == ("blocked", "knoll", "spotted")


def test_on_mill_ridge_the_pak_sees_the_t34_from_hiding():
    board = example("mill-ridge")
    assert outcome(board, "pak", "t34") == ("clear",)
    assert outcome(board, "t34", "pak") == ("camouflage",)


def test_in_the_bocage_the_hill_sees_who_lines_a_hedge_but_not_who_waits_behind_one():
    board = example("normandy-bocage")
    assert outcome(board, "observer", "mg", "cover") == ("clear", "cover")
    reason, blocker = outcome(board, "observer", "reserve", "blocker")
    assert (reason, board.find(blocker).kind) == ("blocked", "bocage")
    assert outcome(board, "observer", "mortar", "heard") == ("foliage", True)


def test_in_the_bocage_a_platoon_sees_one_field_and_no_farther():
    board = example("normandy-bocage")
    assert outcome(board, "first", "mg") == ("clear",)
    assert outcome(board, "first", "stug") == ("blocked",)
    assert deadground.view(board, "first").seen.area < deadground.view(board, "observer").seen.area / 5


def test_in_the_jungle_the_ambush_sees_the_patrol_unseen_until_it_fires():
    board = example("jungle-patrol")
    assert outcome(board, "ambush", "point") == ("clear",)
    assert outcome(board, "point", "ambush") == ("camouflage",)
    sprung = changed(board, "ambush", status=["camouflaged", "fired"])
    assert outcome(sprung, "point", "ambush", "first_shot") == ("clear", -20)


def test_in_the_jungle_binoculars_reach_the_porters_and_the_eye_does_not():
    board = example("jungle-patrol")
    assert outcome(board, "point", "porters", "max_range") == ("range", 500)
    assert outcome(board, "hq", "porters", "max_range") == ("clear", 750)


def test_at_night_the_floodlit_sentry_is_seen_and_can_only_listen():
    board = example("night-raid")
    assert outcome(board, "jeep", "sentry", "max_range") == ("clear", 1500)
    assert outcome(board, "sentry", "jeep", "max_range", "contact") == ("range", 250, "type")


def test_at_night_the_cover_party_creeps_up_in_the_searchlights_shadow_and_the_flare_finds_the_jeep():
    game = example("night-raid")
    approach = deadground.at_turn(game, 1)
    assert outcome(approach, "sentry", "cover", "max_range") == ("range", 250)
    in_the_way = [piece.id for piece in approach.terrain if piece.kind in ("hedge", "building")]
    assert outcome(approach.without(in_the_way), "sentry", "cover", "max_range") == ("clear", 1500)
    assert (
        "Light: Jeep is lit by the flare."
        in deadground.look(deadground.at_turn(game, 3), "sentry", "jeep").steps
    )


def test_at_night_the_trench_deafens_the_nearer_post():
    board = example("night-raid")
    assert outcome(board, "post", "jeep", "sound_range", "state") == ("range", 64, "hidden")
    assert deadground.earshot(board, "jeep").contains(shapely.Point(board.unit("post").at))


def test_in_the_village_the_tower_sees_over_only_the_upwind_end_of_the_smoke():
    board = example("village-under-smoke")
    assert outcome(board, "lookout", "lead", "blocker") == ("blocked", "screen")
    assert outcome(board, "lookout", "flank") == ("clear",)
    veered = board.replace(conditions=board.conditions.replace(wind=200))
    assert outcome(veered, "lookout", "flank", "blocker") == ("blocked", "screen")


def test_on_the_aure_each_bridgehead_can_be_reached_in_time_but_not_unseen():
    rows = [one.data for one in answers_for(Survey(example("bridges-on-the-aure"))).rows]
    approaches = [one for one in rows if one["about"] == "approach"]
    assert len(approaches) == 4
    assert all(one["turn"] <= 10 and 0 < one["exposed"] < 0.7 * one["length"] for one in approaches)


def test_the_skirmish_is_on_a_six_by_four_table_that_is_the_same_from_both_ends():
    board = example("warstrike-skirmish")
    assert board.metres_per_inch == 5.715
    assert board.size == pytest.approx((72 * 5.715, 48 * 5.715))
    for piece in board.terrain:
        turned = shapely.transform(piece.shape, lambda points: board.size - points)
        twins = (other.shape for other in board.terrain if other.kind == piece.kind)
        assert min(turned.hausdorff_distance(twin) for twin in twins) < 0.5, piece.id


def test_in_the_skirmish_the_gunners_give_themselves_away_by_firing():
    board = example("warstrike-skirmish")
    assert 48 < math.dist(board.unit("marksmen").at, board.unit("gunners").at) / 5.715 < 96
    # In a building, but fired: Clear, so the third bracket. 4 + evasion 6 + 2 - skill 7.
    assert outcome(board, "marksmen", "gunners", "visibility", "to_hit") == ("clear", 0, 5)
    quiet = changed(board, "gunners", status=[])
    assert outcome(quiet, "marksmen", "gunners", "visibility", "to_hit") == ("clear", -1, 6)


def test_on_the_island_three_levels_give_the_watch_three_more_squares():
    board = example("beacon-island")
    assert board.grid_style == "square"
    assert outcome(board, "watch", "column", "max_range") == ("clear", 700)
    assert outcome(board, "column", "watch", "max_range") == ("range", 400)


def test_on_the_island_equal_camouflage_fails_near_the_watch_and_holds_far_off():
    board = example("beacon-island")
    assert board.unit("scouts").camouflage == board.unit("commandos").camouflage == 50
    assert outcome(board, "watch", "scouts", "sight") == ("clear", 100 - 3 * 12)
    assert outcome(board, "watch", "commandos", "sight") == ("camouflage", 100 - 5 * 12)


def test_at_aldenford_the_hill_sees_the_garrison_over_a_copse_that_hides_it_from_the_road():
    board = example("aldenford")
    assert outcome(board, "observer", "garrison", "cells", "hindrance") == ("clear", 7, 1)
    assert outcome(board, "rifles", "garrison", "cells", "hindrance") == ("foliage", 5, 3)


def test_the_foundry_is_a_tournament_table_under_the_rules_in_its_house_rules_file():
    board = example("foundry-quarter")
    pack = load_house_rules(MAPS / "tournament-pack.toml")
    assert board.size == (60 * board.metres_per_inch, 44 * board.metres_per_inch)
    assert (pack.name, pack.extends, pack.terrain_types) == (
        board.rules_name,
        board.rules,
        board.terrain_types,
    )
    assert pack.overrides == checked_overrides(board.house_rules) == {"hiding.use": "detection"}
    for piece in board.terrain:
        turned = shapely.transform(piece.shape, lambda points: board.size - points)
        twins = (other.shape for other in board.terrain if other.kind == piece.kind)
        assert min(turned.hausdorff_distance(twin) for twin in twins) < 0.01, piece.id


def test_in_the_foundry_the_marksmen_upstairs_are_undetected_until_they_fire():
    board = example("foundry-quarter")
    assert outcome(board, "marksmen-m1", "strider") == ("clear",)
    assert outcome(board, "strider", "marksmen-m1") == ("camouflage",)
    fired = changed(board, "marksmen-m1", status=["fired"])
    assert outcome(fired, "strider", "marksmen", "models_seen", "cover") == ("clear", 1, "cover")
    assert outcome(changed(board, "marksmen-m1", elevation=0), "marksmen-m1", "strider") == ("blocked",)
