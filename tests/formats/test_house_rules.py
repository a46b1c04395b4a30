import random
import tracemalloc

import pytest

import deadground
from deadground.errors import MapError
from deadground.formats.native.house_rules import MAX_BYTES, load_house_rules, save_house_rules
from deadground.rules.context import RulesContext
from deadground.rules.rulesets import HouseRules, house_rule_keys, rule_set_ids
from tests.boards import box, make_board

CLUB = '# Our club\nextends = "contours"\n\n[foliage.depth]\nwoods = 150\n\n[sound]\nuse = "signature"\n'
ODD_VALUES = [
    *("0", "-1", "0.5", "1e400", "nan", "-inf", "9" * 400, "9" * 5000, "0x" + "f" * 5000, "true"),
    *(
        '""',
        '"none"',
        '"\\u0000"',
        "[]",
        "[1, 2]",
        "[[1]]",
        "{}",
        "{a = 1}",
        "[{}]",
        "1979-05-27",
        "07:32:00",
    ),
]
SCRAPS = [*"[]{}=.,\"'#\n\r\0\\é", "[[", "'''", "extends", "sound", *ODD_VALUES]
BOARD = make_board(
    terrain=[
        {"kind": "contour", "points": box(0, 0, 102, 300)},
        {"kind": "woods", "points": box(400, 0, 600, 300)},
        {"kind": "hedge", "points": [[300, 0], [300, 300]]},
    ],
    units=[{"id": "a", "at": [100, 100]}, {"id": "b", "at": [420, 100], "type": "afv", "movement": "fast"}],
)


@pytest.fixture
def file(tmp_path):
    return tmp_path / "club.toml"


def loads(file, text):
    """Whether it loads. What loads can be used and saved again, and what does not gets a short message."""
    file.write_bytes(text.encode())
    try:
        rules = load_house_rules(file)
    except MapError as error:
        assert str(error).startswith(f"{file}: ")
        assert len(str(error)) < len(str(file)) + 400
        return False
    # Between the bases it is two radii less, and in cells it is three squares.
    distances = {"centres": 320, "bases": 310, "cells": 300}
    measure = RulesContext(BOARD, rules).rules.part_name("measure")
    assert deadground.look(BOARD, "a", "b", rules=file).distance == distances[measure]
    save_house_rules(rules, file)
    assert load_house_rules(file) == rules
    return True


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(file, encoding, ending):
    file.write_bytes(CLUB.replace("Our", "Café").replace("\n", ending).encode(encoding))
    expected = {"foliage.depth.woods": 150, "sound.use": "signature"}
    assert load_house_rules(file) == HouseRules("contours", expected)


def test_a_file_pasted_from_a_word_processor_reads_like_a_clean_one(file):
    file.write_text("extends\u00a0=\u00a0“contours”", encoding="utf-8")
    assert load_house_rules(file) == HouseRules("contours", {})


def test_a_damaged_file_loads_or_is_refused(file):
    chance = random.Random(1)
    outcomes = set()
    for _ in range(600):
        text = CLUB
        for _ in range(chance.randint(1, 3)):
            at = chance.randrange(len(text))
            text = text[:at] + chance.choice(SCRAPS) + text[at + chance.randint(0, 6) :]
        outcomes.add(loads(file, text))
    assert outcomes == {True, False}


@pytest.mark.parametrize("key", ["extends", "sound", "sound.use", "ground.contour", "sound.use.x", '""'])
def test_any_value_under_any_key_loads_or_is_refused(file, key):
    start = "" if key == "extends" else 'extends = "combined"\n'
    assert False in {loads(file, f"{start}{key} = {value}") for value in ODD_VALUES}


def test_figures_at_their_bounds_load_and_give_a_verdict(file):
    chance = random.Random(2)
    for _ in range(40):
        overrides = {
            key: chance.choice(
                figure.choices
                or ((True, False) if isinstance(figure.default, bool) else (figure.least, figure.most))
            )
            for key, figure in house_rule_keys().items()
            if chance.random() < 0.3
        }
        save_house_rules(HouseRules(chance.choice(rule_set_ids()), overrides), file)
        assert loads(file, file.read_text())


DEEP = ".".join("a" * 20_000)
HUGE = {
    "lists": "a = " + "[" * 100_000,
    "tables": "a = " + "{a = " * 40_000,
    "key": f"{DEEP} = 1",
    "heading": f"[{DEEP}]",
    "key after a quoted sign": f'"=".{DEEP} = 1',
    "key after a quoted hash": f"'#'.{DEEP} = 1",
    "key split by quoted line breaks": ".".join(['"\u2028"'] * 20_000) + " = 1",
    "inline key": f"a = {{{DEEP} = 1}}",
    "file": "#" * MAX_BYTES,
}


@pytest.mark.parametrize("name", HUGE)
def test_a_huge_file_is_refused_in_little_memory(file, name):
    file.write_text(f'extends = "combined"\n{HUGE[name]}', encoding="utf-8")
    tracemalloc.start()
    try:
        with pytest.raises(MapError, match="the limit is"):
            load_house_rules(file)
        assert tracemalloc.get_traced_memory()[1] < 10 * 2**20
    finally:
        tracemalloc.stop()


def test_dots_in_a_comment_are_not_taken_for_nesting(file):
    assert loads(file, f"# Woods {'.' * 60} 150 m\n{CLUB}")
