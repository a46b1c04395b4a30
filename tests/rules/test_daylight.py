import pytest

from deadground.rules.context import RulesContext
from deadground.rules.daylight import daylight
from tests.boards import make_board


def light(rules, **conditions):
    return daylight(RulesContext(make_board(rules=rules, conditions=conditions)))


@pytest.mark.parametrize(
    ("time", "period"),
    [("03:00", "night"), ("08:50", "dawn"), ("09:00", "day"), ("15:10", "dusk"), ("19:00", "night")],
)
def test_rules_with_a_sunrise_and_sunset_follow_them(time, period):
    assert light("contours", time=time, sunrise="09:00", sunset="15:00").period == period


def test_the_chart_has_its_own_hours_and_rules_that_ignore_the_time_are_always_day():
    assert light("optics", time="18:00", sunset="15:00") == ("day", 0)
    assert light("optics", time="06:20") == ("dawn", 0.5)
    assert light("warstrike", time="01:00") == ("day", 0)


def test_night_is_darker_as_the_moon_wanes():
    full, quarter, none = (
        light("optics", time="01:00", moon=moon).darkness for moon in ("full", "quarter", "none")
    )
    assert 0.5 < full < quarter < none == 1


def test_another_minute_can_be_asked_for():
    assert daylight(RulesContext(make_board(rules="optics")), 60).period == "night"
