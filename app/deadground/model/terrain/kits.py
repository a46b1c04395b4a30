"""A kit: the terrain that a person owns. Its sizes are inches on the table, so it serves any ground scale."""

import math
import re
import zlib
from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from deadground.arrays import Floats
from deadground.errors import MapError, located
from deadground.limits import MAX_KIT_COUNT, MAX_KIT_ENTRIES, MAX_KIT_PARTS, MAX_KIT_POINTS
from deadground.model.forces.units import Percentage
from deadground.model.geometry import as_ring
from deadground.model.records import Extent, Height, Id, Number, Record, Ring, Text, Whole, spelled
from deadground.model.terrain.own_types import OwnTypes, types_of
from deadground.model.terrain.pieces import Piece
from deadground.model.terrain.types import TERRAIN_TYPES, TerrainType
from deadground.text.lengths import Scale
from deadground.text.words import choose, quoted

Outline = Literal["rectangle", "rounded"]

_LARGEST = 1200
_ROUND_POINTS = 20
_SQUARE_PATTERNS = ("furrows", "rows", "orchard", "houses")
_UNIT_SQUARE = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2


def _inches(given: object) -> object:
    if not isinstance(given, str):
        return given
    inches = Scale(1, "inches").read(given)
    if inches and inches == Scale(2, "inches").read(given):
        raise MapError(f'{quoted(given)} is a length on the ground; give one on the table, such as "15 cm"')
    return inches


def _sides(given: object) -> object:
    """Lets a size be one length, or text such as "15 x 10 cm"."""
    if not isinstance(given, str):
        return given if isinstance(given, list | tuple) else (given,)
    *others, last = (side.strip() for side in re.split("[x×X]", given[:200]))
    unit = last.lstrip("0123456789.,/ ½¼¾")
    return (*(side + unit if side[-1:].isdigit() else side for side in others), last)


TableLength = Annotated[Number, Field(ge=0.01, le=_LARGEST), BeforeValidator(_inches)]
TableOffset = Annotated[Number, Field(ge=-_LARGEST, le=_LARGEST), BeforeValidator(_inches)]
TableSize = Annotated[tuple[TableLength, ...], Field(min_length=1, max_length=2), BeforeValidator(_sides)]


class KitPart(Record):
    """One area or line, given by its `points` or by its `size` about `at`. Heights are ground metres."""

    kind: Text
    level: Whole = 1
    height: Height | None = None
    storeys: Height | None = None
    width: TableLength | None = None
    link: Id | None = None
    size: TableSize | None = None
    outline: Annotated[Outline, spelled(Outline)] | None = None
    at: tuple[TableOffset, TableOffset] = (0, 0)
    points: Annotated[Ring, Field(max_length=MAX_KIT_POINTS)] = ()
    holes: Annotated[tuple[Ring, ...], Field(max_length=MAX_KIT_PARTS)] = ()

    def piece(self, types: Mapping[str, TerrainType], inch: float, seed: int) -> Piece:
        """It in ground metres, at `inch` metres to the inch. `seed` gives a rounded outline its bumps."""
        with located("kind"):
            terrain = types[choose(self.kind, types, "kind")]
        if terrain.is_zone:
            raise MapError("kind: a zone is not a piece of terrain")
        if not self.points and not self.size:
            raise MapError('needs a "size" or "points"')
        rings = [np.array(self.points) if self.points else self._sized(terrain, seed), *self.holes]
        outer, *holes = (as_ring(((np.reshape(ring, (-1, 2)) + self.at) * inch).round(6)) for ring in rings)
        piece = Piece.of_type(
            terrain,
            id=terrain.kind,
            points=outer,
            holes=holes,
            width=self.width and self.width * inch,
            **{name: getattr(self, name) for name in ("level", "height", "storeys", "link")},
        )
        if not piece.shape.length:
            raise MapError("points: the outline has no size")
        return piece

    def _sized(self, terrain: TerrainType, seed: int) -> Floats:
        assert self.size
        size = np.array([self.size[0], self.size[-1]])
        if terrain.is_line:
            return np.array([(-size[0] / 2, 0), (size[0] / 2, 0)])
        is_square = terrain.drawn_as == "rectangle" or terrain.pattern in _SQUARE_PATTERNS
        if self.outline == "rectangle" or (is_square and not self.outline):
            return np.asarray(_UNIT_SQUARE * size)
        angle = np.linspace(0, math.tau, _ROUND_POINTS, endpoint=False)
        radius = 1 + 0.11 * np.sin(3 * angle + seed % 97) + 0.05 * np.sin(5 * angle + seed % 89)
        ring = np.c_[np.cos(angle), np.sin(angle)] * radius[:, None]
        return np.asarray(((ring - ring.min(axis=0)) / np.ptp(ring, axis=0) - 0.5) * size)


class KitEntry(Record):
    """One model, and how many there are. A single line, such as a hedge, is a section of a longer run."""

    name: Id
    count: Annotated[Whole, Field(ge=0, le=MAX_KIT_COUNT)] = 1
    parts: Annotated[tuple[KitPart, ...], Field(min_length=1, max_length=MAX_KIT_PARTS)]

    @model_validator(mode="before")
    @classmethod
    def _one_part_in_place(cls, fields: object) -> object:
        if not isinstance(fields, dict) or "parts" in fields:
            return fields
        part = {name: value for name, value in fields.items() if name in KitPart.model_fields}
        return {name: value for name, value in fields.items() if name not in part} | {
            "parts": (KitPart.read(part),)
        }


class KitLimits(Record):
    """As a map's `checks` of the same names, but with lengths in table inches."""

    zone_exposed: Percentage | None = None
    longest_lane: TableLength | None = None
    objective_cover: Percentage | None = None
    widest_base: TableLength | None = None


class Kit(Record):
    """`table`, `metres_per_inch`, `rules` and `limits` are what a new map made from it starts with."""

    name: Text = ""
    table: TableSize = (72, 48)
    metres_per_inch: Extent = 50
    rules: Text = "combined"
    limits: KitLimits | None = None
    terrain_types: OwnTypes = Field(default={})
    pieces: Annotated[tuple[KitEntry, ...], Field(max_length=MAX_KIT_ENTRIES, fail_fast=True)] = ()

    @model_validator(mode="after")
    def _can_be_built(self) -> Self:
        rings = (ring for entry in self.pieces for part in entry.parts for ring in (part.points, *part.holes))
        if sum(map(len, rings)) > MAX_KIT_POINTS:
            raise MapError(f"pieces: has too many points (the limit is {MAX_KIT_POINTS:,})")
        names = Counter(entry.name for entry in self.pieces)
        for place, entry in enumerate(self.pieces):
            with located(f"pieces[{place}] ({quoted(entry.name)})"):
                if names[entry.name] > 1:
                    raise MapError('the name is used twice; give one entry a "count"')
                self.pieces_of(entry, 1)
        return self

    def pieces_of(self, entry: KitEntry, inch: float) -> list[Piece]:
        """The entry's parts in ground metres, about the origin."""
        types = {**TERRAIN_TYPES, **types_of(self.terrain_types)}
        seed = zlib.crc32(ascii(entry.name).encode())
        return [part.piece(types, inch, seed) for part in entry.parts]
