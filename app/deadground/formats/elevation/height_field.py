"""Finds which property of contour lines holds their heights."""

import math
import re
from collections.abc import Sequence

import numpy as np
import shapely

from deadground.arrays import Floats
from deadground.errors import MapError
from deadground.formats.elevation.levels import metres_per_height_unit
from deadground.formats.exchange.features import Feature
from deadground.formats.exchange.job import ImportJob
from deadground.text.numbers import with_decimal_point
from deadground.text.words import choose, quoted, some_of

_HEIGHT = re.compile(
    r"elev|height|altit|hoehe|höhe|hoogte|^(ele|alt|z|h|cota|quota|level|contours?|prop_?value)(_?(m|ft|feet))?$"
)
_NOT_HEIGHT = re.compile(
    r"(^|_|object|feature|[fgo]|osm)id$|^id_|index|length|shape|area|code|interval|version"
)
_FEET = re.compile(r"(ft|feet|foot)\)?$")
_METRES = re.compile(r"(\b|_)(m|met(re|er)s?)\)?$")
_NUMBER = re.compile(r"\s*([-+]?\d+(?:[.,]\d+)?)\s*(m|ft)?\s*")
_HIGHEST = 30_000
_NO_DATA = (-999, -9999)


def line_heights(job: ImportJob, lines: Sequence[Feature], system: str | None) -> Floats:
    """Each line's height in metres, or NaN if it has none."""
    names = list(dict.fromkeys(name for line in lines for name in line.properties))

    def column(name: str) -> Floats:
        return np.array([_as_height(line.properties.get(name)) for line in lines])

    if job.options.height_field:
        name = choose(job.options.height_field, names, "height field")
        if np.isnan(column(name)).all():
            raise MapError(f"the field {quoted(name)} holds no heights")
    else:
        columns = {name: values for name in names[:200] if np.isfinite(values := column(name)).mean() >= 0.5}
        zs: Floats = np.array([_constant_z(line) for line in lines])
        has_z = np.isfinite(zs).all() and zs.any()
        if has_z and not any(_HEIGHT.search(name.lower()) and _varies(columns[name]) for name in columns):
            job.summary.assume("The heights are the lines' third coordinates (--height-field).")
            return zs * metres_per_height_unit(job, None, system)
        name = _likeliest(columns)
        job.summary.assume(f"The heights are in the field {quoted(name)} (--height-field).")
    in_feet = _FEET.search(name.lower()) or any(str(one.properties.get(name)).endswith("ft") for one in lines)
    stated = "feet" if in_feet else "m" if _METRES.search(name.lower()) else None
    return column(name) * metres_per_height_unit(job, stated, system)


def _likeliest(columns: dict[str, Floats]) -> str:
    """The field that is named like a height, or else the only one that steps evenly, as contours do."""
    named = [name for name in columns if _HEIGHT.search(name.lower())]
    even = [name for name in columns if not _NOT_HEIGHT.search(name.lower()) and _steps_evenly(columns[name])]
    varying = [name for name in named if _varies(columns[name])]
    likely = [name for name in named if name in even] or varying or even or named
    likely = [name for name in likely if not _FEET.search(name.lower())] or likely
    if not likely:
        hint = (
            f"; if one of {some_of(list(columns))} is a height, name it (--height-field)" if columns else ""
        )
        raise MapError(f"holds neither OpenStreetMap features nor contour lines with heights{hint}")
    if any(not np.array_equal(columns[name], columns[likely[0]], equal_nan=True) for name in likely):
        raise MapError(f"the heights could be in {some_of(likely)}; name the field (--height-field)")
    return likely[0]


def _varies(values: Floats) -> bool:
    return bool(np.nanmax(values) > np.nanmin(values))


def _steps_evenly(values: Floats) -> bool:
    gaps = np.diff(np.unique(values[np.isfinite(values)]))
    if not len(gaps):
        return False
    steps = gaps / gaps.min()
    return bool(np.allclose(steps, np.round(steps), atol=0.02) and np.median(steps) <= 2)


def _as_height(value: object) -> float:
    if isinstance(value, str) and (found := _NUMBER.fullmatch(value.replace("−", "-"))):
        value = float(with_decimal_point(found[1], ".,"))
    if isinstance(value, bool) or not isinstance(value, int | float):
        return math.nan
    return float(value) if abs(value) < _HIGHEST and value not in _NO_DATA else math.nan


def _constant_z(line: Feature) -> float:
    if not line.shape.has_z:
        return math.nan
    heights = shapely.get_coordinates(line.shape, include_z=True)[:, 2]
    return (
        _as_height(float(heights[0])) if np.isfinite(heights).all() and np.ptp(heights) < 0.01 else math.nan
    )
