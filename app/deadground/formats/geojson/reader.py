"""GeoJSON in: a Deadground export, OpenStreetMap features or contour lines.

The JSON goes to shapely rather than to GDAL, which would follow a file's link to its coordinate system.
"""

from typing import Any

import numpy as np
import shapely
import shapely.geometry

from deadground.errors import MapError
from deadground.formats.elevation.contour_lines import read_contour_lines
from deadground.formats.exchange.earth import DEGREES, FARTHEST, could_be_degrees, named_system
from deadground.formats.exchange.features import Feature
from deadground.formats.exchange.job import MAX_SOURCE_BYTES, ImportJob
from deadground.formats.files import read_text
from deadground.formats.geojson import own
from deadground.formats.jsontext import parse_json
from deadground.formats.osm.meanings import is_terrain
from deadground.formats.osm.overpass import elements_of
from deadground.formats.osm.reader import read_elements
from deadground.formats.osm.tags import tags_of
from deadground.formats.osm.terrain import read_features
from deadground.model.board import Board
from deadground.model.geometry import Bounds

_CREDITS = ("attribution", "copyright", "licence", "license")
_FOR_CONTOURS = {"interval", "height_unit", "height_field"}


def read(job: ImportJob) -> Board:
    document = parse_json(read_text(job.path, MAX_SOURCE_BYTES))
    if isinstance(document, dict) and "elements" in document and "features" not in document:
        job.fit.idle |= {"crs", *_FOR_CONTOURS}
        return read_elements(job, elements_of(document))
    entries = _entries(document)
    if own.MEMBER in document:
        return own.read(job, document, entries)
    for value in (document.get(name) for name in _CREDITS):
        for line in value if isinstance(value, list) else [value]:
            job.summary.credit(line)
    features = _features(job, entries)
    system = _system(job, document, features)
    tagged = [Feature(feature.shape, tags_of(feature.properties)) for feature in features]
    if not job.options.height_field and any(is_terrain(feature) for feature in tagged):
        job.fit.idle |= _FOR_CONTOURS
        return read_features(job, tagged, system, _stated_bounds(document))
    return read_contour_lines(job, features, system)


def _entries(document: Any) -> list[Any]:
    if isinstance(document, dict):
        if isinstance(document.get("features"), list):
            return list(document["features"])
        if document.get("type") == "Feature":
            return [document]
        if document.get("format") == "deadground":
            raise MapError("is a Deadground map already; open it instead")
    raise MapError('is not GeoJSON: it has no list of "features"')


def _features(job: ImportJob, entries: list[Any]) -> list[Feature]:
    features = []
    for index, entry in enumerate(entries):
        if index % 500 == 0:
            job.progress(0.05 + 0.15 * index / len(entries), "Reading features")
        if not isinstance(entry, dict) or not entry.get("geometry"):
            job.summary.skip("feature", "it has no geometry")
        elif (shape := _shape(entry["geometry"])) is None:
            job.summary.skip("feature", "its geometry is empty or broken")
        else:
            properties = entry.get("properties")
            features.append(Feature(shape, properties if isinstance(properties, dict) else {}))
    if not features:
        raise MapError("holds no features with a usable geometry")
    return features


def _shape(geometry: Any) -> shapely.geometry.base.BaseGeometry | None:
    try:
        with np.errstate(invalid="ignore"):
            shape = shapely.geometry.shape(geometry)
    except (shapely.errors.ShapelyError, ArithmeticError, AttributeError, LookupError, TypeError, ValueError):
        return None
    return shape if not shape.is_empty and (np.abs(shapely.get_coordinates(shape)) < FARTHEST).all() else None


def _system(job: ImportJob, document: dict[str, Any], features: list[Feature]) -> str | None:
    if job.options.crs:
        return named_system(job.options.crs)
    if stated := document.get("crs"):
        properties = stated.get("properties") if isinstance(stated, dict) else {"name": stated}
        name = properties.get("name", properties.get("code")) if isinstance(properties, dict) else None
        if name is None:
            raise MapError("its coordinate system is a link, which is not followed; give its code (--crs)")
        return named_system(name)
    return DEGREES if could_be_degrees(shapely.total_bounds([one.shape for one in features])) else None


def _stated_bounds(document: dict[str, Any]) -> Bounds | None:
    box = document.get("bbox")
    if not isinstance(box, list) or len(box) not in (4, 6):
        return None
    if not all(isinstance(number, int | float) and abs(number) < FARTHEST for number in box):
        return None
    half = len(box) // 2
    west, south, east, north = *box[:2], *box[half : half + 2]
    is_across_date_line = west - east > 180 and could_be_degrees(np.array([east, south, west, north]))
    return (west, south, east, north) if (west < east or is_across_date_line) and south < north else None
