"""No command loses a map or a kit."""

import pytest

import deadground
from deadground.cli import main
from tests.analysis.scenarios import EAST, WEST, area
from tests.boards import make_board


def run(*words):
    return main([str(word) for word in words])


@pytest.fixture
def source(tmp_path):
    board = make_board(size=[2000, 1000], terrain=[WEST, EAST, area("wood", "woods", 900, 400, 1100, 600)])
    deadground.save(board, path := tmp_path / "source.dgmap")
    return path


@pytest.mark.parametrize(
    "command", [("generate", "--into"), ("balance",), ("buildable",)], ids=lambda words: words[0]
)
def test_the_file_that_is_replaced_is_kept_however_often_the_command_runs(command, source, tmp_path, capsys):
    (out := tmp_path / "club.dgkit").write_text("my kit")
    for _ in range(2):
        assert run(*command, source, "-o", out) in (0, 1)
    assert {file.name: file.read_text() for file in tmp_path.glob("club.old*")} == {
        "club.old.dgkit": "my kit"
    }
    assert capsys.readouterr().out.count("kept as") == 1


def test_an_export_keeps_a_map_with_an_odd_name_but_not_an_earlier_export(source, tmp_path):
    out = tmp_path / "map.geojson"
    out.write_bytes(text := source.read_text().encode("utf-16"))
    assert run("export", source, "-o", out) == 0
    deadground.save(make_board(), source)
    assert run("export", source, "-o", out) == 0
    assert [file.read_bytes() for file in tmp_path.glob("map.old*")] == [text]


def test_a_command_that_fails_leaves_no_copy(source, tmp_path):
    assert run("balance", tmp_path / "absent.dgmap", "-o", source) == 2
    assert list(tmp_path.iterdir()) == [source]
