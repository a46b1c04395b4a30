import math

import pytest

from deadground.errors import MapError
from deadground.formats.exchange import ImportOptions, import_file
from tests.formats.exchange.sources import area, degrees, feature, geojson, line, on_map, path, pieces, square

WOOD = area({"natural": "wood"}, square(0, 0, 1000))


def test_ground_distances_survive_with_north_up(tmp_path):
    board = import_file(geojson(tmp_path, line({"barrier": "wall"}, path((0, 0), (3000, 4000))))).board
    south_west, north_east = board.terrain[0].points
    assert math.dist(south_west, north_east) == pytest.approx(5000, rel=0.001)
    assert south_west == pytest.approx((0, 4000), abs=3)
    assert north_east == pytest.approx((3000, 0), abs=3)
    assert board.attribution == ("© OpenStreetMap contributors, ODbL",)


def test_a_map_may_straddle_the_date_line(tmp_path):
    halves = [[[179.99, 0], [180, 0.001]], [[-180, 0.001], [-179.99, 0]]]
    board = import_file(geojson(tmp_path, feature("MultiLineString", halves, {"barrier": "wall"}))).board
    assert board.size[0] == pytest.approx(2226.4, abs=1)


@pytest.mark.parametrize(
    "properties",
    [
        {"building": "yes", "building:levels": "3", "natural": None},
        {"tags": {"building": "house", "building:levels": "3"}},
        {"tags": '{"building": "house", "building:levels": 3}'},
        {"building": "yes", "other_tags": '"note"=>"a \\"b\\"","building:levels"=>"3"'},
        {"BUILDING": "Yes", "building:levels": "2;3"},
    ],
)
def test_tags_may_be_flat_nested_or_gdals(tmp_path, properties):
    (house,) = import_file(geojson(tmp_path, area(properties, square(0, 0, 20)))).board.terrain
    assert (house.kind, house.storeys) == ("building", 3)


@pytest.mark.parametrize(
    ("text", "metres"), [("12", 12), ("12,5 m", 12.5), ("40 ft", 12.19), ("7'4\"", 2.24), ("tall", None)]
)
def test_heights_are_read_with_their_unit(tmp_path, text, metres):
    imported = import_file(geojson(tmp_path, area({"building": "yes", "height": text}, square(0, 0, 20))))
    assert imported.board.terrain[0].height == metres
    assert ("1 × height tag: it could not be read" in imported.summary.text()) == (metres is None)


@pytest.mark.parametrize(
    ("tag", "kind"),
    [
        ("natural=wood", "woods"),
        ("landuse=forest", "woods"),
        ("landuse=orchard", "woods"),
        ("natural=scrub", "woods"),
        ("natural=tree_row", "woods"),
        ("natural=water", "water"),
        ("landuse=residential", "built-up"),
        ("highway=primary_link", "road"),
        ("waterway=stream", "river"),
        ("barrier=wall", "wall"),
        ("barrier=fence", "fence"),
    ],
)
def test_a_closed_way_becomes_the_terrain_of_its_tag(tmp_path, tag, kind):
    board = import_file(geojson(tmp_path, line(dict([tag.split("=")]), square(0, 0, 100)))).board
    assert [piece.kind for piece in board.terrain] == [kind]


def test_a_hedge_that_arrives_as_a_polygon_is_its_closed_outline(tmp_path):
    file = geojson(tmp_path, area({"barrier": "hedge", "landuse": "meadow"}, square(0, 0, 100)))
    field, hedge = import_file(file).board.terrain
    assert field.kind == "field"
    assert hedge.points[0] == hedge.points[-1]
    assert hedge.shape.length == pytest.approx(400, abs=0.5)


def test_a_fenced_field_keeps_its_name_and_gives_the_fence_its_height(tmp_path):
    tags = {"barrier": "fence", "landuse": "meadow", "name": "Paddock", "height": "2"}
    terrain = import_file(geojson(tmp_path, area(tags, square(0, 0, 100)))).board.terrain
    assert [(piece.kind, piece.name, piece.height) for piece in terrain] == [
        ("field", "Paddock", None),
        ("fence", "", 2),
    ]


def test_a_clearing_stays_a_hole(tmp_path):
    file = geojson(tmp_path, area({"natural": "wood"}, square(0, 0, 300), square(100, 100, 100)))
    assert import_file(file).board.terrain[0].shape.area == pytest.approx(80_000, rel=0.002)


def test_everything_left_out_is_counted_with_its_reason(tmp_path):
    file = geojson(
        tmp_path,
        WOOD,
        area({"building": "yes"}, square(10, 10, 10)),
        area({"building": "no"}, square(30, 10, 10)),
        area({"landuse": "residential"}, square(0, 0, 50)),
        line({"barrier": "kerb"}, path((0, 0), (9, 9))),
        line({"waterway": "drain", "tunnel": "culvert"}, path((0, 0), (9, 9))),
        line({"natural": "wood"}, path((0, 0), (9, 9))),
        feature("Point", degrees(5, 5), {"natural": "tree"}),
        feature("Polygon", [[["x", 1]]], {"natural": "wood"}),
        {"type": "Feature", "geometry": None},
    )
    imported = import_file(file)
    assert len(imported.board.terrain) == 2
    assert imported.summary.skipped.total() == 8
    assert imported.summary.skipped["waterway=drain: it is underground"] == 1


@pytest.mark.parametrize(
    "options",
    [
        ImportOptions(crop=(600, 0, 1000, 300)),
        ImportOptions(bounds=(*degrees(600, 700), *degrees(1000, 1000))),
        ImportOptions(centre=tuple(degrees(800, 850)[::-1]), size=(400, 300)),
    ],
)
def test_each_way_to_choose_a_frame_crops_to_it(tmp_path, options):
    houses = (area({"building": "yes"}, square(*corner, 20)) for corner in ((700, 900), (10, 10)))
    imported = import_file(geojson(tmp_path, WOOD, *houses), options=options)
    wood, house = imported.board.terrain
    assert imported.board.size == pytest.approx((400, 300), abs=1)
    assert wood.shape.area == pytest.approx(120_000, rel=0.01)
    assert house.bounds == pytest.approx((100, 80, 120, 100), abs=1)
    assert "1 × building: it lies outside the frame" in imported.summary.text()


def test_a_long_river_does_not_stretch_the_table(tmp_path):
    houses = [area({"building": "yes"}, square(50 * step, 50 * step, 20)) for step in range(11)]
    river = line({"waterway": "river"}, path((-40_000, 100), (0, 100), (40_000, 100)))
    assert import_file(geojson(tmp_path, river, *houses)).board.size == pytest.approx((520, 520), abs=1)


def test_a_second_file_lines_up_with_the_first(tmp_path):
    first = import_file(geojson(tmp_path, WOOD)).board
    second = import_file(geojson(tmp_path, area({"natural": "wood"}, square(900, 900, 500))), first).board
    assert (second.size, second.place, second.attribution) == (first.size, first.place, first.attribution)
    assert second.terrain[0] is first.terrain[0]
    assert second.terrain[1].bounds == pytest.approx((900, 0, 1000, 100), abs=1)
    assert on_map(second, 900, 900) == pytest.approx((900, 100), abs=1)
    with pytest.raises(MapError, match="wholly outside the table"):
        import_file(geojson(tmp_path, area({"natural": "wood"}, square(9000, 0, 50))), first)


def test_a_stated_projection_is_undone(tmp_path):
    # Web Mercator at 60° north stretches lengths to twice their size.
    wall = line({"barrier": "wall"}, [[0, 8_399_738], [2000, 8_399_738]])
    crs = {"type": "name", "properties": {"name": "urn:ogc:def:crs:EPSG::3857"}}
    board = import_file(geojson(tmp_path, wall, crs=crs)).board
    assert board.terrain[0].shape.length == pytest.approx(1002.5, abs=0.5)


def test_a_coordinate_system_in_another_file_is_not_read(tmp_path):
    other = tmp_path / "system.txt"
    other.write_text("+proj=longlat +datum=WGS84")
    for properties in ({"href": other.as_uri(), "type": "proj4"}, {"name": f"+init={other}:1"}):
        with pytest.raises(MapError, match="--crs"):
            import_file(geojson(tmp_path, WOOD, crs={"type": "link", "properties": properties}))


def test_more_than_overlays_can_take_is_refused_with_advice(tmp_path, monkeypatch):
    monkeypatch.setattr("deadground.formats.exchange.job.EDGE_BUDGET", 30)
    houses = [area({"building": "yes"}, square(50 * step, 0, 20)) for step in range(20)]
    with pytest.raises(MapError, match=r"has 80 edges .* choose a smaller part"):
        import_file(geojson(tmp_path, *houses))


def osm(folder, body):
    corners = [(0, 0), (400, 0), (400, 400), (0, 400), (100, 100), (200, 100), (200, 200), (900, 100)]
    nodes = "".join(
        f'<node id="-{number}" lon="{x}" lat="{y}"/>' for number, (x, y) in enumerate(path(*corners), start=1)
    )
    (west, south), (east, north) = path((0, 0), (500, 500))
    bounds = f'<bounds minlon="{west}" minlat="{south}" maxlon="{east}" maxlat="{north}"/>'
    file = folder / "raw.osm"
    file.write_text(
        f'<?xml version="1.0"?>\n<osm version="0.6">{bounds}{body}{nodes}</osm>', encoding="utf-8"
    )
    return file


def way(number, nodes, extra="", **tags):
    inner = "".join(f'<nd ref="-{node}"/>' for node in nodes)
    inner += "".join(f'<tag k="{key}" v="{value}"/>' for key, value in tags.items())
    return f'<way id="{number}" {extra}>{inner}</way>'


def relation(**roles):
    members = "".join(f'<member type="way" ref="{w}" role="{r}"/>' for r, ways in roles.items() for w in ways)
    return f'<relation id="9">{members}<tag k="type" v="multipolygon"/><tag k="natural" v="wood"/></relation>'


def test_raw_osm_is_cropped_to_its_bounds(tmp_path):
    board = import_file(osm(tmp_path, way(1, [5, 8], barrier="hedge", name="Mühle &amp; Co"))).board
    assert board.size == pytest.approx((500, 500), abs=0.5)
    assert board.terrain[0].bounds == pytest.approx((100, 400, 500, 400), abs=0.5)
    assert board.terrain[0].name == "Mühle & Co"


def test_raw_osm_relations_are_built_and_incomplete_ones_counted(tmp_path):
    ways = way(1, [1, 2, 3]) + way(2, [3, 4, 1]) + way(3, [5, 6, 7, 5], building="yes")
    others = relation(outer=[1, 77]) + way(4, [1, 3], 'action="delete"', barrier="wall")
    imported = import_file(osm(tmp_path, ways + relation(outer=[1, 2], inner=[3]) + others))
    wood, house = imported.board.terrain
    assert (wood.shape.area, house.shape.area) == pytest.approx((155_000, 5000), rel=0.002)
    assert imported.summary.skipped == {
        "relation (natural=wood): it is incomplete in the file": 1,
        "way: it is marked as deleted": 1,
    }


def test_a_way_takes_no_short_cut_past_a_missing_node(tmp_path):
    board = import_file(osm(tmp_path, way(1, [5, 6, 99, 3, 4], barrier="hedge"))).board
    assert [piece.shape.length for piece in pieces(board, "hedge")] == pytest.approx([100, 400], abs=1)


@pytest.mark.parametrize(
    ("template", "cause"),
    [
        ("{vrt}", "does not start with <osm>"),
        ("<osm>{vrt}</osm>", "holds no woods"),
        ('<!DOCTYPE osm [<!ENTITY x SYSTEM "{other}">]><osm>&x;</osm>', "entities"),
        ('<osm><node id="1" lat="x" lon="1"/></osm>', "must be degrees"),
        ("<osm><way>", "cut short"),
    ],
)
def test_raw_osm_cannot_point_at_another_file_or_be_broken(tmp_path, template, cause):
    other = geojson(tmp_path, WOOD)
    layer = f'<OGRVRTLayer name="lines"><SrcDataSource>{other}</SrcDataSource></OGRVRTLayer>'
    file = tmp_path / "odd.osm"
    file.write_text(template.format(vrt=f"<OGRVRTDataSource>{layer}</OGRVRTDataSource>", other=other))
    with pytest.raises(MapError, match=cause):
        import_file(file)
