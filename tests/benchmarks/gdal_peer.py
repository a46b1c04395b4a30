"""GDAL's viewshed of the same map, run by whichever Python has GDAL's bindings.

Each line in is an observer and some points, as JSON. Each line out is its seconds and which points it saw.
"""

import json
import sys
import time
from pathlib import Path

from osgeo import gdal, ogr

CELL = 2
CONTOUR = 5
EYE = 1.7


def burn(raster, pieces, value_of):
    """Later pieces replace earlier ones, so the highest go last."""
    source = ogr.GetDriverByName("Memory").CreateDataSource("")
    layer = source.CreateLayer("")
    layer.CreateField(ogr.FieldDefn("value", ogr.OFTReal))
    for piece in sorted(pieces, key=value_of):
        rings = [ring + ring[:1] for ring in (piece["points"], *piece.get("holes", ()))]
        kind, coordinates = (
            ("LineString", piece["points"]) if piece["kind"] == "hedge" else ("Polygon", rings)
        )
        feature = ogr.Feature(layer.GetLayerDefn())
        feature.SetGeometry(
            ogr.CreateGeometryFromJson(json.dumps({"type": kind, "coordinates": coordinates}))
        )
        feature.SetField("value", value_of(piece))
        layer.CreateFeature(feature)
    raster.GetRasterBand(1).Fill(0)
    gdal.RasterizeLayer(raster, [1], layer, options=["ATTRIBUTE=value"])
    return raster.ReadAsArray()


def main():
    gdal.UseExceptions()
    gdal.PushErrorHandler("CPLQuietErrorHandler")
    board = json.loads(Path(sys.argv[1]).read_text())
    width, height = board["size"]
    terrain = board["terrain"]
    raster = gdal.GetDriverByName("MEM").Create("", width // CELL, height // CELL, 1, gdal.GDT_Float32)
    raster.SetGeoTransform((0, CELL, 0, 0, 0, CELL))
    ground = burn(
        raster, [piece for piece in terrain if "level" in piece], lambda piece: piece["level"] * CONTOUR
    )
    standing = burn(raster, [piece for piece in terrain if "height" in piece], lambda piece: piece["height"])
    band = raster.GetRasterBand(1)
    band.WriteArray(ground + standing)
    print(json.dumps(gdal.__version__), flush=True)
    for line in sys.stdin:
        (x, y), points = json.loads(line)
        started = time.perf_counter()
        result = gdal.ViewshedGenerate(band, "MEM", "", [], x, y, EYE, EYE, 1, 0, 0, -1, 0, gdal.GVM_Edge, 0)
        seconds = time.perf_counter() - started
        columns, rows = ([int(value / CELL) for value in values] for values in points)
        print(json.dumps([seconds, result.ReadAsArray()[rows, columns].tolist() if rows else []]), flush=True)


main()
