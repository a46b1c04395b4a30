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
