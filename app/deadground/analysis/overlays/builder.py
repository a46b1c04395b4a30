"""Works out the overlay that a request asks for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from math import inf

from deadground.analysis.knowledge.contacts import (
    looking_in,
)
from deadground.analysis.movement.forecast import Forecast
from deadground.analysis.movement.ways import Way, judged
from deadground.analysis.overlays.contact_marks import with_contacts, with_markers
from deadground.analysis.overlays.crossfire_shades import crossfire_overlay
from deadground.analysis.overlays.overlay import Overlay, Request, Shade, ShadeStyle, Spot
from deadground.analysis.overlays.sight_shades import firing_positions, one_view
from deadground.analysis.overlays.smoothing import without_saw_teeth
from deadground.analysis.overlays.sound_shades import sound_rings, sound_shades
from deadground.analysis.overlays.spotting_shades import best_roll_shades
from deadground.analysis.overlays.styles import GUIDES
from deadground.analysis.overlays.threat_shades import danger_overlay, threat_overlay
from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.model.geometry import bearing_to
from deadground.rules.cache import ResultCache
from deadground.rules.context import RulesContext
from deadground.rules.part import Guide
from deadground.rules.visibility import fan_of, has_saw_teeth, seen_regions

_OUT_TO_RANGE = ("arc", "turret", "firing")
_MOST_ARCS = 24


def overlay_of(
    context: RulesContext, request: Request, cache: ResultCache | None = None, *, draft: bool = False
) -> Overlay:
    """A draft is quick enough for a drag. It leaves out whatever it cannot work out in time."""
    cache = cache or ResultCache()
    board = context.board
    observers = units_shaded_for(board, request)
    overlay = _shading(context, observers, request, cache, draft)
    routed = [unit for unit in observers if unit.route and "routes" in request.layers]
    forecast = Forecast(context, request.outlook, request.avoided) if routed else None
    routes = {unit.id: _route(forecast, unit, cache, draft) for unit in routed} if forecast else {}
    overlay = replace(overlay, is_draft=draft, routes=routes)
    return with_markers(with_contacts(overlay, context, observers, request, cache), board.contact_markers)


def _shading(
    context: RulesContext, observers: list[Unit], request: Request, cache: ResultCache, draft: bool
) -> Overlay:
    board = context.board
    chosen = _chosen(board, request)
    quarry = unit_at(board, request.quarry, request.target)
    if chosen and request.focus == "threat":
        return threat_overlay(context, chosen, request.target, cache, draft=draft)
    if chosen and request.focus == "danger":
        return danger_overlay(context, chosen, cache, draft=draft)
    if chosen and request.focus == "crossfire":
        return crossfire_overlay(context, chosen, request.target, cache, draft=draft)
    if chosen and request.focus == "positions" and quarry:
        # These are strips no wider than the saw-teeth, so they are not smoothed.
        shades = tuple(firing_positions(context, chosen[0], quarry, draft=draft))
        return Overlay(f"Positions for {chosen[0].label}", shades=shades, quarry=quarry.at)
    if not observers:
        return Overlay()
    target = request.target
    if chosen and request.focus == "exposure":
        target = chosen[0]
        overlay = _exposure(context, target, cache, draft)
    elif len(observers) == 1:
        overlay = _one_unit(context, observers[0], request, draft)
    else:
        names = {board.side(unit.side).name for unit in observers}
        title = board.label_of_units(chosen) if observers == chosen else " and ".join(sorted(names))
        shades = tuple(_several(context, observers, request, cache, draft))
        overlay = Overlay(title, shades=shades, guides=_firing_arcs(context, chosen, request))
    return (
        overlay if draft or not has_saw_teeth(context) else without_saw_teeth(overlay, board, target.radius)
    )


def _chosen(board: Board, request: Request) -> list[Unit]:
    return [unit for name in request.units if isinstance(unit := board.find(name), Unit)]


def units_shaded_for(board: Board, request: Request) -> list[Unit]:
    """The chosen units or their whole sides; with none chosen, the side whose map it is."""
    chosen = _chosen(board, request)
    if chosen and request.focus != "side":
        return chosen
    sides = [unit.side for unit in chosen] if chosen else [board.viewer and board.viewer.side]
    return [unit for unit in board.units if unit.side in sides]


def unit_at(board: Board, spot: Spot | None, stand_in: Unit) -> Unit | None:
    """The unit that a spot names, or the stand-in put at its place. None if there is no such unit."""
    if spot is None or isinstance(spot, str):
        found = board.find(spot) if spot else None
        return found if isinstance(found, Unit) else None
    return stand_in.replace(at=spot, route=())


def pair_at(board: Board, observer: Spot, target: Spot, stand_in: Unit) -> tuple[Unit, Unit] | None:
    """The two ends of a sight line. An observer that is only a place faces its target."""
    looking = unit_at(board, observer, stand_in)
    looked_at = unit_at(board, target, stand_in)
    if not (looking and looked_at):
        return None
    if not isinstance(observer, str):
        facing = bearing_to(looking.at, looked_at.at)
        looking = looking.replace(name="the observer", facing=facing, turret=None, firing_arc=None)
    return looking, looked_at


def _one_unit(context: RulesContext, unit: Unit, request: Request, draft: bool) -> Overlay:
    fan = fan_of(context, unit, request.target, draft=draft, with_rolls=True)
    reach = context.reach(unit)
    is_shaded = request.layers & {"vision", "dead-ground", "dust"}
    shades = list(one_view(fan, request.layers, request.window)) if is_shaded else []
    if context.spotting and "vision" in request.layers and not (draft or fan.roll_bands):
        shades += best_roll_shades(context, [unit], request.target)
    guides = [*fan.guides, Guide("range", unit.at, fan.plain_range if "range" in context.parts else inf)]
    if "sound" in request.layers:
        shades += sound_shades(context, unit, draft=draft, in_detail="sound-rings" in request.layers)
        guides += sound_rings(context, unit)
    labelled = (guide._replace(label=guide.label or GUIDES[guide.style][1]) for guide in guides)
    shown = (guide for guide in labelled if GUIDES[guide.style][0] in request.layers)
    bounded = (guide._replace(radius=reach) if guide.style in _OUT_TO_RANGE else guide for guide in shown)
    return Overlay(unit.label, shades=tuple(shades), guides=tuple(bounded))


def _firing_arcs(context: RulesContext, units: Sequence[Unit], request: Request) -> tuple[Guide, ...]:
    """A few units' arcs show where their fire crosses. Very many would only hide the map."""
    layer, label = GUIDES["firing"]
    if layer not in request.layers:
        return ()
    arcs = [
        guide._replace(label=label, radius=context.reach(unit))
        for unit in units
        for guide in fan_of(context, unit, request.target, draft=True).guides
        if guide.style == "firing"
    ]
    return tuple(arcs) if len(arcs) <= _MOST_ARCS else ()


def _several(
    context: RulesContext, units: Sequence[Unit], request: Request, cache: ResultCache, draft: bool
) -> Iterator[Shade]:
    if request.layers & {"vision", "dead-ground"}:
        regions = seen_regions(context, units, request.target, cache, draft=draft)
        style: ShadeStyle = "dead" if "dead-ground" in request.layers else "out-of-sight"
        yield Shade.over(style, "Seen by none", regions, inverted=True)
        if "vision" in request.layers:
            yield Shade.over("seen", "Seen", regions)
            yield from () if draft else best_roll_shades(context, units, request.target)


def _exposure(context: RulesContext, unit: Unit, cache: ResultCache, draft: bool) -> Overlay:
    regions = seen_regions(context, context.board.enemies_of(unit.side), unit, cache, draft=draft)
    watchers = () if draft else (pair.observer for pair in looking_in(context, unit) if pair.verdict.seen)
    return Overlay(
        f"Where {unit.label} is seen",
        shades=(Shade.over("exposed", "Seen by the enemy", regions),),
        threats=tuple((watcher.at, unit.at) for watcher in watchers),
    )


def _route(forecast: Forecast, unit: Unit, cache: ResultCache, draft: bool) -> Way:
    work = partial(judged, forecast, unit)
    return cache.get_best(("route", unit.id), (forecast.key, unit), work, draft=draft)
