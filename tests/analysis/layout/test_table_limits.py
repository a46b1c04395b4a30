"""The organiser's limits, on tables whose answers can be worked out on paper."""

import math
from itertools import combinations

import pytest

import deadground
from deadground.analysis.checks.fairness import fairness
from deadground.analysis.checks.scenario import check
from deadground.analysis.layout.balance import balance
from deadground.analysis.layout.buildable import buildable
from deadground.analysis.layout.stock import footprint, matches, models_of, needs_of, placing, stamped
from deadground.analysis.sampling.survey import Survey
from deadground.cli import main
from deadground.formats.native.kits import bundled_kit, save_kit
from deadground.model.terrain.kits import Kit
from tests.analysis.scenarios import EAST, WEST, area, high_wall, line, survey_of, unit
from tests.boards import make_board

FARM = area("farm", "zone", 900, 400, 1100, 600)


def found(code, *terrain, **checks):
    survey = survey_of(terrain=[WEST, EAST, *terrain], checks=checks)
    return [finding for finding in check(survey).findings if finding.code == code]


def run(*words):
    return main([str(word) for word in words])


def test_a_lane_is_long_only_past_the_limit():
    [lane] = found("long-lane", longest_lane=2200)
    assert lane.line.length == pytest.approx(math.hypot(2000, 1000), abs=0.1)
    assert not found("long-lane", longest_lane=2240)


def test_an_objective_s_cover_is_the_share_in_cover_or_hidden():
    rubble = area("rubble", "rubble", 900, 400, 1100, 460)
    assert not found("open-objective", FARM, rubble, objective_cover=25)
    assert found("open-objective", FARM, rubble, objective_cover=35)[0].ids == ("farm",)
    walls = high_wall(500), high_wall(1500, name="other")
    assert found("open-objective", FARM, walls[0], objective_cover=5)
    assert not found("open-objective", FARM, *walls, objective_cover=100)


@pytest.mark.parametrize(("width", "blocked"), [(49, set()), (51, {"west", "east", "farm"})])
def test_a_base_passes_only_a_gap_as_wide_as_itself(width, blocked):
    houses = area("north", "building", 500, 0, 560, 300), area("south", "building", 500, 350, 560, 1000)
    assert {one.ids[0] for one in found("narrow-gap", FARM, *houses, widest_base=width)} == blocked


def test_the_terrain_of_each_half_is_compared():
    terrain = [area("hill", "contour", 400, 100, 800, 350), area("wood", "woods", 1200, 0, 1600, 500)]
    fair = fairness(survey_of(terrain=[WEST, EAST, *terrain]), with_lanes=False)
    assert list(fair.measure("half-hills").shares.values()) == pytest.approx([0.1, 0], abs=0.015)
    assert list(fair.measure("half-cover").shares.values()) == pytest.approx([0, 0.2], abs=0.015)
    assert {"half-hills", "half-cover"} <= {one.key for one in fair.uneven(15)}


@pytest.mark.parametrize(("seen", "top"), [(False, 600), (True, 440)])
def test_balance_meets_a_failed_requirement_with_one_move_of_whole_inches(seen, top):
    survey = survey_of(
        terrain=[WEST, EAST, area("barn", "building", 950, top, 1050, top + 120)],
        units=[unit("scout", "blue", 100, 500), unit("gun", "red", 1900, 500)],
        must=[{"observer": "scout", "target": "gun", "seen": seen}],
    )
    balanced = balance(survey)
    [move] = balanced.moves
    assert not check(survey).passes and check(Survey(balanced.board)).passes
    assert move.dx % 50 == move.dy % 50 == move.degrees % 45 == 0


def test_balance_takes_limits_and_names_one_that_it_cannot_meet(tmp_path, capsys):
    terrain = [WEST, EAST, FARM, area("rubble", "rubble", 900, 700, 1100, 900)]
    deadground.save(
        make_board(size=[2000, 1000], rules="true-sight", terrain=terrain), path := tmp_path / "a.dgmap"
    )
    out = tmp_path / "b.dgmap"
    assert run("balance", path, "-o", out, "--objective-cover", "50%") == 0
    assert (
        deadground.load(out).find("rubble").shape & deadground.load(out).find("farm").shape
    ).area >= 19_000
    assert run("balance", out, "-o", out, "--longest-lane", "40") == 1
    assert deadground.load(out).checks.longest_lane == 2000
    assert "is 2236 m, and the limit is 2000 m" in capsys.readouterr().out.replace("2,", "2")
    assert run("balance", path, "-o", out, "--hidden", "120") == 2
    assert "--hidden: must be a percentage" in capsys.readouterr().err
    run("check", path, out)
    heading, first, second = capsys.readouterr().out.splitlines()[-3:]
    assert "Objective cover" in heading and first.startswith(str(path)) and second.startswith(str(out))


def test_a_kit_too_small_for_the_density_says_so(tmp_path, capsys):
    kit = Kit(table=(40, 30), pieces=[{"name": "Field", "kind": "field", "size": [6, 5], "count": 4}])
    save_kit(kit, path := tmp_path / "small.dgkit")
    run("generate", "--kit", path, "--density", "dense", "-o", tmp_path / "table.dgmap")
    assert "covers at most 10% of this table, and dense terrain covers 36%" in capsys.readouterr().out


@pytest.mark.parametrize("name", ["6mm", "15mm", "28mm"])
def test_a_kit_knows_its_own_pieces_however_they_are_turned(name):
    kit = bundled_kit(name)
    models = models_of(kit, 1.5)
    empty = make_board(size=[90, 66], metres_per_inch=1.5)
    for model in (one for one in models if not one.is_section):
        for degrees in range(0, 360, 41):
            board = stamped(empty, kit, [model.placed(placing((45, 33), degrees))])[0]
            assert [match.model for match in matches(board, models)] == [model]


def test_a_real_village_keeps_its_street_and_fields_from_the_kit_with_nothing_overlapping():
    houses = [
        area(f"h{x}-{y}", "building", x, y, x + 12, y + 10)
        for x in range(200, 600, 22)
        for y in (250, 280, 310, 340)
    ]
    terrain = [
        *houses,
        line("street", "road", (0, 300), (900, 300)),
        line("hedge", "hedge", (700, 100), (700, 500)),
        area("wood", "woods", 150, 330, 400, 520),
        area("field", "field", 0, 0, 900, 240),
    ]
    kit = bundled_kit("15mm")
    board = buildable(make_board(size=[900, 600], metres_per_inch=12.5, terrain=terrain), kit).board
    assert {piece.kind for piece in board.terrain} == {
        "road",
        "building",
        "built-up",
        "woods",
        "hedge",
        "field",
    }
    for one, other in combinations(board.terrain, 2):
        assert not footprint(one).intersects(footprint(other).buffer(-0.01) or other.shape), (
            one.id,
            other.id,
        )
    street = footprint(board.find("street"))
    assert sum(piece.shape.distance(street) < 10 for piece in board.terrain if piece.kind == "building") >= 8
    needs = needs_of(board, matches(board, models_of(kit, 12.5)), has_kit=True)
    assert [need.name for need in needs if need.lacking] == ["Built-up area"]
