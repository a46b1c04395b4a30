"""Reads and writes `.dgkit` files, and finds the kits that ship with the program."""

import math
import os
from functools import cache

from deadground.bundled import RESOURCES
from deadground.errors import MapError, located
from deadground.formats.files import PathLike, read_text, write_bytes
from deadground.formats.jsontext import in_lines, parse_json, require_plain
from deadground.model.board import Board
from deadground.model.terrain.kits import Kit, KitEntry
from deadground.rules.rulesets import checked_id
from deadground.text.words import all_of, quoted, same_word

FORMAT = "deadground-kit"
VERSION = 1
SUFFIX = ".dgkit"
# Metres to the inch, repeated here so that the editor need not read every kit as it starts.
_SCALES = {"6mm": 50, "15mm": 12.5, "28mm": 1.5}
BUNDLED = tuple(_SCALES)
DEFAULT = "15mm"

_MOST_BYTES = 4 * 2**20


def load_kit(path: PathLike) -> Kit:
    with located(path):
        document = parse_json(read_text(path, _MOST_BYTES))
        if not isinstance(document, dict) or str(document.pop("format", FORMAT)).strip().casefold() != FORMAT:
            raise MapError(f'is not a terrain kit: "format" must be "{FORMAT}"')
        if (version := document.pop("version", VERSION)) != VERSION:
            raise MapError(f"version: this Deadground reads {VERSION}, not {quoted(version)}")
        if "pieces" not in document:
            raise MapError('is not a terrain kit: it has no "pieces"')
        require_plain(document)
        kit = Kit.read(document)
        with located("rules"):
            return kit.replace(rules=checked_id(kit.rules))


def save_kit(kit: Kit, path: PathLike) -> None:
    """One entry to a line, so that it is easy to edit."""
    fields = {"format": FORMAT, "version": VERSION, **kit.replace(pieces=()).fields()}
    fields["pieces"] = list(map(_entry_fields, kit.pieces))
    write_bytes(path, in_lines(fields).encode(errors="backslashreplace"))


def _entry_fields(entry: KitEntry) -> dict[str, object]:
    fields = entry.fields()
    only = fields.pop("parts")[0] if len(entry.parts) == 1 else {}
    return fields | only


@cache
def bundled_kit(name: str) -> Kit:
    return load_kit(RESOURCES / "kits" / f"{name}{SUFFIX}")


def kit_for(board: Board | None, named: str | None = None) -> Kit:
    """The bundled kit or the file that is `named`; else the map's own; else the one nearest its scale."""
    if named is not None:
        if name := same_word(named, BUNDLED):
            return bundled_kit(name)
        if not os.path.lexists(named):
            raise MapError(f"{named}: no such file; the kits that come with Deadground are {all_of(BUNDLED)}")
        return load_kit(named)
    if board is None:
        return bundled_kit(DEFAULT)
    return board.kit or bundled_kit(bundled_name(board))


def bundled_name(board: Board) -> str:
    """Of the kit that is nearest the map's scale."""
    inch = board.metres_per_inch
    return min(BUNDLED, key=lambda name: abs(math.log(_SCALES[name] / inch)))
