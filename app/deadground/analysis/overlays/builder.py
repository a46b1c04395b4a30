"""Works out the overlay that a request asks for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from math import inf

from deadground.analysis.contacts import count_to_look, knowledge_of, known_to, looking_in
from deadground.analysis.movement.threat import danger_overlay, threat_overlay
from deadground.analysis.overlays.cache import OverlayCache
from deadground.analysis.overlays.overlay import Overlay, Request, Shade, SoundBearing, Spot, Stretch, Tick
from deadground.analysis.overlays.sight_shades import firing_positions, one_view, seen_by_any
from deadground.analysis.overlays.smoothing import without_saw_teeth
from deadground.analysis.overlays.sound_shades import sound_rings, sound_shades
from deadground.analysis.overlays.styles import GUIDES
from deadground.analysis.routes import exposure_along
from deadground.analysis.turns.log import ContactLog
from deadground.model.board import Board
from deadground.model.geometry import bearing_to
from deadground.model.turns.plans import halts, pace_of
from deadground.model.units import Unit
from deadground.rules.context import RulesContext
from deadground.rules.fans import Fan
from deadground.rules.part import Guide

_OUT_TO_RANGE = ("arc", "turret", "firing")
# A draft keeps its old badges if more units than this must look again, or any under any-part ends.
_MOST_BADGING = 12


def overlay_of(
    context: RulesContext, request: Request, cache: OverlayCache | None = None, *, draft: bool = False
) -> Overlay:
    """With `as_side`, draw it over the map that `contacts.known_to` gives."""
    cache = cache or OverlayCache()
    known = context if request.as_side is None else context.on(known_to(context, request.as_side, cache))
    chosen, observers = _chosen(known.board, request), observers_of(known.board, request)
    quarry = unit_at(known.board, request.quarry, request.target)

    if chosen and request.focus == "exposure":
        overlay = _exposure(known, chosen[0], cache, draft)
    elif chosen and request.focus == "threat":
        overlay = threat_overlay(known, chosen, request.target, cache, draft=draft)
    elif chosen and request.focus == "danger":
        overlay = danger_overlay(known, chosen, cache, draft=draft)
    elif chosen and request.focus == "positions" and quarry:
        shades = tuple(firing_positions(known, chosen[0], quarry, draft=draft))
        overlay = Overlay(f"Positions for {chosen[0].label}", shades=shades, quarry=quarry.at)
    elif len(observers) == 1:
        overlay = _one_unit(known, observers[0], request, draft)
    elif observers:
        names = {known.board.side(unit.side).name for unit in observers}
        title = known.board.label_of_units(chosen) if observers == chosen else " and ".join(sorted(names))
        overlay = Overlay(title, shades=tuple(_several(known, observers, request, cache, draft)))
    else:
        overlay = Overlay()
    # Firing positions are strips no wider than the teeth, and stay exact.
    if not (
        draft or overlay.quarry or request.focus in ("threat", "danger") or known.is_any_part or known.surface
    ):
        stand_in = chosen[0] if chosen and request.focus == "exposure" else request.target
        overlay = without_saw_teeth(overlay, known.board, stand_in.radius)
    routes = _routes(known, observers, cache, draft) if "routes" in request.layers else {}
    ticks = (
        Tick(halt.at, halt.facing, turn)
        for unit in map(known.board.unit, routes)
        for turn, halt in enumerate(halts(unit, pace_of(known.board, unit)), request.turn + 1)
    )
    overlay = replace(overlay, is_draft=draft, routes=routes, ticks=tuple(ticks))
    return _with_markers(_with_contacts(overlay, context, observers, request, cache), context.board)


def _chosen(board: Board, request: Request) -> list[Unit]:
    return [unit for name in request.units if isinstance(unit := board.find(name), Unit)]


def observers_of(board: Board, request: Request) -> list[Unit]:
    """The chosen units or their whole sides; with none chosen, the side that the map is viewed as."""
    chosen = _chosen(board, request)
    if chosen and request.focus != "side":
        return chosen
    sides = [unit.side for unit in chosen] if chosen else [request.as_side]
    return [unit for unit in board.units if unit.side in sides]


def unit_at(board: Board, spot: Spot | None, stand_in: Unit) -> Unit | None:
    """The unit that a spot names, or the stand-in put at its place. None if there is no such unit."""
    if spot is None or isinstance(spot, str):
        found = board.find(spot) if spot else None
        return found if isinstance(found, Unit) else None
    return stand_in.replace(at=spot, route=())


def pair_at(board: Board, observer: Spot, target: Spot, stand_in: Unit) -> tuple[Unit, Unit] | None:
    """The two ends of a sight line. An observer that is only a place faces its target."""
    looking, looked_at = unit_at(board, observer, stand_in), unit_at(board, target, stand_in)
    if not (looking and looked_at):
        return None
    if not isinstance(observer, str):
        facing = bearing_to(looking.at, looked_at.at)
        looking = looking.replace(name="the observer", facing=facing, turret=None, firing_arc=None)
    return looking, looked_at


def _one_unit(context: RulesContext, unit: Unit, request: Request, draft: bool) -> Overlay:
    fan, reach = Fan(context, unit, request.target, draft=draft), context.reach(unit)
    shades = list(one_view(fan, request.layers)) if request.layers & {"vision", "dead-ground", "dust"} else []
    guides = [*fan.guides, Guide("range", unit.at, fan.plain_range if "range" in context.parts else inf)]
    if "sound" in request.layers:
        shades += sound_shades(context, unit, draft=draft, in_detail="sound-rings" in request.layers)
        guides += sound_rings(context, unit)
    labelled = (guide._replace(label=guide.label or GUIDES[guide.style][1]) for guide in guides)
    shown = (guide for guide in labelled if GUIDES[guide.style][0] in request.layers)
    bounded = (guide._replace(radius=reach) if guide.style in _OUT_TO_RANGE else guide for guide in shown)
    return Overlay(unit.label, shades=tuple(shades), guides=tuple(bounded))


def _several(
    context: RulesContext, units: Sequence[Unit], request: Request, cache: OverlayCache, draft: bool
) -> Iterator[Shade]:
    if request.layers & {"vision", "dead-ground"}:
        region, also = seen_by_any(context, units, request.target, cache, draft=draft)
        if "dead-ground" in request.layers:
            yield Shade("dead", "Seen by none", region, also, inverted=True)
        else:
            yield Shade("out-of-sight", "Seen by none", region, also, inverted=True)
        if "vision" in request.layers:
            yield Shade("seen", "Seen", region, also)


def _exposure(context: RulesContext, unit: Unit, cache: OverlayCache, draft: bool) -> Overlay:
    region, also = seen_by_any(context, context.board.enemies_of(unit.side), unit, cache, draft=draft)
    watchers = () if draft else (pair.observer for pair in looking_in(context, unit) if pair.verdict.seen)
    return Overlay(
        f"Where {unit.label} is seen",
        shades=(Shade("exposed", "Seen by the enemy", region, also),),
        threats=tuple((watcher.at, unit.at) for watcher in watchers),
    )


def _routes(
    context: RulesContext, units: Sequence[Unit], cache: OverlayCache, draft: bool
) -> dict[str, tuple[Stretch, ...]]:
    def along(unit: Unit) -> tuple[Stretch, ...]:
        inputs = unit, context.board.enemies_of(unit.side)
        rough = draft and not cache.has(context, ("route", unit.id, False), inputs)
        return cache.get(
            context, ("route", unit.id, rough), inputs, lambda: exposure_along(context, unit, draft=rough)
        )

    return {unit.id: along(unit) for unit in units if unit.route}


def _with_markers(overlay: Overlay, board: Board) -> Overlay:
    """With those that a side's saved map carries."""
    if not (markers := board.contact_markers):
        return overlay
    sounds = (
        SoundBearing(one.at, one.bearing, one.half_width, one.text) for one in markers if one.kind == "sound"
    )
    return replace(
        overlay,
        bearings=tuple(dict.fromkeys((*overlay.bearings, *sounds))),
        flashes=(*overlay.flashes, *(one.at for one in markers if one.kind == "flash")),
        last_seen=(*overlay.last_seen, *(one for one in markers if one.kind == "last-seen")),
    )


def _with_contacts(
    overlay: Overlay, context: RulesContext, observers: Sequence[Unit], request: Request, cache: OverlayCache
) -> Overlay:
    if request.as_side is not None:
        own = [unit for unit in context.board.units if unit.side == request.as_side]
        known = knowledge_of(context, own, cache)
        sightings = {enemy: known.sightings[enemy] for enemy in known.on_table}
        overlay = replace(overlay, sightings=sightings, bearings=known.bearings, flashes=known.flashes)
        if request.timeline is None:
            return overlay
        log, side = ContactLog(request.timeline.game, context, cache), request.as_side
        # A draft does not wait for a long history.
        if overlay.is_draft and sum(not log.has(side, turn) for turn in range(request.turn)) > 1:
            return overlay
        return replace(overlay, last_seen=log.markers(side, request.turn, known.on_table))
    if "contacts" not in request.layers or len({unit.side for unit in observers}) != 1:
        return overlay
    ids = tuple(unit.id for unit in observers)
    if overlay.is_draft and count_to_look(context, observers, cache) > (
        0 if context.is_any_part else _MOST_BADGING
    ):
        whose, badges = cache.last_badges
        return replace(overlay, sightings=dict(badges) if whose == ids else {})
    known = knowledge_of(context, observers, cache)
    cache.last_badges = ids, known.sightings
    shows_bearings = len(observers) == 1 and "sound-rings" in request.layers and request.focus == "selection"
    return replace(overlay, sightings=known.sightings, bearings=known.bearings if shows_bearings else ())
