"""Choosing the table, the scale and the bearing, and placing ground that has no coordinates."""

import numpy as np
import pytest

from deadground.errors import MapError
from deadground.formats.exchange import ImportOptions, export_file, import_file
from tests.boards import make_board
from tests.formats.exchange.sources import (
    area,
    asc,
    cone,
    degrees,
    geojson,
    level_at,
    line,
    path,
    png,
    square,
)


@pytest.fixture
def place(tmp_path):
    """A field 900 m square, with a hedge that runs 200 m north-east from its middle."""
    hedge = line({"barrier": "hedge"}, path((0, 0), (200 / 2**0.5, 200 / 2**0.5)))
    return geojson(tmp_path, area({"landuse": "meadow"}, square(-450, -450, 900)), hedge)


def hedge_of(board):
    return np.ravel(board.terrain[-1].points) - np.tile(board.size, 2) / 2


@pytest.mark.parametrize(
    ("options", "size", "inch"),
    [
        ({"table": (72, 48)}, (900, 600), 12.5),
        ({"table": (72, 48), "crop": (90, 210, 810, 690)}, (720, 480), 10),
        ({"table": (48, 48), "scale": 10}, (480, 480), 10),
        ({"table": (72, 48), "scale": 10, "centre": degrees(0, 0)[::-1]}, (720, 480), 10),
        ({"scale": 25}, (900, 900), 25),
    ],
)
def test_the_frame_goes_on_the_chosen_table(place, options, size, inch):
    board = import_file(place, options=ImportOptions(**options)).board
    assert (*board.size, board.metres_per_inch) == pytest.approx((*size, inch), rel=0.001)
    assert hedge_of(board) == pytest.approx([0, 0, 141.4, -141.4], abs=0.5)
    if "table" in options:
        assert np.divide(board.size, board.metres_per_inch) == pytest.approx(options["table"])


def test_a_turned_table_has_no_blank_corners(place):
    board = import_file(place, options=ImportOptions(table=(72, 48), bearing=45)).board
    assert board.metres_per_inch == pytest.approx(900 * 2**0.5 / (72 + 48), rel=0.001)
    assert board.terrain[0].shape.area == pytest.approx(board.size[0] * board.size[1], rel=0.002)


def test_a_picture_goes_on_the_chosen_table(tmp_path):
    (file := tmp_path / "photo.png").write_bytes(png(60, 40))
    board = import_file(file, options=ImportOptions(table=(72, 48), scale=1.5)).board
    assert (board.size, board.backdrop.size, board.metres_per_inch) == ((108, 72), (108, 72), 1.5)


@pytest.mark.parametrize("frame", [{}, {"size": (600, 500)}, {"centre": degrees(0, 0)[::-1]}])
@pytest.mark.parametrize(("bearing", "end"), [(45, (0, -200)), (135, (-200, 0)), (-45, (200, 0))])
def test_the_bearing_points_up_the_table(place, frame, bearing, end):
    board = import_file(place, options=ImportOptions(bearing=bearing, **frame)).board
    assert hedge_of(board) == pytest.approx([0, 0, *end], abs=0.5)


def test_later_files_line_up_with_a_turned_map(place, tmp_path):
    turned = import_file(place, options=ImportOptions(bearing=45)).board
    assert hedge_of(import_file(place, turned).board) == pytest.approx([0, 0, 0, -200], abs=0.5)
    export_file(turned, tmp_path / "out.geojson")
    north_up = import_file(tmp_path / "out.geojson", import_file(place).board).board
    assert hedge_of(north_up) == pytest.approx([0, 0, 141.4, -141.4], abs=0.5)


def test_ground_with_no_coordinates_turns_too(tmp_path):
    high_in_the_north = asc(tmp_path, [[20] * 4, [10] * 4, [0] * 4, [0] * 4])
    board = import_file(high_in_the_north, options=ImportOptions(bearing=90)).board
    assert [level_at(board, x, 20) for x in (1, 14, 39)] == [4, 2, 0]


@pytest.mark.parametrize(
    ("options", "bounds"),
    [({"at": (600, 100)}, (650.5, 150.5, 959.5, 459.5)), ({"fit": True}, (202, 101, 1438, 719))],
)
def test_ground_with_no_coordinates_is_placed_or_fitted(tmp_path, options, bounds):
    board = import_file(asc(tmp_path, cone()), make_board(size=[1640, 820]), ImportOptions(**options)).board
    assert board.size == (1640, 820)
    assert board.terrain[0].bounds == pytest.approx(bounds, abs=4)


def test_options_that_cannot_apply_are_refused(place):
    for into, options, cause in [
        (None, {"fit": True}, "--fit applies only to an addition"),
        (make_board(), {"table": (72, 48)}, "--table applies only to a new map"),
        (import_file(place).board, {"bearing": 10}, "leave out --bearing"),
    ]:
        with pytest.raises(MapError, match=cause):
            import_file(place, into, ImportOptions(**options))
