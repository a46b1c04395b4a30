"""Units, and what they carry."""

from functools import lru_cache
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, StrictStr

from deadground.model.pictures import checked_picture
from deadground.model.records import (
    Bearing,
    Height,
    Id,
    Length,
    Number,
    Point,
    Record,
    Ring,
    Text,
    Whole,
    spelled,
)

UnitType = Literal["infantry", "heavy-weapon", "vehicle", "afv"]
Instrument = Literal["eye", "optics", "rangefinder-1m", "rangefinder-3m"]
Trait = Literal["open-topped", "roof-sight", "recon", "veteran", "lone", "stealth", "acute-senses"]
Status = Literal["closed-up", "suppressed", "camouflaged", "dug-in", "gone-to-ground", "marked", "fired"]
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


class Unit(Record):
    id: Id
    name: Text = ""
    side: Text = ""
    type: Annotated[UnitType, spelled(UnitType)] = "infantry"
    at: Point
    facing: Bearing = 0
    turret: Bearing | None = None
    radius: Length = 5
    height: Height | None = None
    storey: Annotated[Whole, Field(ge=0, le=1000)] = 0
    instrument: Annotated[Instrument, spelled(Instrument)] = "eye"
    traits: tuple[Annotated[Trait, spelled(Trait)], ...] = ()
    status: tuple[Annotated[Status, spelled(Status)], ...] = ()
    movement: Annotated[Movement, spelled(Movement)] = "still"
    weapon: Weapon | None = None
    firing_arc: FiringArc | None = None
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
    picture: Annotated[StrictStr, AfterValidator(checked_picture)] | None = Field(default=None, repr=False)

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

    return {
        name: scaled(value) if name in ("at", "radius", "route") else value for name, value in fields.items()
    }
