"""Converts between a file's coordinate system and map metres."""

import math
import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from deadground.arrays import Floats
from deadground.caching import cached_property
from deadground.errors import MapError
from deadground.model.setting.place import Place
from deadground.text.words import quoted

DEGREES = "EPSG:4326"
# No coordinate system has larger numbers.
FARTHEST = 1e9
# The ways in which a coordinate system's definition can name a file or an address. `@null` names none.
_NAMES_A_FILE = re.compile(
    r"""PARAMETERFILE|GEOIDMODEL|PROJ4_GRIDS|(?:grids|init|file)\s*=(?!@null[\s"])""", re.IGNORECASE
)
_ANOTHER_FILE = "its coordinate system refers to another file; give its EPSG code instead (--crs)"


def named_system(name: object) -> str:
    """The `EPSG:` code in a name. Nothing else is passed on, since a definition can name other files."""
    text = str(name).strip()
    if re.search(r"(CRS:?84|WGS ?84)$", text, re.IGNORECASE):
        return DEGREES
    # A compound system has a second code, for its heights.
    codes = re.findall(r"(?:^|\+|EPSG[:/]+(?:[\d.]+[:/]|)|EPSG )(\d{4,6})(?=$|[+,&])", text, re.IGNORECASE)
    if 1 <= len(codes) <= 2:
        return f"EPSG:{'+'.join(codes)}"
    raise MapError(f"unknown coordinate system {quoted(name)}; give its code, such as EPSG:27700 (--crs)")


def could_be_degrees(bounds: Floats) -> bool:
    west, south, east, north = bounds
    return bool(west >= -181 and east <= 361 and south >= -91 and north <= 91)


@dataclass(frozen=True)
class Projection:
    """Takes rows of x and y in `system` to map metres, true from `place` and with its bearing up.

    With no system the file is in plain metres, y northwards, the map's corner is at `corner`, and
    `turn` is the bearing that is up.
    """

    system: str | None
    place: Place | None
    corner: tuple[float, float] = (0, 0)
    turn: float = 0

    @cached_property
    def _axes(self) -> Floats:
        """Takes east and north to the map's x and y. It is its own inverse."""
        angle = math.radians(self.place.bearing if self.place else self.turn)
        return np.array([[math.cos(angle), -math.sin(angle)], [-math.sin(angle), -math.cos(angle)]])

    def to_map(self, points: Floats) -> Floats:
        if self.system is None or self.place is None:
            return np.asarray((points - self.corner) @ self._axes)
        metres = np.column_stack(self._transformer.transform(points[:, 0], points[:, 1]))
        # Points that are not on the earth come back infinite, and callers look for that.
        with np.errstate(invalid="ignore"):
            return np.asarray(metres @ self._axes + self.place.at)

    def from_map(self, points: Floats) -> Floats:
        if self.system is None or self.place is None:
            return np.asarray(points @ self._axes + self.corner)
        east, north = ((points - self.place.at) @ self._axes).T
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


def height_unit_of(system: str | None) -> tuple[float, bool] | None:
    """Metres for each unit of height, and whether the system states that or only has such a unit in plan."""
    if system is None:
        return None
    crs = _parsed(system)
    for axis in crs.axis_info:
        if axis.direction in ("up", "down"):
            return axis.unit_conversion_factor * (1 if axis.direction == "up" else -1), True
    return (crs.axis_info[0].unit_conversion_factor, False) if crs.is_projected else None


def is_in_degrees(system: str | None) -> bool:
    return system is not None and bool(_parsed(system).is_geographic)


def _parsed(system: str) -> Any:
    import pyproj

    pyproj.network.set_network_enabled(False)  # type: ignore[attr-defined]
    # Parsing opens no grid, but it does follow these.
    if re.search(r"(init|file)\s*=", system, re.IGNORECASE):
        raise MapError(_ANOTHER_FILE)
    try:
        return pyproj.CRS(system)
    except pyproj.exceptions.ProjError:
        raise MapError(f"unknown coordinate system {quoted(system)}; give its EPSG code (--crs)") from None


def _transformer(source: str, target: str) -> Any:
    import pyproj

    crs = _parsed(source)
    # Heights are used as they are, so the vertical part and its geoid grid are left out.
    horizontal = crs.sub_crs_list[0] if crs.is_compound else crs
    if _NAMES_A_FILE.search(horizontal.to_wkt() if crs.is_compound else source):
        raise MapError(_ANOTHER_FILE)
    try:
        return pyproj.Transformer.from_crs(horizontal, target, always_xy=True)
    except pyproj.exceptions.ProjError:
        raise MapError(f"unknown coordinate system {quoted(source)}; give its EPSG code (--crs)") from None
