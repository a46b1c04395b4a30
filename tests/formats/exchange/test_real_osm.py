"""OpenStreetMap as it is really tagged and downloaded."""

import json

import pytest

from deadground.analysis.checks.scenario import check
from deadground.analysis.sampling.survey import Survey
from deadground.errors import MapError
from deadground.formats.exchange import import_file
from tests.formats.exchange.sources import area, geojson, line, path, square

TIMED_OUT = 'runtime error: Query timed out in "print" at line 4 after 26 seconds.'


def with_tags(folder, tags):
    """The import of a field, and of a closed way with tags such as "building=yes layer=-1"."""
    way = line(dict(tag.split("=") for tag in tags.split()), square(10, 10, 50))
    return import_file(geojson(folder, area({"landuse": "meadow"}, square(0, 0, 100)), way))


@pytest.mark.parametrize(
    ("tags", "why"),
    [
        ("building=yes layer=-1 building:levels=0 building:levels:underground=2", "underground"),
        ("building=train_station layer=-2", "underground"),
        ("building=parking parking=underground", "underground"),
        ("building=bunker building:levels=0", "no storey above ground"),
        ("highway=footway level=-1;-2", "underground"),
        ("waterway=stream covered=yes", "underground"),
        ("barrier=wall indoor=yes", "indoors"),
        ("building=yes min_height=4 height=9", "raised"),
        ("building=yes building:min_level=1 building:levels=2", "raised"),
        ("building=bridge", "raised"),
        ("waterway=canal bridge=aqueduct", "raised"),
        ("natural=scrub location=roof", "raised"),
    ],
)
def test_what_is_under_or_above_the_ground_is_skipped_with_the_reason(tmp_path, tags, why):
    imported = with_tags(tmp_path, tags)
    assert [piece.kind for piece in imported.board.terrain] == ["field"]
    assert why in next(iter(imported.summary.skipped))


@pytest.mark.parametrize(
    "tags",
    [
        "building=yes building:levels=2 building:levels:underground=1 layer=-1",
        "building=yes building:levels=0 roof:levels=1",
        "building=yes min_height=0.5",
        "highway=primary bridge=yes layer=1",
        "highway=service tunnel=building_passage",
        "waterway=river layer=-1",
    ],
)
def test_what_is_on_the_ground_stays(tmp_path, tags):
    assert len(with_tags(tmp_path, tags).board.terrain) == 2


def test_a_height_belongs_to_the_barrier_and_a_name_to_the_area(tmp_path):
    _, wood, wall = with_tags(tmp_path, "natural=wood barrier=wall height=2 name=Copse").board.terrain
    assert [(it.kind, it.height, it.name) for it in (wood, wall)] == [
        ("woods", None, "Copse"),
        ("wall", 2, ""),
    ]
    assert with_tags(tmp_path, "natural=wood barrier=chain height=1").board.terrain[1].height is None
    assert with_tags(tmp_path, "natural=wood height=22").board.terrain[1].height == 22


@pytest.mark.parametrize(
    "tags", ["landuse=orchard", "natural=scrub", "natural=tree_row", "natural=wood height=3"]
)
def test_an_import_raises_no_odd_height_warning(tmp_path, tags):
    board = with_tags(tmp_path, tags).board
    assert "odd-height" not in [finding.code for finding in check(Survey(board)).findings]


def overpass(folder, *elements, name="export.json", **members):
    (folder / name).write_text(json.dumps({"version": 0.6, "elements": elements, **members}))
    return folder / name


def spots(ring):
    return [{"lat": latitude, "lon": longitude} for longitude, latitude in ring]


@pytest.mark.parametrize("name", ["export.json", "export.geojson", "export.osm"])
def test_overpass_json_gives_ways_and_relations_however_their_nodes_come(tmp_path, name):
    nodes = [{"type": "node", "id": n, **spot} for n, spot in enumerate(spots(path((0, 0), (300, 400))))]
    members = [
        {"type": "way", "ref": 8 + n, "role": role, "geometry": spots(ring)}
        for n, (role, ring) in enumerate([("outer", square(0, 0, 100)), ("inner", square(10, 10, 50))])
    ]
    file = overpass(
        tmp_path,
        {"type": "way", "id": 1, "nodes": [0, 1], "tags": {"barrier": "hedge"}},
        {
            "type": "way",
            "id": 2,
            "geometry": [*spots(path((0, 0), (70, 0))), None],
            "tags": {"barrier": "wall"},
        },
        {
            "type": "relation",
            "id": 3,
            "members": members,
            "tags": {"type": "multipolygon", "natural": "wood"},
        },
        *nodes,
        name=name,
    )
    sizes = {piece.kind: piece.shape.area or piece.shape.length for piece in import_file(file).board.terrain}
    assert sizes == pytest.approx({"hedge": 500, "wall": 70, "woods": 7500}, rel=0.002)


def test_a_download_that_was_cut_short_is_warned_of(tmp_path):
    way = '<way id="1"><nd lat="53" lon="10"/><nd lat="53.1" lon="10.1"/><tag k="barrier" v="hedge"/></way>'
    (xml := tmp_path / "export.osm").write_text(f"<osm>{way}<remark>{TIMED_OUT}</remark></osm>")
    hedge = {"type": "way", "id": 1, "geometry": spots(path((0, 0), (9, 9))), "tags": {"barrier": "hedge"}}
    for file in (xml, overpass(tmp_path, hedge, remark=TIMED_OUT)):
        assert import_file(file).summary.text().startswith("Warning:\n  The download was cut short")
    with pytest.raises(MapError, match=r"cut short.*timed out"):
        import_file(overpass(tmp_path, remark=TIMED_OUT))


@pytest.mark.parametrize("element", [1, {}, {"type": "way", "tags": [1]}, {"type": "way", "geometry": [3]}])
def test_broken_overpass_json_is_refused_with_the_element(tmp_path, element):
    with pytest.raises(MapError, match=r"elements\[0\]: expected a node"):
        import_file(overpass(tmp_path, element))
