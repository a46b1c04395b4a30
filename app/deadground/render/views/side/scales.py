"""The margins of a side view: heights down its left, and under it distances and a key."""

import math
from collections.abc import Iterator

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from deadground.model.diagrams.figures import HeightUnit
from deadground.render.primitives.pens import pen
from deadground.render.primitives.text import draw_label, label_size
from deadground.render.primitives.viewport import Viewport
from deadground.render.views.base import PerspectiveScene, is_screened
from deadground.render.views.side.layout import SideLayout
from deadground.render.views.side.mirror import Mirror
from deadground.render.views.side.shade import is_partly_hidden, shade_colour
from deadground.rules.terrain_index import height_scale
from deadground.rules.verdict import REASON_WORDS
from deadground.rules.visibility import Section
from deadground.text.lengths import Scale, counted, format_number
from deadground.text.rewording import without_marks

# In painter units.
_ROW = 19
_BAND = 14
_TICK = 4
_GAP = 7
_SWATCH = 16
# Any nearer, a distance would be read as part of the key.
_OFF_KEY = 24
_SMALL = 10.5
_LEFT = Qt.AlignmentFlag.AlignLeft


class Scales:
    """They take `indent` at the left and `depth` below. A band is shaded as the map is, along the line."""

    def __init__(
        self,
        subject: PerspectiveScene,
        viewport: Viewport,
        section: Section,
        heights: HeightUnit | None,
        has_band: bool,
        *,
        has_dimensions: bool,
        is_mirrored: bool,
    ) -> None:
        self._theme = subject.theme
        self._viewport = viewport
        self._section = section
        self._scale = subject.context.board.scale
        unit = heights or subject.context.board.length_unit
        self._is_levels = unit == "contours"
        # A contour is shown as if it were a metre.
        self._heights = height_scale(subject.context.parameters, "metres" if unit == "contours" else unit)
        self._has_band = has_band
        self._has_distances = "distances" not in subject.hidden and not has_dimensions
        verdict = section.verdict
        may_shade = has_band or is_screened(verdict) or is_partly_hidden(verdict)
        self._has_key = (may_shade or self._has_distances) and "key" not in subject.hidden
        self.depth = _BAND * has_band + _ROW * (self._has_distances or self._has_key)
        grounds = {height for step in section.ground for height in step[2:]}
        tops = [part.top for part in section.standing if part.piece.id == verdict.blocker]
        heights_marked = min(grounds), max(grounds), *filter(math.isfinite, tops)
        widest = max(self._width(self._mark(round(height, 1))) for height in heights_marked)
        self.indent = (widest + _TICK + _GAP) * (len(grounds) > 1)
        self.mirror = Mirror(self.indent, viewport.width, is_mirrored)

    def words(self, text: str) -> str:
        return without_marks(self._theme.reworded(text))

    def height_words(self, metres: float) -> str:
        if self._is_levels:
            return self.words(counted(metres / self._section.contour, "level"))
        return self._heights.show(metres)

    def station(self, layout: SideLayout, distance: float) -> float:
        """Where a distance is marked. Either end of the line is under its model, however large that is."""
        for end, unit in enumerate((self._section.observer, self._section.target)):
            if (layout.length - distance if end else distance) < 1e-3 * layout.length + unit.radius:
                return self.mirror.x(layout.ends[end].foot.x())
        return self.mirror.x(layout.x_of(distance))

    def _width(self, text: str) -> float:
        return label_size(self._viewport, text, size=_SMALL).width()

    def _mark(self, metres: float) -> str:
        if self._is_levels:
            return self.words("Level ") + format_number(metres / self._section.contour)
        return self._heights.show(metres)

    def _marks(self, layout: SideLayout) -> list[float]:
        """Round heights, as far as they are true. Where too few fit, the ground's lowest and highest."""
        scale = self._heights
        each = self._section.contour if self._is_levels else scale.metres_per(scale.unit)
        step = each * Scale(1).round_step(max(19 / layout.rise / each, 1 if scale.unit == "metres" else 0.1))
        first = math.ceil(layout.lowest / step - 1e-6)
        last = math.floor(_highest_to_scale(layout) / step + 1e-6)
        marks = [number * step for number in range(first, last + 1)]
        has_room = (layout.highest - layout.lowest) * layout.rise >= _SMALL
        if len(marks) > 1:
            return marks
        return [layout.lowest, layout.highest] if has_room else marks

    def _stations(self, layout: SideLayout) -> Iterator[tuple[float, float]]:
        """Places and their distances, the most telling first. The models would belie an even scale."""
        section = self._section
        verdict = section.verdict
        yield layout.ends[0].foot.x(), 0
        yield layout.ends[1].foot.x(), verdict.distance
        # A range in cells, or between bases, is not measured as places along the line are.
        if verdict.cells or abs(verdict.distance - layout.length) > 0.01 * layout.length:
            return
        if layout.stop and verdict.blocked_at and not layout.is_stopped_by_ground:
            yield layout.stop.x(), verdict.blocked_at
        if layout.stop and verdict.reason == "range" and verdict.max_range:
            yield layout.stop.x(), verdict.max_range
        for stretch in section.unseen if self._has_band else ():
            yield from ((layout.x_of(at), at) for at in stretch[:2] if 0 < at < 0.999 * layout.length)

    def paint(
        self, painter: QPainter, layout: SideLayout, scene: QRectF, whole: Viewport, shaded: str
    ) -> None:
        """`shaded` is what the shade is called, if there is any."""
        theme = self._theme
        card = theme.colour("map.card")
        painter.fillRect(QRectF(0, 0, scene.left(), whole.height), card)
        painter.fillRect(QRectF(0, scene.bottom(), whole.width, whole.height - scene.bottom()), card)
        painter.setPen(pen(theme.colour("map.edge"), 0.6, flat=True))
        painter.drawLines([QLineF(scene.bottomLeft(), end) for end in (scene.topLeft(), scene.bottomRight())])
        for height in self._marks(layout) if self.indent else ():
            y = layout.y_of(height)
            text = self._mark(height)
            self._tick(painter, QLineF(scene.left() - _TICK, y, scene.left(), y))
            self._write(painter, max(scene.left() - _TICK - 2 - self._width(text), 1), y, text)
        if self._has_band:
            self._paint_band(painter, layout, scene.bottom())
        top = scene.bottom() + _BAND * self._has_band
        key = self.words(shaded) * self._has_key
        taken = self._paint_distances(painter, layout, top, whole.width, key) if self._has_distances else []
        if key:
            self._paint_key(painter, key, taken, top + _ROW / 2 + 0.5, whole.width)

    def _tick(self, painter: QPainter, line: QLineF) -> None:
        painter.setPen(pen(self._theme.colour("map.ink"), 0.7, flat=True))
        painter.drawLine(line)

    def _write(self, painter: QPainter, left: float, y: float, text: str) -> None:
        at = QPointF(left, y)
        draw_label(painter, self._viewport, self._theme, at, text, size=_SMALL, halo=False, align=_LEFT)

    def _paint_band(self, painter: QPainter, layout: SideLayout, top: float) -> None:
        theme = self._theme
        for start, end, reason in self._section.unseen:
            left = layout.x_of(start)
            right = layout.xs[-1] if end > 0.999 * layout.length else layout.x_of(end)
            left, right = sorted(map(self.mirror.x, (left, right)))
            is_light = reason in ("range", "arc")
            colour = theme.colour("overlay.out_of_sight") if is_light else shade_colour(theme)
            painter.fillRect(QRectF(left, top, right - left, _BAND), colour)
            words = self.words(REASON_WORDS[reason])
            if not (reason == "blocked" and self._has_key) and self._width(words) < right - left:
                self._write(painter, (left + right - self._width(words)) / 2, top + _BAND / 2, words)

    def _paint_distances(
        self, painter: QPainter, layout: SideLayout, top: float, width: float, key: str
    ) -> list[tuple[float, float]]:
        """From left to right of each. Those between the ends leave room for the key."""
        taken: list[tuple[float, float]] = []
        for laid_at, distance in self._stations(layout):
            x = self.mirror.x(laid_at)
            text = self._scale.roughly(distance)
            left = min(max(x - self._width(text) / 2, 2), width - self._width(text) - 2)
            span = left, left + self._width(text)
            start, end = _widest_gap([*taken, span], width)
            leaves_room = not key or len(taken) < 2 or end - start > self._width(key) + _SWATCH + 2 * _OFF_KEY
            if leaves_room and all(span[1] + _GAP < one or span[0] - _GAP > other for one, other in taken):
                taken.append(span)
                self._tick(painter, QLineF(x, top, x, top + _TICK))
                self._write(painter, left, top + _ROW / 2 + 1, text)
        return taken

    def _paint_key(
        self, painter: QPainter, key: str, taken: list[tuple[float, float]], y: float, width: float
    ) -> None:
        start, end = _widest_gap(taken, width)
        if self._width(key) + _SWATCH + _TICK + 2 * _GAP > end - start:
            key = self.words("Unseen")
        left = (start + end - self._width(key) - _SWATCH - _TICK) / 2
        painter.setPen(pen(self._theme.colour("map.edge"), 0.5))
        # On the sky, as it is in the picture.
        for colour in (self._theme.colour("map.sky"), shade_colour(self._theme)):
            painter.setBrush(colour)
            painter.drawRect(QRectF(left, y - 4.5, _SWATCH, 9))
        self._write(painter, left + _SWATCH + _TICK, y, key)


def _highest_to_scale(layout: SideLayout) -> float:
    """In metres: the ground's top, or the blocker's if it did not have to be enlarged."""
    cut = layout.blocker
    if cut and layout.is_to_scale(cut) and math.isclose(cut.height, cut.metres * layout.rise):
        return max(layout.highest, layout.lowest + (layout.floor - layout.top_of(cut)) / layout.rise)
    return layout.highest


def _widest_gap(taken: list[tuple[float, float]], width: float) -> tuple[float, float]:
    edges = [0, *(edge for span in sorted(taken) for edge in span), width]
    return max(zip(edges[::2], edges[1::2], strict=True), key=lambda gap: gap[1] - gap[0])
