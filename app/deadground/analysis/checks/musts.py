"""Whether what the designer intends is so. A line that is found is always judged exactly."""

from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.analysis.checks.fairness import Lane
from deadground.analysis.progress import Progress, quietly, stages, tracked
from deadground.analysis.sampling.samples import rim
from deadground.analysis.sampling.survey import Survey, conditions_in_words
from deadground.arrays import Floats
from deadground.model.board import Board, Thing
from deadground.model.checks import Must
from deadground.model.geometry import polygons_of, prepared
from deadground.model.records import Point
from deadground.model.terrain import Piece
from deadground.model.units import Unit
from deadground.rules.context import RulesContext
from deadground.rules.earshots import earshots
from deadground.rules.fans import Fan
from deadground.rules.queries import hears, judge, sees
from deadground.rules.verdict import why
from deadground.rules.wording.sound import silence
from deadground.text.words import quoted

# Places in a zone whose other end is a unit; then, between two zones, to look from and to look at.
_FOR_A_UNIT = 2000
_POSTS, _TARGETS = 160, 400
# At each end, besides.
_PATCHES = 300
_MOST_GLIMPSES = 200


class Outcome(NamedTuple):
    """`faults` is empty if the must holds. `line` shows why it holds or fails, where one line can."""

    must: Must
    faults: tuple[str, ...]
    line: Lane | None

    @property
    def holds(self) -> bool:
        return not self.faults


def must_in_words(board: Board, must: Must) -> str:
    """Such as "Panther must not see T-34 (weather fog)"."""
    asked = [
        (verb, wanted) for verb, wanted in (("see", must.seen), ("hear", must.heard)) if wanted is not None
    ]
    verbs = " and ".join(f"must {verb}" if wanted else f"must not {verb}" for verb, wanted in asked)
    observer, target = (
        board.label_of(thing) if (thing := board.find(end)) else end for end in (must.observer, must.target)
    )
    return f"{observer} {verbs} {target}" + (
        f" ({conditions_in_words(must.conditions)})" if must.conditions else ""
    )


def check_musts(survey: Survey, progress: Progress = quietly) -> list[Outcome]:
    return [check_must(survey, must, stage) for must, stage in stages(survey.board.must, progress)]


def check_must(survey: Survey, must: Must, progress: Progress = quietly) -> Outcome:
    observer, target = survey.board.find(must.observer), survey.board.find(must.target)
    missing = tuple(
        f"There is no unit or zone {quoted(name)}."
        for name, thing in {must.observer: observer, must.target: target}.items()
        if thing is None or (isinstance(thing, Piece) and not thing.is_zone)
    )
    if missing or observer is None or target is None:
        return Outcome(must, missing, None)
    survey = survey.under(must.conditions)
    faults, shown = [], None
    for (wanted, by_ear), stage in stages(((must.seen, False), (must.heard, True)), progress):
        if wanted is not None:
            line = (_heard_line if by_ear else _seen_line)(survey, observer, target, stage)
            if (line is not None) != wanted:
                faults.append(_fault(survey, observer, target, line, by_ear))
                shown = line
            shown = shown or line
    if isinstance(observer, Unit) and isinstance(target, Unit):
        shown = Lane(observer.at, target.at)
    return Outcome(must, tuple(faults), shown)


def _fault(survey: Survey, observer: Thing, target: Thing, line: Lane | None, by_ear: bool) -> str:
    sensed = "heard" if by_ear else "seen"
    if line:
        start = f" from {_place(line.start)}" if isinstance(observer, Piece) else ""
        end = f" at {_place(line.end)}" if isinstance(target, Piece) else ""
        return f"It is {sensed}{end}{start}, {survey.board.scale.show_both(line.length)} away."
    sound = survey.context.sound
    if by_ear and sound is None:
        return "These rules have no sound."
    if (
        by_ear
        and sound
        and (silent := silence(sound, target if isinstance(target, Unit) else survey.stand_in))
    ):
        return silent.text
    if isinstance(observer, Unit) and isinstance(target, Unit):
        verdict = judge(survey.context, observer, [target])[0]
        return why(verdict, "unheard" if by_ear else None) or f"It is not {sensed}."
    if isinstance(observer, Piece):
        return f"It is {sensed} from no point of {survey.board.label_of(observer)}."
    return f"No point of it is {sensed}."


def _place(point: Point) -> str:
    return f"({point[0]:.0f}, {point[1]:.0f})"


def _seen_line(survey: Survey, observer: Thing, target: Thing, progress: Progress) -> Lane | None:
    if isinstance(observer, Unit) and isinstance(target, Unit):
        seen = judge(survey.context, observer, [target], explain=False)[0].seen
        return Lane(observer.at, target.at) if seen else None
    start, end = _shape(survey, observer), _shape(survey, target)
    if start.is_empty or end.is_empty:
        return None
    if isinstance(target, Unit):
        places = _places(survey, start, end, _FOR_A_UNIT)
        post = _seen_place(survey, survey.context, target, start, places, reverse=True)
        return post and Lane(post, target.at)
    if isinstance(observer, Unit):
        place = _seen_place(survey, survey.context, observer, end, _places(survey, end, start, _FOR_A_UNIT))
        return place and Lane(observer.at, place)
    places = _places(survey, end, start, _TARGETS)
    for unit in tracked(_stand_ins(survey, start, end), progress):
        if place := _seen_place(survey, survey.any_facing, unit, end, places, draft=True):
            return Lane(unit.at, place)
    return None


def _seen_place(
    survey: Survey,
    context: RulesContext,
    unit: Unit,
    area: BaseGeometry,
    places: Floats,
    *,
    reverse: bool = False,
    draft: bool = False,
) -> Point | None:
    """A place in `area` where `unit` sees the stand-in, or with `reverse` is seen by it."""
    if area.distance(shapely.Point(unit.at)) > 1.001 * context.reach(survey.stand_in if reverse else unit):
        return None
    seen = sees(context, unit, survey.stand_in, *places.T, reverse=reverse)
    if not seen.any():
        places = _glimpses(Fan(context, unit, survey.stand_in, draft=draft, reverse=reverse), area)
        seen = sees(context, unit, survey.stand_in, *places.T, reverse=reverse)
    return _middlemost(places[seen])


def _glimpses(fan: Fan, area: BaseGeometry) -> Floats:
    """Places worth an exact look: where the fan's seen strips enter the area, however narrowly."""
    strips = fan.passing()
    angle = strips.angle[strips.ray]
    way = np.c_[np.sin(angle), -np.cos(angle)]
    ends = np.stack([way * strips.low[:, None], way * strips.high[:, None]], axis=1) + fan.near.at
    lines = np.asarray(shapely.linestrings(ends))
    area = prepared(area)
    inside = shapely.get_parts(shapely.intersection(lines[shapely.intersects(area, lines)], area))
    longest = inside[np.argsort(-shapely.length(inside))[:_MOST_GLIMPSES]]
    return np.asarray(shapely.get_coordinates(shapely.centroid(longest)))


def _heard_line(survey: Survey, observer: Thing, target: Thing, progress: Progress) -> Lane | None:
    context, source = survey.context, target if isinstance(target, Unit) else survey.stand_in
    start, end = _shape(survey, observer), _shape(survey, target)
    carry = context.sound.carry(source) if context.sound else 0
    if not carry or start.is_empty or end.is_empty:
        return None
    listeners = [observer] if isinstance(observer, Unit) else _stand_ins(survey, start, end)
    if isinstance(target, Unit):
        places = np.array([target.at], float)
        if isinstance(observer, Piece):
            pockets = polygons_of(earshots(context, [target])[0].shape.intersection(start))[:_MOST_GLIMPSES]
            inner = shapely.get_coordinates(shapely.point_on_surface(np.array(pockets, object)))
            listeners = [*map(survey.stand_in_at, inner), *listeners]
    else:
        places = _places(survey, end, start, _FOR_A_UNIT if isinstance(observer, Unit) else _TARGETS)
    for listener in tracked(listeners, progress):
        near = places[np.hypot(*(places - listener.at).T) <= 1.001 * carry]
        if len(near) and (place := _middlemost(near[hears(context, listener, source, *near.T)])):
            return Lane(listener.at, place)
    return None


def _shape(survey: Survey, thing: Thing) -> BaseGeometry:
    return shapely.Point(thing.at) if isinstance(thing, Unit) else survey.ground_of([thing])


def _nearest(area: BaseGeometry, other: BaseGeometry) -> Floats:
    return np.asarray(shapely.get_coordinates(shapely.shortest_line(area, other))[:1])


def _places(survey: Survey, area: BaseGeometry, other: BaseGeometry, count: int) -> Floats:
    inside = survey.sample(area, count // 2, count // 2, hug=0.2)
    return np.concatenate(
        [_nearest(area, other), inside.points, rim(area, count // 10), survey.patches(area, _PATCHES)]
    )


def _stand_ins(survey: Survey, area: BaseGeometry, other: BaseGeometry) -> list[Unit]:
    posts = (*_nearest(area, other), *survey.posts(area, _POSTS), *survey.patches(area, _PATCHES))
    return [survey.stand_in_at(post) for post in posts]


def _middlemost(places: Floats) -> Point | None:
    """One of them that is typical, and so likely to be well clear of any shadow's edge."""
    if not len(places):
        return None
    x, y = places[np.argmin(np.hypot(*(places - places.mean(axis=0)).T))].tolist()
    return x, y
