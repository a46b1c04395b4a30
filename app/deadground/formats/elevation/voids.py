"""Finds the cells of a grid that hold no height, though the file does not say so."""

import numpy as np

from deadground.arrays import Floats
from deadground.errors import MapError
from deadground.formats.exchange.job import ImportJob

# Values that files use for a void without declaring them.
_MARKS = (-999, -9999, -99_999, -999_999, -999.9, -9999.9, -32_767, -32_768)
# In metres.
_FARTHEST = 30_000
_EVEREST = 8_900
_COLLAR_DROP = 15
_FEWEST_HEIGHTS = 16


def in_metres(job: ImportJob, values: Floats, scale: float, offset: float) -> Floats:
    """The stored values times `scale` plus `offset`, with NaN for each void."""
    if (nodata := job.options.nodata) is not None:
        values = np.where(np.isclose(values, nodata, rtol=1e-7, atol=0), np.nan, values)
    with np.errstate(over="ignore", invalid="ignore"):
        heights = values * scale + offset
    too_high = np.unique(heights[(heights > _FARTHEST) & (heights < 1e8)])
    if len(too_high) >= _FEWEST_HEIGHTS:
        raise MapError(
            f"its heights reach {too_high[-1]:,.0f} m; give their real unit, such as cm (--height-unit)"
        )
    voids = (heights > _FARTHEST) | (heights < -_FARTHEST) | np.isin(values.clip(-1e7, 1e7).round(2), _MARKS)
    if voids.any():
        marks = ", ".join(f"{mark:g}" for mark in np.unique(values[voids])[:3])
        job.summary.assume(f"Cells of {marks} are voids, though the file does not say so.")
        heights[voids] = np.nan
    if nodata is None and (collar := _collar(heights)) is not None:
        mark = values[heights == collar][0]
        job.summary.warnings.append(
            f"Cells of {mark:g} at the edge are far from every other height, so they are taken as voids."
            " If they are sea or real ground, name another value for voids (--nodata)."
        )
        heights[heights == collar] = np.nan
    if (heights > _EVEREST).any():
        job.summary.warnings.append(
            "Some ground is higher than any on the earth; is it in feet? (--height-unit)"
        )
    return heights


def _collar(heights: Floats) -> float | None:
    """The value that pads a cut or reprojected grid: along its edge, and a sheer drop from all others."""
    distinct = np.unique(heights[np.isfinite(heights)])
    if len(distinct) < _FEWEST_HEIGHTS:
        return None
    gaps = np.diff(distinct)
    edge = np.concatenate([heights[0], heights[-1], heights[:, 0], heights[:, -1]])
    for end in (0, -1):
        is_sheer = gaps[end] >= max(_COLLAR_DROP, 10 * np.median(gaps))
        if is_sheer and (edge == distinct[end]).sum() >= min(heights.shape) / 4:
            return float(distinct[end])
    return None
