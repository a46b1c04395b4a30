"""What is kept or skipped for speed never changes an answer."""

import numpy as np
import pytest
import shapely

import deadground
from deadground.analysis.knowledge.contacts import contact_of
from deadground.formats.native import dgmap
from deadground.model.forces.units import ground_point
from deadground.rules.context import RulesContext
from deadground.rules.facts.unit_table import UnitTable
from deadground.rules.rulesets import HouseRules
from deadground.rules.visibility import judge, judge_all, judge_noticed
from deadground.rules.wording.positions import position_in_words, position_key
from tests.boards import box, make_board
from tests.rules.battlefields import RULE_SETS, battlefield, snapped_battlefield, stand_in


def assert_judged_as_if_alone(context, targets):
    observer = context.board.units[0]
    together = [verdict.to_dict() for verdict in judge(context, observer, targets)]
    assert together == [judge(context, observer, [target])[0].to_dict() for target in targets]


def assert_look_as_if_alone(context):
    units = context.board.units
    for observer, together in zip(units, judge_all(context, units, units, explain=True), strict=True):
        for verdict, alone in zip(together, judge(context, observer, units), strict=True):
            assert verdict.to_dict() == alone.to_dict() | {"blocked_at": pytest.approx(alone.blocked_at)}


@pytest.mark.parametrize("rules", RULE_SETS)
def test_targets_judged_together_follow_every_change_to_one_of_them(rules):
    board = dgmap.from_fields(battlefield(rules, units=5))
    changes = [{"status": ["camouflaged"]}, {"status": ["fired"]}, {"type": "afv"}, {"at": (40, 60)}]
    for change in [{}, *changes, *map(stand_in, range(3))]:
        board = board.replacing([board.units[1].checked(**change)])
        assert_judged_as_if_alone(RulesContext(board, rules), board.units[1:])


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize("make", [battlefield, snapped_battlefield])
@pytest.mark.parametrize(
    "house", [{}, {"measure.use": "bases"}, {"foliage.use": "in-out"}, {"relief.use": "slopes"}]
)
def test_observers_that_share_a_cast_are_each_judged_as_if_alone(make, rules, house):
    board = dgmap.from_fields(make(f"{rules} {house}"))
    board = board.checked(conditions={"dusty": True})
    changes = [
        {"traits": ["recon"], "base": {"shape": "oval", "width": 4, "length": 9}},
        {"type": "afv", "status": ["closed-up"]},
    ]
    board = board.replacing(
        [unit.checked(**change) for unit, change in zip(board.units, changes, strict=False)]
    )
    assert_look_as_if_alone(RulesContext(board, HouseRules(rules, house)))


@pytest.mark.parametrize("rules", ["combined", "optics"])
def test_observers_that_share_a_cast_each_meet_terrain_types_in_their_own_way(rules):
    types = {
        "keep": {"sight": "in-out", "any_height": True, "see_out": "wholly"},
        "screen": {"sight": "solid", "height": 9, "only_hides": ["infantry"], "ignored_by": ["thermal"]},
    }
    terrain = [
        {"kind": "keep", "points": box(100, 100, 200, 400)},
        {"kind": "screen", "points": box(300, 0, 320, 500)},
    ]
    units = [
        {"id": "inside", "at": [150, 200]},
        {"id": "astride", "at": [198, 250]},
        {"id": "thermal", "at": [250, 300], "tags": ["thermal"]},
        {"id": "plain", "at": [250, 350]},
        {"id": "beyond", "at": [400, 300]},
    ]
    context = RulesContext(board := make_board(terrain_types=types, terrain=terrain, units=units), rules)
    assert_look_as_if_alone(context)
    judged = judge_all(context, board.units[:4], board.units[3:], explain=False)
    seen = [[verdict.seen for verdict in verdicts] for verdicts in judged]
    assert seen == [[True, False], [False, False], [True, True], [True, False]]


def test_targets_judged_together_follow_the_rules_the_conditions_and_the_scale():
    noisy = {"status": ["camouflaged"], "noise": 6, "snow_camouflage": "partial"}
    board = make_board(units=[{"at": [100, 100 + 40 * step], "facing": 180, **noisy} for step in range(4)])
    foggy = board.checked(conditions={"weather": "fog", "snow": True, "atmosphere": False})
    house = HouseRules("combined", {"sound.power": 2, "hiding.revealed_within.camouflaged_foot": 500})
    for rules in (*RULE_SETS, house):
        for version in (board, foggy, board.replace(metres_per_inch=5), board.replace(grid=25)):
            assert_judged_as_if_alone(RulesContext(version, rules), board.units[1:])


@pytest.mark.parametrize("rules", RULE_SETS)
@pytest.mark.parametrize("make", [battlefield, snapped_battlefield])
def test_the_quick_judgement_misses_no_target_that_is_noticed(make, rules):
    def noticed(judged):
        return [
            (target.id, verdict.seen, verdict.heard, verdict.revealed, verdict.cover, verdict.contact)
            for target, verdict in judged
            if verdict.revealed or contact_of(verdict) != "hidden"
        ]

    for seed in range(3):
        context = RulesContext(board := dgmap.from_fields(make(f"{rules} {seed}")), rules)
        for observer in board.units:
            enemies = board.enemies_of(observer.side)
            in_full = zip(enemies, judge(context, observer, enemies), strict=True)
            [quick] = judge_noticed(context, [observer], enemies)
            assert noticed(quick) == noticed(in_full), (seed, observer.id)


@pytest.mark.parametrize(
    ("fields", "stances"),
    [
        ({"storey": 1}, ["at the crest", "at the edge of woods", "lining a hedge", "entrenched", "storey 1"]),
        (
            {"type": "afv", "traits": ["roof-sight"]},
            ["turret-down", "in woods", "lining a hedge", "in smoke"],
        ),
    ],
)
def test_a_unit_in_the_same_situation_is_described_in_the_same_words(fields, stances):
    areas = enumerate(("contour", "woods", "building", "smoke"), start=1)
    terrain = [{"kind": kind, "points": box(300 * place, 0, 300 * place + 120, 400)} for place, kind in areas]
    terrain += [
        {"kind": kind, "points": [[x, 0], [x, 400]]} for kind, x in (("hedge", 100), ("trench", 1500))
    ]
    context = RulesContext(board := make_board(terrain=terrain, units=[{"at": [0, 0], **fields}]))
    words = {}
    places = range(1, 1600, 3)
    for x in places:
        unit = board.units[0].replace(at=(x, 200))
        now = position_in_words(context, unit)
        assert words.setdefault(str(position_key(context, unit)), now) == now, x
    assert all(stance in "; ".join(words.values()) for stance in stances)
    assert len(words) < len(places) - 100


def test_an_earshot_among_far_more_terrain_than_it_reaches_agrees_with_the_exact_query():
    copses = [
        {"kind": "woods", "points": box(x, y, x + 70, y + 70)}
        for x in range(0, 2000, 150)
        for y in range(0, 2000, 150)
    ]
    wall = {"kind": "wall", "points": [[-100, 1030], [2100, 1030]]}
    board = make_board(terrain=[*copses, wall], units=[{"id": "gun", "at": [1000, 1000], "noise": 7}])
    heard = deadground.earshot(board, "gun")
    gun = board.unit("gun")
    places = np.random.default_rng(0).uniform(650, 1350, (150, 2))
    places = places[shapely.distance(heard.boundary, shapely.points(places)) > 1].tolist()
    context = RulesContext(board)
    exact = [judge(context, ground_point(at=tuple(place)), [gun], explain=False)[0].heard for place in places]
    assert [bool(shapely.contains_xy(heard, *place)) for place in places] == exact
    assert 10 < sum(exact) < len(exact) - 10


def test_two_closures_of_one_function_get_their_own_answers():
    table = UnitTable(make_board(units=[{"at": [0, 0], "radius": radius} for radius in (1, 2)]).units)
    facts = [lambda unit, times=times: unit.radius * times for times in (1, 10)]
    assert [table.column(fact).tolist() for fact in facts] == [[1, 2], [10, 20]]
