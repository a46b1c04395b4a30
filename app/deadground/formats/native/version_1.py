"""Reads a version 1 map, in which other tools were free to keep data under names that are now ours."""

from collections.abc import Iterator
from contextlib import contextmanager

from deadground.model.records import LATER_FIELDS

_LATER = {
    "Board": ("ground", "pending_orders", "surveys", "themes", "viewer"),
    "Briefing": ("turns",),
    "Checks": ("longest_lane", "objective_cover", "widest_base"),
    "ContactMarker": ("unit", "volume", "first_at", "first_bearing"),
    "Piece": ("source", "dust_lasts", "is_dust"),
    "Side": ("role", "goes_first"),
    "Turn": ("rolls", "messages"),
    "TypeDefinition": ("hinders", "going"),
    "Unit": ("seen_as", "searchlight"),
}


@contextmanager
def reading_version(version: object) -> Iterator[None]:
    token = LATER_FIELDS.set(_LATER if version == 1 else {})
    try:
        yield
    finally:
        LATER_FIELDS.reset(token)
