"""What the going costs and what it bars, against sums done on paper."""

import pytest

import deadground
from deadground.analysis.checks.scenario import check
from deadground.analysis.movement.halts import halts_of
from deadground.analysis.movement.plans import planned
from deadground.analysis.sampling.survey import Survey
from deadground.errors import MapError
from deadground.model.turns.timeline import Timeline
from deadground.rules.context import RulesContext
from deadground.rules.going.going import barrier_under, going_for
from tests.analysis.scenarios import area, line, unit
from tests.boards import make_board

TYPES = {
    "bog": {"going": {"foot": 2, "afv": 3, "vehicles": "no", "amphibious": 1.25}},
    "mire": {"going": {"foot": 5}},
    "lawn": {"going": {"foot": 0.5}},
    "wire": {"shape": "line", "going": {"foot": "2 in", "vehicles": 7}},
    "rock": {"going": {"foot": "no", "vehicles": "no"}},
}
BOG = area("bog", "bog", 100, 0, 200, 400)
WIRE = line("wire", "wire", [300, 0], [300, 400])
RIVER = line("river", "river", [250, 0], [250, 400])
ACROSS = [(50, 200), (450, 200)]


def table(*terrain, walker=None, **fields):
    units = fields.pop("units", [unit("a", "blue", 50, 200) | (walker or {})])
    return make_board(size=[500, 400], terrain_types=TYPES, terrain=terrain, units=units, **fields)


def going(board):
    return going_for(RulesContext(board), board.units[0])


def findings(board, code):
    return [one.ids for one in check(Survey(board)).findings if one.code == code]


@pytest.mark.parametrize(
    ("terrain", "walker", "cost"),
    [
        ([BOG], {}, 500),
        ([BOG], {"type": "afv"}, 600),
        ([BOG], {"type": "afv", "tags": ["Amphibious"]}, 425),
        ([BOG, area("mire", "mire", 150, 0, 250, 400)], {}, 50 + 100 + 500 + 200),
        ([BOG, area("lawn", "lawn", 150, 0, 250, 400)], {}, 50 + 200 + 25 + 200),
        ([WIRE], {}, 500),
        ([WIRE], {"type": "vehicle"}, 407),
        ([BOG, WIRE, line("road", "road", [0, 200], [500, 200])], {}, 300),
        ([area("wood", "woods", 100, 0, 200, 400)], {}, 450),
        ([area("edge", "bog", 100, 200, 200, 400)], {}, 400),
        ([BOG, WIRE], {"elevation": 30}, 400),
    ],
)
def test_the_most_particular_cost_of_the_worst_piece_counts_but_a_road_over_all(terrain, walker, cost):
    assert going(table(*terrain, walker=walker)).meter(ACROSS).total == pytest.approx(cost, abs=0.01)


def test_house_rules_change_the_built_in_kinds():
    rules = {"going": {"areas": {"woods": {"foot": "No"}}, "lines": {"river": {"foot": "30 m"}}}}
    assert going(table(RIVER, house_rules=rules)).meter(ACROSS).total == pytest.approx(430)
    assert going(table(area("w", "woods", 100, 0, 200, 400), house_rules=rules)).barrier_on(ACROSS)


@pytest.mark.parametrize(
    ("going", "cause"),
    [
        ({"foot": "2 in"}, "going.foot: expected what a metre costs"),
        ({"foot": 0}, "going.foot: expected what a metre costs"),
        ({"foot": "never"}, "is not a length"),
        ({"foot": [2]}, 'expected a number, a length or "no"'),
    ],
)
def test_a_bad_going_is_refused_by_name(going, cause):
    with pytest.raises(MapError, match=cause):
        make_board(terrain_types={"bog": {"going": going}})


@pytest.mark.parametrize(("x", "stands"), [(95, True), (95.5, False), (150, False), (205, True)])
def test_a_base_may_touch_what_bars_it_and_no_more(x, stands):
    board = table(BOG, walker={"type": "vehicle", "at": [x, 200]})
    assert (barrier_under(RulesContext(board), board.units[0]) is None) == stands
    assert findings(board, "cannot-stand") == ([] if stands else [("a", "bog")])


def test_a_long_base_stands_by_its_true_outline():
    base = {"shape": "rectangle", "width": 10, "length": 30}
    for facing, stands in ((0, True), (90, False)):
        board = table(BOG, walker={"type": "vehicle", "at": [90, 200], "base": base, "facing": facing})
        assert (barrier_under(RulesContext(board), board.units[0]) is None) == stands


@pytest.mark.parametrize("radius", [0, 2, 20])
def test_a_road_bridges_a_river_for_a_base_of_any_size(radius):
    board = table(RIVER, line("road", "road", [200, 100], [300, 100]), walker={"radius": radius})
    assert going(board).barrier_on(ACROSS)[0].id == "river"
    assert not going(board).barrier_on([(210, 100), (290, 100)])
    way = deadground.route(board, "a", (450, 200), caution=0)
    assert not way.barrier
    assert min(y for _, y in way.points) < 104


def test_a_container_still_blocks_the_road_that_it_stands_on():
    board = table(line("road", "road", [0, 200], [500, 200]), area("box", "obstacle", 240, 190, 260, 210))
    assert going(board).barrier_on(ACROSS)[0].id == "box"


@pytest.mark.parametrize(
    ("levels", "is_barred"), [((1,), False), ((2,), True), ((1, 2), False), ((-2,), True)]
)
def test_a_step_of_more_than_one_contour_is_a_cliff(levels, is_barred):
    hills = [
        area(f"h{n}", "contour", 200 + 30 * n, -9, 600, 500, level=level) for n, level in enumerate(levels)
    ]
    assert bool(going(table(*hills)).barrier_on(ACROSS)) == is_barred


@pytest.mark.parametrize(("gap", "is_barred"), [(3, True), (60, False)])
def test_where_hills_slope_a_cliff_is_what_is_steeper_than_45_degrees(gap, is_barred):
    hills = [area(f"h{n}", "contour", 200 + gap * n, -9, 600, 500, level=n + 1) for n in range(3)]
    board = table(*hills, rules="true-sight", house_rules={"relief": {"use": "slopes"}})
    assert bool(going(board).barrier_on(ACROSS)) == is_barred


def test_turns_end_where_the_going_has_used_up_each_move_and_short_of_a_line_that_costs_too_much():
    board = table(BOG, WIRE, walker={"move": 130, "route": [[450, 200]]})
    halts = halts_of(RulesContext(board), board.units[0])
    # 50 + 40 x 2; 60 x 2 + 10; 90, with 40 left, which the wire takes more than; 100 + 30; and the rest.
    assert [halt.at[0] for halt in halts] == pytest.approx([140, 210, 300, 330, 450], abs=0.02)
    game = planned(board, 0, ["a"])
    assert [findings(game, code) for code in ("moved-too-far", "cannot-pass")] == [[], []]


def test_checks_count_the_going_of_a_move_and_follow_its_via():
    def moved(**move):
        rock = area("rock", "rock", 300, 150, 320, 250)
        return table(BOG, rock, walker={"move": 520}, turns=[{"moves": {"a": move}}])

    assert findings(moved(at=[450, 200]), "cannot-pass") == [("a", "rock")]
    assert findings(moved(at=[450, 200]), "moved-too-far") == []
    assert findings(moved(at=[450, 200], via=[[310, 100]]), "cannot-pass") == []
    assert findings(moved(at=[450, 200], via=[[310, 100]]), "moved-too-far") == [("a",)]
    assert findings(moved(at=[310, 200]), "cannot-stand") == [("a", "rock")]


def test_a_platoon_files_over_a_bridge_and_forms_up_again():
    tanks = [
        unit(f"t{n}", "blue", 50, 60 + 40 * n, type="afv", group="g", move=120, facing=90) for n in range(4)
    ]
    tanks[1]["route"] = [[450, 100]]
    board = table(RIVER, line("road", "road", [220, 100], [280, 100], width=12), units=tanks)
    game = planned(board, 0, ["t1"])
    assert [findings(game, code) for code in ("moved-too-far", "cannot-pass", "cannot-stand")] == [[], [], []]
    last = Timeline.of(game).units(len(game.turns))
    assert [one.at for one in last] == [(450, 60), (450, 100), (450, 140), (450, 180)]


def test_a_squad_keeps_to_the_table():
    men = [unit(f"m{n}", "blue", 50, 100 + 30 * n, group="g") for n in range(3)]
    men[0]["route"] = [[200, 390]]
    game = planned(table(units=men), 0, ["m0"])
    assert max(one.at[1] for one in Timeline.of(game).units(len(game.turns))) <= 395


def test_checks_go_by_the_terrain_of_each_turn():
    rock = area("rock", "rock", 300, 150, 320, 250)
    move = {"moves": {"a": {"at": [450, 200]}}}
    assert findings(table(rock, turns=[{"remove": ["rock"]}, move]), "cannot-pass") == []
    assert findings(table(turns=[{"add": {"terrain": [rock]}}, move]), "cannot-pass") == [("a", "rock")]
    buried = table(walker={"at": [310, 200]}, turns=[{}, {"add": {"terrain": [rock]}}])
    assert findings(buried, "cannot-stand") == [("a", "rock")]


def test_checks_find_a_route_that_ends_in_barred_ground_and_a_long_base_that_turns_into_it():
    rock = area("rock", "rock", 300, 150, 320, 250)
    assert findings(table(rock, walker={"route": [[310, 200]]}), "cannot-pass") == [("a", "rock")]
    walker = {"at": [290, 200], "base": {"shape": "rectangle", "width": 10, "length": 40}}
    turning = table(rock, walker=walker, turns=[{"moves": {"a": {"facing": 90}}}])
    assert findings(turning, "cannot-stand") == [("a", "rock")]
