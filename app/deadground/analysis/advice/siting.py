"""Sites units in a zone: as many hidden as can be, then seeing the most, then in cover."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from deadground.analysis.advice.arranging import Arrangement, Arranger
from deadground.analysis.advice.sites import Question, Sites, Targets, plain_form
from deadground.analysis.advice.subjects import Named, named
from deadground.analysis.progress import Progress, between, quietly, stages, tracked
from deadground.errors import MapError, located
from deadground.limits import MAX_SITED
from deadground.model.forces.units import Unit
from deadground.model.records import Point
from deadground.rules.coherency import coherency_of
from deadground.rules.context import RulesContext
from deadground.rules.going.floors import Floors
from deadground.rules.visibility import cover_at, judge, seen_by_any, stand_in_for
from deadground.text.words import all_of, capital, percent

_STARTS = 8
# Estimates are put to the rules, and the units arranged again, at most this often.
_MOST_CORRECTIONS = 12
# Round each chosen place, more are tried in a square of this many a side.
_CLOSER = np.mgrid[-1:1:9j, -1:1:9j].reshape(2, -1).T
_PLACES_FOR_FIGURES = 400


class Placing(NamedTuple):
    """The units at their new places. `shares` has how much they see of each thing watched, by its name."""

    units: tuple[Unit, ...]
    hidden: int | None
    shares: tuple[tuple[str, float], ...]
    in_cover: int

    @property
    def in_words(self) -> str:
        """Such as "Both in cover, seeing 84% of the road"."""
        words = [] if self.hidden is None else [self._so_many(self.hidden, "hidden", "seen")]
        words.append(self._so_many(self.in_cover, "in cover", "in the open"))
        if self.shares:
            words.append(f"seeing {all_of([_so_much(*watched) for watched in self.shares])}")
        return capital(", ".join(words))

    @property
    def is_blind(self) -> bool:
        """Whether it has something to watch, and sees none of it."""
        return bool(self.shares) and not any(share for _, share in self.shares)

    def _so_many(self, count: int, word: str, opposite: str) -> str:
        everyone = {1: "", 2: "both "}.get(len(self.units), "all ")
        if count in (0, len(self.units)):
            return everyone + (word if count else opposite)
        return f"{count} of {len(self.units)} {word}"


def _so_much(label: str, share: float) -> str:
    return label if math.isclose(share, 1) else f"{percent(share) if share else 'none'} of {label}"


def siting_question(
    context: RulesContext,
    names: Iterable[object],
    within: object,
    watch: Iterable[object] = (),
    hidden_from: Iterable[object] = (),
) -> Question:
    board = context.board
    units: dict[str, Unit] = {}
    for name in names:
        if not (found := named(board, name)).units:
            raise MapError(f"{found.label} is terrain; name the units or groups to site")
        units |= {unit.id: unit for unit in found.units}
    if not 0 < len(units) <= MAX_SITED:
        raise MapError(f"name from 1 to {MAX_SITED} units to site, not {len(units):,}")
    with located("within"):
        if (area := named(board, within)).units:
            raise MapError(f"{area.label} is not a zone")
    with located("watch"):
        watched = tuple(named(board, name) for name in watch)
    with located("hidden_from"):
        watchers = tuple(named(board, name) for name in hidden_from)
    return Question(context, tuple(units.values()), area, watched, watchers)


def placings(question: Question, count: int = 1, progress: Progress = quietly) -> list[Placing]:
    """The best, and others that differ from it, up to `count`. Whole bases are in the area if they fit."""
    floors = Floors(question.context.board)
    units = tuple(unit.replace(elevation=unit.elevation - floors.drop_of(unit)) for unit in question.units)
    question = question._replace(units=units)
    for wholly in (True, False):
        if found := _placings(question, count, wholly, progress):
            return found
    board = question.context.board
    groups = {unit.group for unit in units if unit.group and board.members[unit.group][1:]}
    is_bound = any(coherency_of(board, group, question.context.rules) is not None for group in groups)
    stand = "stand in coherency" if is_bound else "stand"
    raise MapError(
        f"{question.area.label} has too little room where {board.label_of_units(units)} can {stand}"
    )


def _placings(question: Question, count: int, wholly: bool, progress: Progress) -> list[Placing]:
    targets = Targets(question)
    forms = list(map(plain_form, question.units))
    kinds = [form for number, form in enumerate(forms) if form not in forms[:number]]
    each = [
        Sites(question, targets, form, wholly=wholly, progress=own)
        for form, own in stages(kinds, between(progress, 0, 0.6))
    ]
    sites = [each[kinds.index(form)] for form in forms]
    arranger = Arranger(question, sites, targets.weights)
    rough = _distinct(arranger, arranger.arrangements(_STARTS), sites, count + 1)
    parties = [unit.group or unit.id for unit in question.units]
    for own in each:
        # A model may have found no place yet, and must then be near its fellows.
        near = {party for party, its in zip(parties, sites, strict=True) if its is own}
        chosen = [arranger.point_of(model, one) for one in rough for model in one if parties[model] in near]
        _look_closer(own, chosen, len(forms))
    progress(0.7)
    found = _distinct(arranger, arranger.arrangements(_STARTS), sites, count + 1)
    checked = [
        _corrected(arranger, sites, arranger.completed(one), is_best=one is found[0])
        for one in tracked(found, between(progress, 0.7, 0.9))
    ]
    whole = sorted((one for one in checked if len(one) == len(forms)), key=arranger.worth, reverse=True)
    return [_placing(question, arranger, sites, one) for one in _distinct(arranger, whole, sites, count)]


def best_posts(question: Question, progress: Progress = quietly) -> list[Unit]:
    """For like units: the first where it sees most alone, and the rest where they add most to it."""
    targets = Targets(question)
    own = Sites(question, targets, plain_form(question.units[0]), wholly=False, progress=progress)
    chosen: Arrangement = {}
    for units in (question.units[:1], question.units):
        sites = [own] * len(units)
        arranger = Arranger(question._replace(units=units), sites, targets.weights)
        kept = 0 if chosen else None
        chosen = arranger.improved(chosen, but=kept)
        _look_closer(own, [arranger.point_of(model, chosen) for model in chosen], 1)
        chosen = _corrected(arranger, sites, arranger.improved(chosen, but=kept), is_best=kept is None)
    return [
        _moved(question.units[model], arranger.point_of(model, chosen), chosen[model].facing)
        for model in sorted(chosen)
    ]


def _look_closer(sites: Sites, points: Sequence[Point], models: int) -> None:
    """Places between the first ones, and enough of them side by side for a whole group."""
    centres = np.array(points).reshape(-1, 1, 2)
    is_sparse = sites.spacing > sites.reach > 0 and models > 1
    reaches = [sites.spacing, *[sites.reach * (2 + math.sqrt(models))] * is_sparse]
    if points:
        # On a lattice, so that the squares round neighbours share their places.
        squares = [(centres / reach * 4).round() * reach / 4 + _CLOSER * reach for reach in reaches]
        sites.add(np.concatenate(squares).reshape(-1, 2))


def _corrected(
    arranger: Arranger, sites: Sequence[Sites], chosen: Arrangement, *, is_best: bool
) -> Arrangement:
    """An alternative keeps its first model where it is, or it would turn into the best."""
    for _ in range(_MOST_CORRECTIONS):
        if not sum(sites[model].verify(place) for model, (place, _) in chosen.items()):
            break
        chosen = arranger.improved(chosen, but=None if is_best else min(chosen))
    return chosen


def _distinct(
    arranger: Arranger, found: Sequence[Arrangement], sites: Sequence[Sites], count: int
) -> list[Arrangement]:
    """The first few in which half the models are well away from the places of each earlier one."""
    near = max(max(3 * one.spacing, 4 * one.reach) for one in sites)
    kept: list[tuple[Arrangement, list[Point]]] = []
    for one in found:
        points = [arranger.point_of(model, one) for model in one]
        away = (
            sum(min(math.dist(at, other) for other in earlier) > near for at in points) for _, earlier in kept
        )
        if points and all(2 * moved >= len(points) for moved in away):
            kept.append((one, points))
    return [one for one, _ in kept[:count]]


def _moved(unit: Unit, at: Point, facing: float) -> Unit:
    arc = unit.firing_arc and unit.firing_arc.replace(axis=None)
    return unit.replace(at=at, facing=facing, turret=None, storey=0, firing_arc=arc)


def _placing(question: Question, arranger: Arranger, sites: Sequence[Sites], chosen: Arrangement) -> Placing:
    """With its figures worked out by the rules."""
    units = [
        _moved(unit, arranger.point_of(model, chosen), chosen[model].facing)
        for model, unit in enumerate(question.units)
    ]
    context = question.context.on(question.context.board.replacing(units))
    enemy = stand_in_for(context).replace(at=question.threat)
    hidden = sum(sites[model].hides(chosen[model].place, unit) for model, unit in enumerate(units))
    return Placing(
        tuple(units),
        hidden if question.hidden_from else None,
        tuple((one.label, _share_seen(context, units, one)) for one in question.watch),
        sum(bool(cover_at(context, enemy, unit, np.array([unit.at]))[0][0]) for unit in units),
    )


def _share_seen(context: RulesContext, observers: Sequence[Unit], watched: Named) -> float:
    points, shares = watched.places(_PLACES_FOR_FIGURES)
    if not watched.units:
        return float(shares[seen_by_any(context, observers, stand_in_for(context), points)].sum())
    seen = [
        [one.seen for one in judge(context, observer, watched.units, explain=False)] for observer in observers
    ]
    return float(shares[np.any(seen, axis=0)].sum())
