import math
import random

import pytest

from deadground.errors import MapError
from deadground.text.lengths import Scale, format_number
from deadground.text.numbers import read_number

SCALE = Scale(metres_per_inch=50)


@pytest.mark.parametrize(
    ("metres", "spellings"),
    [
        (600, ['12"', "12 in", "12 in.", "12 Inches", "12''", "12″", "12”", "12“", "1'", "1 ft", "1 foot"]),
        (500, ["25.4cm", "25,4 cm", "254 mm", "25.4\u00a0centimetres", "0.5 km", ",5km", "+500", " 500 M "]),
        (75, ['1.5"', '1 1/2"', "3/2 in", '1½"', '1 ½"', '1-1/2"']),
        (2700, ["4' 6\"", "4'6\"", "4'-6\"", "4'6", "4 ft 6 in", "4.5 feet", "4’ 6”"]),
        (2425, ["4'.5\"", "4' ½\""]),
        (1500, ["1500", "1 500 m", "1\u202f500 metres", "1,500.0", "1.500,0 m", "1km 500m"]),
        (-100, ["-100", "−100 m", '-2"']),
    ],
)
def test_a_length_is_read_as_people_type_it(metres, spellings):
    assert {text: SCALE.read(text) for text in spellings} == pytest.approx(dict.fromkeys(spellings, metres))


def test_a_bare_number_is_in_the_chosen_unit():
    assert Scale(50, "inches").read("3") == 150
    assert Scale(50, "centimetres").read("2.54") == pytest.approx(50)
    assert Scale(50, "inches").read("3", "metres") == 3


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        *(
            (text, "is not a length")
            for text in ("", "far", "nan", "1e3", "1.2.3", "5 5", "1.5/2", "9" * 500)
        ),
        ("1,500 m", "could be 1500 or 1.500"),
        ("12 ms", 'unknown unit "ms"'),
        ("3 furlongs", 'unknown unit "furlongs"; use m, km'),
        ("1/0", "over zero"),
        ("2000 km", "too long"),
    ],
)
def test_what_is_not_clearly_a_length_is_refused(text, cause):
    with pytest.raises(MapError, match=cause):
        SCALE.read(text)


def test_a_number_takes_either_decimal_mark():
    expected = {"1.5": 1.5, "1,5": 1.5, "0,500": 0.5, "−2": -2, "12 000": 12000, "1,234,567.5": 1234567.5}
    assert {text: read_number(text) for text in expected} == expected


def test_figures_have_no_trailing_zeros_and_no_negative_zero():
    assert [
        format_number(100),
        format_number(100, 0),
        format_number(2.54),
        format_number(-0.01),
        format_number(0.5, 3),
    ] == [
        "100",
        "100",
        "2.5",
        "0",
        "0.5",
    ]


def test_a_length_has_metres_only_if_they_are_the_chosen_unit():
    assert SCALE.for_play(450) == '450 m (9")'
    assert Scale(50, "inches").for_play(12.5) == '0.2"'
    assert Scale(50, "centimetres").for_play(500) == "25.4 cm"


@pytest.mark.parametrize("unit", ["metres", "inches", "centimetres"])
def test_what_is_shown_reads_back(unit):
    scale = Scale(5.715, unit)
    for metres in (0, 0.5, -12.25, 1234.567, 999_999):
        assert scale.read(scale.show(metres, places=3)) == pytest.approx(metres, abs=0.003)


@pytest.mark.parametrize("read", [SCALE.read, read_number])
def test_any_text_gives_a_finite_number_or_is_refused(read):
    dice = random.Random(1)
    numbers = []
    pieces = [*"0011559 .,/-+'\"½²٣e\n\0\u00a0\ud800ß", "000", "m", "km", "cm", "in", "ft", "inf", "nan"]
    for _ in range(20_000):
        try:
            numbers.append(read("".join(dice.choices(pieces, k=dice.randint(0, 7)))))
        except MapError as error:
            assert len(str(error).encode()) < 150
    assert len(numbers) > 500
    assert all(map(math.isfinite, numbers))
