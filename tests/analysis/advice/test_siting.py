"""Where `site` puts units, against trying every place and against `look`."""

import itertools
import math

import numpy as np
import pytest
import shapely

import deadground
from deadground import MapError
from deadground.analysis.advice.siting import placings, siting_question
from deadground.bundled import MAPS
from deadground.rules.coherency import strays
from deadground.rules.context import RulesContext
from deadground.rules.going.going import barrier_under
from deadground.rules.rulesets import rule_set_ids
from tests.analysis.scenarios import area, line, unit
from tests.boards import make_board

HOME = area("home", "zone", 0, 0, 120, 400, side="blue")
THEIRS = area("theirs", "zone", 560, 0, 600, 400, side="red")
ROAD = line("road", "road", [450, 0], [450, 400])
ROAD_X = np.full(200, 450.0)
ROAD_Y = np.arange(1, 400, 2.0)
GUNS = [unit("g1", "blue", 300, 5), unit("g2", "blue", 320, 5)]


def table(terrain, units=GUNS, **fields):
    return make_board(
        **{"size": [600, 400], "rules": "true-sight"} | fields, terrain=[HOME, *terrain], units=units
    )


def houses(seed, count=9):
    corners = np.random.default_rng(seed).uniform((140, 0), (380, 370), (count, 2)).tolist()
    return [area(f"h{n}", "building", x, y, x + 15, y + 45) for n, (x, y) in enumerate(corners)]


def road_seen(board, name):
    return deadground.view(board, name, target_type={"radius": 5}, draft=False).contains(ROAD_X, ROAD_Y)


@pytest.mark.parametrize("seed", range(3))
def test_two_guns_see_within_5_percent_of_the_best_pair_of_places(seed):
    board = table([ROAD, *houses(seed)])
    places = itertools.product(range(6, 120, 18), range(6, 400, 13))
    rows = np.array([road_seen(board, board.unit("g1").replace(at=at)) for at in places])
    best = (rows[:, None] | rows).mean(axis=2).max()
    [placing] = placings(siting_question(RulesContext(board), ["g1", "g2"], "home", ["road"]))
    sited = board.replacing(placing.units)
    share = (road_seen(sited, "g1") | road_seen(sited, "g2")).mean()
    assert share >= 0.95 * best
    assert placing.shares == (("road", pytest.approx(share, abs=0.02)),)


def test_hiding_comes_before_watching_and_watching_before_cover():
    terrain = [ROAD, area("barn", "building", 130, 180, 150, 220), area("scrub", "rubble", 0, 0, 60, 400)]
    board = table(terrain, [*GUNS, unit("e", "red", 590, 200)])
    question = siting_question(RulesContext(board), ["g1", "g2"], "home", ["road"], ["e"])
    [placing] = placings(question)
    sited = board.replacing(placing.units)
    assert [deadground.look(sited, "e", name).seen for name in ("g1", "g2")] == [False, False]
    assert (road_seen(sited, "g1") | road_seen(sited, "g2")).mean() > 0.65
    assert placing.in_words.startswith("Both hidden, ")
    [placing] = placings(siting_question(RulesContext(table(terrain[::2])), ["g1", "g2"], "home", ["road"]))
    assert placing.in_words == "Both in cover, seeing road"


def test_it_finds_the_one_pocket_that_no_part_of_a_zone_sees_into():
    corner = line("corner", "ruined-wall", [70, 300], [100, 300], [100, 325], [70, 325], height=20)
    sited = deadground.site(table([THEIRS, corner]), ["g1", "g2"], "home", hidden_from=["theirs"])
    watchers = [
        sited.unit("g1").replace(id="w", side="red", at=(x, y)) for x in (560, 600) for y in range(0, 401, 20)
    ]
    assert not any(
        deadground.look(sited, watcher, name).seen for watcher in watchers for name in ("g1", "g2")
    )
    assert math.dist(sited.unit("g1").at, sited.unit("g2").at) >= 10


@pytest.mark.parametrize("rules", rule_set_ids())
def test_under_every_rule_set_a_gun_is_turned_to_see_its_enemy(rules):
    units = [unit("g1", "blue", 300, 5, facing=270, type="afv"), unit("e", "red", 190, 350, status=["fired"])]
    board = table([area("barn", "building", 130, 330, 150, 400)], units, rules=rules, metres_per_inch=10)
    sited = deadground.site(board, "g1", within="home", watch="e")
    assert deadground.look(sited, "g1", "e").seen
    assert sited.unit("g1").at[0] <= 120


def test_a_squad_deploys_unseen_apart_in_coherency_and_where_it_can_stand():
    board = deadground.load(MAPS / "foundry-quarter.dgmap")
    sited = deadground.site(board, ["rifles"], within="garrison-zone", hidden_from=["gunners"])
    assert not deadground.look(sited, "gunners", "rifles").seen
    assert not strays(sited, "rifles")
    for model in sited.members["rifles"]:
        base = shapely.Polygon(model.footprint)
        assert sited.find("garrison-zone").shape.covers(base)
        assert not barrier_under(RulesContext(sited), model)
        assert not any(
            base.intersects(shapely.Polygon(one.footprint)) for one in sited.units if one is not model
        )


def test_a_zone_with_just_room_is_packed_and_one_without_is_refused():
    men = [unit(f"m{n}", "blue", 300, 20 * n + 20) for n in range(4)]
    board = table(
        [area("yard", "zone", 200, 200, 220.5, 220.5), area("pit", "zone", 300, 300, 304, 304)], men
    )
    sited = deadground.site(board, [man["id"] for man in men], "yard")
    assert all(sited.find("yard").shape.covers(shapely.Polygon(one.footprint)) for one in sited.units)
    with pytest.raises(MapError, match="pit has too little room where 2 units can stand"):
        deadground.site(board, ["m0", "m1"], "pit")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ((["g9"], "home"), '"g9"'),
        ((["g1"], "hom"), 'within: no unit, group or terrain "hom".*home'),
        ((["g1"], "g2"), "within: g2 is not a zone"),
        ((["g1"], "home", ["rod"]), "watch: .*road"),
        (([], "home"), "name from 1"),
        ((["home"], "home"), "is terrain"),
        ((7, "home"), "units: expected a list of ids"),
    ],
)
def test_a_bad_question_is_refused_with_its_cause(arguments, cause):
    with pytest.raises(MapError, match=cause):
        deadground.site(table([ROAD]), *arguments)


LONG = {"base": {"shape": "rectangle", "width": 10, "length": 25}}


@pytest.mark.parametrize(
    ("models", "coherency"),
    [([{}] * 4, 0.5), ([{"radius": 0}] * 4, 3), ([LONG] * 4, 4), ([LONG, {}, {"radius": 2}], 2)],
)
def test_a_group_keeps_a_tight_coherency_in_a_large_zone_whatever_its_bases(models, coherency):
    units = [unit(f"m{n}", "blue", 30 * n + 30, 900, group="g", **own) for n, own in enumerate(models)]
    board = table(
        [area("field", "zone", 0, 0, 2000, 500)],
        [*units, unit("e", "red", 1400, 950)],
        size=[2000, 1000],
        groups=[{"id": "g", "coherency": coherency}],
    )
    sited = deadground.site(board, "g", "field", watch="e")
    assert not strays(sited, "g")
    for one, other in itertools.combinations(sited.members["g"], 2):
        assert not shapely.Polygon(one.footprint).intersects(shapely.Polygon(other.footprint))
    with pytest.raises(MapError, match="field has too little room where m0 can stand in coherency"):
        deadground.site(board, "m0", "field")


def test_each_unit_keeps_to_its_own_reach():
    board = table([ROAD, area("barn", "building", 130, 0, 150, 300)])
    reaches = (shapely.box(0, 0, 120, 100), shapely.box(0, 300, 120, 400))
    question = siting_question(RulesContext(board), ["g1", "g2"], "home", ["road"])._replace(reaches=reaches)
    [placing] = placings(question)
    assert all(reach.covers(shapely.Point(one.at)) for reach, one in zip(reaches, placing.units, strict=True))
