import pytest

from deadground.cli import main
from deadground.formats.exchange import import_file
from deadground.formats.native import dgmap
from deadground.model.forces.pictures import PNG, picture_url
from tests.boards import box, make_board
from tests.formats.exchange.sources import png

GAME = make_board(
    terrain=[{"id": "fog", "kind": "smoke", "points": box(0, 0, 50, 50)}],
    units=[
        {"id": "scout", "side": "blue", "at": [100, 300], "picture": picture_url(PNG, png(2, 2))},
        {"id": "picket", "side": "red", "at": [500, 700], "arrives": 2},
    ],
    turns=[
        {"moves": {"scout": {"at": [150, 300]}, "fog": {"points": box(9, 9, 60, 60)}}},
        {"moves": {"picket": {"at": [700, 300]}}, "add": {"units": [{"id": "late", "at": [5, 5]}]}},
    ],
    conditions={"weather": "mist"},
    campaign="Spring",
)


@pytest.fixture
def export(tmp_path, capsys):
    def export(name, *options):
        dgmap.save(GAME, source := tmp_path / "game.dgmap")
        assert main(["export", str(source), "-o", str(tmp_path / name), *options]) == 0
        return tmp_path / name, capsys.readouterr().out

    return export


def test_geojson_keeps_turns_reserves_and_pictures(export):
    file, _ = export("game.geojson")
    assert import_file(file).board == GAME


def test_one_turn_says_what_it_leaves_out(export):
    file, said = export("game.geojson", "--turn", "1")
    assert [(unit.id, unit.at) for unit in import_file(file).board.units] == [("scout", (150, 300))]
    assert "2 × turn: the file holds only turn 1" in said
    assert "1 × unit in reserve" in said


def test_universal_vtt_names_all_that_it_cannot_hold(qapp, export):
    _, said = export("game.dd2vtt")
    assert all(words in said for words in ("2 × turn", "1 × unit in reserve", "conditions", "campaign"))


def test_a_game_added_to_a_map_keeps_its_reserves_and_says_that_its_turns_are_left_out(export):
    result = import_file(export("game.geojson")[0], make_board())
    assert result.board.unit("picket").arrives == 2
    assert "are added to a map: turns and campaign." in result.summary.text()
