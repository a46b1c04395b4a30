import base64
import io
import json

import pytest
from PIL import Image

from deadground.errors import MapError
from deadground.formats.exchange import ImportOptions, export_file, import_file
from tests.boards import box, make_board
from tests.formats.exchange.sources import png


def points(*pairs):
    return [{"x": x, "y": y} for x, y in pairs]


def vtt(folder, name="room.dd2vtt", **fields):
    resolution = {"map_origin": {"x": 2, "y": 12}, "map_size": {"x": 10, "y": 8}, "pixels_per_grid": 4}
    image = base64.b64encode(png(40, 32)).decode()
    (folder / name).write_text(
        json.dumps({"format": 0.2, "resolution": resolution, "image": image, **fields})
    )
    return folder / name


def test_walls_are_measured_from_the_origin_and_really_block(tmp_path):
    file = vtt(tmp_path, line_of_sight=[points((4, 13), (4, 13), (4, 16))])
    board = import_file(file).board
    assert (board.size, board.backdrop.size, board.metres_per_inch) == ((15, 12), (15, 12), 1.5)
    assert [(wall.kind, wall.height, wall.points) for wall in board.terrain] == [
        ("wall", 10, ((3, 1.5), (3, 6)))
    ]
    (wall,) = import_file(file, options=ImportOptions(metres_per_square=2, wall_height=3)).board.terrain
    assert (wall.height, wall.points) == (3, ((4, 2), (4, 8)))


def test_walls_outside_the_picture_or_of_no_length_are_counted(tmp_path):
    walls = [points((50, 14), (51, 14)), points((5, 15), (5, 15)), points((10, 14), (20, 14)), []]
    imported = import_file(vtt(tmp_path, line_of_sight=walls))
    assert [wall.bounds for wall in imported.board.terrain] == [(12, 3, 15, 3)]
    assert imported.summary.skipped == {"wall: it lies outside the picture": 1, "wall: it has no length": 2}


def test_a_portal_blocks_unless_it_is_open(tmp_path):
    states = ({"closed": True}, {"closed": False}, {})
    portals = [{"bounds": points((3 + x, 13), (3 + x, 14)), **state} for x, state in enumerate(states)]
    imported = import_file(vtt(tmp_path, format="1.0", portals=portals))
    assert [door.points[0][0] for door in imported.board.terrain] == [1.5, 4.5]
    assert imported.summary.skipped == {"portal: it is open": 1}


def test_an_object_that_nearly_closes_is_closed(tmp_path):
    pillar = points((4, 14), (5, 14), (5, 15), (4.02, 14.03))
    screen = points((7, 14), (8, 14), (8, 15))
    board = import_file(vtt(tmp_path, objects_line_of_sight=[pillar, screen])).board
    assert [wall.shape.is_closed for wall in board.terrain] == [True, False]


def test_an_outdoor_map_is_just_its_picture_whatever_its_ending(tmp_path):
    imported = import_file(vtt(tmp_path, "field.json", line_of_sight=None))
    assert base64.b64decode(imported.board.backdrop.image) == png(40, 32)
    assert "no walls" in imported.summary.text()


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"line_of_sight": [[{"x": 1}]]}, r"line_of_sight\[0\]\[0\].y: is missing"),
        ({"resolution": {"map_size": {"x": 0, "y": 4}}}, "must be above 0"),
    ],
)
def test_a_broken_file_is_refused_with_the_field(tmp_path, fields, cause):
    with pytest.raises(MapError, match=cause):
        import_file(vtt(tmp_path, **fields))


def test_an_export_has_what_other_programs_need(tmp_path):
    terrain = [
        {"kind": "building", "points": box(100, 100, 200, 150)},
        {"kind": "wall", "height": 1, "points": [[0, 0], [50, 50]]},
        {"kind": "contour", "points": box(0, 0, 90, 90)},
    ]
    board = make_board(size=[510, 300], terrain=terrain, units=[{"at": [5, 5]}], attribution=["A survey"])
    summary = export_file(board, file := tmp_path / "out.dd2vtt", png)
    document = json.loads(file.read_text())
    pixels = document["resolution"]["pixels_per_grid"]
    assert (document["format"], document["portals"], document["lights"]) == (0.3, [], [])
    assert document["resolution"]["map_origin"] == {"x": 0, "y": 0}
    assert document["resolution"]["map_size"] == {"x": 11, "y": 6}
    assert document["line_of_sight"] == [points((2, 2), (4, 2), (4, 3), (2, 3), (2, 2))]
    image = Image.open(io.BytesIO(base64.b64decode(document["image"])))
    assert image.size == (11 * pixels, 6 * pixels)
    assert [image.getpixel((x * pixels, 0)) for x in (10.1, 10.3)] == [(0, 128, 0), (255, 255, 255)]
    assert summary.skipped.total() == 3
    back = import_file(file).board
    assert (back.terrain[0].bounds, back.attribution) == ((100, 100, 200, 150), ("A survey",))


def test_doors_go_back_out_as_portals(tmp_path):
    board = import_file(vtt(tmp_path, portals=[{"bounds": points((3, 13), (3, 14))}])).board
    export_file(board, file := tmp_path / "out.uvtt", png)
    (portal,) = json.loads(file.read_text())["portals"]
    assert (portal["bounds"], portal["position"]) == (points((1, 1), (1, 2)), {"x": 1, "y": 1.5})


@pytest.mark.parametrize(
    ("image", "cause"),
    [
        ("maps/hall.webp", 'is only a link to "maps/hall.webp"'),
        ("bm90IGEgcGljdHVyZQ==", "is not a PNG"),
        (base64.b64encode(png(400, 300)[:90]).decode(), "cut short"),
        (base64.b64encode(png(1000, 1001)).decode(), "too large"),
        ({"src": "é"}, "is not base64"),
    ],
    ids=range(5),
)
def test_an_unusable_picture_does_not_cost_the_walls(tmp_path, monkeypatch, image, cause):
    monkeypatch.setattr("deadground.formats.images.MAX_PIXELS", 10**6)
    imported = import_file(vtt(tmp_path, image=image, line_of_sight=[points((4, 13), (4, 16))]))
    assert (len(imported.board.terrain), imported.board.backdrop) == (1, None)
    assert cause in imported.summary.warnings[0]


@pytest.mark.parametrize(("side", "warns"), [(14, True), (16, False)])
def test_an_export_with_short_walls_advises_on_foundrys_fidelity(tmp_path, side, warns):
    board = make_board(size=[200, 100], terrain=[{"kind": "building", "points": box(9, 9, 9 + side, 60)}])
    assert ("Fidelity" in export_file(board, tmp_path / "out.dd2vtt", png).text()) == warns
