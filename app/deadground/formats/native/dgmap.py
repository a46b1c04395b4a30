"""Reads and writes `.dgmap` files."""

from collections.abc import Mapping
from functools import cache
from typing import Any

from deadground.checkpoints import with_checkpoints
from deadground.errors import MapError, located
from deadground.formats.files import PathLike, read_text, write_bytes
from deadground.formats.jsontext import in_lines, parse_json, require_plain
from deadground.formats.native.themes import with_theme_copies
from deadground.formats.native.unit_pictures import with_pictures_held, with_pictures_named
from deadground.formats.native.version_1 import reading_version
from deadground.limits import MAX_FILE_BYTES, MAX_PIECES, MAX_POINTS, MAX_UNITS
from deadground.model.board import Board
from deadground.model.edits.side_spelling import with_one_spelling
from deadground.model.ids import IdMaker, side_owned
from deadground.model.places import with_cells_placed
from deadground.model.records import CellNames, in_own_case, reading_cells
from deadground.model.terrain.own_types import TypeDefinition
from deadground.model.terrain.pieces import Piece
from deadground.rules.rulesets import checked_id, require_fitting_rules
from deadground.text.words import quoted

FORMAT = "deadground"
VERSION = 2
SUFFIX = ".dgmap"

Types = Mapping[str, TypeDefinition]

_NAMING = frozenset(("id", "kind", "side"))
_GRID = frozenset(("size", "grid", "grid_style"))
_LAST = ("units", "turns", "surveys", "pictures", "backdrop")
_TOO_MANY_POINTS = f"has too many points (the limit is {MAX_POINTS:,})"
_MOST_ENTRIES = {"terrain": MAX_PIECES, "units": MAX_UNITS, "sides": MAX_UNITS, "attribution": 1000}
_MOST_INNER_ENTRIES = {"terrain": {"holes": MAX_PIECES}, "units": {"traits": 100, "status": 100}}


def load(path: PathLike, types: Types | None = None) -> Board:
    """Read a map file. Raises `MapError`, naming the file and the field.

    `types` are further terrain types, from a house-rules file.
    """
    with located(path):
        return from_text(read_text(path), types)


def save(board: Board, path: PathLike) -> None:
    """Write a map file. If that fails it raises `MapError`, and any old file is left whole."""
    with located(f"{path}: cannot be written"):
        content = _readable_content(with_theme_copies(board))
    write_bytes(path, content)


def _readable_content(board: Board) -> bytes:
    """The bytes to save, checked by reading them back, because edits are not validated."""
    try:
        content = to_text(board).encode(errors="backslashreplace")
    except ValueError:
        require_plain(board.fields())
        raise
    if len(content) > MAX_FILE_BYTES:
        raise MapError(f"the map is too large (the limit is {MAX_FILE_BYTES / 2**20:g} MB)")
    from_text(content.decode())
    return content


def from_text(text: str, types: Types | None = None) -> Board:
    # Every point opens a bracket, so a hopeless file is refused before it is parsed.
    if text.count("[") > 2 * MAX_POINTS:
        raise MapError(f"{_TOO_MANY_POINTS} or is nested too deeply")
    return from_fields(parse_json(text), types)


def from_fields(document: object, types: Types | None = None) -> Board:
    if not isinstance(document, dict):
        raise MapError(f"is not a Deadground map: expected an object in {{ }}, not {quoted(document)}")
    fields = dict(document)
    _check_header(fields.pop("format", None), fields.pop("version", None))
    _check_counts(fields)
    require_plain(fields)
    if types and isinstance(own := fields.get("terrain_types", {}), dict):
        fields["terrain_types"] = {**own, **types}
    with reading_cells(_cell_names(fields)), reading_version(document["version"]):
        board = with_cells_placed(Board.read(_with_ids(with_pictures_held(fields)), as_typed=fields))
    with located("rules"):
        rules = checked_id(board.rules)
    require_fitting_rules(board)
    return with_one_spelling(board).replace(rules=rules)


def _cell_names(fields: dict[str, Any]) -> CellNames:
    """The grid is read only once a name needs it."""

    @cache
    def table() -> Board:
        return Board.read(
            {name: given for name, given in in_own_case(fields, _GRID).items() if name in _GRID}
        )

    return lambda name: table().cells.point_named(name)


def _check_header(name: object, version: object) -> None:
    if not isinstance(name, str) or name.strip().casefold() != FORMAT:
        raise MapError(f'is not a Deadground map: "format" must be "{FORMAT}"')
    if version is None:
        raise MapError("version: is missing")
    if isinstance(version, bool) or not isinstance(version, int | float) or version % 1 or version < 1:
        raise MapError(f"version: expected a whole number from 1, not {quoted(version)}")
    if version > VERSION:
        raise MapError(
            f"version: {quoted(version)} is newer than this Deadground reads ({VERSION}); update Deadground"
        )


def _listed(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def _check_counts(fields: dict[str, Any]) -> None:
    _check_lengths(fields, _MOST_ENTRIES)
    points = 0
    for field, limits in _MOST_INNER_ENTRIES.items():
        for index, entry in enumerate(_listed(fields.get(field))):
            if isinstance(entry, dict):
                _check_lengths(entry, limits, f"{field}[{index}].")
                rings = (entry.get("points"), entry.get("route"), *_listed(entry.get("holes")))
                points += sum(len(_listed(ring)) for ring in rings)
        if points > MAX_POINTS:
            raise MapError(f"{field}: {_TOO_MANY_POINTS}")


def _check_lengths(fields: dict[str, Any], limits: dict[str, int], place: str = "") -> None:
    for field, limit in limits.items():
        if len(_listed(fields.get(field))) > limit:
            raise MapError(f"{place}{field}: holds too many entries (the limit is {limit:,})")


def _with_ids(fields: dict[str, Any]) -> dict[str, Any]:
    """Terrain and units get the ids that they lack, those that turns add too."""

    def lists_in(owner: object) -> dict[str, list[Any]]:
        given = owner if isinstance(owner, dict) else {}
        return {name: given[name] for name in ("terrain", "units") if isinstance(given.get(name), list)}

    turns = _listed(fields.get("turns"))
    lists = [lists_in(fields), *(lists_in(isinstance(turn, dict) and turn.get("add")) for turn in turns)]
    entries = [
        entry for own in lists for listed in own.values() for entry in listed if isinstance(entry, dict)
    ]
    taken = (entry.get(field) for entry in entries for field in ("id", "group"))
    names = IdMaker(name for name in taken if isinstance(name, str))

    def named(entry: object) -> object:
        if not isinstance(entry, dict):
            return entry
        entry = in_own_case(entry, _NAMING)
        if entry.get("id") not in (None, ""):
            return entry
        stem = "-".join(str(entry.get("kind", "unit"))[:20].casefold().replace("_", " ").split())
        side = entry.get("side")
        is_secret = isinstance(side, str) and stem != "zone"
        return {**entry, "id": names.claim(side_owned(f"{stem}-1", side if is_secret else None))}

    first, *added = ({name: list(map(named, listed)) for name, listed in own.items()} for own in lists)
    turns = [
        turn | {"add": turn["add"] | own} if own else turn for turn, own in zip(turns, added, strict=True)
    ]
    return fields | first | ({"turns": turns} if turns else {})


def to_text(board: Board) -> str:
    """The map as JSON, with one piece or unit to a line so that it diffs well."""
    fields = {"format": FORMAT, "version": VERSION, **with_pictures_named(board.replace(terrain=()).fields())}
    # The long entries go last, so that the top of the file is what a person wants to read.
    last = {name: fields.pop(name) for name in _LAST if name in fields}
    if board.terrain:
        fields["terrain"] = [_piece_fields(piece) for piece in with_checkpoints(board.terrain)]
    return in_lines(fields | last)


def _piece_fields(piece: Piece) -> dict[str, Any]:
    level = {"level": piece.level} if piece.is_contour else {}
    return {"id": piece.id, "kind": piece.kind, **level, **piece.fields()}
