import base64
import json

import pyogrio
import pytest
import shapely.geometry

from deadground.formats.exchange import export_file, import_file
from tests.boards import box, make_board
from tests.formats.exchange.sources import LATITUDE, LONGITUDE, degrees, png

PLACE = {"longitude": LONGITUDE, "latitude": LATITUDE, "at": [0, 1000], "elevation": 12.5}


def scenario(**fields):
    return make_board(
        name="Mühle “north”",
        rules="contours",
        house_rules={"relief": {"chart": "printed"}},
        conditions={"time": "06:10", "weather": "mist", "tide": "low"},
        attribution=["A survey", "Another"],
        backdrop={"size": [10, 10], "image": base64.b64encode(png(2, 2)).decode()},
        campaign={"turn": 3, "umpire": None},
        terrain=[
            {
                "kind": "woods",
                "points": box(100, 100, 400.123456789, 400),
                "holes": [box(200, 200, 250, 250)],
            },
            {"kind": "hedge", "points": [[0, 1000], [1 / 3, 700]], "note": None},
            {"kind": "contour", "level": -1, "points": [[0, 0], [90, 90], [90, 0], [0, 90]]},
        ],
        units=[{"id": "t34", "at": [300, 600], "weapon": {"kind": "gun"}, "route": [[1, 2]], "morale": 7}],
        **fields,
    )


@pytest.fixture
def file(tmp_path):
    return tmp_path / "out.geojson"


@pytest.mark.parametrize("board", [scenario(), scenario(place=PLACE), make_board()])
def test_a_map_imports_back_unchanged(file, board):
    export_file(board, file)
    assert import_file(file).board == board


def test_mapping_software_finds_each_thing_in_its_place(file):
    export_file(scenario(place=PLACE), file)
    document = json.loads(file.read_text(encoding="utf-8"))
    wood, *_, unit = (shapely.geometry.shape(feature["geometry"]) for feature in document["features"])
    assert unit.coords[0] == pytest.approx(degrees(300, 400), abs=1e-6)
    assert (wood.exterior.is_ccw, wood.interiors[0].is_ccw) == (True, False)
    assert document["attribution"] == "A survey; Another"
    assert pyogrio.read_info(file)["features"] == 4


def test_a_feature_moved_in_mapping_software_comes_back_moved(file):
    board = scenario(place=PLACE)
    export_file(board, file)
    document = json.loads(file.read_text(encoding="utf-8"))
    document["features"][-1]["geometry"]["coordinates"] = degrees(500, 100)
    file.write_text(json.dumps(document))
    back = import_file(file).board
    assert back.units[0].at == pytest.approx((500, 900), abs=0.1)
    assert back.terrain == board.terrain


def test_an_export_lines_up_with_another_map_of_the_place(file):
    export_file(scenario(place=PLACE), file)
    other = make_board(place={**PLACE, "at": [50, 900]}, units=[{"id": "t34", "at": [1, 1]}])
    board = import_file(file, other).board
    assert [(unit.id, unit.at) for unit in board.units] == [("t34", (1, 1)), ("t34-2", (350, 500))]
    assert board.conditions == other.conditions


@pytest.mark.parametrize("to_multi", [False, True])
def test_a_map_survives_a_pass_through_gdal(file, to_multi):
    requirements = {"musts": [{"observer": "t34", "target": "scout", "seen": True}]}
    board = scenario(place=PLACE, checks=requirements)
    board = board.checked(units=[*board.units, {"id": "scout", "at": [5, 5], "status": ["fired"]}])
    export_file(board, file)
    ours = json.loads(file.read_text(encoding="utf-8"))
    meta, _, shapes, columns = pyogrio.raw.read(file, columns=["id", "kind", "level", "weapon"])
    options = {"geometry_type": "Unknown", "crs": meta["crs"], "layer_options": {"ID_FIELD": "id"}}
    pyogrio.raw.write(file, shapes, columns, meta["fields"], promote_to_multi=to_multi, **options)
    theirs = json.loads(file.read_text(encoding="utf-8"))
    assert "id" not in theirs["features"][0]["properties"]
    assert theirs["features"][0]["geometry"]["type"].startswith("Multi") == to_multi
    # ogr2ogr carries a member that it does not know across, but pyogrio does not.
    file.write_text(json.dumps(theirs | {"deadground": ours["deadground"]}))
    back = import_file(file).board
    assert (list(back.things), back.checks) == (list(board.things), board.checks)
    assert back.terrain[0].shape.symmetric_difference(board.terrain[0].shape).area < 1
    assert [(unit.at, unit.weapon) for unit in back.units] == [(unit.at, unit.weapon) for unit in board.units]
    assert not any(thing.model_extra for thing in back.things.values())


def test_a_feature_of_several_parts_becomes_several_pieces(file):
    export_file(scenario(place=PLACE), file)
    document = json.loads(file.read_text(encoding="utf-8"))
    hedge = document["features"][1]
    parts = [hedge["geometry"]["coordinates"], [degrees(10, 10), degrees(90, 10)]]
    hedge["geometry"] = {"type": "MultiLineString", "coordinates": parts}
    file.write_text(json.dumps(document))
    hedges = [piece for piece in import_file(file).board.terrain if piece.kind == "hedge"]
    assert [(piece.id, round(piece.shape.length)) for piece in hedges] == [("hedge-1", 300), ("hedge-2", 80)]


def test_an_added_ruin_is_not_linked_to_one_that_the_map_has(file):
    ruin = [{"kind": kind, "link": "ruin-1", "points": box(0, 0, 9, 9)} for kind in ("ruin", "floor")]
    export_file(make_board(terrain=ruin), file)
    joined = import_file(file, make_board(terrain=ruin)).board
    assert [piece.link for piece in joined.terrain] == ["ruin-1", "ruin-1", "ruin-2", "ruin-2"]


def test_an_added_group_does_not_take_the_id_of_a_unit_that_a_turn_adds(file):
    export_file(make_board(units=[{"id": "a", "at": [1, 1], "group": "late"}]), file)
    into = make_board(turns=[{"add": {"units": [{"id": "late", "at": [5, 5]}]}}])
    assert list(import_file(file, into).board.members) == ["late-2"]


def test_an_export_added_to_a_map_brings_its_groups_and_terrain_types(file):
    board = make_board(
        terrain_types={"maize": {"sight": "depth", "depth": 9, "height": 2}},
        terrain=[{"kind": "maize", "points": box(0, 0, 9, 9)}],
        units=[{"id": "a", "at": [1, 1], "group": "squad"}],
    )
    export_file(board, file)
    joined = import_file(file, make_board(units=[{"id": "b", "at": [5, 5], "group": "squad"}])).board
    assert ([unit.group for unit in joined.units], joined.terrain[0].kind) == (["squad", "squad-2"], "maize")
