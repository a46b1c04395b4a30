"""What a side view shades as hidden from the observer."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely
from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QColor, QPainter, QPainterPath

from deadground.arrays import Floats
from deadground.render.primitives.paths import shape_path
from deadground.render.primitives.pens import pen
from deadground.render.theme import Theme, with_alpha
from deadground.render.views.base import Billboard, is_screened
from deadground.render.views.side.agreement import crest_of, ray_through, slope_over
from deadground.render.views.side.layout import Cut, SideLayout
from deadground.rules.verdict import Verdict

# In painter units: less than this of a model is not worth shading.
_LEAST_MASKED = 2
# Likewise, the height of shade that only a rule casts.
_RIBBON = 8
# The plan's shade would be heavy against the sky.
_STRENGTH = 0.8


def is_partly_hidden(verdict: Verdict) -> bool:
    return verdict.seen and (verdict.cover in ("hull-down", "cover") or verdict.fully_visible is False)


def shade_colour(theme: Theme) -> QColor:
    colour = theme.colour("overlay.dead")
    return with_alpha(colour, colour.alphaF() * _STRENGTH)


def _casts(cut: Cut, start: float) -> bool:
    return cut.left - 1.5 <= start <= cut.right + 1.5


class Shade:
    """If it `is_whole`, it is all that the observer cannot see, and otherwise only what hides a model."""

    def __init__(self, layout: SideLayout, models: Sequence[Billboard], *, is_whole: bool) -> None:
        self._layout = layout
        self._hidden = [model for model in models if model.is_faded]
        self._starts: list[float] = []
        self._ray: QLineF | None = None
        # What is hidden of a target that is partly seen.
        self.masked: QPainterPath | None = None
        parts = [*self._stretches(is_whole), *self._behind_cover()]
        self.area = shapely.union_all(shapely.make_valid(parts, method="structure", keep_collapsed=False))

    @property
    def words(self) -> str:
        """As a plan's legend has them, or none if nothing is shaded."""
        casts = {any(_casts(cut, x) for cut in self._layout.cuts) for x in self._starts}
        if len(casts) > 1:
            return "Dead ground or out of sight"
        return "" if not casts else "Out of sight" if True in casts else "Dead ground"

    def is_cast_by(self, cut: Cut) -> bool:
        return any(_casts(cut, x) for x in self._starts)

    def paint(self, painter: QPainter, theme: Theme) -> None:
        painter.fillPath(shape_path(self.area), shade_colour(theme))
        if theme.darkness:
            # It is hardly darker than the night sky.
            painter.strokePath(shape_path(self.area), pen(with_alpha(theme.colour("map.ink"), 0.35), 0.6))

    def paint_ray(self, painter: QPainter, theme: Theme) -> None:
        """The one that grazes the target's cover."""
        if self._ray:
            painter.setPen(pen(theme.colour("map.ink"), 0.5, flat=True, dashes=(2, 4)))
            painter.drawLine(self._ray)

    def _under(self, within: np.ndarray, top: Floats) -> shapely.Polygon:
        xs = self._layout.xs[within]
        self._starts.append(float(xs[0]))
        bottom = float(self._layout.ground.max()) + 2
        edge = shapely.LineString(np.column_stack([xs, np.clip(top, -1, bottom - 1)])).simplify(0.05)
        return shapely.Polygon([*edge.coords, (xs[-1], bottom), (xs[0], bottom)])

    def _skyline(self) -> Floats:
        """The top of the ground, or of what stands on it in the way."""
        layout = self._layout
        xs = layout.xs
        skyline = layout.ground.copy()
        for cut in layout.cuts:
            is_seen_through = layout.section.verdict.seen or cut.piece.type.sight == "in-out"
            if cut is layout.blocker or (
                (cut.is_solid or not is_seen_through) and not any(map(cut.holds, layout.ends))
            ):
                inset = min(0.5 * (cut.right - cut.left), 0.4 * cut.height) * cut.is_rounded
                within = (xs >= cut.left + inset - 1) & (xs <= cut.right - inset + 1)
                skyline[within] = np.minimum(skyline[within], layout.top_of(cut))
        return skyline

    def _grazed(self, skyline: Floats, start: float, end: float) -> int | None:
        """Where, between those, the skyline stands highest to the eye."""
        xs = self._layout.xs
        eye = self._layout.line.p1()
        between = (xs > max(start, eye.x())) & (xs <= end)
        slopes = np.where(between, (skyline - eye.y()) / np.maximum(xs - eye.x(), 1e-6), np.inf)
        return int(slopes.argmin()) if between.any() else None

    def _spans(self, is_whole: bool) -> Iterator[tuple[float, float]]:
        """From left to right of each. The target's own runs from whatever hides it to the picture's edge."""
        layout = self._layout
        own = np.inf
        if is_screened(layout.section.verdict):
            blocker = layout.blocker
            crest = self._grazed(layout.ground, layout.left - 1, layout.right + 1)
            own = crest_of(layout, blocker) if blocker else crest or layout.left
            yield own, layout.xs[-1]
        for start, end, reason in layout.section.unseen:
            left = layout.x_of(start)
            left = max([left, *(cut.middle for cut in layout.cuts if cut.left - 1 <= left <= cut.right)])
            right = min(layout.x_of(end), own)
            hidden = [
                one.box.right() for one in self._hidden if one.box.left() <= right and left <= one.foot.x()
            ]
            if reason == "blocked" and left < own and (is_whole or hidden):
                yield left, min(max([right, *hidden]), own)

    def _stretches(self, is_whole: bool) -> Iterator[shapely.Polygon]:
        """Up to the ray that grazes what is in the way, or at least as high as what is hidden."""
        layout = self._layout
        xs = layout.xs
        skyline = self._skyline()
        for left, right in self._spans(is_whole):
            within = (xs >= left) & (xs <= right)
            if np.count_nonzero(within) < 2:
                continue
            # It starts at the top of what casts it, if anything does.
            x = float(xs[within][0])
            y = float(skyline[max(int(x) - 1, 0) : int(x) + 2].min())
            if (crest := self._grazed(skyline, layout.left - 1, x)) is not None and right < xs[-1]:
                y = min(y, max(float(ray_through(layout, crest, skyline[crest])[int(x)]), skyline[crest]))
            # A ray that climbs would fill the sky, so it climbs only as far as it must to cover a model.
            slope = max(float(np.diff(ray_through(layout, x, y)[:2])[0]), 0)
            hidden = [model for model in self._hidden if left <= model.foot.x() <= right]
            top = y + min([slope, *(slope_over(model, x, y) for model in hidden)]) * (xs[within] - x)
            ground = layout.ground[within]
            if not hidden and ((top < ground - 1).mean() < 0.5 or right - left < 5 * _RIBBON):
                top = ground - _RIBBON
                if tops := [layout.top_of(cut) for cut in layout.cuts if _casts(cut, x)]:
                    # It falls from what casts it to about the height of what would be hidden.
                    low = ground[-1] - 0.6 * layout.upright(layout.section.target.stature)
                    top = np.minimum(top, np.linspace(min(*tops, low), low, len(top)))
            yield self._under(within, top)

    def _behind_cover(self) -> Iterator[shapely.Polygon]:
        layout = self._layout
        target = layout.ends[1]
        skyline = self._skyline()
        crest = self._grazed(skyline, layout.left, target.box.center().x())
        if crest is None or not is_partly_hidden(layout.section.verdict):
            return
        ray = ray_through(layout, crest, skyline[crest])
        if target.top < ray[int(target.foot.x())] < target.foot.y() - _LEAST_MASKED:
            behind = layout.xs >= crest
            self._ray = QLineF(layout.line.p1(), QPointF(crest, ray[crest]))
            area = self._under(behind, ray[behind])
            self.masked = shape_path(area)
            yield area
