"""Shades the ground by what one unit sees, what several see, and where a unit could shoot from cover."""

from collections.abc import Collection, Hashable, Iterator, Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.analysis.overlays.cache import OverlayCache
from deadground.analysis.overlays.overlay import Layer, Shade
from deadground.analysis.overlays.styles import GRADINGS
from deadground.model.geometry import degrees_apart
from deadground.model.records import Point
from deadground.model.units import Unit
from deadground.rules.any_part.views import seen_regions
from deadground.rules.context import RulesContext
from deadground.rules.crowds.coverage import covered, crowd_spokes, is_crowd
from deadground.rules.crowds.spokes import Spokes
from deadground.rules.fans import Fan
from deadground.rules.part import FAILURES, Part
from deadground.sight import NOWHERE, Region, Strips, trace

_LABEL_SPOTS = 24
# While no more units than this have moved, each is shaded by itself and the rest are not joined again.
_MOST_APART, _MOST_MODELS_APART = 3, 12
# Outlines are thinned by this share of the table before they are joined, which is then far quicker.
_ROUGH, _FINE = 2e-4, 1e-5


def one_view(fan: Fan, layers: Collection[Layer]) -> Iterator[Shade]:
    """Seen ground is left lit. The rest is out of arc or range, or else dead ground, whatever hides it."""
    bounds = _bounds_of(fan)
    faced, seen, dead = _from_base(fan, bool(bounds)) if fan.context.is_any_part else _from_centre(fan)
    if "vision" in layers:
        yield seen
        if bounds:
            yield Shade("out-of-sight", f"Out of {bounds}", faced, inverted=True)
    if "dead-ground" in layers and (dead.region or dead.inverted):
        yield dead
    for part in fan.context.parts.values():
        for field in part.reports:
            if field in GRADINGS and GRADINGS[field].layer in layers and part.varies():
                yield from _graded(fan, part, field)


def _bounds_of(fan: Fan) -> str:
    """Such as "arc or range"."""
    if not fan.context.parts_in("arcs", "range"):
        return ""
    is_bounded = {
        "arc": fan.passing("arc").high.sum() < fan.passing("range").high.sum(),
        "range": fan.plain_range < np.inf,
    }
    return " or ".join(word for word in is_bounded if is_bounded[word])


def _from_centre(fan: Fan) -> tuple[Region, Shade, Shade]:
    """The ground in arc and range, and the shades of what is seen and dead."""
    stages = fan.passing("arc"), fan.passing(), fan.failing("blind-spot", FAILURES[-1])
    faced, seen, dead = trace(stages, fan.near.at)
    return faced, Shade("seen", "Seen", seen), Shade("dead", "Dead ground", dead)


def _from_base(fan: Fan, is_bounded: bool) -> tuple[Region, Shade, Shade]:
    """As `_from_centre`, under any-part ends."""
    regions = seen_regions(fan.context, [fan.near], fan.far, draft=fan.draft)
    seen, also = (regions[0], ()) if len(regions) == 1 else (NOWHERE, tuple(regions))
    if not is_bounded:
        return (
            NOWHERE,
            Shade("seen", "Seen", seen, also),
            Shade("dead", "Dead ground", seen, also, inverted=True),
        )
    faced = fan.outline(fan.passing("arc")).shape | seen.shape
    dead = Shade("dead", "Dead ground", Region.of(faced - seen.shape))
    return Region.of(faced), Shade("seen", "Seen", seen), dead


def _graded(fan: Fan, part: Part, field: str) -> Iterator[Shade]:
    _, style, legend, label, strength = GRADINGS[field]
    bands = [band for band in fan.bands(field, [part]) if label(band.value)]
    # The best ground stays bright, however poor it is.
    best = min((strength(band.value) for band in bands if style == "grade"), default=0)
    for value, strips in bands:
        spots, region = _label_spots(strips, fan.near), fan.outline(strips)
        yield Shade(
            style, legend, region, strength=strength(value) - best, label=label(value), label_spots=spots
        )


def _label_spots(strips: Strips, unit: Unit) -> tuple[Point, ...]:
    """The middles of the longer strips, from the one nearest a common bearing, so that labels line up."""
    length = strips.high - strips.low
    roomy = np.flatnonzero(length >= 0.6 * np.percentile(length, 90))
    angle = strips.angle[strips.ray[roomy]]
    order = np.argsort(degrees_apart(np.degrees(angle), unit.facing))
    chosen = order[:: max(1, len(order) // _LABEL_SPOTS)]
    middle = (strips.low + length / 2)[roomy[chosen]]
    xs, ys = unit.at[0] + np.sin(angle[chosen]) * middle, unit.at[1] - np.cos(angle[chosen]) * middle
    return tuple(zip(xs.tolist(), ys.tolist(), strict=True))


def seen_by_any(
    context: RulesContext, observers: Sequence[Unit], target: Unit, cache: OverlayCache, *, draft: bool
) -> tuple[Region, tuple[Region, ...]]:
    """The ground that any of them sees: one joined region, and in a draft those of units that just moved."""
    # Where the stand-in stands makes no difference, so dragging it must not look like a change.
    target = target.replace(at=(0, 0), turret=None, route=())
    if not context.is_any_part or target.round_radius is not None:
        target = target.replace(facing=0)
    if is_crowd(context, observers):
        return _seen_by_crowd(context, observers, target, cache, draft)

    def seen(observer: Unit, draft: bool) -> Region:
        def work_out() -> Region:
            if context.is_any_part:
                [region, *more] = seen_regions(context, [observer], target, draft=draft, is_one_of_many=True)
                return (
                    Region.of(shapely.union_all([one.shape for one in (region, *more)])) if more else region
                )
            fan = Fan(context, observer, target, draft=draft)
            return fan.outline(fan.passing())

        return cache.get(context, ("seen", observer.id, draft), (observer, target), work_out)

    def thinned(observer: Unit, draft: bool) -> BaseGeometry:
        def work_out() -> BaseGeometry:
            return seen(observer, draft).thinned(max(context.board.size) * (_ROUGH if draft else _FINE)).shape

        return cache.get(context, ("shape", observer.id, draft), (observer, target), work_out)

    def joined(slot: str, units: list[Unit]) -> BaseGeometry:
        return cache.get(
            context,
            slot,
            (units, target),
            lambda: shapely.union_all([thinned(unit, False) for unit in units]),
        )

    is_known = [cache.has(context, ("seen", unit.id, False), (unit, target)) for unit in observers]
    known = [unit for unit, has in zip(observers, is_known, strict=True) if has]
    moved = [unit for unit, has in zip(observers, is_known, strict=True) if not has]
    if draft and 0 < len(moved) <= (_MOST_MODELS_APART if context.is_any_part else _MOST_APART):
        rest = cache.get(context, "rest outline", (known, target), lambda: Region.of(joined("rest", known)))
        if context.is_any_part:
            return rest, tuple(seen_regions(context, moved, target, draft=True))
        return rest, tuple(seen(unit, True) for unit in moved)

    def whole() -> Region:
        return Region.of(
            shapely.union_all([joined("rest", known), *(thinned(unit, draft) for unit in moved)])
        )

    is_draft = draft and bool(moved)
    return cache.get(context, ("whole", is_draft), (list(observers), target), whole), ()


def _seen_by_crowd(
    context: RulesContext, observers: Sequence[Unit], target: Unit, cache: OverlayCache, draft: bool
) -> tuple[Region, tuple[Region, ...]]:
    def cached_as(unit: Unit, is_draft: bool) -> tuple[Hashable, object]:
        return ("spokes", unit.id, is_draft), (unit, target)

    def spokes(is_draft: bool, units: Sequence[Unit]) -> list[Spokes]:
        return cache.get_many(
            context,
            [cached_as(unit, is_draft) for unit in units],
            lambda places: crowd_spokes(context, [units[place] for place in places], target, draft=is_draft),
        )

    def region(settled: Sequence[Unit], drafted: Sequence[Unit], is_draft: bool) -> Region:
        def work_out() -> Region:
            return Region.of(
                covered(context, [*spokes(False, settled), *spokes(True, drafted)], draft=is_draft)
            )

        return cache.get(context, ("crowd", is_draft), (list(settled), list(drafted), target), work_out)

    moved = [unit for unit in observers if not cache.has(context, *cached_as(unit, False))]
    if not (draft and moved):
        return region(observers, (), False), ()
    ids = {unit.id for unit in moved}
    known = [unit for unit in observers if unit.id not in ids]
    if len(moved) > _MOST_APART:
        return region(known, moved, True), ()
    fans = (Fan(context, unit, target, draft=True) for unit in moved)
    return region(known, (), True), tuple(fan.outline(fan.passing()) for fan in fans)


def firing_positions(context: RulesContext, seeker: Unit, quarry: Unit, *, draft: bool) -> Iterator[Shade]:
    """Where `seeker`, turned towards `quarry`, sees it, and where it is then hull-down or in cover."""
    if "cover" not in context.parts:
        context = context.with_part("cover", "positions")
    fan = Fan(context, quarry, seeker, draft=draft, reverse=True)
    if context.is_any_part:
        seen, *also = seen_regions(context, [quarry], seeker, draft=draft, reverse=True)
    else:
        seen, also = fan.outline(fan.passing()), []
    yield Shade("dead", f"No sight of {quarry.label}", seen, tuple(also), inverted=True)
    yield Shade("seen", "Sees it, from the open", seen, tuple(also))
    for cover, strips in fan.bands(
        "cover", [context.parts[slot] for slot in ("cover", "snow") if slot in context.parts]
    ):
        if cover != "open":
            name = "Sees it, from cover" if cover == "cover" else f"Sees it, {cover}"
            yield Shade("cover" if cover == "cover" else "hull-down", name, fan.outline(strips))
