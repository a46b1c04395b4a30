import json

import pytest

import deadground
from deadground.formats.exchange import import_file
from tests.editor.driver import enter_file, push
from tests.editor.importing.hands import importing, summary

HOUSE = {"kind": "building", "points": [[100, 0], [150, 0], [150, 150], [100, 150]]}
UNITS = [{"id": "mine", "side": "blue", "at": [50, 50]}, {"id": "lurker", "side": "red", "at": [600, 50]}]


def export(editor, name, file):
    texts = []

    def read(dialog):
        texts.append(summary(dialog))
        push(dialog, "Close")

    with editor.answering(enter_file(file), read):
        editor.menu("File", "Export for other tools", name)
    return texts[0]


def test_geojson_imports_back_unchanged(editor, tmp_path):
    editor.open(terrain=[HOUSE], units=UNITS)
    export(editor, "GeoJSON", tmp_path / "out")
    assert import_file(tmp_path / "out.geojson").board == editor.board


def test_geojson_keeps_the_whole_game_and_universal_vtt_says_that_it_does_not(editor, tmp_path):
    units = [UNITS[0], UNITS[1] | {"arrives": 1}]
    editor.open(size=[700, 200], units=units, turns=[{"moves": {"mine": {"at": [60, 60]}}}])
    export(editor, "GeoJSON", tmp_path / "out")
    assert import_file(tmp_path / "out.geojson").board == editor.document.game
    assert "1 × unit in reserve" in export(editor, "Universal VTT", tmp_path / "out")


def test_an_export_as_one_side_leaks_nothing(editor, tmp_path):
    note = {"kind": "text", "points": [[600, 60]], "text": "the lurker waits"}
    checks = {"dismissed": [{"code": "outside-zone", "ids": ["lurker"]}]}
    editor.open(terrain=[HOUSE], units=UNITS, annotations=[note], checks=checks, orders="lurker is east")
    editor.document.view_as("blue")
    assert "only what is known to Blue" in export(editor, "GeoJSON", file := tmp_path / "out.geojson")
    assert "lurker" not in file.read_text()
    assert [unit.id for unit in import_file(file).board.units] == ["mine"]


def test_universal_vtt_has_the_walls_and_says_what_it_left_out(editor, tmp_path):
    editor.open(size=[300, 200], terrain=[HOUSE], units=UNITS[:1])
    assert "1 × unit: the format has no tokens" in export(editor, "Universal VTT", tmp_path / "out")
    (wall,) = json.loads((tmp_path / "out.dd2vtt").read_text())["line_of_sight"]
    assert {(point["x"], point["y"]) for point in wall} == {(2, 0), (3, 0), (3, 3), (2, 3)}


def test_an_export_that_cannot_be_written_says_so(editor, tmp_path):
    with editor.answering(enter_file(tmp_path / "out.txt")):
        editor.menu("File", "Export for other tools", "GeoJSON")
    editor.settle()
    assert "cannot export a file ending in" in editor.banners[0]
    assert not list(tmp_path.iterdir())


def test_a_unit_placed_in_a_small_dungeon_is_stopped_by_its_walls(editor, tmp_path):
    wall = [{"x": 5, "y": 0}, {"x": 5, "y": 6}]
    dungeon = {"resolution": {"map_size": {"x": 10, "y": 10}}, "line_of_sight": [wall]}
    (file := tmp_path / "cell.dd2vtt").write_text(json.dumps(dungeon))
    importing(editor, file)
    editor.keys("U")
    editor.drag((5, 3), (7, 3))
    (unit,) = editor.board.units
    assert unit.at == pytest.approx((5, 3), abs=0.05)
    assert unit.radius < 1
    seen = deadground.view(editor.board, unit.id).contains([7, 10, 7], [5, 3, 13])
    assert list(seen) == [True, False, True]
    assert editor.settle().shades
