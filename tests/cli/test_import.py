import pytest

from deadground.cli import main
from deadground.formats.native import dgmap
from tests.formats.exchange.sources import area, asc, cone, degrees, geojson, level_at, square


def run(*words):
    return main(["import", *map(str, words)])


def test_an_ordinary_file_needs_no_options_and_ends_with_a_summary(tmp_path, capsys):
    assert run(asc(tmp_path, cone()), "-o", tmp_path / "hill.dgmap") == 0
    assert level_at(dgmap.load(tmp_path / "hill.dgmap"), 205, 205) == 4
    assert "Made:\n  1 × map of 410 × 410 m\n  4 × contour\nAssumed:" in capsys.readouterr().out


def test_flags_reach_the_importer(tmp_path):
    file = geojson(tmp_path, area({"natural": "wood"}, square(0, 0, 1000)))
    out = tmp_path / "wood.dgmap"
    assert run(file, "-o", out, "--centre", *degrees(0, 0)[::-1], "--size", 400, 200, "--credit", "Us") == 0
    board = dgmap.load(out)
    assert board.terrain[0].bounds == pytest.approx((200, 0, 400, 100), abs=0.5)
    assert board.attribution[-1] == "Us"


def test_into_adds_to_a_map_and_leaves_that_file_alone(tmp_path):
    hill = tmp_path / "hill.dgmap"
    both = tmp_path / "both.dgmap"
    roster = tmp_path / "roster.csv"
    roster.write_text("name,x,y\nRifles,5,5")
    run(asc(tmp_path, cone()), "-o", hill)
    before = hill.read_bytes()
    assert run(roster, "--into", hill, "-o", both) == 0
    assert (len(dgmap.load(both).terrain), len(dgmap.load(both).units)) == (4, 1)
    assert hill.read_bytes() == before


def test_a_bad_file_changes_nothing(tmp_path, capsys):
    bad = tmp_path / "bad.geojson"
    out = tmp_path / "old.dgmap"
    bad.write_text('{"features": [')
    out.write_text("old")
    assert run(bad, "-o", out) == 2
    assert "bad.geojson: line 1" in capsys.readouterr().err
    assert out.read_text() == "old"


def test_the_source_is_never_written_over(tmp_path):
    file = asc(tmp_path, cone())
    assert run(file, "-o", file) == 2
    assert file.read_text().startswith("ncols")


def test_help_lists_the_formats_and_options(capsys):
    with pytest.raises(SystemExit):
        run("--help")
    text = capsys.readouterr().out
    assert "*.dd2vtt" in text
    assert "--metres-per-square METRES" in text


def test_a_map_that_is_replaced_is_kept_beside_the_new_one(tmp_path, capsys):
    out = tmp_path / "battle.dgmap"
    roster = tmp_path / "roster.csv"
    roster.write_text("name\nRifles")
    out.write_text("first")
    assert run(roster, "-o", out) == 0
    assert f"kept as {tmp_path / 'battle.old.dgmap'}. To add to a map, use --into." in capsys.readouterr().out
    second = out.read_text()
    run(asc(tmp_path, cone()), "-o", out)
    run(roster, "--into", out, "-o", out)
    kept = {file.name: file.read_text() for file in tmp_path.glob("battle.old*")}
    assert kept == {"battle.old.dgmap": "first", "battle.old-2.dgmap": second}
