"""Attack and defence, on tables whose answers can be worked out on paper."""

import json
import math

import numpy as np
import pytest
import shapely

import deadground
from deadground.analysis.attack.answers import answers_for
from deadground.analysis.attack.trimming import trimmed_zone
from deadground.analysis.checks.requirements import check_requirements
from deadground.analysis.checks.scenario import check
from deadground.analysis.sampling.survey import Survey
from deadground.cli import main
from deadground.errors import MapError
from deadground.model.forces.units import Unit
from tests.analysis.scenarios import area, high_wall, line, unit
from tests.boards import make_board

SIDES = [{"id": "blue", "role": "attacker"}, {"id": "red", "role": "defender"}]
BLUE = area("blue-zone", "zone", 0, 0, 200, 1000, side="blue")
RED = area("red-zone", "zone", 1800, 0, 2000, 1000, side="red")
GOAL = area("goal", "zone", 1450, 450, 1550, 550)
RIVER = line("river", "river", [1000, -50], [1000, 1050])
CODES = {"unreachable", "reached-unseen", "attacker-first", "commanding-post", "unbalanced"}


def table(*terrain, zones=(BLUE, RED, GOAL), **fields):
    usual = {"size": [2000, 1000], "rules": "true-sight", "sides": SIDES, "briefing": {"turns": 8}}
    return make_board(**usual | fields, terrain=[*zones, *terrain])


def answer(board, about, **asked):
    rows = answers_for(Survey(board)).rows
    return next(one.data for one in rows if one.data.items() >= {"about": about, **asked}.items())


def codes(board):
    return CODES & {finding.code for finding in check(Survey(board)).findings}


def holds(board, **requirement):
    [outcome] = check_requirements(Survey(board.checked(must=[requirement])))
    return outcome.holds


def test_on_a_bare_table_the_way_is_straight_and_one_post_sees_it_all():
    board = table()
    for by, move in (("foot", 300), ("vehicles", 600)):
        found = answer(board, "approach", by=by)
        assert (found["length"], found["exposed"]) == pytest.approx((1250, 1250), abs=1)
        assert found["turn"] == math.ceil(1250 / move)
    assert answer(board, "post")["share"] == 1
    assert answer(board, "uncovered")["share"] == 0
    assert codes(board) == {"commanding-post"}


def test_only_a_map_without_roles_is_unbalanced():
    assert codes(table(sides=[])) == {"unbalanced"}


def test_an_attack_s_lanes_are_searched_only_for_a_limit():
    assert check(Survey(table())).fairness.to_dict()["longest_lane"] == {}
    assert "long-lane" in {one.code for one in check(Survey(table(checks={"longest_lane": 900}))).findings}


def test_one_role_implies_the_other():
    board = table(sides=[{"id": "red", "role": "Defender"}])
    assert (board.sides_as("attacker"), board.first_side) == (["blue"], "blue")


def test_behind_a_wall_the_objective_is_reached_unseen_and_no_post_covers_anything():
    board = table(high_wall(1700, -50, 1050))
    assert answer(board, "approach", by="foot")["exposed"] == 0
    assert codes(board) == {"reached-unseen"}
    assert not holds(board, attack="watched", target="goal")
    assert holds(board, attack="covered", target="goal", percent=0)
    assert not holds(board, attack="posts-cover", percent=10)


def test_a_garrison_watches_from_where_it_stands_and_the_way_keeps_behind_the_wall():
    screen = line("screen", "wall", [200, 800], [1200, 800], height=30)
    board = table(screen, zones=(BLUE, GOAL), units=[unit("gun", "red", 1200, 100)])
    found = answer(board, "approach", by="foot")
    assert answer(board, "post")["at"] == (1200, 100)
    # Only from the wall's end to the objective's corner is it seen.
    assert found["exposed"] == pytest.approx(math.dist((1200, 805), (1450, 550)), rel=0.03)
    assert found["length"] > 1300


def test_an_objective_is_unreachable_past_a_river_or_after_the_last_turn():
    assert answer(table(RIVER), "approach", by="vehicles")["turn"] is None
    assert "unreachable" in codes(table(RIVER))
    assert not holds(table(briefing={"turns": 2}), attack="reached", target="goal")
    assert holds(table(), attack="reached", target="goal", turns=3)
    assert not holds(table(), attack="reached", target="goal", by="foot", turns=4)


def test_only_the_troops_that_the_attacker_has_count_and_reserves_start_late():
    walkers = [unit("rifles", "blue", 100, 500, move=100)]
    assert not holds(table(units=walkers), attack="reached", target="goal")
    tank = unit("tank", "blue", 50, 500, type="afv", move=500, arrives=5)
    assert holds(table(units=[*walkers, tank]), attack="reached", target="goal")
    assert not holds(table(units=[*walkers, tank]), attack="reached", target="goal", turns=7)


@pytest.mark.parametrize(("first", "is_held"), [("blue", False), ("red", True)])
def test_a_tied_race_goes_to_the_side_that_goes_first(first, is_held):
    middle = area("goal", "zone", 950, 450, 1050, 550)
    sides = [side | {"goes_first": side["id"] == first} for side in SIDES]
    assert (
        holds(table(zones=(BLUE, RED, middle), sides=sides), attack="defender-first", target="goal")
        is is_held
    )


def test_a_map_that_lacks_something_says_what():
    assert "the attacker needs a deployment zone" in answers_for(Survey(table(zones=(RED, GOAL)))).lacks
    [outcome] = check_requirements(Survey(table(must=[{"attack": "reached", "target": "gone"}])))
    assert outcome.faults == ('There is no objective "gone".',)


@pytest.mark.parametrize(
    ("requirement", "words"),
    [
        ({"attack": "reached"}, r'must\[0\]: needs a "target"'),
        ({"attack": "reached", "target": "goal", "by": "air"}, r"must\[0\]\.by: "),
        ({"target": "goal", "seen": True}, r"must\[0\]\.observer: is missing"),
    ],
)
def test_a_bad_requirement_is_named(requirement, words):
    with pytest.raises(MapError, match=words):
        table(must=[requirement])


def test_a_requirement_follows_its_objective_s_id():
    board = table(must=[{"attack": "watched", "target": "goal"}]).renaming("goal", "mill")
    assert board.must[0].target == "mill"


def test_the_command_gives_the_answers_and_a_requirement_replaces_the_warning(tmp_path, capsys):
    path = tmp_path / "map.dgmap"
    deadground.save(table(must=[{"attack": "no-commanding-post"}]), path)
    assert main(["check", str(path), "--json"]) == 1
    found = json.loads(capsys.readouterr().out)
    assert [one["code"] for one in found["findings"] if one["code"] != "zone-exposed"] == ["must-failed"]
    assert found["maps"][0]["attack"][0]["text"].startswith("Goal on foot: Arrives on turn 5 of 8; seen for")


def test_a_trimmed_zone_is_the_wall_s_shadow_and_nothing_sees_into_it():
    board = table(high_wall(300, 200, 800))
    [part] = trimmed_zone(Survey(board), board.find("blue-zone")).parts
    # The shadow narrows along the lines from the enemy's near corners past the wall's ends.
    slope = 200 / 1500
    shadow = shapely.Polygon(
        [(0, 200 + 300 * slope), (200, 200 + 100 * slope), (200, 800 - 100 * slope), (0, 800 - 300 * slope)]
    )
    assert shadow.covers(part.shape)
    assert part.shape.area > 0.93 * shadow.area
    corners = [Unit(id=f"c{n}", at=at) for n, at in enumerate(part.points)]
    eyes = [Unit(id=f"e{n}", side="red", at=(1800, float(y))) for n, y in enumerate(np.linspace(0, 1000, 5))]
    board = board.replace(units=[*corners, *eyes])
    assert not any(deadground.look(board, eye.id, one.id).seen for eye in eyes for one in corners)


def test_a_zone_in_full_view_is_not_trimmed_away():
    board = table()
    with pytest.raises(MapError, match="see all of Blue deployment"):
        trimmed_zone(Survey(board), board.find("blue-zone"))


def test_trimming_goes_on_until_no_line_is_left():
    # Each slit lets through a thin wedge, which only the search finds.
    walls = [high_wall(230, top + 1, top + 60, f"wall-{top}") for top in range(200, 800, 60)]
    board = table(*walls, high_wall(1700, -10, 470, "north"), high_wall(1700, 471, 1010, "south"))
    board = board.replace(metres_per_inch=10)
    assert trimmed_zone(Survey(board), board.find("blue-zone")).is_sure
