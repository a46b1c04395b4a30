"""The places at which one kind of unit could be sited, and what each has to offer."""

from typing import NamedTuple

import numpy as np
from shapely.geometry.base import BaseGeometry

from deadground.analysis.advice.spacing import APART, Outline
from deadground.analysis.advice.subjects import Named, estimate_of, spotter_of
from deadground.analysis.movement.forecast import Lookouts
from deadground.analysis.progress import Progress, between, quietly, tracked
from deadground.analysis.sampling.samples import rim
from deadground.analysis.sampling.survey import Survey
from deadground.arrays import Bools, Floats, Ints
from deadground.model.edits.transforms import centre_of
from deadground.model.forces.units import Unit
from deadground.model.geometry import as_ring, covers_xy
from deadground.model.records import Point
from deadground.rules.context import RulesContext
from deadground.rules.going.going import going_for
from deadground.rules.visibility import cover_at, fan_of, judge, seen_by_any, stand_in_for

_PLACES = 700
_IN_STRIPS = 500
_WATCHED_PLACES = 80
_FEWEST_WATCHED_PLACES = 24
# Facings and bearings are told apart in this many steps.
_BEARINGS = 72


class Question(NamedTuple):
    """Where in an `area` the units are best hidden from some things, and then see most of others.

    `reaches`, if given, has the part of the area that each unit can get to.
    """

    context: RulesContext
    units: tuple[Unit, ...]
    area: Named
    watch: tuple[Named, ...]
    hidden_from: tuple[Named, ...]
    reaches: tuple[BaseGeometry, ...] = ()

    @property
    def threat(self) -> Point:
        """Where the enemy is taken to be, for cover and for facing."""
        board = self.context.board
        enemies = board.enemies_of(self.units[0].side)
        if told := self.watch or self.hidden_from:
            return told[0].middle
        return centre_of(enemies) if enemies else (board.size[0] / 2, board.size[1] / 2)


class Targets:
    """The units and the places on the ground that are to be watched. Each thing named counts the same."""

    def __init__(self, question: Question) -> None:
        stand_in = stand_in_for(question.context)
        watch = question.watch
        count = max(_WATCHED_PLACES // max(len(watch), 1), _FEWEST_WATCHED_PLACES)
        self.units: list[Unit] = []
        weights = [np.zeros(0)]
        for one in watch:
            points, shares = one.places(count)
            self.units += one.units or [stand_in.replace(at=at) for at in as_ring(points)]
            weights.append(shares / len(watch))
        self.weights = np.concatenate(weights)
        self.points = np.array([unit.at for unit in self.units]).reshape(-1, 2)


def plain_form(unit: Unit) -> Unit:
    """Without what siting changes or takes no notice of. Units with equal forms share their `Sites`."""
    blank = {name: Unit.model_fields[name].default for name in ("name", "group", "letter", "notes", "route")}
    return unit.replace(**blank, id="sited", at=(0, 0), facing=0, turret=None, storey=0)


class Sites:
    """What a place offers starts as an estimate, and `verify` puts it to the rules."""

    def __init__(
        self, question: Question, targets: Targets, unit: Unit, *, wholly: bool, progress: Progress
    ) -> None:
        """With `wholly` its whole base must be in the area, and not only its centre."""
        self._question = question
        self._targets = targets
        self._unit = unit
        context = question.context
        self.outline = Outline(unit)
        self.reach = self.outline.most
        area = question.area.area
        inner = area.buffer(-self.reach * APART if wholly else -1e-3)
        # It must fit whichever way it faces.
        going = going_for(context, unit.replace(base=None, radius=self.reach * APART))
        self._ground = going.free_ground(inner) if inner else inner
        self._fans = [
            fan_of(context.any_facing, target, unit, draft=True, reverse=True) for target in targets.units
        ]
        self._estimates = [estimate_of(context, watcher, unit) for watcher in question.hidden_from]
        arcs = context.parts.get("arcs")
        bearings = np.arange(_BEARINGS) * (360 / _BEARINGS)
        is_faced = np.ones(_BEARINGS, bool)
        if arcs:
            for edge in (-0.499, 0.499):
                is_faced &= arcs.faces(unit, bearings + edge * 360 / _BEARINGS)
        turned = (np.arange(_BEARINGS)[:, None] - np.arange(_BEARINGS)) % _BEARINGS
        # By a target's bearing and the unit's facing.
        self._in_arc = is_faced[turned]
        # Other things being equal, it faces the middle of what it watches.
        self._worth = self._in_arc * (1 + 1e-6 * np.cos(np.radians(bearings))[turned])
        self.points = np.zeros((0, 2))
        self.is_hidden = np.zeros(0, bool)
        self.has_cover = np.zeros(0, bool)
        self._sees = np.zeros((0, len(targets.units)), bool)
        self._bearing = np.zeros((0, len(targets.units)), np.intp)
        self._verified: set[int] = set()
        self._spotters: list[Lookouts] = []
        survey = Survey(context.board)
        found = survey.sample(
            self._ground, _PLACES, _IN_STRIPS, hug=self.reach / (survey.stand_in.radius or 1)
        )
        self.spacing = found.spacing
        self.add(np.concatenate([found.points, rim(self._ground, _IN_STRIPS // 4), self._packed()]), progress)

    def _packed(self) -> Floats:
        """Bases side by side, if the ground is small enough for that to matter."""
        pitch = 2 * self.reach * APART**2
        if not (pitch and self._ground) or self._ground.envelope.area > _PLACES * pitch**2:
            return np.zeros((0, 2))
        left, top, right, bottom = self._ground.bounds
        return np.asarray(np.mgrid[left + 1e-3 : right : pitch, top + 1e-3 : bottom : pitch].reshape(2, -1).T)

    def add(self, points: Floats, progress: Progress = quietly) -> None:
        """More places. Those where it cannot stand are left out."""
        grid = self._question.context.grid
        points = np.unique(grid.centred(points) if grid else points.round(4), axis=0)
        points = points[covers_xy(self._ground.buffer(1e-4), *points.T)]
        if not len(points):
            return
        context = self._question.context
        is_hidden = np.ones(len(points), bool)
        for estimate in tracked(self._estimates, between(progress, 0, 0.4)):
            is_hidden[is_hidden] = ~estimate(points[is_hidden])
        for spotter in self._spotters:
            is_hidden[is_hidden] = ~seen_by_any(*spotter, self._unit, points[is_hidden])
        seen = np.array([fan.covers(points) for fan in tracked(self._fans, between(progress, 0.4, 1))], bool)
        x, y = np.moveaxis(self._targets.points - points[:, None], 2, 0)
        bearing = np.rint(np.arctan2(x, -y) / (2 * np.pi) * _BEARINGS).astype(np.intp) % _BEARINGS
        enemy = stand_in_for(context).replace(at=self._question.threat)
        self.points = np.r_[self.points, points]
        self.is_hidden = np.r_[self.is_hidden, is_hidden]
        self.has_cover = np.r_[self.has_cover, cover_at(context, enemy, self._unit, points)[0]]
        self._sees = np.r_[self._sees, seen.reshape(-1, len(points)).T]
        self._bearing = np.r_[self._bearing, bearing]

    def gains(self, places: Ints, wanted: Floats) -> tuple[Floats, Floats]:
        """For each place, the most of the `wanted` weights that it sees at one facing, and that facing."""
        x, y = (self._question.threat - self.points[places]).T
        facings = np.degrees(np.arctan2(x, -y)).round() % 360
        most = np.zeros(len(places))
        row, target = (self._sees[places] & (wanted > 0)).nonzero()
        seeing, number = np.unique(row, return_inverse=True)
        cell = number * _BEARINGS + self._bearing[places[row], target]
        by_bearing = np.bincount(cell, wanted[target], len(seeing) * _BEARINGS).reshape(-1, _BEARINGS)
        by_facing = np.einsum("pb,bf->pf", by_bearing, self._worth)
        most[seeing] = by_facing.max(axis=1)
        facings[seeing] = by_facing.argmax(axis=1) * (360 / _BEARINGS)
        return most, facings

    def seen_from(self, place: int, facing: float) -> Bools:
        step = round(facing * _BEARINGS / 360) % _BEARINGS
        return np.asarray(self._sees[place] & self._in_arc[self._bearing[place], step])

    def verify(self, place: int) -> bool:
        """Puts a place to the rules, and returns whether that changed anything."""
        if place in self._verified:
            return False
        self._verified.add(place)
        context = self._question.context
        unit = self._unit.replace(at=as_ring(self.points[place])[0])
        verdicts = judge(context.any_facing, unit, self._targets.units, explain=False) if self._fans else []
        seen = np.array([verdict.seen for verdict in verdicts], bool)
        is_changed = bool((seen != self._sees[place]).any())
        self._sees[place] = seen
        for watcher in self._question.hidden_from:
            if self.is_hidden[place] and (spotter := spotter_of(context, watcher, unit)):
                # Whoever sees this place probably sees others that were thought hidden.
                self._spotters.append(spotter)
                self.is_hidden[self.is_hidden] = ~seen_by_any(
                    *spotter, self._unit, self.points[self.is_hidden]
                )
                self.is_hidden[place] = False
                is_changed = True
        return is_changed

    def hides(self, place: int, unit: Unit) -> bool:
        """Whether, by the rules, the unit is hidden as it stands at that place."""
        if place in self._verified and self.is_hidden[place] and unit.round_radius is not None:
            return True
        return not any(spotter_of(self._question.context, one, unit) for one in self._question.hidden_from)
