"""Adds the badges on enemies, and the markers of contacts, to an overlay."""

from collections.abc import Sequence
from dataclasses import replace

from deadground.analysis.knowledge.contacts import (
    are_quick_to_look,
    noticed_by,
    sighting_of,
    sound_in_words,
    unseen_markers,
)
from deadground.analysis.overlays.overlay import Overlay, Request, SoundBearing
from deadground.model.forces.units import Unit
from deadground.model.scenario.markers import ContactMarker
from deadground.rules.cache import ResultCache
from deadground.rules.context import RulesContext


def with_markers(overlay: Overlay, markers: Sequence[ContactMarker]) -> Overlay:
    if not markers:
        return overlay
    # Sounds from one direction share a wedge.
    sounds: dict[SoundBearing, list[str]] = {}
    for marker in (one for one in markers if one.kind == "sound"):
        sounds.setdefault(SoundBearing(marker.at, marker.bearing, marker.half_width, ""), []).append(
            sound_in_words(marker)
        )
    return replace(
        overlay,
        bearings=(
            *overlay.bearings,
            *(wedge._replace(text="; ".join(texts)) for wedge, texts in sounds.items()),
        ),
        flashes=(*overlay.flashes, *(one.at for one in markers if one.kind == "flash")),
        last_seen=tuple(one for one in markers if one.kind == "last-seen"),
        glimpses=tuple(one for one in markers if one.first_at not in (None, one.at)),
    )


def with_contacts(
    overlay: Overlay, context: RulesContext, observers: Sequence[Unit], request: Request, cache: ResultCache
) -> Overlay:
    """On a side's map the badges are the whole side's, whichever unit the shading is for."""
    board = context.board
    if board.viewer:
        observers = board.units_of(board.viewer.side)
    elif "contacts" not in request.layers:
        return overlay
    if len({unit.side for unit in observers}) != 1 or (
        overlay.is_draft and not are_quick_to_look(context, observers, cache)
    ):
        return overlay
    noticed = noticed_by(context, observers, cache)
    sightings = dict.fromkeys((enemy.id for enemy in board.enemies_of(observers[0].side)), sighting_of([]))
    overlay = replace(
        overlay, sightings=sightings | {enemy: sighting_of(pairs) for enemy, pairs in noticed.items()}
    )
    if (
        len(observers) == 1
        and "sound-rings" in request.layers
        and request.focus == "selection"
        and not board.viewer
    ):
        return with_markers(overlay, [one for one in unseen_markers(context, noticed) if one.kind == "sound"])
    return overlay
