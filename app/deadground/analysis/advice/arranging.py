"""Chooses a place for each unit: greedily from several starts, and then by moving one at a time."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from deadground.analysis.advice.sites import Question, Sites
from deadground.analysis.advice.spacing import Gaps, Outline, PlacedBase, gaps, parts_of, ring_round
from deadground.arrays import Bools, Floats, Ints, indices_of
from deadground.checkpoints import checkpoint
from deadground.model.forces.units import Unit
from deadground.model.geometry import as_ring, covers_xy
from deadground.model.records import Point
from deadground.rules.coherency import coherency_of
from deadground.rules.facts.measure import base_reach

# What one hidden model, all that is watched, and everyone in cover are each worth.
_HIDDEN = 10.0
_COVER = 0.004
# Among equals, a model goes nearest to where it is, which also packs them into a small space.
_NEARNESS = 1e-5
_ROUNDS = 3


class Choice(NamedTuple):
    """One of a model's `Sites`, and its facing there."""

    place: int
    facing: float


# By the model's number. One for which there is no room is left out.
Arrangement = dict[int, Choice]


class Arranger:
    def __init__(self, question: Question, sites: Sequence[Sites], weights: Floats) -> None:
        """`sites` has those of each of the question's units."""
        context = question.context
        board = context.board
        self._units = units = question.units
        self._sites = sites
        self._weights = weights
        self._size = math.hypot(*board.size)
        own = {unit.id for unit in units}
        self._reaches = question.reaches
        self._limits = [
            coherency_of(board, unit.group, context.rules) if unit.group else None for unit in units
        ]
        parties: dict[str, list[int]] = {}
        for number, unit in enumerate(units):
            parties.setdefault(unit.id if self._limits[number] is None else f"{unit.group}", []).append(
                number
            )
        # The largest are the hardest to fit in.
        self._parties = sorted(
            parties.values(), key=lambda party: -sum(sites[one].reach ** 2 for one in party)
        )
        # By group, its models that are not being sited.
        self._staying: dict[str, list[PlacedBase]] = {unit.group: [] for unit in units if unit.group}
        self._others: list[Unit] = []
        for unit in (unit for unit in board.units if unit.id not in own):
            if unit.group in self._staying:
                self._staying[unit.group].append(PlacedBase(Outline(unit), unit.at, unit.facing))
            elif not unit.elevation:
                self._others.append(unit)
        self._room: dict[tuple[int, int], Bools] = {}

    def arrangements(self, starts: int) -> list[Arrangement]:
        """The best first."""
        found = []
        first = self._parties[0]
        for anchor, is_packing in [*((one, False) for one in self._anchors({}, first, starts)), (None, True)]:
            checkpoint()
            chosen = self._grown({}, first, anchor, is_packing)
            for party in self._parties[1:]:
                anchors = self._anchors(chosen, party, starts // 2) if party[1:] and not is_packing else []
                options = [self._grown(chosen, party, one, is_packing) for one in anchors]
                chosen = max(options or [self._grown(chosen, party, None, is_packing)], key=self.worth)
            found += [self.improved(chosen), self.improved(chosen, but=first[0])]
        return sorted(found, key=self.worth, reverse=True)

    def worth(self, chosen: Arrangement) -> float:
        own = (self._own_worth(model, np.array([place]))[0] for model, (place, _) in chosen.items())
        return float(2 * _HIDDEN * len(self._units) * len(chosen) + sum(own) - self._wanted(chosen).sum())

    def improved(self, chosen: Arrangement, but: int | None = None) -> Arrangement:
        for _ in range(_ROUNDS):
            before = chosen
            for model in range(len(self._units)):
                rest = {other: choice for other, choice in chosen.items() if other != model}
                if model != but and (choice := self._best(rest, model)):
                    chosen = rest | {model: choice}
            if chosen == before:
                break
        return chosen

    def completed(self, chosen: Arrangement) -> Arrangement:
        """Each model that found no place in coherency tries new ones, beside each of its fellows in turn."""
        for model in (model for model in range(len(self._units)) if model not in chosen):
            sites = self._sites[model]
            fellows = self._fellows(chosen, model)
            while not (choice := self._best(chosen, model)) and fellows:
                checkpoint()
                sites.add(ring_round(fellows.pop(), sites.outline, self._limits[model] or 0))
            if not choice:
                break
            chosen = chosen | {model: choice}
        return chosen

    def point_of(self, model: int, chosen: Arrangement) -> Point:
        return as_ring(self._sites[model].points[chosen[model].place])[0]

    def _own_worth(self, model: int, places: Ints) -> Floats:
        sites = self._sites[model]
        moved = np.hypot(*(sites.points[places] - self._units[model].at).T) / self._size
        lesser = (_COVER * sites.has_cover[places] - _NEARNESS * moved) / len(self._units)
        return np.asarray(_HIDDEN * sites.is_hidden[places] + lesser)

    def _wanted(self, chosen: Arrangement) -> Floats:
        """The weights of the targets that none of these sees."""
        wanted = self._weights.copy()
        for model, choice in chosen.items():
            wanted[self._sites[model].seen_from(*choice)] = 0
        return wanted

    def _standing(self, model: int, chosen: Arrangement) -> PlacedBase:
        return PlacedBase(self._sites[model].outline, self.point_of(model, chosen), chosen[model].facing)

    def _fellows(self, chosen: Arrangement, model: int) -> list[PlacedBase]:
        """The rest of its group, if it must keep with them."""
        group = self._units[model].group
        if group is None or self._limits[model] is None:
            return []
        placed = (self._standing(other, chosen) for other in chosen if self._units[other].group == group)
        return [*self._staying.get(group, []), *placed]

    def _free_places(self, model: int) -> Ints:
        """Within its reach, and clear of the units that are not being sited."""
        sites = self._sites[model]
        key = id(sites), len(sites.points)
        if key not in self._room:
            self._room[key] = np.ones(len(sites.points), bool)
            for other in self._others:
                self._room[key] &= np.hypot(*(sites.points - other.at).T) >= sites.reach + base_reach(other)
        is_reached = covers_xy(self._reaches[model], *sites.points.T) if self._reaches else True
        return indices_of(self._room[key] & is_reached)

    def _fitting(self, chosen: Arrangement, model: int, places: Ints, facings: Floats | None) -> Ints:
        """Which of these places are clear of the other models, and join up all the rest of its group."""
        sites = self._sites[model]
        kept = np.arange(len(places))

        def gaps_to(others: Sequence[PlacedBase]) -> Gaps:
            turned = None if facings is None else facings[kept]
            return gaps(sites.outline, sites.points[places[kept]], turned, others)

        limit = self._limits[model]
        if limit is not None and (fellows := self._fellows(chosen, model)):
            is_near = gaps_to(fellows).width <= limit
            kept = kept[np.all([is_near[:, part].any(axis=1) for part in parts_of(fellows, limit)], axis=0)]
        staying = (one for members in self._staying.values() for one in members)
        others = [*staying, *(self._standing(other, chosen) for other in chosen)]
        return np.asarray(kept[gaps_to(others).is_apart.all(axis=1)])

    def _offers(self, chosen: Arrangement, model: int) -> tuple[Ints, Floats, Floats]:
        """The places that are open to it, what each is worth, and its facing there."""
        sites = self._sites[model]
        places = self._free_places(model)
        places = places[self._fitting(chosen, model, places, None)]
        gains, facings = sites.gains(places, self._wanted(chosen))
        # Among equals, a model of a group keeps close to its first, and does not trail out towards home.
        first = next((party[0] for party in self._parties if model in party[1:] and party[0] in chosen), None)
        if first is not None:
            gains -= (
                2
                * _NEARNESS
                * np.hypot(*(sites.points[places] - self.point_of(first, chosen)).T)
                / self._size
            )
        kept = np.s_[:] if sites.outline.is_round else self._fitting(chosen, model, places, facings)
        return places[kept], (gains + self._own_worth(model, places))[kept], facings[kept]

    def _best(self, chosen: Arrangement, model: int, is_packing: bool = False) -> Choice | None:
        """One that `is_packing` takes the first place in reading order, to leave most room for the rest."""
        places, worths, facings = self._offers(chosen, model)
        if not len(places):
            return None
        if is_packing:
            sites = self._sites[model]
            worths = sites.is_hidden[places] - sites.points[places] @ (1e-3, 0.1) / self._size
        best = worths.argmax()
        return Choice(int(places[best]), float(facings[best]))

    def _anchors(self, chosen: Arrangement, party: Sequence[int], count: int) -> list[Choice]:
        """Good places for a party's first model, well apart. A group's has hidden places round it."""
        sites = self._sites[party[0]]
        places, worths, facings = self._offers(chosen, party[0])
        points = sites.points[places]
        spread = 2 * sites.reach * math.sqrt(len(party))
        if party[1:] and len(places):
            hidden = points[sites.is_hidden[places]]
            room = len(party) * math.pi * sites.reach**2
            # Each square of a base's size is counted once, however many places it has.
            squares = np.unique((hidden / max(sites.reach, 1e-3)).round(), axis=0) * sites.reach
            nearby = (np.linalg.norm(points[:, None] - squares, axis=2) <= spread).sum(
                axis=1
            ) * sites.reach**2
            worths += _HIDDEN * np.minimum(nearby / max(2 * room, 1e-9), 1)
        anchors = []
        for _ in range(count):
            if not len(places) or worths.max() == -np.inf:
                break
            best = worths.argmax()
            anchors.append(Choice(int(places[best]), float(facings[best])))
            worths[np.hypot(*(points - points[best]).T) <= max(spread, 4 * sites.spacing)] = -np.inf
        return anchors

    def _grown(
        self, chosen: Arrangement, party: Sequence[int], anchor: Choice | None, is_packing: bool
    ) -> Arrangement:
        for model in party:
            if choice := anchor if anchor and model == party[0] else self._best(chosen, model, is_packing):
                chosen = chosen | {model: choice}
        return chosen
