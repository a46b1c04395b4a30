"""What a user may choose about an import. The command line's flags are built from these fields."""

import math
from dataclasses import dataclass, field, fields
from typing import Any

from deadground.errors import MapError
from deadground.limits import MAX_COORDINATE
from deadground.model.geometry import Bounds
from deadground.model.records import Point

_EXCLUSIVE = (("crop", "bounds", "centre"), ("crop", "bounds", "size"), ("points", "corners"), ("at", "fit"))
# Options that apply only to a new map, and only to an addition.
FOR_NEW_MAPS = frozenset({"table", "scale"})
FOR_ADDITIONS = frozenset({"at", "fit"})


@dataclass(frozen=True)
class OptionSpec:
    """How an option is asked for: one value of `type` for each of `values`, which are their names."""

    help: str
    values: tuple[str, ...]
    type: type = float
    least: float = -math.inf
    most: float = math.inf


def _option(help: str, values: str, type: type = float, **limits: float) -> dict[str, OptionSpec]:
    return {"choice": OptionSpec(help, tuple(values.split()), type, **limits)}


def _length(help: str, values: str = "METRES", most: float = MAX_COORDINATE) -> dict[str, OptionSpec]:
    return _option(help, values, least=0.01, most=most)


@dataclass(frozen=True, kw_only=True)
class ImportOptions:
    """None leaves a choice to the importer, whose summary says what it assumed. Lengths are ground metres."""

    crop: Bounds | None = field(
        default=None,
        metadata=_option("keep this part, in metres on the uncropped import", "LEFT TOP RIGHT BOTTOM"),
    )
    bounds: Bounds | None = field(
        default=None,
        metadata=_option("keep this part, in degrees", "WEST SOUTH EAST NORTH", least=-180, most=180),
    )
    centre: Point | None = field(
        default=None,
        metadata=_option("centre the table on this place", "LATITUDE LONGITUDE", least=-180, most=180),
    )
    size: Point | None = field(
        default=None, metadata=_length("the ground that the table or picture covers", "WIDTH DEPTH")
    )
    bearing: float | None = field(
        default=None,
        metadata=_option("the compass bearing that points up the table", "DEGREES", least=-360, most=360),
    )
    table: Point | None = field(
        default=None,
        metadata=_option("a new map's table in inches, such as 72 48", "WIDTH DEPTH", least=1, most=10_000),
    )
    scale: float | None = field(
        default=None, metadata=_length("the ground that one inch of a new map stands for", most=100_000)
    )
    at: Point | None = field(
        default=None,
        metadata=_option(
            "where ground with no coordinates starts on the map", "LEFT TOP", least=0, most=MAX_COORDINATE
        ),
    )
    fit: bool | None = field(
        default=None, metadata=_option("stretch ground with no coordinates over the whole table", "", bool)
    )
    crs: str | None = field(
        default=None, metadata=_option("the file's coordinate system, such as EPSG:27700", "CODE", str)
    )
    interval: float | None = field(
        default=None, metadata=_length("the real height that one level stands for (default 5)", most=1000)
    )
    hills: str | None = field(
        default=None, metadata=_option("slopes or steps; by default a map's first hills slope", "KIND", str)
    )
    height_field: str | None = field(
        default=None, metadata=_option("the property that holds contour lines' heights", "NAME", str)
    )
    height_unit: str | None = field(
        default=None, metadata=_option("what the file's heights are in: m, dm, cm, mm or feet", "UNIT", str)
    )
    nodata: float | None = field(
        default=None, metadata=_option("the value that marks a cell with no height", "VALUE")
    )
    relief: float | None = field(
        default=None,
        metadata=_length("a height map's rise from darkest to lightest (default 50)", most=10_000),
    )
    points: Bounds | None = field(
        default=None, metadata=_option("two pixels of a picture, a known distance apart", "X1 Y1 X2 Y2")
    )
    distance: float | None = field(default=None, metadata=_length("the ground between those two points"))
    corners: tuple[float, ...] | None = field(
        default=None,
        metadata=_option(
            "the pixels of the table's corners in a photo, from its top left", "X1 Y1 X2 Y2 X3 Y3 X4 Y4"
        ),
    )
    opacity: float | None = field(
        default=None, metadata=_option("of the picture, from 0 to 1 (default 1)", "FRACTION", least=0, most=1)
    )
    metres_per_square: float | None = field(
        default=None, metadata=_length("the side of a Universal VTT square (default 1.5)", most=100_000)
    )
    wall_height: float | None = field(
        default=None, metadata=_length("the height of Universal VTT walls (default 10)", most=10_000)
    )
    side: str | None = field(
        default=None, metadata=_option("the side of units for which the file gives none", "SIDE", str)
    )
    sheet: str | None = field(default=None, metadata=_option("the workbook's sheet to read", "NAME", str))
    encoding: str | None = field(
        default=None, metadata=_option("the text's encoding, such as utf-8 or windows-1250", "NAME", str)
    )
    credit: str | None = field(
        default=None, metadata=_option("an attribution to carry in the map and its exports", "TEXT", str)
    )

    def given(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None and value is not False}

    @property
    def table_ground(self) -> Point | None:
        """The ground that the table covers, if both it and the scale were chosen."""
        return (self.table[0] * self.scale, self.table[1] * self.scale) if self.table and self.scale else None

    def check(self) -> None:
        for name, value in self.given().items():
            choice = CHOICES[name]
            if choice.type is not float:
                continue
            numbers = value if isinstance(value, tuple | list) else (value,)
            if len(numbers) != len(choice.values) or not all(map(math.isfinite, numbers)):
                raise MapError(f"{flag(name)} takes {' '.join(choice.values)} as numbers")
            if not all(choice.least <= number <= choice.most for number in numbers):
                raise MapError(f"{flag(name)} must be from {choice.least:,.10g} to {choice.most:,.10g}")
        for names in _EXCLUSIVE:
            if len(clash := [flag(name) for name in names if name in self.given()]) > 1:
                raise MapError(f"give {clash[0]} or {clash[1]}, not both")
        if (self.points is None) != (self.distance is None):
            raise MapError("give --points and --distance together")


CHOICES: dict[str, OptionSpec] = {option.name: option.metadata["choice"] for option in fields(ImportOptions)}


def flag(name: str) -> str:
    return "--" + name.replace("_", "-")
