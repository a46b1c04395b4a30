"""Sound round corners, base contact, low areas, and snow indoors: verdicts, sentences and overlays."""

import itertools
import random

import numpy as np
import pytest
import shapely

import deadground
from deadground.formats.native import dgmap
from deadground.model.forces.units import ground_point
from deadground.rules.context import RulesContext
from deadground.rules.visibility import Party, find_line, judge
from tests.boards import box, make_board
from tests.rules.battlefields import battlefield
from tests.rules.oracle import look as oracle
from tests.rules.verdicts import differences

GUN = {"weapon": {"kind": "lmg"}, "status": ["fired"]}
BASES = (
    {"shape": "round", "width": 30},
    {"shape": "rectangle", "width": 24, "length": 70},
    {"shape": "oval", "width": 26, "length": 50},
)


def strip(kind, left, right, **fields):
    return {"kind": kind, "points": box(left, 0, right, 2000), **fields}


def pair(terrain, start, end, ours=None, theirs=None, **fields):
    units = [
        {"id": "a", "at": [start, 1000], "facing": 90, **(ours or {})},
        {"id": "b", "side": "red", "at": [end, 1000], "facing": 270, **(theirs or {})},
    ]
    return make_board(terrain=terrain, units=units, **fields)


def told(board):
    verdict = deadground.look(board, "a", "b")
    return verdict, " ".join(verdict.steps)


@pytest.mark.parametrize(
    ("start", "end", "obstructions"),
    [(50, 150, 1), (50, 450, 1), (110, 450, 2), (110, 210, 3), (50, 360, 2), (110, 360, 3), (105, 115, 0)],
)
def test_only_the_units_own_obstructions_and_one_more_muffle_a_sound(start, end, obstructions):
    terrain = [*(strip("building", x, x + 20) for x in (100, 160, 200)), strip("woods", 300, 400)]
    for ends in ((start, end), (end, start)):
        verdict, _ = told(pair(terrain, *ends, theirs=GUN))
        assert verdict.sound_range == round((14 / 2**obstructions) ** 3)


def test_going_round_a_corner_is_stated_and_is_a_house_rule():
    house = [strip("building", 100, 120)]
    assert "carries 343 m round what lies between" in told(pair(house, 50, 150, theirs=GUN))[1]
    for fields in ({"rules": "signature"}, {"house_rules": {"sound": {"round_corners": False}}}):
        assert "carries 43 m through 2 walls" in told(pair(house, 50, 150, theirs=GUN, **fields))[1]


@pytest.mark.parametrize("seed", range(4))
def test_an_earshot_goes_round_the_corners_that_verdicts_do(seed):
    board = dgmap.from_fields(battlefield(f"corners {seed}") | {"conditions": {}})
    context = RulesContext(board)
    for unit in board.units[:3]:
        gun = unit.replace(noise=12)
        heard = deadground.earshot(board.replacing([gun]), gun.id)
        places = np.random.default_rng(seed).uniform(0, board.size[0], (40, 2))
        for place in places[shapely.distance(heard.boundary, shapely.points(places)) > 2].tolist():
            [verdict] = judge(context, ground_point(at=tuple(place)), [gun], explain=False)
            assert verdict.heard == shapely.contains_xy(heard, *place), (unit.id, place)


@pytest.mark.parametrize("rules", ["combined", "optics"])
@pytest.mark.parametrize(("ours", "theirs"), list(itertools.product(BASES, repeat=2)))
def test_a_camouflaged_unit_is_seen_just_where_its_base_touches(rules, ours, theirs):
    squad = {"status": ["camouflaged"], "base": theirs, "facing": 20}
    board = pair([], 1000, 1100, {"base": ours, "facing": 75}, squad, rules=rules)
    observer, target = board.units
    view = deadground.view(board, "a", target_type=squad)
    places = np.random.default_rng(0).uniform(940, 1060, (120, 2))
    moved = [target.replace(at=tuple(at)) for at in places.tolist()]
    gaps = shapely.distance(
        shapely.Polygon(observer.footprint), [shapely.Polygon(one.footprint) for one in moved]
    )
    verdicts = judge(RulesContext(board), observer, moved)
    is_plain = (gaps == 0) | (gaps > 0.2)
    for found in (
        [verdict.seen for verdict in verdicts],
        [verdict.revealed for verdict in verdicts],
        view.contains(*places.T),
        shapely.contains_xy(view.seen, *places.T),
    ):
        assert np.array_equal(np.array(found)[is_plain], gaps[is_plain] == 0)
    assert 10 < np.sum(gaps == 0) < 110


def test_base_contact_is_stated_and_ends_where_the_bases_part():
    squad = {"radius": 40, "status": ["camouflaged"]}
    verdict, text = told(pair([], 100, 180, {"radius": 40}, squad))
    assert verdict.seen and "within 10 m or, as here, in base contact" in text
    assert told(pair([], 100, 180.01, {"radius": 40}, squad))[0].reason == "camouflage"
    tank = {"radius": 40, "type": "afv", "status": ["closed-up"]}
    verdict, text = told(pair([], 100, 180, tank, {"radius": 40}))
    assert verdict.reason == "blind-spot" and "in base contact" in text


@pytest.mark.parametrize("rules", ["combined", "contours"])
@pytest.mark.parametrize("kind", ["building", "obstacle", "woods", "built-up", "smoke"])
@pytest.mark.parametrize(
    ("height", "seen"), [(0.5, {"infantry", "afv"}), (2, {"afv"}), (2.45, set()), (2.5, set())]
)
def test_a_low_area_hides_only_what_is_lower(rules, kind, height, seen):
    heights = {"height": height} | ({"end_height": height} if kind == "smoke" else {})
    for unit_type in ("infantry", "afv"):
        fields = {"type": unit_type}
        board = pair([strip(kind, 200, 220, **heights)], 100, 300, fields, fields, rules=rules)
        verdict, text = told(board)
        assert verdict.seen == (unit_type in seen)
        assert ("own heights to count" in text) == verdict.seen
        assert ("the line between heights of" in text) == (not verdict.seen and height < 2.5)
        assert (
            deadground.view(board, "a", target_type=unit_type).seen.covers(shapely.Point(300, 1000))
            == verdict.seen
        )
        beyond = Party(board.units[1], shapely.box(280, 900, 320, 1100))
        assert bool(find_line(RulesContext(board), Party(board.units[0]), beyond)) == verdict.seen


def test_size_does_not_help_against_an_area_of_half_a_contour():
    giant = {"height": 12}
    assert not told(pair([strip("building", 200, 220, height=2.5)], 100, 300, giant, giant))[0].seen


def test_a_tank_deep_in_knee_high_scrub_is_seen_and_in_cover():
    verdict, _ = told(pair([strip("woods", 200, 600, height=0.5)], 100, 500, theirs={"type": "afv"}))
    assert verdict.seen and verdict.cover == "cover"


@pytest.mark.parametrize("rules", ["combined", "contours"])
def test_among_low_areas_on_hills_verdicts_and_overlays_agree_with_the_oracle(rules):
    for seed in range(5):
        dice = random.Random(seed)
        fields = battlefield(f"low {rules} {seed}", units=6) | {"rules": rules, "conditions": {}}
        for piece in fields["terrain"]:
            if piece["kind"] in ("building", "woods", "forest", "built-up"):
                piece["height"] = dice.uniform(0.3, 2.8)
                piece.pop("storeys", None)
        board = dgmap.from_fields(fields)
        for one, other in itertools.permutations(board.units, 2):
            actual = deadground.look(board, one.id, other.id).to_dict()
            assert not differences(actual, oracle.look(board, one.id, other.id)), (seed, one.id, other.id)
        view = deadground.view(board, "unit-0")
        places = np.random.default_rng(seed).uniform(0, board.size[0], (2, 3000))
        assert np.mean(shapely.contains_xy(view.seen, *places) != view.contains(*places)) <= 0.001


@pytest.mark.parametrize("unit_type", ["infantry", "afv"])
@pytest.mark.parametrize("camouflage", ["none", "partial", "full"])
def test_snow_has_no_effect_indoors(unit_type, camouflage):
    fields = {"type": unit_type, "snow_camouflage": camouflage}
    verdict, text = told(
        pair([strip("building", 200, 220)], 100, 210, theirs=fields, conditions={"snow": True})
    )
    assert (verdict.cover, verdict.acquisition) == ("cover", 0)
    assert "indoors, where it has no effect" in text and "in the open" not in text
