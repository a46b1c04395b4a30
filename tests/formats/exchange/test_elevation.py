import math

import numpy as np
import pytest
import rasterio
import shapely
from PIL import Image
from rasterio.transform import Affine

from deadground.errors import MapError
from deadground.formats.elevation.surface import filled
from deadground.formats.exchange import ImportOptions, import_file
from deadground.formats.exchange.earth import place_of
from deadground.formats.exchange.job import edges_of
from tests.formats.exchange.sources import area, asc, cone, degrees, geojson, level_at, pieces, square, tiff


def tiff_over(folder, heights, west, south, side):
    left, bottom = degrees(west, south)
    right, top = degrees(west + side, south + side)
    cells = Affine((right - left) / heights.shape[1], 0, left, 0, (bottom - top) / len(heights), top)
    return tiff(folder, heights, cells, "EPSG:4326")


def test_a_cone_becomes_nested_circles_above_the_lowest_ground(tmp_path):
    board = import_file(asc(tmp_path, cone())).board
    assert (board.size, board.place) == ((410, 410), None)
    assert [piece.level for piece in board.terrain] == [1, 2, 3, 4]
    for piece in board.terrain:
        assert math.sqrt(piece.shape.area / math.pi) == pytest.approx(200 * (1 - piece.level * 5 / 22), abs=2)
        assert piece.shape.centroid.coords[0] == pytest.approx((205, 205), abs=1)


def test_the_first_row_is_north_and_hills_reach_the_edge(tmp_path):
    board = import_file(asc(tmp_path, [[20] * 4, [10] * 4, [0] * 4, [0] * 4])).board
    assert [level_at(board, 0, y) for y in (0, 14, 39)] == [4, 2, 0]


def test_the_interval_sets_what_a_level_stands_for(tmp_path):
    file = asc(tmp_path, cone())
    assert level_at(import_file(file, options=ImportOptions(interval=10)).board, 205, 205) == 2
    assert level_at(import_file(file, options=ImportOptions(height_unit="feet")).board, 205, 205) == 1


@pytest.mark.parametrize(("void", "header"), [(0, "NODATA_value 0\n"), (-999, ""), (-9999, ""), (-32768, "")])
def test_voids_are_filled_whether_or_not_they_are_tagged(tmp_path, void, header):
    heights = cone(foot=1680)
    heights[:6] = void
    heights[:, :6] = void
    heights[19:22, 11:13] = void
    imported = import_file(asc(tmp_path, heights, header=header))
    assert [level_at(imported.board, x, 205) for x in (400, 125, 205)] == [0, 2, 4]
    assert "27% of the ground has no data" in imported.summary.text()


def test_a_gap_in_a_slope_is_filled_with_the_slope():
    slope = np.add.outer(np.arange(90.0), 2 * np.arange(70.0))
    holed = slope.copy()
    holed[5:80, 10:65] = np.nan
    assert filled(holed, lambda: None) == pytest.approx(slope, abs=0.01)


@pytest.mark.parametrize(
    "retype",
    [
        lambda text: text.upper().replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.replace(".", ",").replace(" ", "\t").encode("utf-16"),
        lambda text: ("\n# survey\n" + text.replace("\n", " \n\n")).encode(),
        lambda text: text.replace("100 ", "nan ", 1).encode(),
    ],
)
def test_a_grid_as_people_save_it_reads_like_a_clean_one(tmp_path, retype):
    file = asc(tmp_path, cone())
    clean = import_file(file).board
    file.write_bytes(retype(file.read_text()))
    assert import_file(file).board == clean


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda text: text[:-40], "may be cut short"),
        (lambda text: text.replace("122", "l22"), 'line 26: "l22" is not a number'),
        (lambda text: text.replace("cellsize 10\n", ""), 'no "cellsize"'),
        (lambda text: text.replace("cellsize 10", "cellsize 0"), "cellsize must be above 0"),
        (lambda text: text.replace("ncols 41", "ncols 4100000000"), "but ncols × nrows is"),
    ],
)
def test_a_broken_grid_is_refused_with_the_cause(tmp_path, spoil, cause):
    file = asc(tmp_path, cone())
    file.write_text(spoil(file.read_text()))
    with pytest.raises(MapError, match=cause):
        import_file(file)


def test_cells_in_degrees_are_narrower_than_they_are_deep(tmp_path):
    board = import_file(asc(tmp_path, cone(), cell=0.001, corner=(10, 59.9795))).board
    assert board.size == pytest.approx((41 * 55.8, 41 * 111.41), rel=0.002)
    left, top, right, bottom = board.terrain[0].bounds
    assert (right - left) / (bottom - top) == pytest.approx(0.5, abs=0.01)


def test_a_projected_geotiff_keeps_its_place_size_and_credit(tmp_path):
    # The middle of the grid is on zone 32's central meridian, at the equator.
    board = import_file(tiff(tmp_path, cone(), Affine(10, 0, 499_795, 0, -10, 205), "EPSG:32632")).board
    assert (board.place.longitude, board.place.latitude, board.place.elevation) == (9, 0, 100)
    assert board.size == pytest.approx((410 / 0.9996,) * 2, abs=0.1)
    assert (level_at(board, 205, 205), board.attribution) == (4, ("Test survey",))


def test_an_srtm_tile_starts_at_its_north_west_corner(tmp_path):
    heights = np.full((1201, 1201), 50, ">i2")
    heights[290:301, 600:611] = 80
    heights[305, 595] = -32768
    file = tmp_path / "n53e010 (1).hgt"
    file.write_bytes(heights.tobytes())
    board = import_file(file, options=ImportOptions(centre=(53.75, 10.5), size=(2000, 2000))).board
    assert [level_at(board, *point) for point in ((1200, 700), (1200, 1300), (725, 1460))] == [6, 0, 0]
    with pytest.raises(MapError, match=r"N53W003\.hgt"):
        import_file(file.rename(tmp_path / "tile.hgt"))


def test_hills_line_up_with_woods_from_another_file(tmp_path):
    woods = import_file(geojson(tmp_path, area({"natural": "wood"}, square(0, 0, 1000)))).board
    board = import_file(tiff_over(tmp_path, cone(), 500, 100, 410), woods).board
    assert pieces(board, "contour")[-1].shape.centroid.coords[0] == pytest.approx((705, 695), abs=2)
    assert (board.size, len(board.attribution)) == (woods.size, 2)


def test_a_second_grid_keeps_level_zero_so_lower_ground_is_a_hollow(tmp_path):
    first = import_file(tiff_over(tmp_path, np.full((9, 9), 100.0), 0, 0, 1000)).board
    board = import_file(tiff_over(tmp_path, cone(foot=100, rise=-12), 0, 590, 410), first).board
    # Under slopes a contour lies at its own height: 12 m down is inside the one at 10 m.
    assert [level_at(board, x, 205) for x in (205, 270, 360, 600)] == [-2, -1, 0, 0]


def test_rough_mountains_are_simplified_to_stay_live_and_nested(tmp_path):
    heights = cone(301, rise=2000) + np.random.default_rng(1).normal(0, 30, (301, 301))
    imported = import_file(asc(tmp_path, heights, cell=30))
    contours = imported.board.terrain
    assert edges_of(contours) <= 50_000
    assert level_at(imported.board, 4515, 4515) == pytest.approx(400, abs=35)
    assert "levels at a step" in imported.summary.text()
    levels = sorted({piece.level for piece in contours})[:4]
    areas = [shapely.union_all([p.shape for p in contours if p.level == level]) for level in levels]
    assert all(areas[index].buffer(0.02).covers(areas[index + 1]) for index in range(3))


def test_a_grid_cannot_point_at_another_file(tmp_path):
    other = tiff_over(tmp_path, cone(), 0, 0, 410)
    source = f"<SimpleSource><SourceFilename>{other}</SourceFilename></SimpleSource>"
    band = f'<VRTRasterBand dataType="Float64" band="1">{source}</VRTRasterBand>'
    start = '<VRTDataset rasterXSize="41" rasterYSize="41"><GeoTransform>0,10,0,0,0,-10</GeoTransform>'
    for name in ("odd.tif", "odd.asc", "N53E010.hgt"):
        (tmp_path / name).write_text(f"{start}{band}</VRTDataset>")
        with pytest.raises(MapError, match="is not a"):
            import_file(tmp_path / name)


def test_a_coordinate_system_that_names_a_grid_file_is_refused(tmp_path):
    system = rasterio.CRS.from_proj4(f"+proj=longlat +ellps=airy +nadgrids={tmp_path}/shift.gsb")
    with pytest.raises(MapError, match="refers to another file"):
        place_of(system.to_wkt(), 0, 52)


def test_files_beside_a_grid_are_not_read(tmp_path):
    file = asc(tmp_path, cone())
    file.with_suffix(".prj").write_text(rasterio.CRS.from_epsg(32613).to_wkt())
    assert import_file(file).board.place is None
    assert import_file(file, options=ImportOptions(crs="epsg:32613")).board.place.longitude == pytest.approx(
        -105, abs=0.01
    )


@pytest.mark.parametrize(("depth", "white"), [(np.uint8, 255), (np.uint16, 65535)])
def test_a_smooth_grey_picture_is_a_height_map(tmp_path, depth, white):
    file = tmp_path / "hill.png"
    Image.fromarray(cone(101, 0, white).astype(depth)).save(file)
    assert max(piece.level for piece in import_file(file).board.terrain) in (9, 10)
    board = import_file(file, options=ImportOptions(size=(1010, 1010), relief=22)).board
    assert [level_at(board, x, 505) for x in (505, 755, 1000)] == [4, 2, 0]
    assert import_file(file, kind="picture").board.backdrop is not None
