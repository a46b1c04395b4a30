"""Units, and what they carry."""

import math
from collections.abc import Collection
from functools import cached_property, lru_cache
from typing import Annotated, Any, Literal, Self

import numpy as np
from pydantic import (
    AfterValidator,
    Field,
    ModelWrapValidatorHandler,
    SerializerFunctionWrapHandler,
    StrictStr,
    model_serializer,
    model_validator,
)

from deadground.arrays import Floats
from deadground.checkpoints import checkpoint
from deadground.model.forces.bases import Base, outline_of
from deadground.model.forces.pictures import checked_picture
from deadground.model.records import (
    Bearing,
    Height,
    Id,
    Length,
    Number,
    Point,
    Prose,
    Record,
    Ring,
    Tags,
    Text,
    TurnNumber,
    Whole,
    spelled,
)
from deadground.text.words import same_word

UnitType = Literal["infantry", "heavy-weapon", "vehicle", "afv"]
Instrument = Literal["eye", "optics", "rangefinder-1m", "rangefinder-3m"]
Trait = Literal["open-topped", "roof-sight", "recon", "veteran", "lone", "stealth", "acute-senses"]
Status = Literal[
    "closed-up", "suppressed", "camouflaged", "dug-in", "gone-to-ground", "marked", "fired", "light-on"
]
Movement = Literal["still", "slow", "fast", "reversing"]
WeaponKind = Literal["rifle", "lmg", "hmg", "mortar", "gun", "recoilless", "rocket"]
SnowCamouflage = Literal["none", "partial", "full"]
DrawingName = Literal[
    "light-tank", "medium-tank", "heavy-tank", "assault-gun", "tank-destroyer", "half-track", "armoured-car",
    "lorry", "car", "walker", "drone", "towed-gun", "machine-gun", "mortar", "infantry", "figure", "cavalry",
    "counter",
]  # fmt: skip
Percentage = Annotated[Number, Field(ge=0, le=100)]
Rating = Annotated[Whole, Field(ge=-100, le=100)]

DEFAULT_RADIUS = 5
FOOT_HEIGHT = 1.7
VEHICLE_HEIGHT = 2.4
MAX_LETTERS = 3


class Weapon(Record):
    kind: Annotated[WeaponKind, spelled(WeaponKind)] = "rifle"
    name: Text = ""
    calibre: Annotated[Number, Field(ge=0, le=10_000)] = 0
    range: Length | None = None


class FiringArc(Record):
    """An ordered arc of fire. What is None follows the unit's facing and the rules' width."""

    axis: Bearing | None = None
    half_width: Annotated[Number, Field(ge=0, le=180)] | None = None


class Searchlight(Record):
    """It shines along the turret's bearing, `half_width` degrees to either side."""

    range: Length = 400
    half_width: Annotated[Number, Field(ge=0, le=180)] = 20


class Unit(Record):
    id: Id
    name: Text = ""
    # What an enemy that sees it calls it. Without one, it is called after its drawing.
    seen_as: Text = ""
    side: Text = ""
    group: Id | None = None
    type: Annotated[UnitType, spelled(UnitType)] = "infantry"
    at: Point
    facing: Bearing = 0
    turret: Bearing | None = None
    base: Base | None = None
    radius: Length = DEFAULT_RADIUS
    height: Height | None = None
    storey: Annotated[Whole, Field(ge=0, le=1000)] = 0
    elevation: Height = 0
    instrument: Annotated[Instrument, spelled(Instrument)] = "eye"
    traits: tuple[Annotated[Trait, spelled(Trait)], ...] = ()
    status: tuple[Annotated[Status, spelled(Status)], ...] = ()
    tags: Tags = ()
    move: Length | None = None
    arrives: TurnNumber = 0
    movement: Annotated[Movement, spelled(Movement)] = "still"
    weapon: Weapon | None = None
    firing_arc: FiringArc | None = None
    searchlight: Searchlight | None = None
    noise: Annotated[Number, Field(ge=0, le=20)] | None = None
    snow_camouflage: Annotated[SnowCamouflage, spelled(SnowCamouflage)] = "none"
    sight_range: Annotated[Number, Field(ge=0, le=100_000)] = 4
    deterioration: Percentage = 20
    camouflage: Percentage = 0
    skill: Rating = 6
    evasion: Rating = 6
    route: Ring = ()
    drawing: Annotated[DrawingName, spelled(DrawingName)] | None = None
    letter: Annotated[str, Field(strict=True, max_length=MAX_LETTERS)] = ""
    points: Annotated[Number, Field(ge=0, le=1_000_000)] = 0
    notes: Prose = ""
    picture: Annotated[StrictStr, AfterValidator(checked_picture)] | None = Field(default=None, repr=False)

    @model_validator(mode="wrap")
    @classmethod
    def _radius_follows_base(cls, fields: Any, read: ModelWrapValidatorHandler[Self]) -> Self:
        checkpoint()
        unit = read(fields)
        is_implied = unit.base and isinstance(fields, dict) and "radius" not in unit.model_fields_set
        return unit.replace(radius=unit.implied_radius) if is_implied else unit

    @model_serializer(mode="wrap")
    def _radius_unless_implied(self, write: SerializerFunctionWrapHandler) -> Any:
        checkpoint()
        fields = write(self)
        if self.base:
            fields.pop("radius", None)
            fields |= {} if self.radius == self.implied_radius else {"radius": self.radius}
        return fields

    def _following(self, changed: Self, changes: Collection[str]) -> Self:
        """A radius that was not chosen follows a new base."""
        follows = "base" in changes and "radius" not in changes and self.radius == self.implied_radius
        return changed.replace(radius=changed.implied_radius) if follows else changed

    @property
    def implied_radius(self) -> float:
        return self.base.least_width / 2 if self.base else DEFAULT_RADIUS

    @property
    def base_outline(self) -> Floats:
        """Its base about its centre at facing 0, with shape (n, 2). Without one, the circle of `radius`."""
        return self.base.outline if self.base else outline_of("round", 2 * self.radius)

    @property
    def base_size(self) -> tuple[float, float]:
        """Across the facing, and along it."""
        width, length = np.ptp(self.base_outline, axis=0).tolist()
        return width, length

    @property
    def round_radius(self) -> float | None:
        """Its base's radius, if that is round."""
        if self.base is None:
            return self.radius
        return (self.base.width or 0) / 2 if self.base.shape == "round" else None

    @cached_property
    def footprint(self) -> Floats:
        """Its base as it lies on the map, with shape (n, 2)."""
        turn = 0 if self.round_radius is not None else math.radians(self.facing)
        cos = math.cos(turn)
        sin = math.sin(turn)
        return np.asarray(self.base_outline @ ((cos, sin), (-sin, cos)) + self.at)

    def is_any_of(self, words: Collection[str]) -> bool:
        """Whether its type or one of its tags is among them."""
        return any(same_word(word, words) for word in (self.type, *self.tags))

    @property
    def label(self) -> str:
        return self.name or self.id

    @property
    def is_foot(self) -> bool:
        return self.type in ("infantry", "heavy-weapon")

    @property
    def is_vehicle(self) -> bool:
        return not self.is_foot

    @property
    def is_moving(self) -> bool:
        return self.movement != "still"

    def has(self, word: Status | Trait) -> bool:
        return word in self.status or word in self.traits

    @property
    def fired(self) -> bool:
        return "fired" in self.status

    @property
    def is_shining(self) -> bool:
        """Whether it has a searchlight that is on."""
        return self.searchlight is not None and "light-on" in self.status

    def with_light(self, on: bool) -> Self:
        """With its searchlight switched on or off."""
        if on == ("light-on" in self.status):
            return self
        others = tuple(word for word in self.status if word != "light-on")
        return self.replace(status=(*others, "light-on") if on else others)

    @property
    def turret_bearing(self) -> float:
        return self.facing if self.turret is None else self.turret

    @property
    def stature(self) -> float:
        """Its height above its floor: the one given, or its type's."""
        if self.height is not None:
            return self.height
        return FOOT_HEIGHT if self.is_foot else VEHICLE_HEIGHT

    @property
    def armament(self) -> Weapon:
        """Its weapon, or a rifle if none is given."""
        return self.weapon or _RIFLE


_RIFLE = Weapon.model_construct()


@lru_cache(maxsize=8)
def ground_point(unit_type: UnitType = "infantry", at: Point = (0, 0)) -> Unit:
    """What a point on the ground is judged as: a plain unit with no radius, which touches nothing."""
    return Unit(id="the point", type=unit_type, at=at, radius=0)


def scaled_fields(fields: dict[str, Any], factor: float) -> dict[str, Any]:
    """Some of a unit's fields, as a file has them, with every length on the ground multiplied."""

    def scaled(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return tuple(map(scaled, value))
        return value * factor if isinstance(value, int | float) else value

    def grown(record: dict[str, Any], *lengths: str) -> dict[str, Any]:
        return {name: scaled(value) if name in lengths else value for name, value in record.items()}

    unit = grown(fields, "at", "radius", "route", "move")
    base = fields.get("base")
    return unit | {"base": grown(base, "width", "length", "points")} if isinstance(base, dict) else unit
