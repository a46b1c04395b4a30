"""Unit presets: those that ship with the program, and a user's own."""

from pathlib import Path
from typing import Annotated, Any

from pydantic import Field

from deadground.bundled import read_table
from deadground.errors import MapError, located
from deadground.formats.files import read_text, write_bytes
from deadground.formats.jsontext import in_lines, parse_json, require_plain
from deadground.limits import MAX_COORDINATE
from deadground.model.board import Board
from deadground.model.forces.base_sizes import base_text, read_base
from deadground.model.forces.units import Unit
from deadground.model.ids import id_stem, side_owned
from deadground.model.records import Number, Point, Record, Text

# Fields that a preset does not store.
_PARTICULAR = (
    *("id", "name", "side", "group", "at", "facing", "turret", "radius", "storey", "elevation"),
    *("firing_arc", "route", "arrives"),
)


class Preset(Record):
    """`base` is in millimetres: a width that sets the radius, or text such as "60 x 35 oval" for a true base.

    Its other fields are a unit's. `move` and the weapon's `range` may be text, to be lengths on the table.
    """

    base: Annotated[Number, Field(ge=0, le=1e6)] | Text

    @classmethod
    def of(cls, unit: Unit, board: Board) -> "Preset":
        fields = {name: value for name, value in unit.fields().items() if name not in _PARTICULAR}
        scale = board.scale
        if unit.move is not None:
            fields["move"] = scale.show(unit.move, "inches", places=4)
        if not unit.base:
            return cls.read({**fields, "base": round(20 * unit.radius / scale.metres_per("centimetres"), 2)})
        if unit.weapon and unit.weapon.range is not None:
            fields["weapon"]["range"] = scale.show(unit.weapon.range, "inches", places=4)
        return cls.read({**fields, "base": base_text(unit.base, scale)})

    @property
    def is_miniature(self) -> bool:
        """Whether it is one model on its true base."""
        return isinstance(self.base, str)

    def unit(self, name: str, board: Board, side: str, at: Point) -> Unit:
        fields = _in_metres(self.model_extra or {}, "move", board)
        scale = board.scale
        if isinstance(weapon := fields.get("weapon"), dict):
            fields["weapon"] = _in_metres(weapon, "range", board)
        if isinstance(self.base, str):
            with located("base"):
                fields["base"] = read_base(self.base, scale)
        else:
            fields["radius"] = min(round(self.base / 20 * scale.metres_per("centimetres"), 2), MAX_COORDINATE)
        return Unit.read({**fields, "id": side_owned(f"{id_stem(name)}-1", side), "side": side, "at": at})


def _in_metres(fields: dict[str, Any], length: str, board: Board) -> dict[str, Any]:
    with located(length):
        typed = fields.get(length)
        return fields | (
            {length: round(board.scale.read(typed, "metres"), 6)} if isinstance(typed, str) else {}
        )


def bundled_presets() -> dict[str, Preset]:
    return {name: Preset.read(fields) for name, fields in read_table("units.toml").items()}


def load_presets(path: Path) -> dict[str, Preset]:
    if not path.exists():
        return {}
    with located(path):
        entries = parse_json(read_text(path))
        require_plain(entries)
        if not isinstance(entries, dict):
            raise MapError("expected presets by name, in { }")
        presets = {}
        for name, fields in entries.items():
            with located(name):
                presets[name] = Preset.read(fields)
                presets[name].unit(name, Board(size=(1, 1)), "", (0, 0))
        return presets


def save_presets(presets: dict[str, Preset], path: Path) -> None:
    write_bytes(path, in_lines({name: preset.fields() for name, preset in presets.items()}).encode())
