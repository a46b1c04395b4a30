"""What a side's map shows of enemies that are not on it."""

from typing import Annotated, Literal

from pydantic import Field

from deadground.limits import MAX_UNITS
from deadground.model.records import Bearing, Number, Point, Record, Text, spelled

MarkerKind = Literal["last-seen", "sound", "flash"]


class ContactMarker(Record):
    """Where an enemy of `side` was last seen, a muzzle flash, or a sound's `bearing` from its listener."""

    kind: Annotated[MarkerKind, spelled(MarkerKind)]
    at: Point
    text: Text = ""
    side: Text = ""
    bearing: Bearing = 0
    half_width: Annotated[Number, Field(ge=0, le=180)] = 15


ContactMarkers = Annotated[tuple[ContactMarker, ...], Field(max_length=2 * MAX_UNITS, fail_fast=True)]
