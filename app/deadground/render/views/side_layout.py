"""Where everything lies in a side view, in painter units.

Models are far larger than the ground's scale, so that they can be made out. The line is raised to their
eyes, and whatever stands on the ground is raised with it. Last, the picture is made to agree with the
verdict: a clear line passes over all that could block it, and a blocked one runs into its blocker.
"""

import math
from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QLineF, QPointF

from deadground.arrays import Bools, Floats
from deadground.model.forces.drawings import posture_of, standing_height
from deadground.model.forces.units import Unit
from deadground.model.terrain.pieces import Piece
from deadground.render.overlays.sight_lines import clear_for
from deadground.render.units.solids import Pose
from deadground.render.views.base import Billboard
from deadground.rules.visibility import Section

_SKY = 36
_MARGIN = 8
# As shares of the picture's width: the most that a model may take of it, across and upwards, and the relief.
_WIDEST_MODEL = 0.215
_TALLEST_MODEL = 0.22
_RELIEF = 0.3
# In painter units.
_MODEL_LIMIT = 110
_SMALLEST_MODEL = 32
_RELIEF_LIMIT = 190
# In heights of a model: its hull's reach from its centre, its eye, and how much a crest hides of it.
_HULL = 1.3
_EYE = 0.92
_HULL_DOWN = 0.6
_TURRET_DOWN = 1.1
_CREST_GAP = 0.4
# The most that is made of one contour.
_CONTOUR = 0.75
# The rise, over its run, of the slope that stands for a step between contours.
_STEP_SLOPE = 1.2
# Corners are rounded off over this many painter units either way: of steps, and of all else.
_STEP_ROUNDING = 14
_ROUNDING = 5
# How far a blocker rises above the line, and how far a clear line passes over the rest.
_OVERLAP = 5
_CLEARANCE = 3
_MOUND_CURVE = 0.012
_HEADROOM = 1.2
_NARROWEST_WALL = 7
_NARROWEST_HOUSE = 44


@dataclass
class Cut:
    """A piece where the line cuts it. `height` is as drawn, above the ground at its middle."""

    piece: Piece
    left: float
    right: float
    height: float
    metres: float

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2

    @property
    def is_solid(self) -> bool:
        return self.piece.type.sight == "solid" or self.piece.type.is_barrier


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

    With no `floor`, it is as low as the relief needs.
    """

    def __init__(self, section: Section, width: float, indent: float, floor: float | None) -> None:
        self._section = section
        self._units = section.observer, section.target
        self.length = max(section.ground[-1].end, 1e-9)
        self._grounds = [height for step in section.ground for height in step[2:]]
        self.lowest = min(self._grounds)
        self.highest = max(self._grounds)
        relief = (
            min(_RELIEF * width, _RELIEF_LIMIT) if floor is None else max(floor - min(_SKY, 0.3 * floor), 10)
        )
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
        models = self._set_apart(models, indent + _MARGIN, width - _MARGIN)
        self.rise = self._rise(relief, models)
        self._lift = sum(self._lift_at(end, model) for end, model in enumerate(models)) / 2
        self.floor = floor or 0
        self.xs: Floats = np.arange(0, width + 1.5)
        self.ground = self._ground()
        self.ends = [self._stood(end, model) for end, model in enumerate(models)]
        self.cuts = self._cuts(width)
        self._agree_with_verdict()
        if floor is None:
            self._lower(
                _SKY
                - min(float(self.ground.min()), *map(self.top_of, self.cuts), *(one.top for one in self.ends))
            )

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
        verdict = self._section.verdict
        if verdict.seen:
            return None
        section = self._section
        clear = clear_for(verdict, math.dist(section.observer.at, section.target.at))
        x = self.x_of(clear) if clear or verdict.blocked_at is not None else self.line.x1()
        if self._is_stopped_by_ground:
            is_under = (self.ground < self.line_at(self.xs)) & (self.xs > self.line.x1())
            x = float(self.xs[is_under.argmax()]) if is_under.any() else x
        elif (blocker := self.blocker) and blocker.is_solid and blocker.left > self.left:
            x = blocker.left
        return QPointF(x, float(self.line_at(x)))

    @property
    def blocker(self) -> Cut | None:
        verdict = self._section.verdict
        x = self.x_of(verdict.blocked_at or 0)
        cuts = (cut for cut in self.cuts if cut.piece.id == verdict.blocker and not verdict.seen)
        return min(cuts, key=lambda cut: max(cut.left - x, x - cut.right), default=None)

    @property
    def _is_stopped_by_ground(self) -> bool:
        return self._section.verdict.reason in ("blocked", "turret-down") and not self.blocker

    def _pose(self, end: int) -> Pose:
        """Where something stands in the way, one whom only his status lays low is drawn as he is judged."""
        section = self._section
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
        return min(across, _TALLEST_MODEL * width, _MODEL_LIMIT, 0.55 * relief)

    def _meets(self, end: int) -> float:
        return (self._section.eye, self._section.aim)[end]

    def _is_at_crest(self, end: int) -> bool:
        """Whether the rules put it at the top of the crest that it touches."""
        return self._meets(end) > self._section.floors[end] + self._units[end].stature + 1e-6

    @property
    def _needs_crest(self) -> bool:
        """Whether the target is hull-down by the lie of the ground, with no crest of its own to touch."""
        verdict = self._section.verdict
        return verdict.seen and verdict.cover == "hull-down" and not self._is_at_crest(1)

    def _set_apart(self, models: list[Billboard], left: float, right: float) -> list[Billboard]:
        """Each stands just beyond its end of the line, where it covers none of the ground between."""
        first, last = models
        first = first._replace(foot=QPointF(left - first.box.left(), 0))
        last = last._replace(foot=QPointF(right - last.box.right(), 0))
        self.left = _hull(first)[1] + _CREST_GAP * first.height * (0.3 + 0.7 * self._is_at_crest(0))
        self.right = _hull(last)[0] - _CREST_GAP * last.height * (
            2.2 if self._needs_crest else 0.3 + 0.7 * self._is_at_crest(1)
        )
        self.right = max(self.right, self.left + 1)
        return [first, last]

    def _rise(self, relief: float, models: list[Billboard]) -> float:
        """Painter units to a metre of height: as many as fit, short of making cliffs of gentle hills."""
        section = self._section
        tallest = max(model.height for model in models)
        tops = [self.highest, *section.floors, *(max(one.top, one.end_top) for one in section.standing)]
        fitting = (relief - tallest) / max(max(tops) - self.lowest, 1e-6)
        gentle = max((self.right - self.left) / self.length, _CONTOUR * tallest / section.contour)
        return min(fitting, gentle, self.model_scale)

    def _lift_at(self, end: int, model: Billboard) -> float:
        """How far above the rules' own line the model's eye is drawn."""
        above_floor = min(self._meets(end) - self._section.floors[end], model.unit.stature)
        return max(model.height * model.pose.top - above_floor * self.rise, 0)

    def _ground(self) -> Floats:
        steps = self._section.ground
        xs = [self.x_of(at) for step in steps for at in step[:2]]
        ground = np.interp(self.xs, xs, [self.y_of(height) for height in self._grounds])
        if all(step.height == step.end_height for step in steps):
            # Each step gets a slope on its lower side, so that its top is where the rules have it.
            slope = _STEP_SLOPE * self.xs
            rightwards = np.minimum.accumulate(ground - slope) + slope
            leftwards = np.minimum.accumulate((ground + slope)[::-1])[::-1] - slope
            return _smoothed(np.minimum(rightwards, leftwards), _STEP_ROUNDING)
        return _smoothed(ground)

    def _stood(self, end: int, model: Billboard) -> Billboard:
        section = self._section
        ground = self._grounds[-end]
        y = self.y_of(ground) - self.upright(max(section.floors[end] - ground, 0))
        if self._is_at_crest(end):
            crest = self.y_of(self._meets(end))
            is_turret_down = section.verdict.reason == "turret-down"
            y = crest + (_TURRET_DOWN if is_turret_down else _HULL_DOWN) * model.height * model.pose.top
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
            self.ground, _smoothed(np.where(near, np.minimum(self.ground, crest), self.ground))
        )

    def _cuts(self, width: float) -> list[Cut]:
        """The section gives a piece in parts, one on each step of the ground."""
        cuts: list[Cut] = []
        latest: dict[str, Cut] = {}
        for part in sorted(self._section.standing, key=lambda part: part.start):
            metres = max(part.top - part.base, part.end_top - part.end_base)
            left = self.x_of(part.start)
            cut = latest.get(part.piece.id)
            if cut is None or left > cut.right + 0.5:
                cut = latest[part.piece.id] = Cut(part.piece, left, left, self.upright(metres), metres)
                cuts.append(cut)
            cut.right = max(cut.right, self.x_of(part.end))
        for cut in cuts:
            its_type = cut.piece.type
            if not its_type.is_line and cut.left <= self.left + 1e-6:
                cut.left = max(_hull(self.ends[0])[0] - _MARGIN, 0)
            if not its_type.is_line and cut.right >= self.right - 1e-6:
                cut.right = min(_hull(self.ends[1])[1] + _MARGIN, width)
            least = _NARROWEST_WALL if its_type.is_line else min(0.7 * cut.height, _NARROWEST_HOUSE)
            # It grows towards the observer, so that its shadow starts in the right place.
            cut.left = min(cut.left, max(cut.right - least, self.left))
            cut.right = max(cut.right, cut.left + min(least, _NARROWEST_WALL))
        return cuts

    def _agree_with_verdict(self) -> None:
        verdict = self._section.verdict
        line = self.line_at(self.xs)
        between = (self.xs >= self.left) & (self.xs <= self.right)
        if self._is_stopped_by_ground:
            self._raise_mound(
                between & (self.xs >= min(self.x_of(verdict.blocked_at or 0), self.right - 1)),
                line - _OVERLAP,
            )
        if verdict.seen:
            self.ground = np.maximum(self.ground, _smoothed(line + _CLEARANCE))
        for end, model in enumerate(self.ends):
            if self._is_at_crest(end) or self._section.floors[end] <= self._grounds[-end] + 1e-6:
                self._level_under(model)
        if self._needs_crest:
            target = self.ends[1]
            share = np.clip((self.xs - self.left) / (self.right - self.left), 0, 1)
            hull = line + share * (_EYE - _HULL_DOWN) * target.height
            if not any(
                self.top_of(cut) < np.interp(cut.middle, self.xs, hull)
                for cut in self.cuts
                if cut.left > self.left
            ):
                self._raise_mound(between, hull)
                self._level_under(target)
        blocker = self.blocker
        for cut in self.cuts:
            ground = self.ground_at(cut.middle)
            passing = self.line_at(np.array([cut.left, cut.right]))
            for model in self.ends:
                is_on_top = cut.is_solid and model.foot.y() < ground - cut.height + 1
                if cut.left < model.foot.x() < cut.right and not is_on_top:
                    # It is inside, so it needs headroom.
                    cut.height = max(
                        cut.height, _HEADROOM * (ground - model.top) * (cut.piece.type.sight != "depth")
                    )
            if cut is blocker:
                cut.height = max(cut.height, ground - float(passing[0]) + _OVERLAP)
            elif verdict.seen and cut.is_solid and self.left <= cut.left and cut.right <= self.right:
                cut.height = min(cut.height, max(ground - float(passing.max()) - _CLEARANCE, _CLEARANCE))

    def _raise_mound(self, where: Bools, to: Floats) -> None:
        """At the place that falls least short of that line. Of equals, it is the nearest to the target."""
        short = np.where(where, self.ground - to - 1e-3 * self.xs, np.inf)
        peak = int(short.argmin())
        self.ground = np.minimum(
            self.ground, _smoothed(np.minimum(self.ground, to[peak] + _MOUND_CURVE * (self.xs - peak) ** 2))
        )

    def _level_under(self, model: Billboard) -> None:
        left, right = _hull(model)
        is_first = model is self.ends[0]
        beyond = self.xs - right if is_first else left - self.xs
        share = np.clip(beyond / (1.5 * _CREST_GAP * model.height), 0, 1)
        self.ground = model.foot.y() + (self.ground - model.foot.y()) * share**2 * (3 - 2 * share)

    def _lower(self, by: float) -> None:
        self.floor += by
        self.ground = self.ground + by
        self.ends = [model._replace(foot=model.foot + QPointF(0, by)) for model in self.ends]


def _hull(model: Billboard) -> tuple[float, float]:
    """Its left and right, without a gun that overhangs."""
    reach = _HULL * model.height
    return max(model.box.left(), model.foot.x() - reach), min(model.box.right(), model.foot.x() + reach)


def _smoothed(ground: Floats, reach: int = _ROUNDING) -> Floats:
    weights = np.hanning(2 * reach + 1)
    return np.convolve(np.pad(ground, reach, "edge"), weights / weights.sum(), "valid")
