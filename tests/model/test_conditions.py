import pytest

from deadground.errors import MapError
from deadground.model.setting.conditions import Conditions, clock, minutes


@pytest.mark.parametrize(
    ("time", "spellings"),
    [
        ("08:30", ["8:30", "08:30:00", "0830", "830", "8.30", "8h30", " 8:30 AM ", "8:30\u202fa.m."]),
        ("20:00", ["8pm", "8 PM", "8:00 p.m.", "2000"]),
        ("00:00", ["0:00", "24:00", "12 am"]),
        ("12:15", ["12:15 pm"]),
    ],
)
def test_a_time_is_read_as_people_type_it(time, spellings):
    assert {Conditions.read({"time": typed}).time for typed in spellings} == {time}


@pytest.mark.parametrize(
    "typed", ["", "8", "8:5", "8:60", "24:01", "13 pm", "0 am", "-1:00", "dawn", 830, None]
)
def test_what_is_not_clearly_a_time_is_refused(typed):
    with pytest.raises(MapError, match='sunrise: expected a time such as "06:30"'):
        Conditions.read({"sunrise": typed})


def test_every_minute_of_the_day_reads_back():
    assert [minutes(clock(minute)) for minute in range(1440)] == list(range(1440))


def test_the_clock_runs_past_midnight_both_ways():
    assert (clock(-10), clock(1450)) == ("23:50", "00:10")
