"""Every cell of the visibility, sound and dead-ground tables."""

import pytest

import deadground
from tests.boards import box, make_board
from tests.rules.printed import CATEGORIES, DEAD_GROUND, INSTRUMENTS, MISPRINTS, VISIBILITY, WEATHER

LIGHTS = {
    "day": {"time": "12:00"},
    "twilight": {"time": "20:00"},
    **{moon: {"time": "01:00", "moon": moon} for moon in ("full", "quarter", "none")},
}


def sight_range(rules, conditions, instrument="eye", **fields):
    """The stated range, after checking that sight really ends there."""
    observer = {"id": "a", "at": [0, 1000], "instrument": instrument}
    board = make_board(size=[40_000, 2000], rules=rules, conditions=conditions, units=[observer], **fields)
    metres = deadground.look(board, "a", (1, 1000)).max_range
    assert deadground.look(board, "a", (metres, 1000)).seen
    assert deadground.look(board, "a", (metres + 0.5, 1000)).reason == "range"
    return metres


@pytest.mark.parametrize("light", LIGHTS)
@pytest.mark.parametrize("weather", WEATHER)
def test_the_chart_gives_the_range_for_each_light_weather_and_instrument(light, weather):
    conditions = {**LIGHTS[light], "weather": weather}
    for instrument in INSTRUMENTS:
        assert (
            sight_range("optics", conditions, instrument)
            == VISIBILITY[light, WEATHER[weather][1], instrument]
        )


def test_the_printed_chart_differs_only_in_its_two_misprints():
    weather_of = {column: weather for weather, (_, column) in WEATHER.items()}
    for (light, column, instrument), metres in (VISIBILITY | MISPRINTS).items():
        conditions = {**LIGHTS[light], "weather": weather_of[column]}
        assert (
            sight_range("optics", conditions, instrument, house_rules={"range": {"chart": "printed"}})
            == metres
        )


@pytest.mark.parametrize("light", LIGHTS)
def test_the_simple_chart_knows_only_night_and_day(light):
    conditions = {**LIGHTS[light], "weather": "fog"}
    metres = sight_range("optics", conditions, "optics", house_rules={"range": {"chart": "simple"}})
    assert metres == (3000 if light in ("day", "twilight") else 250)


@pytest.mark.parametrize("rules", ["optics", "combined", "signature"])
def test_each_period_of_the_chart_includes_its_start(rules):
    expected = {"04:59": 750, "05:00": 1500, "07:59": 1500, "08:00": 3250}
    expected |= {"18:59": 3250, "19:00": 1500, "21:59": 1500, "22:00": 750}
    assert {time: sight_range(rules, {"time": time}) for time in expected} == expected


@pytest.mark.parametrize("weather", WEATHER)
def test_the_worse_of_the_light_and_weather_categories_counts(weather):
    by_weather = CATEGORIES[WEATHER[weather][0]]
    for light, by_light in {"day": 5000, "full": 1000, "quarter": 1000, "none": 250}.items():
        assert sight_range("contours", {**LIGHTS[light], "weather": weather}) == min(by_light, by_weather)


@pytest.mark.parametrize(("moon", "night", "half_light"), [("none", 250, 1000), ("quarter", 1000, 2500)])
def test_categories_follow_sunrise_and_sunset_past_midnight(moon, night, half_light):
    expected = {"05:49": night, "05:50": half_light, "06:29": half_light, "06:30": 2500, "06:49": 2500}
    expected |= {"06:50": 5000, "23:29": 5000, "23:30": 2500, "23:49": 2500}
    expected |= {"23:50": half_light, "00:29": half_light, "00:30": night}
    sky = {"moon": moon, "sunset": "23:50"}
    assert {time: sight_range("contours", {"time": time, **sky}) for time in expected} == expected


def listen(rules, source, distance, walls=0):
    terrain = [{"kind": "wall", "points": [[x, 0], [x, 2000]]} for x in (0.1, 0.2, 0.3)[:walls]]
    units = [
        {"id": "source", "at": [0, 1000], **source},
        {"id": "ear", "at": [distance, 1000], "traits": ["recon"]},
    ]
    board = make_board(size=[10_000, 2000], rules=rules, terrain=terrain, units=units)
    return deadground.look(board, "ear", "source").to_dict()


# Metres through 0 to 3 obstructions, for levels 1 to 20.
CARRIES = (
    (1, 8, 27, 64, 125, 216, 343, 512, 729, 1000, 1331, 1728, 2197, 2744, 3375, 4096, 4913, 5832, 6859, 8000),
    (0, 1, 3, 8, 16, 27, 43, 64, 91, 125, 166, 216, 275, 343, 422, 512, 614, 729, 857, 1000),
    (0, 0, 0, 1, 2, 3, 5, 8, 11, 16, 21, 27, 34, 43, 53, 64, 77, 91, 107, 125),
    (0, 0, 0, 0, 0, 0, 1, 1, 1, 2, 3, 3, 4, 5, 7, 8, 10, 11, 13, 16),
)


@pytest.mark.parametrize("walls", range(4))
def test_each_level_of_noise_carries_its_distance_through_obstructions(walls):
    for noise, metres in enumerate(CARRIES[walls], start=1):
        at_the_limit = listen("signature", {"noise": noise}, metres or 0.4, walls)
        assert (at_the_limit["sound_range"], at_the_limit["heard"]) == (metres, metres > 0)
        assert not listen("signature", {"noise": noise}, metres + 0.5, walls)["heard"]


def fired(kind, calibre=0, **fields):
    return {"status": ["fired"], "weapon": {"kind": kind, "calibre": calibre}, **fields}


@pytest.mark.parametrize(
    ("source", "noise"),
    [
        ({}, 0),
        ({"type": "afv"}, 0),
        ({"movement": "slow"}, 2),
        ({"type": "heavy-weapon", "movement": "reversing"}, 2),
        ({"movement": "fast"}, 4),
        ({"type": "vehicle", "movement": "slow"}, 8),
        ({"type": "afv", "movement": "fast"}, 11),
        ({"status": ["fired"]}, 13),
        (fired("rifle", type="afv", movement="fast"), 13),
        (fired("lmg"), 14),
        (fired("hmg"), 15),
        (fired("mortar", 120), 15),
        (fired("gun"), 17),
        (fired("gun", 57), 17),
        (fired("recoilless"), 18),
        (fired("rocket"), 18),
        (fired("gun", 58), 20),
        (fired("gun", 88, noise=0), 0),
    ],
)
def test_a_unit_makes_the_loudest_noise_of_what_it_does(source, noise):
    assert listen("signature", source, 1)["sound_range"] == noise**3


def test_a_listener_grades_the_volume_by_thirds_of_the_range():
    expected = {243: "loud", 244: "medium", 486: "medium", 487: "faint", 729: "faint", 730: None}
    assert {metres: listen("contours", {"noise": 9}, metres).get("volume") for metres in expected} == expected


CELLS = [(obstacle, higher) for obstacle, row in DEAD_GROUND.items() for higher in row]


def check_dead_ground(obstacle, higher, chart, factor):
    """From a crest, the obstacle's far edge is 1,000 m off."""
    ends = 1100 + 1000 * factor
    board = make_board(
        size=[10_000, 2000],
        rules="contours",
        house_rules={"relief": {"chart": chart}, "range": {"use": "unlimited"}},
        terrain=[
            {"kind": "contour", "level": higher, "points": box(0, 0, 102, 2000)},
            {"kind": "building", "id": "mill", "height": 5 * obstacle, "points": box(1090, 0, 1100, 2000)},
        ],
        units=[
            {"id": "high", "at": [100, 1000]},
            {"id": "dead", "at": [ends - 1, 1000]},
            {"id": "grazed", "at": [ends, 1000]},
            {"id": "beyond", "at": [ends + 1, 1000]},
        ],
    )
    for low, blocker in {"dead": "mill", "grazed": None, "beyond": None}.items():
        for verdict in (deadground.look(board, "high", low), deadground.look(board, low, "high")):
            assert (verdict.seen, verdict.blocker) == (blocker is None, blocker), low


@pytest.mark.parametrize(("obstacle", "higher"), CELLS)
def test_exact_dead_ground_follows_the_straight_line_both_ways(obstacle, higher):
    check_dead_ground(obstacle, higher, "exact", obstacle / (higher - obstacle))


@pytest.mark.parametrize(("obstacle", "higher"), CELLS)
def test_printed_dead_ground_follows_the_chart_both_ways(obstacle, higher):
    check_dead_ground(obstacle, higher, "printed", DEAD_GROUND[obstacle][higher])


@pytest.mark.parametrize(("obstacle", "higher"), [(1, 7), (5, 8), (1.5, 4)])
def test_off_the_printed_chart_the_straight_line_counts(obstacle, higher):
    check_dead_ground(obstacle, higher, "printed", obstacle / (higher - obstacle))
