import subprocess
import sys
from dataclasses import fields

import pytest

from deadground.errors import MapError
from deadground.formats.exchange import IMPORTERS, ImportOptions, import_file
from tests.boards import make_board
from tests.formats.exchange.sources import asc, cone, png

SUFFIXES = sorted({suffix for importer in IMPORTERS for suffix in importer.suffixes})


def test_the_importers_take_exactly_the_options_that_exist():
    assert {name for one in IMPORTERS for name in one.options} == {
        option.name for option in fields(ImportOptions)
    }


@pytest.mark.parametrize("suffix", [*SUFFIXES, ".zip"])
def test_a_file_of_nonsense_is_refused_by_name(tmp_path, suffix):
    file = tmp_path / f"N53E010{suffix}"
    for content in (None, b"", b"[1]", b"{}", bytes(range(256)), png(50, 50)[:60]):
        if content is not None:
            file.write_bytes(content)
        with pytest.raises(MapError, match=rf"N53E010\{suffix}: \w"):
            import_file(file)


def test_progress_only_rises_and_can_cancel_at_any_point(tmp_path):
    file = asc(tmp_path, cone())
    fractions = []
    import_file(file, progress=lambda fraction, text: fractions.append(fraction))
    assert fractions == sorted(fractions)
    assert (fractions[0], fractions[-1]) == (0, 1)

    class Cancelled(Exception):
        pass

    for stop in set(fractions):

        def cancel(fraction, text, stop=stop):
            if fraction >= stop:
                raise Cancelled

        with pytest.raises(Cancelled):
            import_file(file, progress=cancel)


def test_a_roster_loads_no_heavy_library(tmp_path):
    (file := tmp_path / "roster.csv").write_text("name\nRifles")
    script = (
        "import sys; from deadground.formats.exchange import import_file; import_file(sys.argv[1]);"
        "print({'PIL', 'PySide6', 'contourpy', 'pyogrio', 'pyproj', 'rasterio'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", script, file], text=True).strip() == "set()"


def test_an_import_that_would_overfill_the_map_is_refused(tmp_path):
    (file := tmp_path / "roster.csv").write_text("name\nRifles")
    with pytest.raises(MapError, match="would not make a valid map: units: holds too many"):
        import_file(file, make_board(units=[{"at": [1, 1]}] * 5000))


@pytest.mark.parametrize(("cell", "inch"), [(3, 2), (10, 10), (20, 50)])
def test_a_small_place_gets_a_scale_that_can_be_played_on(tmp_path, cell, inch):
    imported = import_file(asc(tmp_path, cone(side=41), cell=cell))
    assert imported.board.metres_per_inch == inch
    assert ("one table inch" in imported.summary.text()) == (inch != 50)


@pytest.mark.parametrize(("inch", "radius"), [(1.5, 0.75), (50, 5)])
def test_a_rosters_default_base_suits_the_maps_scale(tmp_path, inch, radius):
    (file := tmp_path / "roster.csv").write_text("name,radius\nRifles,\nOgre,5")
    board = import_file(file, make_board(metres_per_inch=inch)).board
    assert [unit.radius for unit in board.units] == [radius, 5]


@pytest.mark.parametrize(
    ("name", "content", "says"),
    [
        (
            "yard.json",
            b'{"grid": {"size": 100}, "walls": [{"c": [1]}]}',
            "a Foundry VTT scene; .*Universal VTT",
        ),
        ("land.json", b'{"type": "Topology", "arcs": []}', "TopoJSON; .*ogr2ogr"),
        ("walk.xml", b'<?xml version="1.0"?>\n<gpx></gpx>', "a GPS track; .*GeoJSON"),
        ("area.osm", b"<!DOCTYPE html><html>504</html>", "a web page"),
        ("area.osm.pbf", b"", "packed OpenStreetMap data; .*osmium"),
        ("woods.SHP", b"", "part of a shapefile; .*ogr2ogr"),
        ("N53E010.hgt.zip", b"PK", "an archive; unpack it"),
        ("plan.png", b"%PDF-1.7", "a PDF"),
        ("download", b"GIF89a", "a picture of another kind; save it as PNG"),
    ],
)
def test_a_kind_of_file_that_is_not_read_is_named_with_the_way_to_convert_it(tmp_path, name, content, says):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(MapError, match=f"{name}: is {says}"):
        import_file(tmp_path / name)
