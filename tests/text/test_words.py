import pytest

from deadground.errors import MapError
from deadground.text.words import choose, quoted, spoken

WEATHER = ("clear", "light-rain", "heavy-rain")


@pytest.mark.parametrize(
    "typed", ["Light Rain", "LIGHT_RAIN", "lightrain", " light–rain\n", "light\u00a0rain"]
)
def test_a_word_is_known_whatever_its_case_and_spacing(typed):
    assert choose(typed, WEATHER) == "light-rain"


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("hevy rain", 'unknown weather "hevy rain"; did you mean "heavy-rain"?'),
        ("fog", 'unknown weather "fog"; use one of clear, light-rain, heavy-rain'),
        (None, "expected a word, not null; use one of clear, light-rain, heavy-rain"),
    ],
)
def test_a_slip_is_never_taken_for_the_nearest_word(typed, message):
    with pytest.raises(MapError) as caught:
        choose(typed, WEATHER, "weather")
    assert str(caught.value) == message


def test_a_quoted_value_is_short_printable_and_on_one_line():
    assert quoted("x" * 500) == '"' + "x" * 39 + "…"
    assert [quoted(value) for value in ("a\nb", "\ud800", [1], {})] == [
        r'"a\nb"',
        r'"\ud800"',
        "a list",
        "an object",
    ]


def test_a_files_word_becomes_a_label():
    assert [spoken(word) for word in ("light-rain", "afv", "first_shot")] == [
        "Light rain",
        "AFV",
        "First shot",
    ]
