"""The terrain types that a map or a house-rules file defines for itself."""

import re
from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    Field,
    GetPydanticSchema,
    PlainSerializer,
    ValidatorFunctionWrapHandler,
    WrapValidator,
    model_validator,
)

from deadground.errors import MapError
from deadground.limits import MAX_HEIGHT, MAX_TERRAIN_TYPES
from deadground.model.records import Colour, Flag, Height, Number, Record, Tags, Text, spelled
from deadground.model.terrain.going import GoingTable, require_rates
from deadground.model.terrain.types import PATTERNS, TERRAIN_TYPES, Muffling, PieceShape, SeeOut, TerrainType
from deadground.text.lengths import Scale
from deadground.text.words import choose, quoted, same_word

OwnSight = Literal["clear", "solid", "depth", "in-out"]

_LONGEST_KIND = 60


def _number_or_text(value: object, read_number: ValidatorFunctionWrapHandler) -> object:
    if not isinstance(value, str):
        return read_number(value)
    if not 0 <= Scale(1).read(value) <= MAX_HEIGHT:
        raise MapError(f"must be from 0 to {MAX_HEIGHT:,} m, not {quoted(value)}")
    return value


# Ground metres, or text such as "2 in".
TypedLength = Annotated[
    float | str,
    GetPydanticSchema(lambda _, schema_of: schema_of(Annotated[Height, WrapValidator(_number_or_text)])),
    PlainSerializer(lambda value: value),
]


class TypeDefinition(Record):
    """One entry of `terrain_types`."""

    name: Text = ""
    shape: Annotated[PieceShape, spelled(PieceShape)] = "area"
    sight: Annotated[OwnSight, spelled(OwnSight)] = "clear"
    depth: TypedLength | None = None
    height: TypedLength | None = None
    any_height: Flag = False
    see_out: Annotated[SeeOut, spelled(SeeOut)] = "partly"
    only_hides: Tags = ()
    ignored_by: Tags = ()
    cover: Flag = False
    hinders: Annotated[Number, Field(ge=0, le=100)] | None = None
    going: GoingTable = Field(default={})
    muffles: Annotated[Muffling, spelled(Muffling)] = "none"
    pattern: Annotated[Text, AfterValidator(lambda name: choose(name, PATTERNS, "pattern"))] | None = None
    colour: Colour | None = None

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.shape == "line" and self.sight in ("depth", "in-out"):
            raise MapError(f'sight: a line is "clear" or "solid", not {quoted(self.sight)}')
        if self.shape == "line" and self.muffles == "trees":
            raise MapError('muffles: a line counts as "none" or "wall", not "trees"')
        if self.shape == "line" and self.hinders:
            raise MapError("hinders: a line fills no cell, so only an area can hinder")
        if self.sight != "clear" and self.height is None and not self.any_height:
            raise MapError('height: is missing; give one, or set "any_height" to true')
        if self.sight == "depth" and not (
            Scale(1).read(self.depth) if isinstance(self.depth, str) else self.depth
        ):
            raise MapError("depth: is missing; say how far sight reaches into it")
        if self.shape == "area" or self.pattern == "road":
            require_rates(self.going)
        return self

    def as_type(self, kind: str) -> TerrainType:
        is_solid = self.sight == "solid"
        usual = {"line": ("fence", "wall"), "area": ("plain", "container")}[self.shape][is_solid]
        # A pattern for the other shape could not be painted.
        pattern = self.pattern if self.pattern and self.shape in PATTERNS[self.pattern] else usual
        fields: dict[str, Any] = {name: getattr(self, name) for name in type(self).model_fields}
        fields.update(name=self.name or kind, pattern=pattern)
        return TerrainType(
            **fields,
            kind=kind,
            noun=self.name,
            layer=125 if self.shape == "line" else 155 if is_solid else 65,
        )


def _check_kinds(types: dict[str, TypeDefinition]) -> dict[str, TypeDefinition]:
    taken = list(TERRAIN_TYPES)
    for kind in types:
        if not re.search(r"\w", kind) or len(kind) > _LONGEST_KIND:
            raise MapError(f"{quoted(kind)} cannot be a kind: use a word of up to {_LONGEST_KIND} characters")
        if other := same_word(kind, taken):
            raise MapError(f"{quoted(other)} is already a kind of terrain; choose another id")
        taken.append(kind)
    return types


OwnTypes = Annotated[
    dict[str, TypeDefinition], Field(max_length=MAX_TERRAIN_TYPES), AfterValidator(_check_kinds)
]


def types_of(own: dict[str, TypeDefinition]) -> dict[str, TerrainType]:
    return {kind: definition.as_type(kind) for kind, definition in own.items()}
