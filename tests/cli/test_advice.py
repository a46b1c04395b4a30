"""`route`, `site` and `screen` on the command line."""

import json

import pytest

import deadground
from deadground.cli import main
from tests.analysis.scenarios import area, unit
from tests.boards import make_board


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    terrain = [area("home", "zone", 0, 0, 300, 300), area("lake", "water", 900, -9, 950, 2009)]
    units = [unit("t", "blue", 100, 1000, move=300), unit("e", "red", 1500, 1000)]
    deadground.save(make_board(rules="true-sight", terrain=terrain, units=units), "in.dgmap")
    return lambda words: (main(words.split()), *capsys.readouterr())


def test_a_route_is_printed_saved_and_then_screened(run):
    status, out, _ = run("route in.dgmap t 700,1000 --json -o in.dgmap")
    way = json.loads(out)
    assert (status, way["points"], way["exposed"]) == (0, [[100, 1000], [700, 1000]], 600)
    assert deadground.load("in.old.dgmap").unit("t").route == ()
    assert (
        "1 round, on turn 1: never seen instead of 600 m"
        in run('screen in.dgmap t --rounds 2 --width 2" -o out.dgmap')[1]
    )
    assert run("route out.dgmap t 700,1000")[1].startswith("t: 2 turns; never seen.")


def test_a_unit_is_sited(run):
    assert "In the open, seeing e." in run("site in.dgmap t --within home --watch e -o out.dgmap")[1]
    assert max(deadground.load("out.dgmap").unit("t").at) < 300


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("route in.dgmap t e", "t has no way through to e"),
        ("site in.dgmap t --within lake", "lake has too little room where t can stand"),
        ("site in.dgmap t --within home --hidden-from x", 'no unit, group or terrain "x"'),
        ("screen in.dgmap t", "t has no route"),
        ("screen in.dgmap t --width wide", '--width: "wide" is not a length'),
    ],
)
def test_a_question_with_no_answer_names_the_cause_and_writes_nothing(run, tmp_path, words, cause):
    status, _, error = run(f"{words} -o out.dgmap")
    assert (status, cause in error, (tmp_path / "out.dgmap").exists()) == (2, True, False)
