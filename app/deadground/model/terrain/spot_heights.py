"""Heights between the contours, which sloping ground passes through."""

from typing import Annotated

from pydantic import Field

from deadground.limits import MAX_LEVEL, MAX_SPOT_HEIGHTS
from deadground.model.records import Number, Point, Record


class SpotHeight(Record):
    """`level` is in contours: 3.4 is two fifths of the way from the third to the fourth."""

    at: Point
    level: Annotated[Number, Field(ge=-MAX_LEVEL - 1, le=MAX_LEVEL + 1)]


SpotHeights = Annotated[tuple[SpotHeight, ...], Field(max_length=MAX_SPOT_HEIGHTS, fail_fast=True)]
