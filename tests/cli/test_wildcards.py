"""A Windows shell passes wildcards on as they were typed."""

import json
from pathlib import Path

import pytest

from deadground.cli import main
from deadground.formats.native import dgmap
from tests.boards import make_board

FOLDER = Path("games [2]")


@pytest.fixture(autouse=True)
def maps(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    FOLDER.mkdir()
    for name in ("b", "a", "long"):
        dgmap.save(make_board(size=[100, 100], figures=[{"name": name}]), FOLDER / f"{name}.dgmap")
    (FOLDER / "notes.txt").touch()


@pytest.mark.parametrize(("pattern", "stems"), [("*.dgmap", ["a", "b", "long"]), ("?.dgmap", ["a", "b"])])
def test_check_takes_the_maps_that_match_in_order(capsys, pattern, stems):
    assert main(["check", str(FOLDER / pattern), "--json"]) == 0
    assert [Path(one["map"]).stem for one in json.loads(capsys.readouterr().out)["maps"]] == stems


def test_a_pattern_that_matches_nothing_is_named(capsys):
    assert main(["check", "*.dgmap"]) == 2
    assert capsys.readouterr().err == "deadground: *.dgmap: no such file\n"


def test_a_book_takes_the_maps_that_match_and_a_title_stays_text(qapp):
    options = ["--all-figures", "--format", "svg", "--title", "*", "-o", "book"]
    assert main(["render", str(FOLDER / "?.dgmap"), *options]) == 0
    assert sorted(file.name for file in Path("book").iterdir()) == ["a.svg", "b.svg"]
    assert "games" not in Path("book/a.svg").read_text(encoding="utf-8")


def test_one_picture_cannot_be_of_several_maps(capsys):
    assert main(["render", str(FOLDER / "*.dgmap"), "-o", "map.png"]) == 2
    assert "only --all-figures takes several maps" in capsys.readouterr().err
