"""Where everything lies in a side view, in painter units.

Models are far larger than the ground's scale, so that they can be made out. The line is raised to their
eyes, and whatever is low is raised with it. Beside a scale of heights, what is tall keeps to that scale.
"""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF

from deadground.arrays import Floats
from deadground.model.forces.drawings import posture_of, standing_height
from deadground.model.forces.units import Unit
from deadground.model.terrain.pieces import Piece
from deadground.render.overlays.sight_lines import clear_for
from deadground.render.perspective.cutouts import HEDGES, spacing_of
from deadground.render.units.solids import Pose
from deadground.render.views.base import Billboard, is_screened
from deadground.rules.visibility import Section

SKY = 36
_MARGIN = 10
# As shares of the picture's width: the most that a model may take of it, across and upwards, and the relief.
_WIDEST_MODEL = 0.185
_TALLEST_MODEL = 0.22
_RELIEF = 0.3
# In painter units.
_MODEL_LIMIT = 84
_SMALLEST_MODEL = 36
_RELIEF_LIMIT = 190
# In heights of a model: its hull's reach from its centre, its eye, and how much a crest hides of it.
_HULL = 1.3
_EYE = 0.92
HULL_DOWN = 0.6
_TURRET_DOWN = 1.1
_CREST_GAP = 0.55
# Likewise: the wall beside one who is indoors, and how far from a model the ground is levelled for it.
_WALL = 0.55
_LEVELLED = 0.65
# In true heights of the taller unit: anything lower is enlarged with the models.
_TALL = 3
# The most that is made of one contour.
_CONTOUR = 0.75
# The rise, over its run, of the slope that stands for a step between contours.
_STEP_SLOPE = 1.05
# As a share of the picture's width, the most room that is left beside a model for such a slope.
_MOST_SPILL = 0.1
# Corners are rounded off over this many painter units either way: of steps, and of all else.
_STEP_ROUNDING = 14
_ROUNDING = 5
# In painter units: how far to either side of a hill's top its name keeps.
_SUMMIT = 10
# By pattern, the least width that a piece is drawn, in its own heights. True widths would be slivers.
_BREADTHS = {"wall": 0.3, "ruined-wall": 0.2, "fence": 1.43, "roofs": 0.9, "hedge": 0.95, "bocage": 0.9}
_USUAL_BREADTH = 1.25
# In painter units, and as a share of the line's length.
_NARROWEST = 8
_BROADEST = 0.28


@dataclass
class Cut:
    """A piece where the line cuts it. `height` is as drawn, above the ground at its middle."""

    piece: Piece
    left: float
    right: float
    height: float
    metres: float
    # Whether the rules' own line passes over it.
    is_passed: bool = True

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    @property
    def is_solid(self) -> bool:
        return self.piece.type.sight == "solid" or self.piece.type.is_barrier

    @property
    def is_rounded(self) -> bool:
        """Whether it is drawn as plants or puffs, which are highest at their middles."""
        return bool(spacing_of(self.piece.type.pattern)) or self.piece.type.pattern in HEDGES

    def holds(self, model: Billboard) -> bool:
        return self.left < model.foot.x() < self.right


def side_pose(section: Section, unit: Unit, *, is_target: bool = False) -> Pose:
    """Side on, whichever way it leans. One that only stands for a point faces the other end."""
    hull, turret = (
        90 if math.cos(math.radians(way - section.bearing)) >= 0 else 270
        for way in (unit.facing, unit.turret_bearing)
    )
    if not unit.radius:
        hull = turret = 270 if is_target else 90
    return Pose.of(unit, 0, 0)._replace(hull=hull, turret=turret)


class SideLayout:
    """The picture is `width` wide, of which `indent` is kept clear. The lowest ground is at `floor`.

    With no `floor`, it is at 0 until it is `lower`ed. The relief takes that `share` of the room there is.
    Models are made smaller by `shrink`, and hills higher.
    """

    def __init__(
        self,
        section: Section,
        width: float,
        indent: float,
        floor: float | None,
        share: float = 1,
        shrink: float = 1,
    ) -> None:
        self.section = section
        self._shrink = shrink
        self._units = section.observer, section.target
        self.length = max(section.ground[-1].end, 1e-9)
        self._grounds = [height for step in section.ground for height in step[2:]]
        self.lowest = min(self._grounds)
        self.highest = max(self._grounds)
        relief = (
            min(_RELIEF * width, _RELIEF_LIMIT) if floor is None else max(floor - min(SKY, 0.3 * floor), 10)
        )
        relief *= share
        self._room = width, relief
        poses = [self._pose(end) for end in (0, 1)]
        self.model_scale = min(
            self._tallest(pose) / max(standing_height(unit), 0.1)
            for pose, unit in zip(poses, self._units, strict=True)
        )
        models = [
            Billboard(unit, pose, QPointF(), self.model_height(unit, pose))
            for pose, unit in zip(poses, self._units, strict=True)
        ]
        self.floor = floor or 0
        self.xs: Floats = np.arange(0, width + 1.5)
        spills = [0.0, 0.0]
        # The first pass finds how far slopes run on past the line's ends, and the second makes room for that.
        for _ in range(2):
            models = self._set_apart(models, indent + _MARGIN, width - _MARGIN, spills)
            self.rise = self._rise(relief, models)
            self.ground = self._ground()
            spills = [min(self._spill(end), _MOST_SPILL * width) for end in (0, 1)]
        self._lift = sum(self._lift_at(end, model) for end, model in enumerate(models)) / 2
        self.ends = [self._stood(end, model) for end, model in enumerate(models)]
        self.cuts = self._cuts(indent, width)

    @property
    def top(self) -> float:
        """Of all that is drawn."""
        return min(float(self.ground.min()), *map(self.top_of, self.cuts), *(one.top for one in self.ends))

    def x_of(self, distance: float) -> float:
        return self.left + distance / self.length * (self.right - self.left)

    def y_of(self, height: float) -> float:
        return self.floor - (height - self.lowest) * self.rise

    def ground_at(self, x: float) -> float:
        return float(np.interp(x, self.xs, self.ground))

    def top_of(self, cut: Cut) -> float:
        return self.ground_at(cut.middle) - cut.height

    def upright(self, metres: float) -> float:
        """The drawn height of what stands on the ground: low things are to the models' scale."""
        return min(metres * self.model_scale, metres * self.rise + self._lift)

    def is_to_scale(self, cut: Cut) -> bool:
        """Whether it should keep to the scale of heights: there is one, and it stands clear of the models."""
        is_tall = cut.metres >= _TALL * max(unit.stature for unit in self._units)
        is_measured = self.highest > self.lowest and not cut.piece.type.any_height
        return is_tall and is_measured and not any(map(cut.holds, self.ends))

    @property
    def line(self) -> QLineF:
        """From eye to eye, or from turret to turret."""
        ends = (
            model.foot
            + QPointF(way * (0.14 if model.unit.is_foot else 0.3), -_EYE * model.pose.top) * model.height
            for model, way in zip(self.ends, (1, -1), strict=True)
        )
        return QLineF(*ends)

    def line_at(self, x: float | Floats) -> Floats:
        line = self.line
        return np.asarray(np.interp(x, (line.x1(), line.x2()), (line.y1(), line.y2())))

    @property
    def stop(self) -> QPointF | None:
        """Where the line stops being clear."""
        verdict = self.section.verdict
        if verdict.seen:
            return None
        section = self.section
        clear = clear_for(verdict, math.dist(section.observer.at, section.target.at))
        x = self.x_of(clear) if clear or verdict.blocked_at is not None else self.line.x1()
        if self.is_stopped_by_ground:
            is_under = (self.ground < self.line_at(self.xs)) & (self.xs > self.line.x1())
            x = float(self.xs[is_under.argmax()]) if is_under.any() else x
        elif (blocker := self.blocker) and blocker.left > self.line.x1() and is_screened(verdict):
            x = blocker.left + blocker.is_rounded * min(0.2 * (blocker.right - blocker.left), 3 * _NARROWEST)
        return QPointF(x, float(self.line_at(x)))

    @property
    def blocker(self) -> Cut | None:
        verdict = self.section.verdict
        x = self.x_of(verdict.blocked_at or 0)
        cuts = (cut for cut in self.cuts if cut.piece.id == verdict.blocker and not verdict.seen)
        return min(cuts, key=lambda cut: max(cut.left - x, x - cut.right), default=None)

    @property
    def is_stopped_by_ground(self) -> bool:
        return is_screened(self.section.verdict) and not self.blocker

    @property
    def summit(self) -> QRectF:
        """Round the ground that rises furthest over the line."""
        line = self.line
        is_between = (self.xs > line.x1()) & (self.xs < line.x2())
        peak = int(np.where(is_between, self.ground - self.line_at(self.xs), np.inf).argmin())
        top = QPointF(self.xs[peak], self.ground[peak])
        return QRectF(top - QPointF(_SUMMIT, _SUMMIT / 2), top + QPointF(_SUMMIT, 2 * _SUMMIT))

    def _pose(self, end: int) -> Pose:
        """Where something stands in the way, one whom only his status lays low is drawn as he is judged."""
        section = self.section
        unit = self._units[end]
        is_open = not section.standing and self.lowest == self.highest
        posture = posture_of(unit, by_status=is_open or not section.verdict.seen)
        return side_pose(section, unit, is_target=bool(end))._replace(posture=posture)

    def model_height(self, unit: Unit, pose: Pose) -> float:
        """All are to one scale, except that a small one beside a large one is still made out."""
        return max(standing_height(unit) * self.model_scale, min(_SMALLEST_MODEL, 0.8 * self._tallest(pose)))

    def _tallest(self, pose: Pose) -> float:
        width, relief = self._room
        across = _WIDEST_MODEL * width / pose.box(QPointF(), 1).width()
        return self._shrink * min(across, _TALLEST_MODEL * width, _MODEL_LIMIT, 0.55 * relief)

    def _meets(self, end: int) -> float:
        return (self.section.eye, self.section.aim)[end]

    def is_at_crest(self, end: int) -> bool:
        """Whether the rules put it at the top of the crest that it touches."""
        return self._meets(end) > self.section.floors[end] + self._units[end].stature + 1e-6

    @property
    def needs_crest(self) -> bool:
        """Whether the target is hull-down by the lie of the ground, with no crest of its own to touch."""
        verdict = self.section.verdict
        return verdict.seen and verdict.cover == "hull-down" and not self.is_at_crest(1)

    def _is_indoors(self, end: int) -> bool:
        return any(
            (part.piece.type.is_building or part.piece.type.sight == "in-out")
            and part.top > self._grounds[-end]
            for part in self.section.standing
            if (part.end >= self.length - 1e-6 if end else part.start <= 1e-6)
        )

    def _overhangs(self, end: int) -> bool:
        """Whether its gun reaches out over ground that rises to a crest."""
        return (
            self.section.verdict.seen and (self.is_at_crest(1) or self.needs_crest)
            if end
            else self.is_at_crest(0)
        )

    def approach(self, end: int, model: Billboard) -> float:
        """How far from its stance the ground begins to be levelled for it."""
        # Seen from above, a crest must be higher than the gun to hide the hull, and so beyond its muzzle.
        is_below = end and self._overhangs(1) and self.section.floors[1] < self.section.floors[0] - 1e-6
        beyond = 0.3 * model.height + self.stance(end, model)[0] - model.box.left()
        return (_LEVELLED * model.height + beyond) if is_below else _LEVELLED * model.height

    def stance(self, end: int, model: Billboard) -> tuple[float, float]:
        """From left to right of the level ground that it needs."""
        reach = _HULL * model.height if self._overhangs(end) else math.inf
        return max(model.box.left(), model.foot.x() - reach), min(model.box.right(), model.foot.x() + reach)

    def _set_apart(
        self, models: list[Billboard], left: float, right: float, spills: list[float]
    ) -> list[Billboard]:
        """Each stands just beyond its end of the line, where it covers none of the ground between."""
        first, last = (model._replace(foot=QPointF()) for model in models)
        walls = [_WALL * model.height * self._is_indoors(end) for end, model in enumerate(models)]
        first = first._replace(foot=QPointF(left + walls[0] - first.box.left(), 0))
        last = last._replace(foot=QPointF(right - walls[1] - last.box.right(), 0))
        gaps = [
            self.approach(end, model) if self._overhangs(end) else max(0.12 * model.height, spills[end])
            for end, model in enumerate((first, last))
        ]
        self.left = self.stance(0, first)[1] + gaps[0]
        self.right = self.stance(1, last)[0] - gaps[1]
        self.right = max(self.right, self.left + 1)
        return [first, last]

    def _spill(self, end: int) -> float:
        beyond = self.xs > self.right if end else self.xs < self.left
        return float(np.count_nonzero(beyond & (self.ground < self.y_of(self._grounds[-end]) - 2)))

    def _rise(self, relief: float, models: list[Billboard]) -> float:
        """Painter units to a metre of height: as many as fit, short of making cliffs of gentle hills."""
        section = self.section
        tallest = max(model.height for model in models)
        tops = [self.highest, *section.floors, *(max(one.top, one.end_top) for one in section.standing)]
        fitting = (relief - tallest) / max(max(tops) - self.lowest, 1e-6)
        contour = _CONTOUR * tallest / self._shrink**3
        gentle = max((self.right - self.left) / self.length, contour / section.contour)
        return min(fitting, gentle, self.model_scale)

    def _lift_at(self, end: int, model: Billboard) -> float:
        """How far above the rules' own line the model's eye is drawn."""
        above_floor = min(self._meets(end) - self.section.floors[end], model.unit.stature)
        return max(model.height * model.pose.top - above_floor * self.rise, 0)

    def _ground(self) -> Floats:
        steps = self.section.ground
        xs = [self.x_of(at) for step in steps for at in step[:2]]
        ground = np.interp(self.xs, xs, [self.y_of(height) for height in self._grounds])
        if all(step.height == step.end_height for step in steps):
            # Each step gets a slope on its lower side, so that its top is where the rules have it.
            slope = _STEP_SLOPE * self.xs
            rightwards = np.minimum.accumulate(ground - slope) + slope
            leftwards = np.minimum.accumulate((ground + slope)[::-1])[::-1] - slope
            return smoothed(np.minimum(rightwards, leftwards), _STEP_ROUNDING)
        return smoothed(ground)

    def _stood(self, end: int, model: Billboard) -> Billboard:
        section = self.section
        ground = self._grounds[-end]
        y = self.y_of(ground) - self.upright(max(section.floors[end] - ground, 0))
        if self.is_at_crest(end):
            crest = self.y_of(self._meets(end))
            is_turret_down = end and section.verdict.reason == "turret-down"
            y = crest + (_TURRET_DOWN if is_turret_down else HULL_DOWN) * model.height * model.pose.top
            self._extend_crest(end, crest)
        return model._replace(foot=QPointF(model.foot.x(), y))

    def _extend_crest(self, end: int, crest: float) -> None:
        """Up to the model that touches it."""
        unit = self._units[end]
        edge = (self.left, self.right)[end]
        reach = (
            2 * unit.radius * (self.right - self.left) / self.length
            + _CREST_GAP * unit.stature * self.model_scale
        )
        near = np.abs(self.xs - edge) < reach
        self.ground = np.minimum(
            self.ground, smoothed(np.where(near, np.minimum(self.ground, crest), self.ground))
        )

    def _cuts(self, indent: float, width: float) -> list[Cut]:
        """The section gives a piece in parts, one on each step of the ground."""
        cuts: list[Cut] = []
        latest: dict[str, Cut] = {}
        for part in sorted(self.section.standing, key=lambda part: part.start):
            metres = max(part.top - part.base, part.end_top - part.end_base)
            left = self.x_of(part.start)
            cut = latest.get(part.piece.id)
            if cut is None or left > cut.right + 0.5:
                cut = latest[part.piece.id] = Cut(part.piece, left, left, self.upright(metres), metres)
                cuts.append(cut)
            cut.right = max(cut.right, self.x_of(part.end))
            passing = np.interp((part.start, part.end), (0, self.length), (self._meets(0), self._meets(1)))
            cut.is_passed &= bool((passing > (part.top, part.end_top)).all())
        for cut in cuts:
            first, last = self.ends
            if not cut.piece.type.is_line and cut.left <= self.left + 1e-6:
                cut.left = max(first.box.left() - _WALL * first.height, indent + 2)
                cut.right = max(cut.right, first.box.right() + _WALL * first.height * cut.is_solid)
            if not cut.piece.type.is_line and cut.right >= self.right - 1e-6:
                cut.right = min(last.box.right() + _WALL * last.height, width - 2)
                cut.left = min(cut.left, last.box.left() - _WALL * last.height * cut.is_solid)
        return cuts

    def broaden(self, cut: Cut) -> None:
        """To suit its height. It grows no nearer to a model than the line's end."""
        span = self.right - self.left
        breadth = _BREADTHS.get(cut.piece.type.pattern, _USUAL_BREADTH)
        least = min(max(min(breadth * cut.height, _BROADEST * span), _NARROWEST), span)
        if cut.right - cut.left < least and not any(map(cut.holds, self.ends)):
            cut.left = min(max(cut.middle - least / 2, self.left), self.right - least)
            cut.right = cut.left + least

    def level(self, *, only_under: bool = False) -> None:
        """The ground under each model, and unless `only_under`, its approach."""
        for end, model in enumerate(self.ends):
            is_raised = self.section.floors[end] > self._grounds[-end] + 1e-6 and not self.is_at_crest(end)
            y = self.y_of(self._grounds[-end]) if is_raised else model.foot.y()
            left, right = self.stance(end, model)
            approach = self.approach(end, model) * (0.4 if only_under else 1)
            share = np.clip((left - self.xs if end else self.xs - right) / approach, 0, 1)
            self.ground = y + (self.ground - y) * share**2 * (3 - 2 * share)

    def lower(self, by: float) -> None:
        self.floor += by
        self.ground = self.ground + by
        self.ends = [model._replace(foot=model.foot + QPointF(0, by)) for model in self.ends]


def smoothed(ground: Floats, reach: int = _ROUNDING) -> Floats:
    weights = np.hanning(2 * reach + 1)
    return np.convolve(np.pad(ground, reach, "edge"), weights / weights.sum(), "valid")
