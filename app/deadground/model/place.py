"""Where a map lies on the earth."""

from typing import Annotated

from pydantic import Field

from deadground.model.records import Number, Point, Record


class Place(Record):
    """The map point `at` lies at this longitude and latitude (WGS 84), with true north up."""

    longitude: Annotated[Number, Field(ge=-180, le=180)]
    latitude: Annotated[Number, Field(ge=-90, le=90)]
    at: Point = (0, 0)
