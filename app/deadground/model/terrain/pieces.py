"""Pieces of terrain."""

import difflib
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from itertools import chain, compress, repeat
from typing import Annotated, Any, Self

import numpy as np
import shapely
from pydantic import (
    Field,
    InstanceOf,
    ModelWrapValidatorHandler,
    ValidationInfo,
    field_validator,
    model_validator,
)
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Floats
from deadground.checkpoints import checkpoint, with_checkpoints
from deadground.errors import MapError
from deadground.limits import MAX_LEVEL, MAX_SELF_CROSSINGS, TOLERANCE
from deadground.model.geometry import (
    Bounds,
    area_within,
    as_ring,
    crosses_itself_more,
    polygons_of,
    without_repeats,
)
from deadground.model.records import Flag, Height, Id, Length, Point, Record, Ring, Text, Whole
from deadground.model.terrain.types import TERRAIN_TYPES, TerrainType
from deadground.text.words import choose, same_word

_ALWAYS_FEW_CROSSINGS = math.isqrt(2 * MAX_SELF_CROSSINGS)


def _type_of(kind: str, own: TerrainType | None) -> TerrainType:
    return TERRAIN_TYPES[kind] if own is None or own.kind != kind else own


def _type_fields(terrain: TerrainType) -> dict[str, Any]:
    return {"kind": terrain.kind, "own_type": None if terrain.kind in TERRAIN_TYPES else terrain}


class Piece(Record):
    """One area or line. A height of None is the rules' default for its kind."""

    id: Id
    # For a kind that the map defines, its type. The map sets it, and it is never saved.
    own_type: Annotated[InstanceOf[TerrainType] | None, Field(exclude=True, repr=False)] = None
    kind: str
    name: Text = ""
    level: Annotated[Whole, Field(ge=-MAX_LEVEL, le=MAX_LEVEL)] = 1
    height: Height | None = None
    end_height: Height | None = None
    storeys: Annotated[Height, Field(le=1000)] | None = None
    width: Length | None = None
    side: Text | None = None
    link: Id | None = None
    locked: Flag = False
    lasts: Annotated[Whole, Field(ge=1, le=100_000)] | None = None
    # Where a light shines from, at the piece's `height`. Without one it throws no shadows.
    source: Point | None = None
    # For a barrage of heavy shells or salvo rockets, the turns that its dust hangs over dusty ground.
    dust_lasts: Annotated[Whole, Field(ge=1, le=100_000)] | None = None
    # A barrage that has lifted, and left only its dust.
    is_dust: Flag = False
    points: Ring
    holes: tuple[Ring, ...] = ()

    @model_validator(mode="wrap")
    @classmethod
    def _only_lights_have_sources(cls, given: Any, read: ModelWrapValidatorHandler[Self]) -> Self:
        """On any other piece, `source` is another tool's note of where the outline came from."""
        if not isinstance(given, dict) or given.get("source") is None:
            return read(given)
        piece = read(given | {"source": None})
        if piece.type.role == "light":
            return read(given)
        assert piece.model_extra is not None
        piece.model_extra["source"] = given["source"]
        return piece

    @field_validator("kind", mode="plain")
    @classmethod
    def _known_kind(cls, kind: object, info: ValidationInfo) -> str:
        own = info.data.get("own_type")
        return choose(kind, [own.kind, *TERRAIN_TYPES] if own else TERRAIN_TYPES)

    @field_validator("points")
    @classmethod
    def _enough_points(cls, points: Ring, info: ValidationInfo) -> Ring:
        is_line = "kind" in info.data and _type_of(info.data["kind"], info.data.get("own_type")).is_line
        fewest = 2 if is_line else 3
        if len(points) < fewest:
            raise MapError(f"{'a line' if is_line else 'an area'} needs at least {fewest} points")
        kept = without_repeats(points, closed=not is_line)
        return kept if len(kept) >= fewest else points

    @field_validator("holes")
    @classmethod
    def _tidy_holes(cls, holes: tuple[Ring, ...]) -> tuple[Ring, ...]:
        return tuple(without_repeats(hole, closed=True) for hole in holes)

    @model_validator(mode="after")
    def _is_no_scribble(self) -> Self:
        """Repairing an outline takes a time that grows with its crossings."""
        checkpoint()
        if (self.holes or len(self.points) > _ALWAYS_FEW_CROSSINGS) and not self.is_line:
            for name, ring in zip(chain(["points"], repeat("holes")), self.arrays, strict=False):
                if crosses_itself_more(ring, MAX_SELF_CROSSINGS):
                    limit = f"the limit is {MAX_SELF_CROSSINGS:,} times"
                    raise MapError(f"{name}: the outline crosses itself too often ({limit})")
        return self

    @property
    def type(self) -> TerrainType:
        return _type_of(self.kind, self.own_type)

    @classmethod
    def of_type(cls, terrain: TerrainType, **fields: Any) -> Self:
        """A new piece, of a built-in type or of a map's own."""
        return cls.read({**fields, **_type_fields(terrain)})

    def as_type(self, terrain: TerrainType) -> Self:
        return self.checked(**_type_fields(terrain))

    @property
    def is_line(self) -> bool:
        return self.type.is_line

    @property
    def is_contour(self) -> bool:
        return self.type.is_contour

    @property
    def is_zone(self) -> bool:
        return self.type.is_zone

    @property
    def drifts(self) -> bool:
        """Smoke, a flare and a cloud of dust go with the wind."""
        return self.type.is_smoke or self.source is not None or (self.is_dust and self.type.role == "barrage")

    @property
    def label(self) -> str:
        return self.name or self.id

    @property
    def rings(self) -> tuple[Ring, ...]:
        return (self.points, *self.holes)

    @cached_property
    def arrays(self) -> tuple[Floats, ...]:
        """`rings`, as arrays."""
        return tuple(np.fromiter(chain.from_iterable(ring), float).reshape(-1, 2) for ring in self.rings)

    @cached_property
    def shape(self) -> BaseGeometry:
        """A line, or a valid area: several polygons if the outline crosses itself, none for a sliver."""
        if self.is_line:
            return shapely.LineString(shapely.linestrings(self.arrays[0]))
        return area_within(self.arrays[0], self.arrays[1:])

    @property
    def trace(self) -> BaseGeometry:
        """Its shape, or for a sliver the line that it was drawn along. It is never empty."""
        return self.shape or shapely.LineString(self.arrays[0])

    @cached_property
    def paths(self) -> tuple[Floats, ...]:
        """The coordinates of the line, or of each ring of `shape` with its first point repeated."""
        if self.is_line:
            return self.arrays[:1]
        rings = shapely.get_rings(shapely.get_parts(self.shape))
        return tuple(shapely.get_coordinates(ring) for ring in rings)

    @cached_property
    def bounds(self) -> Bounds:
        xs, ys = zip(*self.points, strict=True)
        return min(xs), min(ys), max(xs), max(ys)

    def with_rings(self, rings: Sequence[Ring]) -> Self:
        return self.replace(points=rings[0], holes=tuple(rings[1:]))

    def moved(self, move: Callable[[Ring], Ring]) -> Self:
        """With every place in it moved."""
        piece = self.with_rings([move(ring) for ring in self.rings])
        return piece if self.source is None else piece.replace(source=move((self.source,))[0])

    def reshaped(self, area: BaseGeometry) -> list[Self]:
        """A copy for each polygon of `area`, largest first. They all still have this one's id."""
        return [
            self.with_rings([as_ring(ring.coords[:-1]) for ring in (polygon.exterior, *polygon.interiors)])
            for polygon in sorted(polygons_of(area), key=lambda polygon: -polygon.area)
        ]


def largest_of(pieces: Iterable[Piece]) -> Piece:
    """By area, or among lines by length."""
    return max(pieces, key=lambda piece: (piece.shape.area, piece.shape.length))


def with_own_type(entry: Any, own: Mapping[str, TerrainType]) -> Any:
    """A piece or a piece's fields, told of its type if that is one of a map's `own`."""
    if isinstance(entry, Piece):
        is_current = entry.own_type == own.get(entry.kind)
        return entry if is_current else with_own_type(entry.fields(), own)
    if not (own and isinstance(entry, dict) and isinstance(kind := entry.get("kind"), str)):
        return entry
    if kind in TERRAIN_TYPES:
        return entry
    # For a misspelt kind, the nearest of the map's own is among those suggested.
    nearest = same_word(kind, own) or next(iter(difflib.get_close_matches(kind[:100], own, 1)), None)
    return {**entry, "own_type": own[nearest]} if nearest else entry


def paths_of(pieces: Sequence[Piece]) -> list[tuple[Floats, ...]]:
    """Each piece's `paths`. Simple outlines, which most are, are validated in one batch."""
    plain = [number for number, piece in enumerate(pieces) if not (piece.is_line or piece.holes)]
    found: dict[int, tuple[Floats, ...]] = {}
    if len(plain) > 1:
        rings = [(*pieces[number].points, pieces[number].points[0]) for number in with_checkpoints(plain)]
        sizes = np.array([len(ring) for ring in rings])
        points = np.fromiter(
            chain.from_iterable(chain.from_iterable(with_checkpoints(rings))), float
        ).reshape(-1, 2)
        areas = shapely.polygons(shapely.linearrings(points, indices=np.arange(len(rings)).repeat(sizes)))
        is_simple = shapely.is_valid(areas) & (shapely.area(areas) > TOLERANCE * shapely.length(areas))
        stops = sizes.cumsum().tolist()
        for number, first, stop in compress(zip(plain, [0, *stops], stops, strict=False), is_simple.tolist()):
            found[number] = (points[first:stop],)
    return [found.get(number) or piece.paths for number, piece in enumerate(with_checkpoints(pieces))]
