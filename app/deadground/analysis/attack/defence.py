"""The defender's best posts, what they leave uncovered, and the attacker's best ways past them."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.analysis.advice.sites import Question
from deadground.analysis.advice.siting import best_posts
from deadground.analysis.advice.subjects import Named
from deadground.analysis.attack.approaches import Approach, Covered, covered_ways
from deadground.analysis.attack.setting import Setting
from deadground.analysis.progress import Progress, between, quietly, tracked
from deadground.arrays import Bools, Floats
from deadground.caching import RecentResults
from deadground.model.forces.units import Unit
from deadground.model.geometry import multipolygon_of
from deadground.model.scenario.checks import Troops
from deadground.rules.cache import ResultCache
from deadground.rules.context import RulesContext
from deadground.rules.visibility import on_table, seen_by_each, seen_regions, stand_in_for

# So many posts watch the approaches, and so many more are added if those let an attacker through unseen.
_POSTS = 4
_MORE_POSTS = 2
# A post must add this share of what is to be watched.
_LEAST_GAIN = 0.02
_PLACES = 500
# In table inches: how far round an objective the approaches run.
_SURROUNDS = 6


class Post(NamedTuple):
    """It sees `share` of the approaches, and `gain` that the posts before it do not."""

    letter: str
    unit: Unit
    share: float
    gain: float
    seen: BaseGeometry


@dataclass(frozen=True, eq=False)
class Defence:
    """`ground` is the approaches: all that lies between the attacker's start and the objectives.

    `posts` has the best first. Those of a large garrison that it leaves out watch too.
    """

    ground: BaseGeometry
    posts: tuple[Post, ...]
    share: float
    uncovered: BaseGeometry
    covered: dict[Troops, Covered]

    @property
    def approaches(self) -> list[Approach]:
        return [one for ways in self.covered.values() for one in ways.approaches]


_DEFENCES: RecentResults[Defence] = RecentResults(4)


def defence_of(setting: Setting, progress: Progress = quietly) -> Defence:
    """Findings and requirements share one search, and so do edits that leave the setting as it was."""
    return _DEFENCES.get(setting, lambda: _defence(setting, progress))


def _defence(setting: Setting, progress: Progress) -> Defence:
    ground = Named("the approaches", ground=_approach_ground(setting))
    units = list(setting.garrison) or _sited(setting, [ground], _POSTS, [], between(progress, 0, 0.3))
    covered = _covered(setting, units, between(progress, 0.3, 0.55))
    gaps = [] if setting.garrison else _gaps(setting, covered)
    if more := _sited(setting, gaps, _MORE_POSTS, units, between(progress, 0.55, 0.75)):
        units += more
        covered = _covered(setting, units, between(progress, 0.75, 0.95))

    context = _watching(setting)
    stand_in = stand_in_for(context)
    cache = ResultCache()

    def seen_by(observers: Sequence[Unit]) -> BaseGeometry:
        [region] = seen_regions(context, observers, stand_in, cache, draft=False)
        return on_table(region, context.board.size)

    weights, views = _views(context, units, [ground])
    ranked = _ranked(weights, views, _POSTS + _MORE_POSTS, is_in_order=not setting.garrison)
    posts = [
        Post(letter, units[number], float(weights[views[number]].sum()), gain, seen_by([units[number]]))
        for letter, (number, gain) in zip(ascii_uppercase, ranked, strict=False)
    ]
    share = float(weights[views.any(axis=0)].sum())
    uncovered = multipolygon_of(ground.ground - seen_by(units)) if units else ground.ground
    return Defence(ground.ground, tuple(posts), share, uncovered, covered)


def _watching(setting: Setting) -> RulesContext:
    return setting.context if setting.garrison else setting.context.any_facing


def _approach_ground(setting: Setting) -> BaseGeometry:
    board = setting.context.board
    table = shapely.box(*board.bounds)
    start = setting.attacker.ground
    objectives = shapely.union_all([setting.ground_of(one) for one in setting.objectives])
    whole = (start | objectives.buffer(_SURROUNDS * board.metres_per_inch, quad_segs=4)).convex_hull & table
    return multipolygon_of(whole - start) or table


def _covered(setting: Setting, posts: Sequence[Unit], progress: Progress) -> dict[Troops, Covered]:
    movers = tracked(setting.attacker.movers, progress)
    return {mover.troops: covered_ways(setting, mover, posts) for mover in movers}


def _gaps(setting: Setting, covered: dict[Troops, Covered]) -> list[Named]:
    """The ways that are never seen, and the unwatched edges of their objectives, where others would end."""
    ways = []
    edges = []
    for approaches, watched in covered.values():
        for one in approaches:
            if one.is_unseen and one.mover.is_fielded:
                ways.append(one.way.points)
                edges += list(shapely.get_parts(setting.ground_of(one.objective).boundary - watched))
    lines = shapely.MultiLineString(ways), shapely.MultiLineString([edge for edge in edges if edge])
    return [Named("the gaps", ground=line) for line in lines if line]


def _sited(
    setting: Setting, watch: Sequence[Named], count: int, before: Sequence[Unit], progress: Progress
) -> list[Unit]:
    """Up to `count` posts besides those `before`. One that adds too little is left out."""
    if not watch:
        return []
    context = _watching(setting)
    context = context.on(context.board.replace(units=before))
    middle = Named("", ground=setting.ground_of(setting.objectives[0])).middle
    stand_in = stand_in_for(context).replace(side=setting.defender.side, at=middle)
    area = Named("the defender's zone", ground=setting.defender.ground)
    found = best_posts(Question(context, (stand_in,) * count, area, tuple(watch), ()), progress)
    weights, views = _views(context, found, watch)
    kept = [found[number] for number, gain in _ranked(weights, views, count) if gain >= _LEAST_GAIN]
    return [
        unit.replace(id=f"post {letter}", name=f"Post {letter}")
        for letter, unit in zip(ascii_uppercase[len(before) :], kept, strict=False)
    ]


def _views(context: RulesContext, units: Sequence[Unit], watch: Sequence[Named]) -> tuple[Floats, Bools]:
    """The share that each of some places stands for, and which of them each unit sees."""
    places = [one.places(_PLACES // len(watch)) for one in watch]
    points = np.concatenate([points for points, _ in places])
    weights = np.concatenate([shares for _, shares in places]) / len(watch)
    return weights, seen_by_each(context, units, stand_in_for(context), points)


def _ranked(
    weights: Floats, views: Bools, count: int, *, is_in_order: bool = False
) -> list[tuple[int, float]]:
    """The numbers of up to `count` views, with what each adds to those before. Each adds most that it can."""
    ranked: list[tuple[int, float]] = []
    left = list(range(len(views)))
    while left and len(ranked) < count:
        gains = views[left] @ weights
        best = 0 if is_in_order else int(gains.argmax())
        ranked.append((left.pop(best), float(gains[best])))
        weights = weights * ~views[ranked[-1][0]]
    return ranked
