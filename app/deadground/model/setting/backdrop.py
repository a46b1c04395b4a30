"""A picture to trace over."""

from typing import Annotated

from pydantic import Field, StrictStr

from deadground.model.records import Extent, Flag, Number, Point, Record


class Backdrop(Record):
    """An upright PNG, JPEG or WebP in base64, stretched over `size` metres from its top-left corner `at`."""

    at: Point = (0, 0)
    size: tuple[Extent, Extent]
    opacity: Annotated[Number, Field(ge=0, le=1)] = 1
    locked: Flag = True
    image: StrictStr
