"""The parameters that the rules read, and what house rules may change them to."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cache
from typing import Any

from deadground.bundled import RESOURCES, read_table
from deadground.errors import MapError, located
from deadground.model.terrain.types import TERRAIN_TYPES, TerrainType
from deadground.rules.spotting.entries import TABLE_KEYS, Entry, plain_entry, read_entry, table_key
from deadground.rules.spotting.table import SpottingTable
from deadground.text.lengths import LengthUnit, Scale
from deadground.text.words import choose, quoted, same_word

Value = float | str | bool
# What a house rule sets a key to.
Setting = Value | Entry

# The units of the parameters that are lengths. A house rule may give one as text, in any unit.
_LENGTH_UNITS: dict[str, LengthUnit] = {"m": "metres", "table inches": "inches", "table cm": "centimetres"}


@dataclass(frozen=True)
class RuleParameter:
    """One value. Its `key` is its `table` (a slot and a name), then the path of its cell if it has one."""

    key: str
    table: str
    about: str
    default: Value
    unit: str = ""
    least: float = 0
    most: float = 1_000_000
    whole: bool = False
    choices: tuple[str, ...] = ()
    parts: tuple[str, ...] = ()
    is_house: bool = False
    or_word: str = ""

    @property
    def is_length(self) -> bool:
        return self.unit in _LENGTH_UNITS

    def at_scale(self, value: Value, metres_per_inch: float) -> Value:
        """A length that is given as text, as a number of this parameter's own unit."""
        if not (self.is_length and isinstance(value, str)) or value == self.or_word:
            return value
        scale = Scale(metres_per_inch, _LENGTH_UNITS[self.unit])
        return self.read(scale.read(value) / scale.metres_per(scale.unit))

    def is_word(self, value: object) -> bool:
        """Whether it is the word that may stand in place of a number."""
        return bool(self.or_word) and isinstance(value, str) and value.strip().lower() == self.or_word

    def read(self, value: object) -> Value:
        if self.is_word(value):
            return self.or_word
        if self.is_length and isinstance(value, str):
            if Scale(1).read(value) < 0:
                raise MapError(f"must not be negative, as {quoted(value)} is")
            return value
        if self.choices:
            return choose(str(value).lower() if isinstance(value, bool) else value, self.choices)
        if isinstance(self.default, bool):
            if not isinstance(value, bool):
                raise MapError(f"expected true or false, not {quoted(value)}")
            return value
        if isinstance(value, bool) or not isinstance(value, int | float):
            raise MapError(f"expected a number, not {quoted(value)}")
        if not self.least <= value <= self.most:
            raise MapError(f"must be from {self.least:,.10g} to {self.most:,.10g}, not {quoted(value)}")
        if self.whole and value != math.floor(value):
            raise MapError(f"expected a whole number, not {quoted(value)}")
        return value


def flattened(nested: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Each value in nested tables, with its dotted key."""
    for name, value in nested.items():
        if isinstance(value, Mapping):
            yield from flattened(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value


def nested(flat: Mapping[str, Any]) -> dict[str, Any]:
    """The reverse of `flattened`."""
    tables: dict[str, Any] = {}
    for key, value in flat.items():
        *path, name = key.split(".")
        table = tables
        for step in path:
            table = table.setdefault(step, {})
        table[name] = plain_entry(value)
    return tables


@cache
def _tables() -> dict[str, dict[str, Any]]:
    return {
        f"{file.stem}.{name}": entry
        for file in sorted((RESOURCES / "rules" / "parameters").glob("*.toml"))
        for name, entry in read_table("rules", "parameters", file.name).items()
    }


@cache
def catalogue() -> dict[str, RuleParameter]:
    """Every parameter, by key."""
    return {one.key: one for table, entry in _tables().items() for one in _parameters_of(table, entry)}


def _terrain_rows(table: str, default: object) -> dict[str, Any]:
    """By kind, the rows that the published kinds give a table. Close terrain has at least the default."""
    rows = {
        kind: dict(flattened(terrain.rules)).get(table, default if terrain.is_close else None)
        for kind, terrain in TERRAIN_TYPES.items()
        if terrain.rules
    }
    return {kind: row for kind, row in rows.items() if row is not None}


def _parameters_of(table: str, entry: dict[str, Any]) -> Iterator[RuleParameter]:
    house = entry.get("house", [])
    value = entry.get("value")
    if entry.get("by_terrain"):
        value = _terrain_rows(table, entry.get("row")) | entry.get("value", {})
    for row, cells in flattened({table: value}):
        keys = [f"{row}.{column}" for column in entry["columns"]] if "columns" in entry else [row]
        for key, default in zip(keys, cells if "columns" in entry else [cells], strict=True):
            yield RuleParameter(
                key,
                table,
                entry["about"],
                default,
                entry.get("unit", ""),
                entry.get("min", RuleParameter.least),
                entry.get("max", RuleParameter.most),
                entry.get("whole", False),
                tuple(entry.get("choices", ())),
                tuple(entry.get("parts", ())),
                house is True or any(fnmatch(key, f"{table}.{pattern}") for pattern in house),
                entry.get("or_word", ""),
            )


def read_overrides(overrides: Mapping[str, Any], known: Mapping[str, RuleParameter]) -> dict[str, Setting]:
    """Check house rules against the `known` parameters, and give them by their proper dotted keys."""
    found: dict[str, Setting] = {}
    for typed, value in flattened(overrides):
        with located(typed[:100]):
            if typed not in known and (inner := [key for key in known if key.startswith(f"{typed}.")]):
                raise MapError(f"is a table; set its values one by one, such as {inner[0]}")
            of_table = None if typed in known else table_key(typed)
            key = of_table or choose(typed, [*known, *TABLE_KEYS] if typed not in known else known, "key")
            if key in found or (of_table and same_word(key, found)):
                raise MapError("is given twice")
            found[key] = read_entry(key, value) if of_table else known[key].read(value)
    return found


class RuleParameters:
    """The parameters in force, by key."""

    def __init__(self, overrides: Mapping[str, Setting], metres_per_inch: float) -> None:
        self.scale = Scale(metres_per_inch)
        known = catalogue()
        self.values = {key: parameter.default for key, parameter in known.items()}
        self.values |= {key: value for key, value in overrides.items() if not isinstance(value, tuple)}
        self.spotting = SpottingTable.of(overrides if self.word("spotting.use") != "none" else {}, self.scale)
        for key, value in self.values.items():
            if isinstance(value, str) and key in known:
                with located(key):
                    self.values[key] = known[key].at_scale(value, metres_per_inch)

    def metres(self, length: float | str | None) -> float:
        """A terrain type's length, on the ground."""
        return self.scale.read(length) if isinstance(length, str) else length or 0

    def for_terrain(self, table: str, terrain: TerrainType, column: str = "") -> float:
        """A cell of a `by_terrain` table. A kind that has no row of its own has the table's default."""
        key = f"{table}.{terrain.kind}{'.' if column else ''}{column}"
        if key in self.values:
            return self[key]
        if table == "foliage.depth" and terrain.depth:
            return self.metres(terrain.depth)
        entry = _tables()[table]
        return float(entry["row"][entry["columns"].index(column)] if column else entry["row"])

    def __getitem__(self, key: str) -> float:
        return float(self.values[key])

    def word(self, key: str) -> str:
        return str(self.values[key])

    def flag(self, key: str) -> bool:
        return bool(self.values[key])

    @property
    def rules_contour(self) -> float:
        """In metres, the contour in which the rules give heights. A survey may have another interval."""
        return self["ground.rules_contour"] or self["ground.contour"]

    def contours(self, key: str) -> float:
        """In metres, a parameter that is given in contours."""
        return self[key] * self.rules_contour
