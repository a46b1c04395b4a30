"""Unit presets: those that ship with the program, and a user's own."""

from pathlib import Path
from typing import Annotated

from pydantic import Field

from deadground.bundled import read_table
from deadground.errors import MapError, located
from deadground.formats.files import decode_text, read_bytes, write_bytes
from deadground.formats.jsontext import one_line, parse_json, require_plain
from deadground.limits import MAX_COORDINATE
from deadground.model.board import Board, id_stem
from deadground.model.records import Number, Point, Record
from deadground.model.units import Unit

# Fields that a preset does not store.
_PARTICULAR = ("id", "name", "side", "at", "facing", "turret", "radius", "storey", "firing_arc", "route")


class Preset(Record):
    """`base` is the width of the model's base in millimetres. Its other fields are a unit's."""

    base: Annotated[Number, Field(ge=0, le=1e6)]

    @classmethod
    def of(cls, unit: Unit, board: Board) -> "Preset":
        fields = {name: value for name, value in unit.fields().items() if name not in _PARTICULAR}
        return cls.read(
            {**fields, "base": round(20 * unit.radius / board.scale.metres_per("centimetres"), 2)}
        )

    def unit(self, name: str, board: Board, side: str, at: Point) -> Unit:
        radius = min(round(self.base / 20 * board.scale.metres_per("centimetres"), 2), MAX_COORDINATE)
        placed = {"id": f"{id_stem(name)}-1", "side": side, "at": at, "radius": radius}
        return Unit.read({**(self.model_extra or {}), **placed})


def bundled_presets() -> dict[str, Preset]:
    return {name: Preset.read(fields) for name, fields in read_table("units.toml").items()}


def load_presets(path: Path) -> dict[str, Preset]:
    if not path.exists():
        return {}
    with located(path):
        entries = parse_json(decode_text(read_bytes(path)))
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
    lines = ",\n".join(f"  {one_line(name)}: {one_line(preset.fields())}" for name, preset in presets.items())
    write_bytes(path, f"{{\n{lines}\n}}\n".encode())
