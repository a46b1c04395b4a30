"""Elevation as surveys and terrain tools really publish it."""

import numpy as np
import pytest
import rasterio
from rasterio.transform import Affine

from deadground.errors import MapError
from deadground.formats.exchange import ImportOptions, import_file
from deadground.formats.exchange.earth import named_system
from tests.formats.exchange.sources import asc, cone, deep_png, level_at, tiff

UTM = Affine(10, 0, 500_000, 0, -10, 5_900_000)
FOOT = 0.3048


def assert_is_the_cone(imported, foot=100):
    """`cone()` rises 22 m, so it has four levels, about the middle of the table."""
    board = imported.board
    assert sorted({piece.level for piece in board.terrain}) == [1, 2, 3, 4]
    assert level_at(board, board.size[0] / 2, board.size[1] / 2) == 4
    assert board.place.elevation == pytest.approx(foot, abs=0.1)


@pytest.mark.parametrize(
    ("stored", "scale", "offset", "unit"),
    [
        ((cone(foot=290) * 100).astype("uint16"), 0.01, 0, None),
        ((cone(foot=0) * 2500).astype("uint16"), 0.0004, 290, "m"),
        ((cone(foot=290) * 100).astype("int32"), 1, 0, "cm"),
        ((cone(foot=290) * 1000).astype("int32"), 1, 0, "millimetre"),
        (cone(foot=290) / FOOT * 10, 0.1, 0, "US survey foot"),
    ],
)
def test_scale_offset_and_unit_apply_before_voids_are_looked_for(tmp_path, stored, scale, offset, unit):
    with rasterio.open(file := tiff(tmp_path, stored, UTM, "EPSG:32632"), "r+") as grid:
        grid.scales = [scale]
        grid.offsets = [offset]
        grid.units = [unit]
    assert_is_the_cone(import_file(file), foot=290)


def test_centimetres_that_the_file_does_not_declare_are_asked_about(tmp_path):
    file = tiff(tmp_path, cone(foot=290) * 100, UTM, "EPSG:32632")
    with pytest.raises(MapError, match=r"heights reach 31,200 m.*--height-unit"):
        import_file(file)
    assert_is_the_cone(import_file(file, options=ImportOptions(height_unit="cm")), foot=290)


@pytest.mark.parametrize(
    ("system", "metres", "doubts"),
    [
        ("EPSG:3857", 1, False),
        ("EPSG:27700+5701", 1, False),
        ("EPSG:6529", FOOT, True),
        ("EPSG:6529+6360", FOOT, False),
        ("EPSG:6529+5703", 1, False),
        ("EPSG:26913+6360", FOOT, False),
    ],
)
def test_the_coordinate_system_gives_the_unit_of_height(tmp_path, system, metres, doubts):
    tagged = import_file(tiff(tmp_path, cone() / metres, Affine(30, 0, 500_000, 0, -30, 400_000), system))
    named = import_file(
        asc(tmp_path, cone() / metres, 30, (500_000, 400_000)), None, ImportOptions(crs=system)
    )
    for imported in (tagged, named):
        assert_is_the_cone(imported)
        assert bool(imported.summary.warnings) == doubts


def test_both_codes_of_a_compound_system_are_read_from_its_urn():
    assert named_system("urn:ogc:def:crs,crs:EPSG::27700,crs:EPSG::5701") == "EPSG:27700+5701"


@pytest.mark.parametrize("west", [179.9979, -180.0021, 250])
def test_a_grid_may_run_past_the_180th_meridian(tmp_path, west):
    imported = import_file(tiff(tmp_path, cone(), Affine(1e-4, 0, west, 0, -1e-4, -16.8), "EPSG:4326"))
    assert_is_the_cone(imported)
    assert "no data" not in imported.summary.text()


def test_bounds_may_cross_the_180th_meridian(tmp_path):
    file = tiff(tmp_path, cone(), Affine(1e-4, 0, 179.99795, 0, -1e-4, 0.00205), "EPSG:4326")
    board = import_file(file, options=ImportOptions(bounds=(179.998, -0.002, -179.998, 0.002))).board
    assert board.size == pytest.approx((445.3, 442.3), abs=0.2)
    assert level_at(board, 222, 221) == 4


@pytest.mark.parametrize("pad", [0, -1, 255, 9999])
def test_a_collar_is_not_ground(tmp_path, pad):
    heights = cone()
    heights[np.add(*np.indices(heights.shape)) < 9] = pad
    imported = import_file(tiff(tmp_path, heights, UTM, "EPSG:32632"))
    assert_is_the_cone(imported)
    assert f"Cells of {pad} at the edge" in imported.summary.warnings[0]


def test_the_sea_is_not_a_collar(tmp_path):
    assert_is_the_cone(import_file(tiff(tmp_path, cone(foot=0), UTM, "EPSG:32632")), foot=0)
    cliffs = tiff(tmp_path, np.where(cone() > 100, cone(), 0), UTM, "EPSG:32632")
    assert import_file(cliffs, options=ImportOptions(nodata=-9999)).board.place.elevation == 0


@pytest.mark.parametrize("layout", ["h", "ha", "hhh", "hhha", "h00"])
def test_a_16_bit_height_map_keeps_its_depth_whatever_its_channels(tmp_path, layout):
    # Its high bytes take only three values.
    heights = cone(foot=30_000, rise=500)
    channels = {"h": heights, "a": np.full_like(heights, 65_535), "0": 0 * heights}
    file = deep_png(tmp_path, [channels[letter] for letter in layout])
    board = import_file(file, options=ImportOptions(size=(410, 410), relief=22)).board
    radii = [(piece.shape.area / np.pi) ** 0.5 for piece in board.terrain]
    assert radii == pytest.approx([200 * (1 - level * 5 / 22) for level in (1, 2, 3, 4)], abs=2)


def test_transparent_parts_of_a_height_map_are_not_low_ground(tmp_path):
    heights = cone(foot=30_000, rise=500)
    alpha = np.full((41, 41), 65_535)
    heights[:4] = 0
    alpha[:4] = 0
    options = ImportOptions(size=(410, 410), relief=22)
    board = import_file(deep_png(tmp_path, [heights, alpha]), options=options).board
    assert [level_at(board, x, 205) for x in (400, 125, 205)] == [0, 2, 4]
