"""Flares and searchlights light only what they can see."""

import math
import random

import numpy as np
import pytest
import shapely

import deadground
from deadground.errors import MapError
from deadground.model.edits.rounds import round_at
from deadground.rules.context import RulesContext
from deadground.rules.visibility import Party, find_line, judge_all, section, seen_along, sees
from tests.boards import box, make_board
from tests.rules.battlefields import battlefield
from tests.rules.oracle import look as oracle

NIGHT = {"time": "01:00", "moon": "none"}
# Its eye reaches 250 m in the dark, and 1500 m to what is lit. Nothing on the ground is in its way.
BALLOON = {"id": "eye", "side": "blue", "at": [0, 0], "elevation": 5000}
HOUSE = {"id": "house", "kind": "building", "height": 6, "points": box(520, 480, 540, 520)}


def flare(height=None, **fields):
    area = box(300, 300, 700, 700)
    return {"id": "flare", "kind": "light", "source": [500, 500], "height": height, "points": area, **fields}


def bearer(**fields):
    lamp = {"searchlight": {"range": 400, "half_width": 20}, "status": ["light-on"]}
    return {"id": "lamp", "side": "red", "at": [500, 500], "facing": 90, **lamp, **fields}


def night(terrain=(), units=(), **fields):
    fields = {"rules": "optics", "conditions": NIGHT, "size": [1000, 1000], **fields}
    return make_board(terrain=list(terrain), units=[BALLOON, *units], **fields)


def is_lit(board, target, **options):
    return deadground.look(board, "eye", target, **options).max_range == 1500


# Over the far edge of the roof, 40 m out, the shadow of a man's head ends at 40 (h - 1.7) / (h - 6) metres.
@pytest.mark.parametrize(("height", "shadow_ends"), [(8, 126), (20, 52.2857), (None, 47.1667)])
def test_a_lower_flare_throws_a_longer_shadow(height, shadow_ends):
    board = night([HOUSE, flare(height)])
    assert not is_lit(board, (500 + shadow_ends - 0.01, 500))
    assert is_lit(board, (500 + shadow_ends + 0.01, 500))
    assert is_lit(board, (700, 400))
    assert not is_lit(board, (700.01, 400))


def test_a_tall_target_shows_above_the_shadow_and_a_light_with_no_source_throws_none():
    assert is_lit(night([HOUSE, flare(8)]), (600, 500), target_type={"height": 4})
    assert is_lit(night([HOUSE, flare(8, source=None)]), (560, 500))


def test_light_reaches_into_a_wood_as_far_as_sight_does_under_any_foliage_rule():
    wood = {"kind": "forest", "points": box(550, 300, 700, 700)}
    for foliage in ("depth", "in-out", "none"):
        board = night(
            [wood, flare(3)], house_rules={"foliage": {"use": foliage}, "relief": {"use": "levels"}}
        )
        assert [is_lit(board, (x, 500)) for x in (599, 601)] == [True, False]


def test_a_searchlight_shines_along_its_turret_while_it_is_on_and_lights_its_bearer():
    board = night([HOUSE], [bearer(turret=180)])
    edge = 300 * math.tan(math.radians(20))
    places = [(500, 900), (500, 900.01), (500 + edge, 800), (500.01 + edge, 800), (510, 500)]
    assert [is_lit(board, place) for place in places] == [True, False, True, False, False]
    assert is_lit(board, "lamp")
    assert not is_lit(night([HOUSE], [bearer()]), (600, 500))
    assert is_lit(night([HOUSE], [bearer(elevation=10)]), (600, 500))
    for dark in (bearer(status=[]), bearer(searchlight=None)):
        assert not is_lit(night([], [dark]), "lamp")
        assert not is_lit(night([], [dark]), (600, 500))


def test_the_verdict_names_the_light_or_the_shadow():
    def steps(board, target):
        return " ".join(deadground.look(board, "eye", target).steps)

    assert "is lit by Star shell" in steps(night([flare(name="Star shell")]), (600, 500))
    assert "in shadow, where the flare does not reach" in steps(night([HOUSE, flare(8)]), (600, 500))
    assert "lit by the searchlight of Lorry" in steps(night([], [bearer(name="Lorry")]), (600, 500))
    assert "Light:" not in steps(night([flare()], conditions={}), (600, 500))


def test_a_spotting_table_asks_whether_the_target_is_in_the_shadow():
    modifier = {"name": "Lit", "light": "lit", "roll": 2}
    table = {
        "use": "table",
        "dice": "d6",
        "bands": [900],
        "needs": {"any": {"open": [5]}},
        "modifiers": [modifier],
    }
    board = night([HOUSE, flare(8)], rules="true-sight", house_rules={"spotting": table})
    assert [deadground.look(board, "eye", (x, 500)).spot_needs for x in (600, 650)] == [5, 3]


def _town(seed):
    """Flat-topped blocks that do not touch, two flares and two searchlights."""
    dice = random.Random(seed)
    cells = dice.sample([(x, y) for x in range(300, 900, 60) for y in range(300, 900, 60)], 34)
    blocks = [
        {
            "kind": "building",
            "height": dice.uniform(1, 12),
            "points": box(x, y, x + dice.uniform(5, 40), y + 25),
        }
        for x, y in cells[4:]
    ]
    places = [[x + dice.random(), y + dice.random()] for x, y in cells[:4]]
    flares = [
        flare(
            dice.uniform(3, 40), id=f"flare-{x}", source=[x, y], points=box(x - 150, y - 90, x + 120, y + 200)
        )
        for x, y in places[:2]
    ]
    lamps = [
        bearer(id=f"lamp-{at[0]}", at=at, turret=dice.uniform(0, 360), height=dice.uniform(2, 6))
        for at in places[2:]
    ]
    return blocks, flares, lamps


def _lit_by_brute_force(blocks, flares, lamps, point):
    def shines(source, height):
        line = shapely.LineString([source, point])
        for block in blocks:
            shape = shapely.Polygon(block["points"])
            ends = [] if shape.covers(shapely.Point(point)) else shapely.get_coordinates(line & shape)
            shares = (math.dist(source, end) / line.length for end in ends)
            if any(height + (1.7 - height) * share < block["height"] for share in shares):
                return False
        return True

    def faces(lamp):
        x, y = np.subtract(point, lamp["at"])
        return math.hypot(x, y) <= 400 and math.cos(
            math.atan2(x, -y) - math.radians(lamp["turret"])
        ) >= math.cos(math.radians(20))

    over = [one for one in flares if shapely.Polygon(one["points"]).covers(shapely.Point(point))]
    return any(shines(one["source"], one["height"]) for one in over) or any(
        shines(one["at"], one["height"]) for one in lamps if faces(one)
    )


@pytest.mark.parametrize("seed", range(3))
def test_lit_ground_agrees_with_brute_force_in_the_ruler_and_in_the_shading(seed):
    blocks, flares, lamps = _town(seed)
    board = night([*blocks, *flares], lamps, house_rules={"relief": {"use": "none"}})
    points = np.random.default_rng(seed).uniform(260, 950, (500, 2))
    expected = np.array([_lit_by_brute_force(blocks, flares, lamps, point) for point in points])
    view = deadground.view(board, "eye")
    assert 50 < expected.sum() < 450
    assert view.contains(*points.T).tolist() == expected.tolist()
    assert (shapely.contains_xy(view.seen, *points.T) != expected).sum() <= 1
    assert (deadground.view(board, "eye", draft=True).contains(*points.T) != expected).sum() <= 15


def _lit_battlefield(seed):
    dice = random.Random(seed)
    fields = battlefield(seed)
    side = fields["size"][0]
    source = [dice.uniform(0, side), dice.uniform(0, side)]
    lights = [flare(dice.choice([3, 15, 60]), source=source, points=box(-1, -1, 0.7 * side, side))]
    fields["terrain"] = [piece for piece in fields["terrain"] if piece["kind"] != "light"] + lights
    fields["conditions"] |= NIGHT | {"weather": "heavy-rain"}
    for unit in fields["units"][:2]:
        unit |= {"searchlight": {"range": side / 2, "half_width": 70}, "status": ["light-on"]}
    return make_board(**fields)


@pytest.mark.parametrize("seed", range(12))
def test_a_lamp_lights_the_units_that_the_oracle_sees_from_it(seed):
    board = _lit_battlefield(seed)
    light = board.find("flare")
    bearers = board.units[:2]
    source = bearers[0].read({"id": "source", "at": light.source, "radius": 0, "height": light.height})

    def lit(unit):
        def is_seen_from(lamp):
            return oracle.look(board.replace(units=(lamp, unit)), lamp.id, unit.id, rules="true-sight")[
                "seen"
            ]

        def faces(lamp):
            x, y = np.subtract(unit.at, lamp.at)
            off = (math.degrees(math.atan2(x, -y)) - lamp.turret_bearing + 180) % 360 - 180
            return math.hypot(x, y) <= lamp.searchlight.range and abs(off) <= 70

        in_flare = light.shape.covers(shapely.Point(unit.at)) and is_seen_from(source)
        return unit in bearers or in_flare or any(faces(lamp) and is_seen_from(lamp) for lamp in bearers)

    observers = [unit.replace(instrument="eye") for unit in board.units[2:4]]
    for verdicts in judge_all(RulesContext(board), observers, board.units, explain=False):
        assert [verdict.max_range == 500 for verdict in verdicts] == list(map(lit, board.units))


@pytest.mark.parametrize(
    ("seed", "house_rules"),
    [(0, {}), (1, {}), (2, {}), (3, {"relief": {"use": "slopes"}}), (5, {"relief": {"use": "true"}})],
)
def test_shading_agrees_with_the_ruler_among_every_kind_of_terrain(seed, house_rules):
    board = _lit_battlefield(seed).checked(house_rules=house_rules)
    board = board.replacing(board.units[2].replace(elevation=30, type="infantry", instrument="eye"))
    points = np.random.default_rng(seed).uniform(0, board.size[0], (3000, 2))
    view = deadground.view(board, "unit-2", target_type={"type": "afv", "radius": 4})
    exact = view.contains(*points.T)
    assert (exact & (np.hypot(*(points - board.units[2].at).T) > 50)).sum() > 100
    assert (shapely.contains_xy(view.seen, *points.T) != exact).sum() <= 9


def test_a_search_and_a_profile_find_the_lit_ground():
    scout = {"id": "scout", "at": [500, 100]}
    context = RulesContext(night([HOUSE], [bearer(), scout, {"id": "far", "at": [800, 560]}]))
    observer = context.board.unit("scout")
    target = context.board.unit("far")
    assert find_line(context, Party(observer), Party(target, shapely.box(700, 495, 800, 505))) is None
    assert find_line(context, Party(observer), Party(target, shapely.box(505, 499, 800, 505)))
    [unseen, *_] = section(context, observer.replace(at=(1300, 500)), target.replace(at=(510, 500))).unseen
    assert (unseen.reason, unseen.start, unseen.end) == ("range", 250, pytest.approx(760, abs=0.1))


def test_a_dash_through_a_narrow_beam_is_seen():
    context = RulesContext(night([], [bearer(searchlight={"half_width": 0.02})]))
    path = shapely.LineString([(800, 0.3), (800, 1000)])
    [seen] = seen_along(
        context, [context.board.unit("eye")], context.board.checks.stand_in_unit, path, draft=False
    )
    half = 300 * math.tan(math.radians(0.02))
    assert seen.tolist() == [pytest.approx([499.7 - half, 499.7 + half], abs=1e-3)]


def test_a_draft_shows_a_light_that_reaches_far_past_the_table():
    board = night([], [bearer(searchlight={"range": 1e6, "half_width": 45})])
    assert deadground.view(board, "eye", draft=True).contains([900, 500], [500, 900]).tolist() == [
        True,
        False,
    ]


def test_shadows_follow_an_edit_of_the_terrain_near_the_light():
    board = night([HOUSE, flare(8)])
    places = np.array([[600.0, 500], [400, 500]])
    man = board.checks.stand_in_unit
    moved = board.replacing(board.find("house").checked(points=box(460, 480, 480, 520)))
    for shown, expected in ((board, [False, True]), (moved, [True, False]), (board, [False, True])):
        assert sees(RulesContext(shown), shown.unit("eye"), man, places).tolist() == expected


def test_a_flare_drifts_with_its_shadows_and_a_plain_light_stays():
    conditions = NIGHT | {"wind": 90, "wind_speed": 6}
    plain = flare(id="plain", source=None, points=box(0, 900, 50, 950))
    board = night([HOUSE, flare(8), plain], conditions=conditions, turns=[{}])
    later = deadground.at_turn(board, 1)
    assert later.find("flare").source == (560, 500)
    assert later.find("flare").bounds == (360, 300, 760, 700)
    assert later.find("plain") == board.find("plain")
    assert [is_lit(later, (x, 500)) for x in (480, 600)] == [False, True]


def test_too_many_lights_are_refused_on_any_turn():
    flares = [flare(id=f"flare-{number}") for number in range(100)]
    assert is_lit(night(flares), (600, 500))
    with pytest.raises(MapError, match=r"101 flares and searchlights shine at once \(the limit is 100\)"):
        night(flares, [bearer()])
    with pytest.raises(MapError, match="the limit is 100"):
        is_lit(deadground.at_turn(night(flares, turns=[{"add": {"units": [bearer()]}}]), 1), (600, 500))


def test_a_bad_source_is_named_and_another_tools_is_kept():
    with pytest.raises(MapError, match=r"terrain\[0\].*source"):
        night([flare(source=[1])])
    house = night([HOUSE | {"source": "Survey of 1938"}]).find("house")
    assert (house.source, house.fields()["source"]) == (None, "Survey of 1938")
    assert house.checked(height=3).fields()["source"] == "Survey of 1938"


def test_a_round_of_flare_shines_from_its_middle():
    board = night([HOUSE])
    board, _ = board.adding([round_at(board, "flare", (500, 500))])
    assert [is_lit(board, (x, 500)) for x in (545, 550, 699, 701)] == [False, True, True, False]
