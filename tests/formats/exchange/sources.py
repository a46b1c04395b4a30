"""Small foreign files for tests, and ways to read a map that owe nothing to the importers."""

import io
import json
import math
import struct
import zlib

import numpy as np
import rasterio
import shapely
from PIL import Image

LONGITUDE = 10.0
LATITUDE = 53.0


def degrees(east, north):
    """The longitude and latitude that many metres from the test place, by the WGS 84 series."""
    phi = math.radians(LATITUDE)
    latitude = LATITUDE + north / (111132.92 - 559.82 * math.cos(2 * phi) + 1.175 * math.cos(4 * phi))
    phi = math.radians(latitude)
    return [LONGITUDE + east / (111412.84 * math.cos(phi) - 93.5 * math.cos(3 * phi)), latitude]


def path(*points):
    return [degrees(*point) for point in points]


def square(west, south, side):
    east = west + side
    north = south + side
    return path((west, south), (east, south), (east, north), (west, north), (west, south))


def circle(radius, east=0, north=0):
    angles = [math.tau * (step % 48) / 48 for step in range(49)]
    return path(*((east + radius * math.cos(a), north + radius * math.sin(a)) for a in angles))


def feature(kind, coordinates, properties):
    return {
        "type": "Feature",
        "properties": properties,
        "geometry": {"type": kind, "coordinates": coordinates},
    }


def area(properties, *rings):
    return feature("Polygon", list(rings), properties)


def line(properties, points):
    return feature("LineString", points, properties)


def geojson(folder, *features, name="place.geojson", **members):
    file = folder / name
    file.write_text(json.dumps({"type": "FeatureCollection", **members, "features": features}))
    return file


def asc(folder, heights, cell=10, corner=(500_000, 4_000_000), header=""):
    rows = "\n".join(" ".join(f"{height:g}" for height in row) for row in heights)
    file = folder / "ground.asc"
    file.write_text(
        f"ncols {len(heights[0])}\nnrows {len(heights)}\nxllcorner {corner[0]}\nyllcorner {corner[1]}\n"
        f"cellsize {cell}\n{header}{rows}\n"
    )
    return file


def tiff(folder, heights, transform, crs, name="ground.tif", **profile):
    rows, columns = heights.shape
    shape = {"width": columns, "height": rows, "count": 1, "dtype": heights.dtype}
    with rasterio.open(folder / name, "w", "GTiff", crs=crs, transform=transform, **shape, **profile) as file:
        file.write(heights, 1)
        file.update_tags(TIFFTAG_COPYRIGHT="Test survey")
    return folder / name


def cone(side=41, foot=100, rise=22):
    """A round hill that just fits the grid."""
    middle = side // 2
    return foot + rise * np.clip(1 - np.hypot(*(np.indices((side, side)) - middle)) / middle, 0, 1)


def png(width, height, colour="green"):
    buffer = io.BytesIO()
    Image.new("RGB", (width, height), colour).save(buffer, "PNG")
    return buffer.getvalue()


def deep_png(folder, channels):
    """Pillow cannot write 16 bits with several channels."""
    rows = b"".join(b"\0" + row.tobytes() for row in np.dstack(channels).astype(">u2"))
    header = struct.pack(">IIBBBBB", *channels[0].shape[::-1], 16, [0, 4, 2, 6][len(channels) - 1], 0, 0, 0)
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows), b"IEND")
    body = b"".join(struct.pack(">I", len(it) - 4) + it + struct.pack(">I", zlib.crc32(it)) for it in chunks)
    (folder / "ground.png").write_bytes(b"\x89PNG\r\n\x1a\n" + body)
    return folder / "ground.png"


def pieces(board, kind):
    return [piece for piece in board.terrain if piece.kind == kind]


def level_at(board, x, y):
    levels = [p.level for p in pieces(board, "contour") if p.shape.intersects(shapely.Point(x, y))]
    return max(levels) if levels and max(levels) > 0 else min(levels, default=0)


def on_map(board, east, north):
    """The map point that many metres from the test place, by the place that the map remembers."""
    longitude, latitude = degrees(east, north)
    per_east = degrees(1, north)[0] - LONGITUDE
    per_north = degrees(0, 1)[1] - LATITUDE
    place = board.place
    return (
        place.at[0] + (longitude - place.longitude) / per_east,
        place.at[1] - (latitude - place.latitude) / per_north,
    )
