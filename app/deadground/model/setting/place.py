"""Where a map lies on the earth."""

from typing import Annotated

from pydantic import Field

from deadground.model.records import Bearing, Extent, Number, Point, Record


class Place(Record):
    """The map point `at` lies at this longitude and latitude (WGS 84), and the compass `bearing` is up.

    Once hills have been imported, level 0 lies `elevation` metres above the sea, and a level stands for
    `interval` real metres.
    """

    longitude: Annotated[Number, Field(ge=-180, le=180)]
    latitude: Annotated[Number, Field(ge=-90, le=90)]
    at: Point = (0, 0)
    bearing: Bearing = 0
    elevation: Annotated[Number, Field(ge=-20_000, le=20_000)] | None = None
    interval: Extent = 5
