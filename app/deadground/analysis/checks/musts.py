"""Whether what the designer intends is so. A line that is found is always judged exactly."""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.analysis.checks.lanes import Lane
from deadground.analysis.progress import Progress, between, quietly, stages, tracked
from deadground.analysis.sampling.samples import open_grid, rim
from deadground.analysis.sampling.survey import Survey, conditions_in_words
from deadground.arrays import Floats
from deadground.errors import located
from deadground.model.board import Board, Thing
from deadground.model.checks import Must
from deadground.model.geometry import polygons_of, prepared
from deadground.model.records import Point
from deadground.model.terrain import Piece
from deadground.model.turns.timeline import every_thing
from deadground.model.units import Unit
from deadground.rules.any_part.views import seen_regions
from deadground.rules.context import RulesContext
from deadground.rules.earshots import earshots
from deadground.rules.fans import Fan
from deadground.rules.queries import hears, judge, sees, sees_exactly
from deadground.rules.verdict import Verdict, why
from deadground.rules.wording.sound import silence
from deadground.text.lengths import counted
from deadground.text.words import quoted

# Places in a zone whose other end is a unit; then, between two zones, to look from and to look at.
_FOR_A_UNIT = 2000
_POSTS, _TARGETS = 160, 400
# At each end, besides.
_PATCHES = 300
_MOST_GLIMPSES = 200
# Lines between bases are far slower to judge. The first posts are those on the zone's rim.
_POSTS_WITH_BASES, _MOST_PARTLY_SEEN = 64, 20


class _Contact(NamedTuple):
    observer: Thing
    target: Thing
    line: Lane
    distance: float


class Outcome(NamedTuple):
    """`faults` is empty if the must holds. `line` shows why it holds or fails, where one line can."""

    must: Must
    faults: tuple[str, ...]
    line: Lane | None

    @property
    def holds(self) -> bool:
        return not self.faults


def musts_met(outcomes: Sequence[Outcome]) -> str:
    """Such as "3 of 4 requirements met". That is the window's word for a must."""
    return f"{sum(outcome.holds for outcome in outcomes)} of {counted(len(outcomes), 'requirement')} met"


def end_label(board: Board, name: str) -> str:
    return board.label_of(thing) if (thing := board.find(name)) else board.group(name).label


def must_in_words(board: Board, must: Must) -> str:
    """Such as "Panther must not see T-34 (weather fog)"."""
    asked = [
        (verb, wanted) for verb, wanted in (("see", must.seen), ("hear", must.heard)) if wanted is not None
    ]
    verbs = " and ".join(f"must {verb}" if wanted else f"must not {verb}" for verb, wanted in asked)
    observer, target = (end_label(board, end) for end in (must.observer, must.target))
    when = "" if must.turn is None else f" on turn {must.turn}" if must.turn else " at the start"
    return f"{observer} {verbs} {target}{when}" + (
        f" ({conditions_in_words(must.conditions)})" if must.conditions else ""
    )


def check_musts(survey: Survey, progress: Progress = quietly) -> list[Outcome]:
    return [check_must(survey, must, stage) for must, stage in stages(survey.board.must, progress)]


def _absent(survey: Survey, must: Must, name: str) -> list[str]:
    """A unit that is off the table on this turn neither sees nor is seen."""
    units = (thing for thing in every_thing(survey.game) if isinstance(thing, Unit))
    if not any(name in (unit.id, unit.group) for unit in units):
        return [f"There is no unit or zone {quoted(name)}."]
    return [f"{end_label(survey.game, name)}: not on the table then."] if must.seen or must.heard else []


def check_must(survey: Survey, must: Must, progress: Progress = quietly) -> Outcome:
    with located(must_in_words(survey.board, must)):
        survey = survey.on_turn(must.turn)
    ends = {name: _things_at(survey.board, name) for name in (must.observer, must.target)}
    if missing := [name for name, things in ends.items() if not things]:
        return Outcome(must, tuple(fault for name in missing for fault in _absent(survey, must, name)), None)
    observers, targets = ends[must.observer], ends[must.target]
    survey = survey.under(must.conditions)
    faults, shown = [], None
    for (wanted, by_ear), stage in stages(((must.seen, False), (must.heard, True)), progress):
        if wanted is not None:
            contact = _first_contact(survey, observers, targets, by_ear, stage)
            line = contact and contact.line
            if (contact is not None) != wanted:
                faults.append(
                    _sensed(survey, contact, by_ear, must)
                    if contact
                    else _missed(survey, observers, targets, by_ear)
                )
                shown = line
            shown = shown or line
    observer, target = _by_distance(survey, observers, targets)[0]
    if isinstance(observer, Unit) and isinstance(target, Unit):
        shown = shown or Lane(observer.at, target.at)
    return Outcome(must, tuple(faults), shown)


def _things_at(board: Board, name: str) -> Sequence[Thing]:
    """A group's members, or one unit or zone."""
    thing = board.find(name)
    return [thing] if isinstance(thing, Unit) or (thing and thing.is_zone) else board.members.get(name, [])


def _by_distance(
    survey: Survey, observers: Sequence[Thing], targets: Sequence[Thing]
) -> list[tuple[Thing, Thing]]:
    starts, ends = (
        np.array([_shape(survey, one) for one in things], object) for things in (observers, targets)
    )
    pairs = list(product(observers, targets))
    return [
        pairs[place] for place in np.argsort(shapely.distance(starts[:, None], ends).ravel(), kind="stable")
    ]


def _first_contact(
    survey: Survey, observers: Sequence[Thing], targets: Sequence[Thing], by_ear: bool, progress: Progress
) -> _Contact | None:
    """A group senses what any member does, and is sensed if any member is."""
    if not by_ear and (watching := _units(observers)) and (watched := _units(targets)):
        for unit in tracked(watching, progress):
            for other, verdict in zip(
                watched, judge(survey.context, unit, watched, explain=False), strict=True
            ):
                if verdict.seen:
                    return _Contact(unit, other, _line_of(verdict, unit, other), verdict.distance)
        return None
    for (observer, target), stage in stages(_by_distance(survey, observers, targets), progress):
        if line := (_heard_line if by_ear else _seen_line)(survey, observer, target, stage):
            return _Contact(observer, target, line, line.length)
    return None


def _units(things: Sequence[Thing]) -> list[Unit]:
    return [thing for thing in things if isinstance(thing, Unit)]


def _line_of(verdict: Verdict, observer: Unit, target: Unit) -> Lane:
    start, end = verdict.line or (observer.at, target.at)
    return Lane((start[0], start[1]), (end[0], end[1]))


def _sensed(survey: Survey, contact: _Contact, by_ear: bool, must: Must) -> str:
    """Names the place in a zone, or the member of a group."""
    (observer, target, line, distance), scale = contact, survey.board.scale

    def place(point: Point) -> str:
        if scale.unit == "metres":
            return f"({point[0]:.0f}, {point[1]:.0f})"
        return f"({scale.show(point[0])}, {scale.show(point[1])})"

    subject = "It" if target.id == must.target else target.label
    end = f" at {place(line.end)}" if isinstance(target, Piece) else ""
    start = f" from {place(line.start)}" if isinstance(observer, Piece) else ""
    member = "" if observer.id == must.observer else f" by {observer.label}"
    return (
        f"{subject} is {'heard' if by_ear else 'seen'}{end}{start}{member}, {scale.show_both(distance)} away."
    )


def _missed(survey: Survey, observers: Sequence[Thing], targets: Sequence[Thing], by_ear: bool) -> str:
    sensed, sound = "heard" if by_ear else "seen", survey.context.sound
    observer, target = _by_distance(survey, observers, targets)[0]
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
        cause = why(verdict, "unheard" if by_ear else None) or f"It is not {sensed}."
        is_pair = len(observers) == len(targets) == 1
        return cause if is_pair else f"No model is {sensed}. From {observer.label} to {target.label}: {cause}"
    if isinstance(observer, Piece):
        return f"It is {sensed} from no point of {survey.board.label_of(observer)}."
    return f"No point of it is {sensed}."


def _seen_line(survey: Survey, observer: Thing, target: Thing, progress: Progress) -> Lane | None:
    """At least one end is a zone."""
    start, end = _shape(survey, observer), _shape(survey, target)
    if start.is_empty or end.is_empty:
        return None
    if isinstance(target, Unit):
        places = _places(survey, start, end, _FOR_A_UNIT)
        post = _seen_place(survey, survey.context, target, start, places, reverse=True)
        post = post or _partly_seen_place(survey, survey.any_facing, target, start, reverse=True)
        return post and Lane(post, target.at)
    if isinstance(observer, Unit):
        place = _seen_place(survey, survey.context, observer, end, _places(survey, end, start, _FOR_A_UNIT))
        place = place or _partly_seen_place(survey, survey.context, observer, end)
        return place and Lane(observer.at, place)
    places, posts = _places(survey, end, start, _TARGETS), _stand_ins(survey, start, end)
    for unit in tracked(posts, between(progress, 0, 0.5)):
        if place := _seen_place(survey, survey.any_facing, unit, end, places, draft=True):
            return Lane(unit.at, place)
    for unit in tracked(posts[:_POSTS_WITH_BASES], between(progress, 0.5, 1)):
        if place := _partly_seen_place(survey, survey.any_facing, unit, end, draft=True):
            return Lane(unit.at, place)
    return None


def _partly_seen_place(
    survey: Survey,
    context: RulesContext,
    unit: Unit,
    area: BaseGeometry,
    *,
    reverse: bool = False,
    draft: bool = False,
) -> Point | None:
    """As `_seen_place`, for lines between any parts of the bases. Those go both ways."""
    if not context.is_any_part:
        return None
    regions = seen_regions(context, [unit], survey.stand_in, draft=draft)
    patches = sorted(
        (one for region in regions for one in polygons_of(region.shape & area)), key=lambda one: -one.area
    )
    if not patches:
        return None
    inner = shapely.get_coordinates(shapely.point_on_surface(patches[:_MOST_PARTLY_SEEN]))
    places = np.concatenate([inner, open_grid(shapely.MultiPolygon(patches), _MOST_PARTLY_SEEN).points])
    places = places[: 2 * _MOST_PARTLY_SEEN]
    return _middlemost(places[sees_exactly(context, unit, survey.stand_in, *places.T, reverse=reverse)])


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
    place = _middlemost(places[seen])
    if place and context.is_any_part:
        # A centre may lie where the base could not stand.
        is_seen = sees_exactly(context, unit, survey.stand_in, *np.array([place]).T, reverse=reverse)[0]
        return place if is_seen else None
    return place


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
