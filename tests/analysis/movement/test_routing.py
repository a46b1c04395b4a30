"""The ways that `route` finds, against slow and independent searches and against `look`."""

import math
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
import shapely
from shapely import affinity

import deadground
from deadground import MapError
from deadground.rules.rulesets import rule_set_ids
from tests.analysis.movement.reference import cheapest_on_grid, shortest_round, steps_along
from tests.analysis.scenarios import area, line, unit
from tests.boards import box, make_board

SIZE = (600, 400)
TYPES = {
    "rock": {"going": {"foot": "no"}},
    "bog": {"going": {"foot": 3}},
    "path": {"going": {"foot": 0.5}},
    "screen": {"sight": "solid", "any_height": True, "going": {"foot": "no"}},
}


def table(terrain, units, **fields):
    return make_board(
        **{"size": SIZE, "rules": "true-sight"} | fields, terrain_types=TYPES, terrain=terrain, units=units
    )


def blocks(random, count, largest):
    shapes = []
    for _ in range(count):
        x, y = random.uniform((110, 30), (490, 370))
        width, depth = random.uniform(8, largest, 2)
        shapes.append(
            affinity.rotate(shapely.box(x - width, y - depth, x + width, y + depth), random.uniform(0, 90))
        )
    return shapes


def pieces(kind, shapes):
    return [
        {"id": f"{kind}{n}", "kind": kind, "points": shape.exterior.coords[:-1]}
        for n, shape in enumerate(shapes)
    ]


@pytest.mark.parametrize("seed", range(8))
def test_the_quickest_way_round_polygons_is_within_1_percent_of_the_shortest(seed):
    random = np.random.default_rng(seed)
    radius = (0.01, 3, 5, 9)[seed % 4]
    # It starts with its base against the first of them.
    rocks = [shapely.box(40, 120, 50, 280), *blocks(random, 9, 40)]
    start = (40 - radius, random.uniform(150, 250))
    end = (580, random.uniform(20, 380))
    board = table(pieces("rock", rocks), [unit("a", "blue", *start, radius=radius)])
    way = deadground.route(board, "a", end, caution=0)
    assert (way.points[0], way.points[-1]) == (start, end)
    assert way.length == pytest.approx(shortest_round(rocks, radius, start, end, SIZE), rel=0.01)
    assert way.cost == pytest.approx(way.length)
    assert shapely.LineString(way.points).distance(shapely.union_all(rocks)) > radius - 1e-3


@pytest.mark.parametrize("seed", range(5))
def test_a_covered_way_over_mixed_going_is_within_3_percent_of_a_fine_grid_s(seed):
    random = np.random.default_rng(seed)
    screens, bogs, paths = (blocks(random, count, largest) for count, largest in ((7, 22), (3, 60), (2, 50)))
    terrain = [*pieces("screen", screens), *pieces("bog", bogs), *pieces("path", paths)]
    enemies = [unit(f"e{n}", "red", x, y) for n, (x, y) in enumerate([(300, 3), (590, 395)][: 1 + seed % 2])]
    board = table(terrain, [unit("a", "blue", 20, 200, radius=2), *enemies])
    caution = (10, 2)[seed % 2]
    views = [
        deadground.view(board, enemy["id"], target_type={"radius": 2, "movement": "slow"})
        for enemy in enemies
    ]

    def going(x, y):
        is_off = (np.minimum(x, SIZE[0] - x) < 1.99) | (np.minimum(y, SIZE[1] - y) < 1.99)
        rate = np.where(shapely.contains_xy(shapely.union_all(paths), x, y), 0.5, 1)
        rate = np.where(shapely.contains_xy(shapely.union_all(bogs), x, y), 3, rate)
        return np.where(
            is_off | shapely.contains_xy(shapely.union_all(screens).buffer(1.99), x, y), np.inf, rate
        )

    def price(x, y):
        return going(x, y) + caution * shapely.contains_xy(
            shapely.union_all([one.seen for one in views]), x, y
        )

    way = deadground.route(board, "a", (580, 200), caution=caution)
    x, y, step = steps_along(way.points)
    assert way.cost == pytest.approx(going(x, y).sum() * step, rel=0.01)
    assert way.exposed == pytest.approx(
        np.any([one.contains(x, y) for one in views], axis=0).sum() * step, abs=3
    )
    assert way.cost + caution * way.exposed <= 1.03 * cheapest_on_grid(
        price, (20, 200), (580, 200), SIZE, 2.5
    )


@pytest.mark.parametrize(("gap", "passes"), [(10, True), (9.9, False)])
def test_a_base_passes_a_gap_just_as_wide_as_itself(gap, passes):
    walls = [area("n", "rock", 290, -5, 310, 123), area("s", "rock", 290, 123 + gap, 310, 405)]
    board = table(walls, [unit("a", "blue", 50, 300)])
    if passes:
        assert deadground.route(board, "a", (550, 300)).length < 630
    else:
        with pytest.raises(MapError, match=r"a has no way through to \(550, 300\)"):
            deadground.route(board, "a", (550, 300))


def test_a_base_that_overlaps_a_wall_leaves_on_its_own_side():
    wall = line("wall", "ruined-wall", [100, 100], [100, 300])
    way = deadground.route(table([wall], [unit("a", "blue", 97.5, 200)]), "a", (150, 200), caution=0)
    assert not shapely.LineString(way.points).intersects(shapely.LineString(wall["points"]))


def test_it_goes_to_the_nearest_part_of_a_zone_and_to_a_unit():
    board = table(
        [area("goal", "zone", 400, 50, 500, 150)], [unit("a", "blue", 100, 100), unit("b", "blue", 100, 300)]
    )
    assert deadground.route(board, "a", "goal").length == pytest.approx(300, abs=0.01)
    assert deadground.route(board, "a", "b").points == ((100, 100), (100, 300))
    assert deadground.route(board, "a", (100, 100)).length == 0


@pytest.mark.parametrize(
    ("who", "to", "options", "cause"),
    [
        ("z", (9, 9), {}, 'no unit "z"'),
        ("a", "rok", {}, 'no unit or zone "rok".*rock'),
        ("a", (310, 200), {}, "a cannot stand at .* because of rock"),
        ("a", (700, 200), {}, "off the table"),
        ("a", (99, 99), {"caution": -1}, "caution: must be from 0"),
        ("a", (99, 99), {"caution": math.nan}, "caution"),
        ("a", (99, 99), {"caution": "much"}, "caution: expected a number"),
    ],
)
def test_a_bad_question_is_refused_with_its_cause(who, to, options, cause):
    board = table([area("rock", "rock", 300, 150, 320, 250)], [unit("a", "blue", 100, 100)])
    with pytest.raises(MapError, match=cause):
        deadground.route(board, who, to, **options)


def test_each_stretch_is_judged_by_the_smoke_of_its_own_turn():
    bank = {"id": "bank", "kind": "smoke", "points": box(150, 120, 450, 150), "lasts": 1, "height": 20}
    walls = [area("west", "screen", 0, 100, 200, 110), area("east", "screen", 400, 100, 600, 110)]
    units = [unit("a", "blue", 20, 200, move=210, radius=1), unit("e", "red", 300, 5)]

    def way(*turns):
        return deadground.route(table(walls, units, turns=list(turns)), "a", (580, 200))

    screened = way({}, {"add": {"terrain": [bank]}}, {})
    too_soon = way({"add": {"terrain": [bank]}}, {}, {})
    assert screened.exposed < 60 < 150 < too_soon.exposed
    assert too_soon.in_words(make_board()).endswith("on turn 2, by e")


@pytest.mark.parametrize("rules", rule_set_ids())
def test_under_every_rule_set_look_confirms_the_exposure_and_the_answer_repeats(rules):
    terrain = [area("wood", "woods", 200, 120, 330, 260), area("barn", "building", 400, 180, 430, 260)]
    units = [unit("a", "blue", 30, 200, movement="slow"), unit("e", "red", 330, 20, facing=180)]
    board = table(terrain, units, rules=rules, metres_per_inch=10)
    way = deadground.route(board, "a", (570, 250))
    x, y, step = steps_along(way.points, 120)
    seen = sum(
        deadground.look(board, "e", board.unit("a").replace(at=at)).seen for at in zip(x, y, strict=True)
    )
    assert way.exposed == pytest.approx(seen * step, abs=3 * step)
    assert deadground.route(board.replace(), "a", (570, 250)).points == way.points


@pytest.mark.parametrize(
    "terrain",
    [
        [area("r", "rock", 280, 0, 320, 400)],
        [area("r", "rock", 280, -9, 320, 100), area("s", "rock", 280, 100, 320, 409)],
        [area("r", "rock", 280, -9, 320, 100), area("s", "rock", 320, 100, 360, 409)],
        [area("r", "rock", 280, -9, 320, 100), line("s", "ruined-wall", [300, 100], [300, 409], height=9)],
    ],
)
def test_a_unit_with_no_base_cannot_slip_between_things_that_touch(terrain):
    board = table(terrain, [unit("a", "blue", 50, 200, radius=0)])
    assert deadground.route(board, "a", (280, 50), caution=0).length == pytest.approx(math.hypot(230, 150))
    with pytest.raises(MapError, match="no way through"):
        deadground.route(board, "a", (550, 200), caution=0)


def test_a_unit_that_is_where_the_mover_cannot_stand_is_reached_by_touching_it():
    def way_to(x):
        units = [unit("a", "blue", 50, 200), unit("e", "red", x, 200, type="afv")]
        return deadground.route(table([area("r", "rock", 300, 100, 400, 300)], units), "a", "e", caution=0)

    assert way_to(302).points[-1] == pytest.approx((292, 200), abs=0.1)
    with pytest.raises(MapError, match="cannot stand at e, because of r"):
        way_to(350)


@pytest.mark.parametrize("change", ["size", "turn_minutes", "spot_heights"])
def test_a_search_on_one_map_is_not_reused_for_another(change):
    smoke = area("s", "smoke", 150, 100, 450, 120)
    first = table(
        [smoke],
        [unit("a", "blue", 50, 300, move=600), unit("e", "red", 300, 10)],
        conditions={"wind": 90, "wind_speed": 10},
        house_rules={"relief.use": "slopes"},
        turn_minutes=0,
        turns=[{}],
        size=(600, 400) if change != "size" else (100, 400),
    )
    hill = [{"at": (300, 200), "level": 9}, {"at": (300, 10), "level": 0}, {"at": (300, 390), "level": 0}]
    second = first.checked(**{change: {"size": SIZE, "turn_minutes": 10, "spot_heights": hill}[change]})
    deadground.route(first, "a", (60, 20))
    with ThreadPoolExecutor() as fresh:
        expected = fresh.submit(deadground.route, second, "a", (550, 20)).result()
    assert deadground.route(second, "a", (550, 20)) == expected


def test_threads_that_ask_at_once_each_get_their_own_way():
    board = table([], [unit(f"u{n}", "blue", 50, 50 + 90 * n) for n in range(4)])
    names = [one.id for one in board.units] * 3
    with ThreadPoolExecutor(4) as pool:
        ways = pool.map(lambda name: deadground.route(board, name, (550, 200), caution=0), names)
    assert [way.points[0] for way in ways] == [board.unit(name).at for name in names]


@pytest.mark.parametrize(
    ("terrain", "enemy", "exposed"),
    [([area("s", "smoke", 0, 100, 600, 120, lasts=9)], {}, 100), ([], {"arrives": 9}, 100)],
)
def test_smoke_clears_and_reserves_arrive_long_after_the_last_planned_turn(terrain, enemy, exposed):
    board = table(
        terrain, [unit("a", "blue", 50, 300, move=50), unit("e", "red", 300, 10, **enemy)], turns=[{}]
    )
    assert deadground.route(board, "a", (550, 300), caution=0).exposed == pytest.approx(exposed)


def test_a_friend_s_searchlight_exposes_a_route_from_the_turn_when_it_is_switched_on():
    lamp = unit("lamp", "blue", 590, 300, facing=270, searchlight={"range": 700, "half_width": 20})
    board = table(
        [],
        [unit("a", "blue", 50, 300, move=250), lamp, unit("e", "red", 300, 10, facing=180)],
        rules="combined",
        conditions={"time": "00:00", "moon": "none"},
        turns=[{}, {"moves": {"lamp": {"status": ["light-on"]}}}],
    )
    seen = [
        deadground.look(deadground.at_turn(board, turn), "e", board.unit("a").replace(at=(x, 300))).seen
        for turn, x in ((1, 290), (2, 310))
    ]
    assert seen == [False, True]
    way = deadground.route(board, "a", (550, 300), caution=0)
    assert next(one.start for one in way.stretches if one.watchers) == pytest.approx(250)
