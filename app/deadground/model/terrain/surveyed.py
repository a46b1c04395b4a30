"""Real ground as it was surveyed: a grid of heights, and the contours that were traced from it."""

import base64
import io
from collections.abc import Callable
from functools import lru_cache
from typing import Annotated, Self

import numpy as np
import shapely
from pydantic import Field, StrictStr, field_validator, model_validator

from deadground.arrays import Floats
from deadground.errors import MapError
from deadground.limits import MAX_LEVEL, MAX_PIECES, MAX_SURVEYED_HEIGHTS, MAX_SURVEYS, TOLERANCE
from deadground.model.records import Number, Point, Record, Ring
from deadground.model.terrain.pieces import Piece

_WHITE = 65_535
# In contours. Finer steps would only make the file larger.
_FINEST_STEP = 0.002

Level = Annotated[Number, Field(ge=-MAX_LEVEL - 1, le=MAX_LEVEL + 1)]


class SurveyedGround(Record):
    """`image` is a 16-bit grey PNG in base64. Its black is at level `lowest`, and its white at `highest`.

    `corners` are the places of its top left, top right and bottom left pixels, and it counts within `area`.
    Comparing the map's contours with those `traced` shows where the ground has been edited since.
    """

    corners: tuple[Point, Point, Point]
    area: tuple[Point, Point, Point, Point]
    lowest: Level
    highest: Level
    traced: Annotated[tuple[Piece, ...], Field(max_length=MAX_PIECES, fail_fast=True)] = ()
    image: Annotated[StrictStr, Field(repr=False)]

    @classmethod
    def of(cls, levels: Floats, corners: Ring, area: Ring, traced: tuple[Piece, ...] = ()) -> Self:
        from PIL import Image

        lowest = float(levels.min())
        step = max(float(np.ptp(levels)) / _WHITE, _FINEST_STEP)
        step = min(step, (MAX_LEVEL + 1 - lowest) / _WHITE)
        content = io.BytesIO()
        Image.fromarray(np.round((levels - lowest) / step).astype(np.uint16)).save(content, "PNG")
        image = base64.b64encode(content.getvalue()).decode()
        heights = {"lowest": round(lowest, 8), "highest": round(lowest + step * _WHITE, 8), "image": image}
        return cls.read({"corners": corners, "area": area, "traced": traced, **heights})

    @field_validator("image")
    @classmethod
    def _can_be_read(cls, image: str) -> str:
        _greys(image)
        return image

    @field_validator("traced")
    @classmethod
    def _are_contours(cls, traced: tuple[Piece, ...]) -> tuple[Piece, ...]:
        if not all(piece.is_contour for piece in traced):
            raise MapError("must hold only contours")
        return traced

    @model_validator(mode="after")
    def _has_breadth(self) -> Self:
        for name in ("corners", "area"):
            shape = shapely.Polygon(getattr(self, name))
            if not shape.is_valid or shape.area <= TOLERANCE * shape.length:
                raise MapError(f"{name}: must enclose some ground, without crossing")
        return self

    def levels(self, window: tuple[slice, slice]) -> Floats:
        """Of some rows and columns, in contours."""
        return np.asarray(self.lowest + _greys(self.image)[window] * ((self.highest - self.lowest) / _WHITE))

    @property
    def shape(self) -> tuple[int, ...]:
        """Its rows and columns."""
        return _greys(self.image).shape

    @property
    def to_cells(self) -> Floats:
        """With shape (2, 3). It takes (x, y, 1) to (column, row)."""
        rows, columns = self.shape
        return np.linalg.solve(np.c_[self.corners, np.ones(3)], [[0, 0], [columns - 1, 0], [0, rows - 1]]).T

    def moved(self, move: Callable[[Ring], Ring]) -> Self:
        """`move` must keep straight lines straight."""
        traced = tuple(piece.with_rings([move(ring) for ring in piece.rings]) for piece in self.traced)
        return self.replace(corners=move(self.corners), area=move(self.area), traced=traced)


Surveys = Annotated[tuple[SurveyedGround, ...], Field(max_length=MAX_SURVEYS, fail_fast=True)]


@lru_cache(maxsize=MAX_SURVEYS)
def _greys(image: str) -> np.ndarray:
    from PIL.PngImagePlugin import PngImageFile

    try:
        picture = PngImageFile(io.BytesIO(base64.b64decode(image, validate=True)))
        is_small = picture.width * picture.height <= MAX_SURVEYED_HEIGHTS
        greys = np.asarray(picture) if is_small and picture.mode == "I;16" else np.zeros((0, 0))
    except (OSError, ValueError, SyntaxError, EOFError):
        raise MapError("is not a PNG picture in base64, or is damaged or cut short") from None
    if not is_small:
        raise MapError(f"holds too many heights (the limit is {MAX_SURVEYED_HEIGHTS:,})")
    if min(greys.shape) < 2:
        raise MapError("must be in 16-bit greys, and at least 2 pixels a side")
    return greys
