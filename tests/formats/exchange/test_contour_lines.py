import math

import pytest

from deadground.errors import MapError
from deadground.formats.exchange import ImportOptions, import_file
from tests.formats.exchange.sources import area, circle, feature, geojson, level_at, line, on_map, path


def levels(board, *points):
    return [level_at(board, *on_map(board, *point)) for point in points]


def hill(properties):
    return [line(properties(step), circle(400 - 100 * step)) for step in range(3)]


def test_rings_become_levels_with_one_between_each_pair(tmp_path):
    imported = import_file(
        geojson(tmp_path, *hill(lambda step: {"ID": step + 1, "PROP_VALUE": 110 + 10 * step}))
    )
    board = imported.board
    assert levels(board, (390, 390), (0, 380), (0, 320), (0, 280), (0, 220), (0, 0)) == [0, 1, 2, 3, 4, 5]
    radii = {piece.level: math.sqrt(piece.shape.area / math.pi) for piece in board.terrain}
    assert [radii[1], radii[3], radii[5]] == pytest.approx([400, 300, 200], abs=1.5)
    assert board.place.elevation == 105
    assert '"PROP_VALUE"' in imported.summary.text()


def test_open_lines_cut_into_pieces_make_a_slope(tmp_path):
    halves = [
        line({"elev": 20 + x / 20}, path((x, south), (x + 30, south + 150), (x, south + 300))[::turn])
        for x in (0, 200, 400)
        for south, turn in ((0, 1), (300, -1))
    ]
    board = import_file(geojson(tmp_path, *halves)).board
    assert levels(board, (5, 150), (60, 150), (250, 300), (425, 300)) == [0, 1, 3, 5]


def test_a_ring_is_a_knoll_or_a_dip_by_the_ground_round_it(tmp_path):
    sides = [line({"z": z}, path((x, -300), (x, 300))) for x, z in ((-300, 20), (300, 25))]
    rings = [line({"z": 25}, circle(50, 0, 150)), line({"z": 20}, circle(50, 0, -150))]
    board = import_file(geojson(tmp_path, *sides, *rings)).board
    assert levels(board, (0, 150), (0, 0), (0, -150)) == [2, 1, 0]


def test_a_lone_ring_is_a_hill(tmp_path):
    board = import_file(geojson(tmp_path, area({"height": 50}, circle(100)))).board
    assert levels(board, (0, 0), (95, 95)) == [1, 0]


@pytest.mark.parametrize(
    "properties",
    [
        lambda step: {"fid": step, "wert": 10 * step, "Shape_Length": 3.3 + step},
        lambda step: {"Höhe": f"{10 * step},0 m", "class": step},
        lambda step: {"ELEV_FT": 10 * step / 0.3048},
    ],
)
def test_the_height_field_is_found_by_itself(tmp_path, properties):
    assert levels(import_file(geojson(tmp_path, *hill(properties))).board, (0, 0)) == [5]


def test_heights_may_be_third_coordinates(tmp_path):
    rings = [line({}, [[*point, 10 * step] for point in circle(400 - 100 * step)]) for step in range(3)]
    assert levels(import_file(geojson(tmp_path, *rings)).board, (0, 0)) == [5]


def test_two_likely_fields_need_a_choice(tmp_path):
    file = geojson(tmp_path, *hill(lambda step: {"a": 10 * step, "b": 5 * step}))
    with pytest.raises(MapError, match="could be in a, b; name the field"):
        import_file(file)
    assert levels(import_file(file, options=ImportOptions(height_field="B")).board, (0, 0)) == [3]


def test_what_has_no_height_is_counted_and_the_credit_kept(tmp_path):
    others = [line({"elev": None}, circle(50)), feature("Point", [10, 53], {"elev": 31})]
    file = geojson(tmp_path, *hill(lambda step: {"elev": 10 * step}), *others, attribution="A survey")
    imported = import_file(file, options=ImportOptions(credit="Traced by us"))
    assert imported.summary.skipped == {"line: it has no height": 1, "point: only lines give heights": 1}
    assert imported.board.attribution == ("A survey", "Traced by us")


def test_lines_with_no_heights_are_refused(tmp_path):
    with pytest.raises(MapError, match="neither OpenStreetMap features nor contour lines"):
        import_file(geojson(tmp_path, *hill(lambda step: {"name": "ring"})))
