"""What only a side's own map holds: whose it is, and markers for the enemies that are not on it."""

from typing import Annotated, Literal

from pydantic import Field

from deadground.limits import MAX_UNITS
from deadground.model.forces.units import Unit
from deadground.model.records import Bearing, Number, Point, Prose, Record, Text, TurnNumber, spelled

MarkerKind = Literal["last-seen", "glimpse", "sound", "flash"]


class ContactMarker(Record):
    """Where an enemy of `side` was last seen, a muzzle flash, or a sound's `bearing` from its listener.

    `unit` is the id of the contact that was last seen, or of the unit that noticed the flash or the sound.
    A glimpse, or a sound that has stopped, was noticed during this turn's moves, starting from `first_at` or
    on `first_bearing`.
    """

    kind: Annotated[MarkerKind, spelled(MarkerKind)]
    at: Point
    text: Text = ""
    side: Text = ""
    unit: Text = ""
    volume: Text = ""
    bearing: Bearing = 0
    half_width: Annotated[Number, Field(ge=0, le=180)] = 15
    first_at: Point | None = None
    first_bearing: Bearing | None = None


ContactMarkers = Annotated[tuple[ContactMarker, ...], Field(max_length=2 * MAX_UNITS, fail_fast=True)]


class Viewer(Record):
    """The side whose knowledge a map holds, and on which turn.

    `moved` has its movers as they were a turn earlier, each with the way that it then went as its route.
    `message` is the referee's private word to it on that turn.
    """

    side: Text
    turn: TurnNumber = 0
    message: Prose = ""
    moved: Annotated[tuple[Unit, ...], Field(max_length=MAX_UNITS, fail_fast=True)] = ()
