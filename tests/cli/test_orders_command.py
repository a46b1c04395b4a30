from pathlib import Path

import pytest

import deadground
from deadground.cli import main
from tests.games import game


@pytest.fixture
def run(tmp_path, capsys, monkeypatch, qapp):
    monkeypatch.chdir(tmp_path)
    deadground.save(game().replace(size=(2000, 1400)), "game.dgmap")
    Path("blue.txt").write_text("Side: blue\nTurn: 4\n“Post”: move 2” south", encoding="cp1252")
    Path("red.txt").write_text("Side: Red\nScout: fire", encoding="utf-16")
    return lambda *words: (main(words), *capsys.readouterr())


def test_orders_add_a_turn_and_every_side_gets_its_own_files(run):
    told = ("--tell", "red", "Your radio is dead.")
    assert run("orders", "game.dgmap", "blue.txt", "red.txt", "-o", "next.dgmap", *told)[0] == 0
    board = deadground.at_turn(deadground.load("next.dgmap"), 4)
    assert (board.unit("post").at, board.unit("scout").fired) == ((500, 1050), True)
    assert run("report", "next.dgmap", "-o", "post", "--every-side", "--theme", "colour")[0] == 0
    files = {path.name: path.read_bytes() for path in Path("post").iterdir()}
    assert files.keys() == {
        f"{side}-turn-4.{kind}" for side in ("blue", "red") for kind in ("html", "png", "txt")
    }
    assert {name for name in files if b"radio" in files[name]} == {"red-turn-4.html", "red-turn-4.txt"}


def test_every_fault_is_listed_and_nothing_is_written(run):
    Path("red.txt").write_text("Side: red\nTurn: 3\nScout: fire\nPost: halt")
    status, _, error = run("orders", "game.dgmap", "blue.txt", "red.txt", "blue.txt", "-o", "next.dgmap")
    assert (status, Path("next.dgmap").exists()) == (2, False)
    assert [line.split(";")[0] for line in error.splitlines()] == [
        "deadground: red.txt: line 2: these orders are for turn 3, but the next turn is 4",
        'red.txt: line 4: this side has no unit "Post" on the table',
        "blue.txt: is from the same side as blue.txt",
    ]


def test_the_turn_s_spotting_dice_are_rolled(run):
    table = {"use": "table", "dice": "d6", "bands": ["100 in"], "needs": {"any": {"open": [4]}}}
    deadground.save(game().checked(house_rules={"spotting": table}), "game.dgmap")
    Path("blue.txt").write_text("Side: blue\nPost: move (900, 1200)")
    assert run("orders", "game.dgmap", "blue.txt", "-o", "next.dgmap", "--seed", "1")[0] == 0
    assert deadground.load("next.dgmap").turns[3].rolls["blue"]["scout"] in range(1, 7)
