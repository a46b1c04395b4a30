"""What an author writes and draws over the map."""

from collections.abc import Callable
from typing import Annotated, Literal, Self, get_args

from pydantic import Field, ValidatorFunctionWrapHandler, WrapValidator, model_validator

from deadground.errors import MapError
from deadground.model.records import Length, Number, Point, Record, Text, spelled
from deadground.model.units import UnitType
from deadground.text.lengths import LengthUnit
from deadground.text.words import quoted

AnnotationKind = Literal["text", "arrow", "callout", "dimension", "ring", "sight"]
ANNOTATION_KINDS: tuple[AnnotationKind, ...] = get_args(AnnotationKind)
MAX_ANNOTATIONS = 1_000
MOST_ARROW_POINTS = 100
_POINT_COUNTS: dict[AnnotationKind, tuple[int, int]] = {
    "text": (1, 1),
    "arrow": (2, MOST_ARROW_POINTS),
    "callout": (1, 2),
    "dimension": (2, 2),
    "ring": (1, 1),
    "sight": (2, 2),
}


def _unit_or_place(value: object, read: ValidatorFunctionWrapHandler) -> object:
    try:
        return read(value)
    except ValueError:
        raise MapError(f"expected a unit's id or a point [x, y] on the map, not {quoted(value)}") from None


# A unit's id, which follows the unit, or a place.
Anchor = Annotated[Text | Point, WrapValidator(_unit_or_place)]


class Annotation(Record):
    """`size` multiplies the size of its text. A `unit` of None gives both the ground and the table."""

    kind: Annotated[AnnotationKind, spelled(AnnotationKind)]
    text: Text = ""
    points: Annotated[tuple[Anchor, ...], Field(max_length=MOST_ARROW_POINTS, fail_fast=True)]
    letter: Annotated[Text, Field(max_length=3)] = ""
    radius: Length = 0
    unit: Annotated[LengthUnit, spelled(LengthUnit)] | None = None
    target: Annotated[UnitType, spelled(UnitType)] = "infantry"
    size: Annotated[Number, Field(ge=0.5, le=5)] = 1

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        fewest, most = _POINT_COUNTS[self.kind]
        if not fewest <= len(self.points) <= most:
            wanted = str(fewest) if fewest == most else f"{fewest} to {most}"
            raise MapError(f"points: {quoted(self.kind)} takes {wanted}, not {len(self.points)}")
        if self.kind == "ring" and not self.radius:
            raise MapError("radius: is missing")
        return self

    @property
    def unit_ids(self) -> tuple[str, ...]:
        return tuple(anchor for anchor in self.points if isinstance(anchor, str))

    def mapped(self, move: Callable[[Point], Point]) -> Self:
        """A copy with its places moved. Ends that follow a unit stay with it."""
        return self.replace(points=tuple(at if isinstance(at, str) else move(at) for at in self.points))

    def renaming(self, old: str, new: str) -> Self:
        return self.replace(points=tuple(new if at == old else at for at in self.points))

    def scaled(self, factor: float) -> Self:
        return self.mapped(lambda at: (at[0] * factor, at[1] * factor)).replace(radius=self.radius * factor)
