"""Converts between a file's coordinate system and map metres."""

import importlib
import re
import sys
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from deadground.arrays import Floats
from deadground.errors import MapError
from deadground.model.place import Place
from deadground.text.words import quoted

DEGREES = "EPSG:4326"
# No coordinate system has larger numbers.
FARTHEST = 1e9
# The ways in which a coordinate system's definition can name a file or an address to fetch.
_NAMES_A_FILE = re.compile(r"PARAMETERFILE|GEOIDMODEL|PROJ4_GRIDS|(?:grids|init|file)\s*=", re.IGNORECASE)


def geo_library(name: str) -> Any:
    """A module of the `geo` extra, or a message on how to get it."""
    try:
        return importlib.import_module(name)
    except ImportError:
        raise MapError(
            f"needs the geo extra, and {name.split('.')[0]} is not installed; in Deadground's folder, "
            f'run: "{sys.executable}" -m pip install ".[geo]"'
        ) from None


def named_system(name: object) -> str:
    """The `EPSG:` code in a name. Nothing else is passed on, since a definition can name other files."""
    text = str(name).strip()
    if re.search(r"(CRS:?84|WGS ?84)$", text, re.IGNORECASE):
        return DEGREES
    if found := re.search(r"(?:^|EPSG[:/]+(?:[\d.]+[:/]|)|EPSG )(\d{4,6})$", text, re.IGNORECASE):
        return f"EPSG:{found[1]}"
    raise MapError(f"unknown coordinate system {quoted(name)}; give its code, such as EPSG:27700 (--crs)")


def could_be_degrees(bounds: Floats) -> bool:
    west, south, east, north = bounds
    return bool(west >= -181 and east <= 361 and south >= -91 and north <= 91)


@dataclass(frozen=True)
class Projection:
    """Takes rows of x and y in `system` to map metres, true from `place` and with north up there.

    With no system the file is in plain metres, y northwards, and the map's corner is at `corner`.
    """

    system: str | None
    place: Place | None
    corner: tuple[float, float] = (0, 0)

    def to_map(self, points: Floats) -> Floats:
        if self.system is None or self.place is None:
            return (points - self.corner) * (1, -1)
        metres = np.column_stack(self._transformer.transform(points[:, 0], points[:, 1]))
        return np.asarray(metres * (1, -1) + self.place.at)

    def from_map(self, points: Floats) -> Floats:
        if self.system is None or self.place is None:
            return points * (1, -1) + self.corner
        east, north = ((points - self.place.at) * (1, -1)).T
        return np.column_stack(self._transformer.transform(east, north, direction="INVERSE"))

    @cached_property
    def _transformer(self) -> Any:
        assert self.system and self.place
        local = f"+proj=aeqd +lat_0={self.place.latitude} +lon_0={self.place.longitude} +datum=WGS84"
        return _transformer(self.system, local)


def place_of(system: str, x: float, y: float) -> Place:
    longitude, latitude = _transformer(system, DEGREES).transform(x, y)
    if not (np.isfinite(longitude) and abs(latitude) <= 90):
        raise MapError("its coordinates are not on the earth; give the right coordinate system (--crs)")
    return Place(longitude=round((longitude + 180) % 360 - 180, 7), latitude=round(latitude, 7))


def _transformer(source: str, target: str) -> Any:
    pyproj = geo_library("pyproj")
    pyproj.network.set_network_enabled(False)
    if _NAMES_A_FILE.search(source):
        raise MapError("its coordinate system refers to another file; give its EPSG code instead (--crs)")
    try:
        return pyproj.Transformer.from_crs(source, target, always_xy=True)
    except pyproj.exceptions.ProjError:
        raise MapError(f"unknown coordinate system {quoted(source)}; give its EPSG code (--crs)") from None
