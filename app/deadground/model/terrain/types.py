"""What each kind of terrain is, does and looks like. The kinds are listed in `resources/terrain.toml`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Flag, auto
from functools import cached_property
from types import MappingProxyType
from typing import Any, Literal

from pydantic import ConfigDict, TypeAdapter

from deadground.bundled import read_table

PieceShape = Literal["area", "line"]
Sight = Literal["clear", "solid", "depth", "in-out", "smoke"]
SeeOut = Literal["partly", "wholly"]
Muffling = Literal["none", "trees", "wall"]
Role = Literal["contour", "zone", "trench", "light", "barrage", "floor"]

# In metres, for a road or river whose type gives no width, as a map's own types cannot.
USUAL_WIDTH = 4.0


class Effect(Flag):
    """What a piece does under the rules, which never ask for its kind."""

    GROUND = auto()
    CLOSE = auto()
    BUILDING = auto()
    BARRIER = auto()
    SMOKE = auto()
    LIGHT = auto()
    BARRAGE = auto()
    TRENCH = auto()
    SOUND_WALL = auto()
    SOUND_TREES = auto()
    IN_OUT = auto()
    COVER = auto()
    # The spotting table asks whether a unit is in it.
    NAMED = auto()


@dataclass(frozen=True, kw_only=True)
class TerrainType:
    """One entry of `resources/terrain.toml`, which says what each field means."""

    __pydantic_config__ = ConfigDict(extra="forbid")

    kind: str
    name: str
    noun: str = ""
    shape: PieceShape = "area"
    role: Role | None = None

    sight: Sight = "clear"
    soft: bool = False
    settlement: bool = False
    precedence: int = 0
    muffles: Muffling = "none"
    height: float | str | None = None
    any_height: bool = False
    depth: float | str | None = None
    see_out: SeeOut = "partly"
    only_hides: tuple[str, ...] = ()
    ignored_by: tuple[str, ...] = ()
    cover: bool = False
    hinders: float | None = None
    going: Mapping[str, float | str] = field(default_factory=dict, hash=False)
    blocks_roads: bool = False
    rules: Mapping[str, Any] = field(default_factory=dict, hash=False)
    usual_height: str | None = None
    width: float | None = None

    pattern: str
    colour: str | None = None
    layer: int = 90

    key: str = ""
    group: str = "Your own"
    drawn_as: Literal["outline", "rectangle"] = "outline"

    @property
    def called(self) -> str:
        """What a sentence calls one piece."""
        return self.noun or self.kind

    @property
    def is_line(self) -> bool:
        return self.shape == "line"

    @property
    def is_contour(self) -> bool:
        return self.role == "contour"

    @property
    def is_zone(self) -> bool:
        return self.role == "zone"

    @property
    def is_close(self) -> bool:
        """Close terrain, which sight reaches into as far as a limit."""
        return self.sight == "depth"

    @property
    def is_trees(self) -> bool:
        return self.is_close and not self.settlement

    @property
    def is_building(self) -> bool:
        """A solid area, which units can be inside."""
        return self.sight == "solid" and not self.is_line

    @property
    def is_house(self) -> bool:
        """A building with a roof, unlike a rock or a container."""
        return self.is_building and self.pattern == "roofs"

    @property
    def is_road(self) -> bool:
        return self.pattern == "road"

    @property
    def is_river(self) -> bool:
        return self.pattern == "river"

    @property
    def is_barrier(self) -> bool:
        """A solid line, such as a hedge or a wall."""
        return self.sight == "solid" and self.is_line

    @property
    def is_smoke(self) -> bool:
        return self.sight == "smoke"

    @property
    def is_passing(self) -> bool:
        """Smoke, light or a barrage, which come and go with the turns."""
        return self.is_smoke or self.role in ("light", "barrage")

    @cached_property
    def effects(self) -> Effect:
        has = {
            Effect.GROUND: self.is_contour,
            Effect.CLOSE: self.is_close,
            Effect.BUILDING: self.is_building,
            Effect.BARRIER: self.is_barrier,
            Effect.SMOKE: self.is_smoke,
            Effect.LIGHT: self.role == "light",
            Effect.BARRAGE: self.role == "barrage",
            Effect.TRENCH: self.role == "trench",
            Effect.SOUND_WALL: self.muffles == "wall",
            Effect.SOUND_TREES: self.muffles == "trees",
            Effect.IN_OUT: self.sight == "in-out",
            Effect.COVER: self.cover,
        }
        return Effect(sum(effect.value for effect in has if has[effect]))

    @property
    def has_height(self) -> bool:
        return self.sight != "clear"

    @property
    def is_platform(self) -> bool:
        """Whether a model can stand on top of it: an upper floor, or a solid block with no storeys."""
        return self.role == "floor" or (self.is_building and self.height is not None and not self.any_height)

    @property
    def is_selective(self) -> bool:
        """Whether it has no effect on some units."""
        return bool(self.only_hides or self.ignored_by)

    @property
    def is_shelter(self) -> bool:
        """Whether standing at its edge matters to a unit."""
        return (
            self.is_close or self.is_barrier or self.sight == "in-out" or self.role in ("contour", "trench")
        )


def _bundled() -> Mapping[str, TerrainType]:
    entries = {kind: {"kind": kind, **entry} for kind, entry in read_table("terrain.toml").items()}
    return MappingProxyType(TypeAdapter(dict[str, TerrainType]).validate_python(entries))


# By kind, in the order of the toolbox.
TERRAIN_TYPES = _bundled()

# The looks that a type may have, and the shapes that each suits.
PATTERNS: dict[str, set[PieceShape]] = {name: {"area"} for name in ("plain", "scrub", "marsh", "rocks")}
for _type in TERRAIN_TYPES.values():
    if not (_type.is_contour or _type.is_zone):
        PATTERNS.setdefault(_type.pattern, set()).add(_type.shape)
