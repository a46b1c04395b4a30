"""Whatever has happened to a file, it loads or raises MapError."""

import base64
import io
import json
import random
import re
from pathlib import Path

import numpy as np
import pytest
import rasterio
from PIL import Image

from deadground.errors import MapError
from deadground.formats.exchange import ImportOptions, export_file, import_file
from tests.boards import make_board
from tests.formats.exchange.roster_files import ARMY, ROS, ods, xlsx, zipped
from tests.formats.exchange.sources import area, asc, circle, cone, deep_png, geojson, line, path, png, square

ROUNDS = 25
_TOKEN = re.compile(rb'"[^"]*"|-?\d+\.?\d*')
_ODD = b'0 -1 1e308 -1e999 1e-300 99999999999999999999 NaN null true [] {} [[]] "" "x" "\\ud800"'.split()


def _image(kind, image):
    buffer = io.BytesIO()
    tags = Image.Exif()
    tags[0x0112] = 6
    tags[0x8298] = "Mine"
    image.save(buffer, kind, exif=tags)
    return buffer.getvalue()


def _geotiff(folder):
    shape = {"width": 9, "height": 9, "count": 1, "dtype": "float32"}
    place = {"crs": "EPSG:32632", "transform": rasterio.Affine(10, 0, 500_000, 0, -10, 5_800_000)}
    with rasterio.open(folder / "made.tif", "w", driver="GTiff", **shape, **place) as grid:
        grid.write(cone(9).astype("float32"), 1)
    return (folder / "made.tif").read_bytes()


def _srtm(folder):
    heights = np.zeros((1201, 1201), ">i2")
    heights[580:621, 580:621] = cone(41, foot=0)
    return heights.tobytes()


def _features(folder):
    house = area({"building": "yes", "height": "7 m", "building:levels": "2"}, square(0, 0, 20))
    road = line({"other_tags": '"highway"=>"track"', "width": "3"}, path((0, 30), (90, 40)))
    crs = {"properties": {"name": "EPSG:4326"}}
    return geojson(folder, house, road, bbox=[9.999, 52.999, 10.002, 53.001], crs=crs).read_bytes()


def _contours(folder):
    rings = (line({"elev": height}, circle(radius)[::12]) for height, radius in ((10, 60), (20, 30)))
    return geojson(folder, *rings).read_bytes()


def _own(folder):
    hedge = {"kind": "hedge", "points": [[0, 0], [9, 9]]}
    export_file(make_board(terrain=[hedge], units=[{"at": [1, 2]}]), folder / "made.geojson")
    return (folder / "made.geojson").read_bytes()


def _osm(folder):
    nodes = "".join(f'<node id="{n}" lon="{x}" lat="{y}"/>' for n, (x, y) in enumerate(square(0, 0, 50)[:4]))
    ring = "".join(f'<nd ref="{n % 4}"/>' for n in range(5))
    return (
        f'<osm><bounds minlat="53" minlon="10" maxlat="53.001" maxlon="10.001"/>{nodes}'
        f'<way id="1">{ring}<tag k="barrier" v="hedge"/></way><relation id="2"><member type="way" ref="1"/>'
        '<tag k="type" v="multipolygon"/><tag k="natural" v="wood"/></relation></osm>'
    ).encode()


def _uvtt(folder):
    wall = [{"x": 1, "y": 1}, {"x": 3, "y": 2}]
    return json.dumps(
        {
            "resolution": {"map_origin": {"x": 0, "y": 0}, "map_size": {"x": 4, "y": 4}},
            "line_of_sight": [wall],
            "portals": [{"bounds": wall, "closed": True}],
            "metres_per_square": 2,
            "image": base64.b64encode(png(4, 4)).decode(),
        }
    ).encode()


def _overpass(folder):
    ring = [{"lon": x, "lat": y} for x, y in square(0, 0, 50)]
    wood = {"type": "multipolygon", "natural": "wood"}
    elements = [
        *({"type": "node", "id": n, **spot} for n, spot in enumerate(ring[:2])),
        {"type": "way", "id": 1, "nodes": [0, 1], "tags": {"barrier": "hedge", "layer": "0", "height": "2"}},
        {"type": "relation", "id": 2, "members": [{"type": "way", "ref": 3, "geometry": ring}], "tags": wood},
    ]
    return json.dumps({"elements": elements, "remark": "runtime error"}).encode()


_SHEETS = {"Blue": [["name", "qty", "x", "y"], ["1st Platoon"], ["A", 2, 1.5, 20], ["B", 1, 3, 4]]}
ARCHIVES = {"forces.xlsx": xlsx(_SHEETS), "forces.ods": ods(_SHEETS), "army.rosz": {"army.ros": ROS}}
SOURCES = {
    **{name: lambda folder, entries=entries: zipped(entries) for name, entries in ARCHIVES.items()},
    "army.ros": lambda folder: ROS.encode(),
    "army.json": lambda folder: json.dumps({"roster": ARMY}).encode(),
    "overpass.json": _overpass,
    "photo.heic": lambda folder: (Path(__file__).parent / "fixtures/red-and-blue.heic").read_bytes(),
    "deep.png": lambda folder: deep_png(folder, [cone(9) * 100, cone(9) * 500]).read_bytes(),
    "squads.csv": lambda folder: b'name,qty,base,calibre,arrives,lon,lat\n"A",2,"60 x 35",.50,3,10.001,53\n',
    "photo.jpg": lambda folder: _image("JPEG", Image.new("RGB", (8, 6))),
    "photo.webp": lambda folder: _image("WEBP", Image.new("RGB", (8, 6))),
    "heights.png": lambda folder: _image("PNG", Image.fromarray((cone(9) * 100).astype("uint16"))),
    "ground.asc": lambda folder: asc(folder, cone(5), header="nodata_value 0\n").read_bytes(),
    "ground.tif": _geotiff,
    "N53E010.hgt": _srtm,
    "village.geojson": _features,
    "contours.geojson": _contours,
    "own.geojson": _own,
    "village.osm": _osm,
    "cell.dd2vtt": _uvtt,
    "forces.csv": lambda folder: b'name;x;y;facing;weapon;calibre\n"A";1,5;20;90;gun;75\n"B";3;4;N;rifle;8\n',
}
# A whole tile is larger than a map can be.
OPTIONS = {"N53E010.hgt": ImportOptions(centre=(53.5, 10.5), size=(3000, 3000))}


def damaged(content, chance):
    at = chance.randrange(len(content))
    way = chance.random()
    if way < 0.1:
        return content[:at]
    if way < 0.2:
        return content[:at] + content[at + chance.randint(1, 12) :]
    if b"\0" in content or way < 0.35:
        return content[:at] + chance.randbytes(1) + content[at + 1 :]
    token = chance.choice(list(_TOKEN.finditer(content)))
    odd = chance.choice(_ODD)
    if content.startswith(b"<"):
        odd = b'"' + odd.strip(b'"') + b'"'
    return content[: token.start()] + odd + content[token.end() :]


def assert_each_loads_or_is_refused_by_name(file, contents):
    refusals = []
    for content in contents:
        file.write_bytes(content)
        try:
            import_file(file, options=OPTIONS.get(file.name))
        except MapError as error:
            refusals.append(str(error))
    assert refusals
    assert all(refusal.startswith(f"{file}: ") for refusal in refusals)


@pytest.mark.parametrize("name", SOURCES)
def test_a_damaged_file_loads_or_is_refused_by_name(tmp_path, name):
    content = SOURCES[name](tmp_path)
    file = tmp_path / name
    chance = random.Random(name)
    file.write_bytes(content)
    import_file(file, options=OPTIONS.get(name))
    assert_each_loads_or_is_refused_by_name(file, (damaged(content, chance) for _ in range(ROUNDS)))


@pytest.mark.parametrize("name", ARCHIVES)
def test_a_sound_archive_with_a_damaged_entry_loads_or_is_refused_by_name(tmp_path, name):
    entries = ARCHIVES[name]
    chance = random.Random(name)
    chosen = chance.choices([entry for entry in entries if '"' in entries[entry]], k=2 * ROUNDS)
    archives = (zipped(entries | {entry: damaged(entries[entry].encode(), chance)}) for entry in chosen)
    assert_each_loads_or_is_refused_by_name(tmp_path / name, archives)


def test_an_srtm_tile_of_any_bytes_at_all_loads_or_is_refused_by_name(tmp_path):
    """Nothing in a tile but its length can be checked, so noise is read as heights."""
    file = tmp_path / "N53E010.hgt"
    for content in (b"\x80\0" * 1201**2, b"\x7f\xff" * 1201**2, random.Random(1).randbytes(2 * 1201**2)):
        file.write_bytes(content)
        try:
            assert import_file(file, options=OPTIONS[file.name]).board.size == (3000, 3000)
        except MapError as error:
            assert str(error).startswith(f"{file}: ")
