import pytest
import shapely

from deadground.errors import MapError
from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.model.geometry import contains_xy, covers_xy
from tests.boards import box, make_board


@pytest.fixture
def board():
    return make_board(
        sides=[{"id": "red", "name": "Guards"}],
        terrain=[{"id": "start", "kind": "zone", "side": "free-french", "points": box(0, 0, 9, 9)}],
        units=[{"id": "panther", "side": "grey", "at": [1, 1]}, {"id": "t34-2", "side": "red", "at": [2, 2]}],
    )


def test_an_unknown_unit_gets_the_nearest_name(board):
    with pytest.raises(MapError, match='no unit "panter"; did you mean "panther"'):
        board.unit("panter")


def test_replacing_a_unit_leaves_the_old_map_and_the_terrain_alone(board):
    moved = board.replacing([board.unit("panther").replace(at=(5, 5))])
    assert (moved.unit("panther").at, board.unit("panther").at) == ((5, 5), (1, 1))
    assert moved.terrain is board.terrain


def test_added_things_get_ids_of_their_own(board):
    bigger, ids = board.adding([*board.units, *board.units, board.terrain[0], Unit(id="new", at=(3, 3))])
    assert ids == ["grey-panther", "red-t34-2", "grey-panther-2", "red-t34-3", "start-2", "new"]
    assert bigger.without(ids) == board


def test_a_removed_thing_is_no_longer_found(board):
    assert board.find("start") is board.terrain[0]
    assert board.without(["start"]).find("start") is None


def test_sides_come_from_declarations_units_and_zones(board):
    assert [board.side(side).name for side in board.side_ids] == ["Guards", "Grey", "Free french"]
    assert [unit.id for unit in board.enemies_of("red")] == ["panther"]


def test_a_checked_change_is_read_as_a_file_would_be(board):
    panther = board.unit("panther")
    assert panther.checked(type="Heavy Weapon").type == "heavy-weapon"
    with pytest.raises(MapError, match="radius: must be at least 0, not -1"):
        panther.checked(radius=-1)


def test_a_units_defaults_follow_its_type_and_facing():
    tank = Unit(id="a", at=(0, 0), type="afv", facing=90)
    squad = Unit(id="b", at=(0, 0), height=0, turret=0)
    assert (tank.stature, tank.turret_bearing, tank.armament.kind) == (2.4, 90, "rifle")
    assert (squad.stature, squad.replace(height=None).stature, squad.replace(facing=90).turret_bearing) == (
        0,
        1.7,
        0,
    )


def test_a_map_made_from_another_finds_things_and_sides_as_one_read_afresh(board):
    edits = [
        lambda it: it.replacing([it.units[0].replace(at=(7, 7))]),
        lambda it: it.replacing([it.units[0].replace(side="green"), it.terrain[0].replace(side="grey")]),
        lambda it: it.replacing([Unit(id="stranger", side="white", at=(0, 0))]),
        lambda it: it.replace(units=it.units[::-1]),
        lambda it: it.replace(sides=()),
        lambda it: it.adding([it.terrain[0].replace(side="pink"), it.units[0]])[0],
        lambda it: it.renaming("panther", "tiger"),
        lambda it: it.without(["t34-2", "start"]),
    ]
    names = ("panther", "tiger", "t34-2", "t34-3", "start", "start-2", "stranger")
    for edit in edits:
        board = edit(board)
        afresh = Board.read(board.fields())
        assert list(map(board.find, names)) == list(map(afresh.find, names))
        assert board.side_ids == afresh.side_ids
    assert board.side_ids == ("green", "red", "pink")


def test_only_a_deployment_zone_with_no_name_is_labelled_by_its_side(board):
    zone = board.terrain[0]
    things = (
        zone,
        zone.replace(side="red"),
        zone.replace(name="Start"),
        zone.replace(side=None),
        board.units[1],
    )
    labels = ["Free french deployment", "Guards deployment", "Start", "start", "t34-2"]
    assert list(map(board.label_of, things)) == labels


def test_asking_about_points_leaves_a_shared_shape_unprepared():
    square = shapely.box(0, 0, 10, 10)
    assert covers_xy(square, 10, 5) and not contains_xy(square, 10, 5)
    assert covers_xy(square, [5, 11], [5, 5]).tolist() == [True, False]
    assert not shapely.is_prepared(square)
