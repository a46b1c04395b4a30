"""A map that cannot open gets a short message that names the file, the place and the cause."""

import json
import random
from pathlib import Path

import pytest

from deadground.errors import MapError
from deadground.formats.native import dgmap
from deadground.limits import MAX_FILE_BYTES, MAX_PIECES, MAX_POINTS, MAX_UNITS
from tests.boards import box, map_fields

GOOD = (Path(__file__).with_name("fixtures") / "every-field-v1.dgmap").read_bytes()
ADDITIONS = (Path(__file__).with_name("fixtures") / "additions.dgmap").read_bytes()
NAN = float("nan")
INFINITY = float("inf")


@pytest.fixture
def refusal(tmp_path):
    """The message for a file with this content, after the file's name."""

    def message(content):
        file = tmp_path / "bad.dgmap"
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        with pytest.raises(MapError) as caught:
            dgmap.load(file)
        name, _, rest = str(caught.value).partition(".dgmap: ")
        assert f"{name}.dgmap" == str(file)
        assert len(rest) < 200
        assert "\n" not in rest
        return rest

    return message


def unit(**fields):
    return {"units": [{"id": "t34", "at": [1, 1], **fields}]}


def piece(**fields):
    return {"terrain": [{"kind": "woods", "points": box(0, 0, 9, 9), **fields}]}


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"format": "geojson"}, 'is not a Deadground map: "format" must be "deadground"'),
        ({"version": None}, "version: is missing"),
        ({"version": 3}, "version: 3 is newer than this Deadground reads (2); update Deadground"),
        ({"version": 3, "terrain": "in a new form"}, "version: 3 is newer"),
        ({"version": True}, "version: expected a whole number from 1, not true"),
        ({"size": [600]}, "size[1]: is missing"),
        ({"size": [600, 0]}, "size[1]: must be at least 0.001, not 0"),
        ({"size": "600x400"}, 'size: expected a list in [ ], not "600x400"'),
        ({"metres_per_inch": -50}, "metres_per_inch: must be at least"),
        ({"name": "x" * 5000}, "name: is too long (the limit is 2,000 characters)"),
        ({"name": "\ud800"}, "name: expected valid text"),
        ({"conditions": {"weather": "fgo"}}, 'conditions.weather: unknown word "fgo"; did you mean "fog"?'),
        ({"conditions": {"moon": "gibbous"}}, "use one of full, quarter, none"),
        ({"conditions": {"time": "25:00"}}, 'conditions.time: expected a time such as "06:30", not "25:00"'),
        ({"conditions": {"snow": "no"}}, 'conditions.snow: expected true or false, not "no"'),
        ({"sides": [{"id": "a", "colour": "red"}]}, 'sides[0] ("a").colour: expected a colour'),
        ({"terrain": {}}, "terrain: expected a list in [ ], not an object"),
        ({"terrain": [3]}, "terrain[0]: expected an object in { }, not 3"),
        (piece(kind="wood"), 'terrain[0].kind: unknown word "wood"; did you mean "woods"?'),
        (piece(points=[[0, 0], [1, 1]]), "terrain[0].points: an area needs at least 3 points"),
        (piece(kind="wall", points=[[0, 0]]), "terrain[0].points: a line needs at least 2 points"),
        (piece(points=box(0, 0, 1e7, 9)), "terrain[0].points[1][0]: must be at most 1,000,000"),
        (piece(points=box(0, 0, NAN, 9)), "terrain[0].points[1][0]: expected a finite number, not NaN"),
        (piece(level=1.5), "terrain[0].level: expected a whole number, not 1.5"),
        (piece(height=-1), "terrain[0].height: must be at least 0, not -1"),
        (piece(id="t34") | unit(), 'units[0].id: duplicate id "t34", also on terrain[0]'),
        ({"units": [{"id": "t34"}]}, 'units[0] ("t34").at: is missing'),
        (unit(id=" "), "id: must not be blank"),
        (unit(at=[1, "2"]), 'units[0] ("t34").at[1]: expected a number, not "2"'),
        (unit(facing=True), "facing: expected a number, not true"),
        (unit(status=["fierd"]), 'status[0]: unknown word "fierd"; did you mean "fired"?'),
        (unit(weapon={"kind": 7}), "weapon.kind: expected a word, not 7; use one of rifle"),
        (unit(noise=21), "noise: must be at most 20, not 21"),
        (unit(later=[INFINITY]), "units[0].later[0]: expected a finite number, not Infinity"),
    ],
)
def test_a_bad_field_is_named(refusal, fields, expected):
    assert expected in refusal(json.dumps(map_fields(**fields)))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (" \r\n", "is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR", "is not a text file"),
        ("[1, 2]", "is not a Deadground map: expected an object"),
        ("<svg/>", 'it must begin with {, not "<svg/>"'),
        ('{\n"size": [1, 2],\n}', "remove the comma before the closing bracket"),
        ('{\n"size": [1, 2] // metres\n}', "line 2, column 16: not valid JSON: remove the comment"),
        ("{“size”: [1, 2]}", "use straight double quotes"),
        ('{"name": "Mill\n}', 'line 1, column 15: not valid JSON: the closing quote (") is missing'),
        ("{}}", "there is text after the end"),
        ('{"id": "a", "at": 1, "at": 2}', 'the field "at" is given twice in "a"'),
    ],
)
def test_bad_json_is_explained(refusal, content, expected):
    assert expected in refusal(content)


def test_a_file_cut_short_anywhere_says_so(refusal):
    for length in range(1, len(GOOD) - 1, 13):
        assert "cut short" in refusal(GOOD[:length]), length
    assert "cut short" in refusal(GOOD.decode().encode("utf-16")[:1001])


@pytest.mark.parametrize("depth", [40, 100_000])
def test_deep_nesting_is_refused(refusal, depth):
    text = json.dumps(map_fields(later="@")).replace('"@"', "[" * depth + "]" * depth)
    assert "nested too deeply (the limit is 32 levels)" in refusal(text)


def test_an_endless_number_is_refused(refusal):
    assert "too many digits" in refusal('{"grid": ' + "9" * 10_000 + "}")


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        (piece(points=[[0, 0]] * (MAX_POINTS + 1)), "terrain: has too many points (the limit is 1,000,000)"),
        (piece(holes=[[[0, 0]] * 1000] * 1000), "terrain: has too many points"),
        (unit(route=[[0, 0]] * (MAX_POINTS + 1)), "units: has too many points"),
        ({"terrain": [{}] * (MAX_PIECES + 1)}, "terrain: holds too many entries (the limit is 100,000)"),
        ({"units": [{}] * (MAX_UNITS + 1)}, "units: holds too many entries (the limit is 5,000)"),
        (unit(traits=["recom"] * 1000), "units[0].traits: holds too many entries"),
        ({"attribution": [1] * 10_000}, "attribution: holds too many entries"),
    ],
)
def test_too_much_is_refused_before_it_is_read(fields, expected):
    with pytest.raises(MapError) as caught:
        dgmap.from_fields(map_fields(**fields))
    assert expected in str(caught.value)


def test_a_file_past_the_size_limit_is_refused(tmp_path):
    with (tmp_path / "huge.dgmap").open("wb") as file:
        file.truncate(MAX_FILE_BYTES + 1)
    with pytest.raises(MapError, match=r"huge\.dgmap: is too large \(the limit is 64 MB\)"):
        dgmap.load(tmp_path / "huge.dgmap")


ODD_VALUES = (
    *(
        None,
        True,
        0,
        -1,
        3,
        0.5,
        1e-320,
        1e6,
        1e308,
        10**30,
        10**400,
        NAN,
        "",
        " ",
        "x",
        "woods",
        "\ud800",
        "\0",
    ),
    *(
        [],
        [[]],
        [0, 0],
        [[0, 0], [0, 0], [0, 0]],
        [[0, 0], [9, 9], [9, 0], [0, 9]],
        {},
        {"id": []},
        {"\udfff": 1},
    ),
)


def slots(holder):
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        yield holder, key
        if isinstance(value, dict | list):
            yield from slots(value)


def with_odd_values(dice, good):
    fields = json.loads(good)
    everywhere = list(slots(fields))
    named = [(holder, key) for holder, key in everywhere if isinstance(key, str)]
    for holder, key in dice.sample(dice.choice([everywhere, named]), dice.randint(1, 2)):
        if isinstance(holder, dict) and dice.random() < 0.3:
            holder[dice.choice(named)[1]] = holder.pop(key, None)
        else:
            holder[key] = dice.choice(ODD_VALUES)
    return json.dumps(fields).encode()


def with_odd_bytes(dice, good):
    content = bytearray(good)
    for _ in range(dice.randint(1, 3)):
        start = dice.randrange(len(content))
        added = dice.choice([b"", dice.randbytes(1), bytes([dice.choice(b'0123456789e-.,:"\\[]{} ')])])
        content[start : start + dice.choice([0, 1, 1, 30])] = added
    return content


@pytest.mark.parametrize("good", [GOOD, ADDITIONS], ids=["released", "additions"])
@pytest.mark.parametrize("damaged", [with_odd_values, with_odd_bytes])
def test_a_damaged_map_is_refused_or_else_opens_and_saves_faithfully(tmp_path, damaged, good):
    dice = random.Random(1)
    file = tmp_path / "fuzzed.dgmap"
    messages = []
    opened = 0
    for _ in range(400):
        file.write_bytes(damaged(dice, good))
        try:
            board = dgmap.load(file)
        except MapError as error:
            messages.append(str(error).removeprefix(str(file)))
            continue
        opened += 1
        assert all(piece.is_line or piece.shape.is_valid for piece in board.terrain)
        dgmap.save(board, file)
        assert dgmap.load(file) == board
    assert opened > 20
    assert max(map(len, messages)) < 250
