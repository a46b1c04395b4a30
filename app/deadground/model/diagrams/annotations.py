"""What an author writes and draws over the map."""

from collections.abc import Callable
from typing import Annotated, Literal, Self

from pydantic import Field, ValidatorFunctionWrapHandler, WrapValidator, model_validator

from deadground.errors import MapError
from deadground.model.forces.units import UnitType
from deadground.model.records import (
    Bearing,
    Colour,
    Flag,
    Length,
    Number,
    Point,
    Record,
    Text,
    Whole,
    spelled,
)
from deadground.text.lengths import LengthUnit
from deadground.text.words import quoted

AnnotationKind = Literal[
    "text", "arrow", "callout", "dimension", "ring", "sight", "move", "ghost", "dice", "name"
]
Saying = Literal["verdict", "cover", "range", "visibility", "roll"]
Dashes = Literal["solid", "dashed", "dotted"]
MAX_ANNOTATIONS = 1_000
MOST_ARROW_POINTS = 100
MOST_DICE = 12
_POINT_COUNTS: dict[AnnotationKind, tuple[int, int]] = {
    "text": (1, 1),
    "arrow": (2, MOST_ARROW_POINTS),
    "callout": (1, 2),
    "dimension": (2, 2),
    "ring": (1, 1),
    "sight": (2, 2),
    "move": (2, MOST_ARROW_POINTS),
    "ghost": (2, 2),
    "dice": (1, 1),
    "name": (1, 1),
}


def _unit_or_place(value: object, read: ValidatorFunctionWrapHandler) -> object:
    try:
        return read(value)
    except ValueError:
        raise MapError(f"expected a unit's id or a point [x, y] on the map, not {quoted(value)}") from None


# A unit's id, which follows the unit, or a place.
Anchor = Annotated[Text | Point, WrapValidator(_unit_or_place)]


class Annotation(Record):
    """`size` multiplies the size of its text. A `unit` of None gives both the ground and the table.

    `says` is what its label reports, if not the usual, and `label_at` where the author has pinned it.
    """

    kind: Annotated[AnnotationKind, spelled(AnnotationKind)]
    text: Text = ""
    points: Annotated[tuple[Anchor, ...], Field(max_length=MOST_ARROW_POINTS, fail_fast=True)]
    letter: Annotated[Text, Field(max_length=3)] = ""
    radius: Length = 0
    unit: Annotated[LengthUnit, spelled(LengthUnit)] | None = None
    target: Annotated[UnitType, spelled(UnitType)] = "infantry"
    size: Annotated[Number, Field(ge=0.5, le=5)] = 1
    says: Annotated[tuple[Annotated[Saying, spelled(Saying)], ...], Field(max_length=5)] | None = None
    label: Flag = True
    label_at: Point | None = None
    colour: Colour | None = None
    weight: Annotated[Number, Field(ge=0.25, le=5)] = 1
    dashes: Annotated[Dashes, spelled(Dashes)] | None = None
    facing: Bearing | None = None
    faces: Annotated[tuple[Annotated[Whole, Field(ge=0, le=100)], ...], Field(max_length=MOST_DICE)] = ()

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        fewest, most = _POINT_COUNTS[self.kind]
        if not fewest <= len(self.points) <= most:
            wanted = str(fewest) if fewest == most else f"{fewest} to {most}"
            raise MapError(f"points: {quoted(self.kind)} takes {wanted}, not {len(self.points)}")
        if self.kind == "ring" and not self.radius:
            raise MapError("radius: is missing")
        if self.kind == "dice" and not self.faces:
            raise MapError("faces: is missing")
        if self.kind in ("ghost", "name") and not isinstance(self.points[0], str):
            raise MapError(f"points: {quoted(self.kind)} starts with an id")
        return self

    @property
    def unit_ids(self) -> tuple[str, ...]:
        return tuple(anchor for anchor in self.points if isinstance(anchor, str))

    def mapped(self, move: Callable[[Point], Point]) -> Self:
        """A copy with its places moved. Ends that follow a unit stay with it."""
        return self.replace(
            points=tuple(at if isinstance(at, str) else move(at) for at in self.points),
            label_at=self.label_at and move(self.label_at),
        )

    def renaming(self, old: str, new: str) -> Self:
        return self.replace(points=tuple(new if at == old else at for at in self.points))

    def scaled(self, factor: float) -> Self:
        return self.mapped(lambda at: (at[0] * factor, at[1] * factor)).replace(radius=self.radius * factor)
