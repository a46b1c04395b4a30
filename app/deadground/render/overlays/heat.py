"""Heat maps: bands of tint, with dashes where the strip along an edge differs from the ground by it."""

import functools
from typing import NamedTuple

import contourpy
import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath

from deadground.analysis.checks.heat import Heat, Peak
from deadground.arrays import Floats
from deadground.render.legend import LegendEntry
from deadground.render.primitives.paths import path_of, strokes_path
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.shapes import grown
from deadground.render.primitives.text import draw_label, label_size
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme, along_ramp, mixed, with_alpha
from deadground.text.words import percent

# Each runs from light to dark, so the grades read in grey and to any eye.
_RAMPS = {
    "enemies": ("#ffab2e", "#f2622a", "#c01d42", "#560a55"),
    "zone": ("#a5e0d2", "#4bb0c9", "#2b6fba", "#2a2680"),
    "vantage": ("#e3c8f0", "#bf86dd", "#8e3fb8", "#4a1275"),
}
_OPACITY = 0.56
DASHES_NOTE = (
    "Dashes mark strips along hedges, crests and wood edges that differ from the ground beside them."
)
# In painter units at ink 1.
_DASH_WIDTH = 2.6
_LONGEST_DASH = 26
_PEAK_RADIUS = 9


class _HeatBand(NamedTuple):
    """One grade, in map metres."""

    area: QPainterPath
    dash_centres: Floats
    dash_along: Floats


def grade_colours(heat: Heat, theme: Theme) -> list[QColor | None]:
    """None for the grade that leaves the map clear."""
    if heat.kind == "change":
        return [theme.colour("overlay.exposed"), None, theme.colour("overlay.safe")]
    stops = ("#c8c8c8", "#101010") if theme.monochrome else _RAMPS[heat.kind]
    count = len(heat.labels) - 1
    shares = np.linspace(0, 1, count) if count > 1 else [1 / (len(stops) - 1)] * count
    return [None, *(along_ramp(stops, share) for share in shares)]


def heat_entries(heat: Heat, theme: Theme) -> list[LegendEntry]:
    def swatch(colour: QColor | None, painter: QPainter, box: QRectF) -> None:
        painter.fillRect(box, theme.colour("map.paper"))
        if colour is not None:
            painter.fillRect(box, with_alpha(colour, _OPACITY))
        painter.setPen(pen(theme.colour("map.card_edge"), box.height() / 24, sharp=True))
        painter.drawRect(box)

    colours = zip(heat.labels, grade_colours(heat, theme), strict=True)
    return [LegendEntry(label, functools.partial(swatch, colour)) for label, colour in colours]


def paint_heat(painter: QPainter, viewport: Viewport, heat: Heat, theme: Theme) -> None:
    """Over the terrain, and under the units."""
    bands = list(zip(_bands(heat), grade_colours(heat, theme), strict=True))
    with saved_state(painter):
        for band, colour in bands:
            if colour is not None:
                painter.fillPath(viewport.transform.map(band.area), with_alpha(colour, _OPACITY))
        for band, colour in bands:
            if len(band.dash_centres):
                paper = theme.colour("map.paper")
                tint = paper if colour is None else mixed(paper, colour, _OPACITY)
                painter.strokePath(_dashes(viewport, band), pen(tint, _DASH_WIDTH * viewport.ink, flat=True))


def peak_boxes(viewport: Viewport, heat: Heat) -> list[QRectF]:
    """The room that `paint_peaks` takes."""
    radius = _PEAK_RADIUS * viewport.ink
    boxes = []
    for peak in heat.peaks:
        disc = grown(QRectF(), radius).translated(viewport.to_view(peak.at))
        words = label_size(viewport, percent(peak.share), bold=True).width() + 0.2 * radius
        boxes.append(disc.united(disc.translated(_way_to_words(heat, peak) * words, 0)))
    return boxes


def _way_to_words(heat: Heat, peak: Peak) -> int:
    return -1 if peak.at[0] > 0.85 * heat.size[0] else 1


def paint_peaks(painter: QPainter, viewport: Viewport, heat: Heat, theme: Theme) -> None:
    """The best spots, numbered. They go over the units."""
    radius = _PEAK_RADIUS * viewport.ink
    for rank, peak in enumerate(heat.peaks, 1):
        centre = viewport.to_view(peak.at)
        with saved_state(painter):
            painter.setBrush(theme.colour("map.ink"))
            painter.setPen(pen(theme.colour("map.halo"), 1.6 * viewport.ink))
            painter.drawEllipse(centre, radius, radius)
        draw_label(
            painter,
            viewport,
            theme,
            centre,
            str(rank),
            colour=theme.colour("map.card"),
            bold=True,
            halo=False,
        )
        way = _way_to_words(heat, peak)
        align = Qt.AlignmentFlag.AlignLeft if way > 0 else Qt.AlignmentFlag.AlignRight
        beside = centre + QPointF(way * 1.2 * radius, 0)
        draw_label(painter, viewport, theme, beside, percent(peak.share), bold=True, align=align)


def _dashes(viewport: Viewport, band: _HeatBand) -> QPainterPath:
    centres = viewport.points_to_view(band.dash_centres)
    length = np.hypot(*band.dash_along.T)[:, None]
    half = (
        band.dash_along / length * np.minimum(length * viewport.scale * 0.7, _LONGEST_DASH * viewport.ink) / 2
    )
    return strokes_path(np.stack([centres - half, centres + half], axis=1))


@functools.lru_cache(maxsize=4)
def _bands(heat: Heat) -> list[_HeatBand]:
    samples = heat.samples
    width, height = heat.size
    xs, ys = (np.unique(values) for values in samples.points[: samples.in_grid].T)
    grid = heat.grades[: samples.in_grid].reshape(len(ys), len(xs))
    strips = samples.points[samples.in_grid :]
    strip_grades = heat.grades[samples.in_grid :]
    column, row = np.minimum(strips / heat.size * grid.shape[::-1], (len(xs) - 1, len(ys) - 1)).astype(int).T
    stands_out = strip_grades != grid[row, column]
    # The outermost samples are half a cell in, so their values are carried out to the table's edge.
    tracer = contourpy.contour_generator(
        np.r_[0, xs, width], np.r_[0, ys, height], np.pad(grid, 1, "edge"), fill_type="ChunkCombinedOffset"
    )
    bands = []
    for grade in range(len(heat.labels)):
        (points,), (starts,), *_ = tracer.filled(grade - 0.5, grade + 0.5)
        area = QPainterPath() if points is None or starts is None else path_of(points, starts[:-1])
        chosen = stands_out & (strip_grades == grade)
        bands.append(_HeatBand(area, strips[chosen], samples.along[chosen]))
    return bands
