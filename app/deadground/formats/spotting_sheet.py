"""A spotting table as two sheets of text, as people type it or copy it from a spreadsheet.

The first row of the sheet of rolls has the bands. The sheet of modifiers has no row of headings.
"""

import csv
import io
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from deadground.errors import MapError, located
from deadground.limits import MAX_BANDS, MAX_MODIFIERS, MAX_SPOTTING_ROWS
from deadground.model.board import Board
from deadground.rules.spotting.entries import (
    ANY,
    AUTO,
    BANDS,
    COVERS,
    HIGHER,
    MODIFIERS,
    NEEDS,
    NEVER,
    Entry,
    Modifier,
    read_entry,
    read_length,
    read_modifier,
    read_roll,
    table_key,
)
from deadground.rules.spotting.table import SpottingTable
from deadground.text.lengths import format_number
from deadground.text.numbers import NUMBER, read_number
from deadground.text.words import quoted, same_word

Sheet = list[list[str]]

# The cells that name a row, before its rolls.
LABELS = ("Target", "Where it is")
MODIFIER_COLUMNS = {
    "name": "Modifier",
    "target": "If target is",
    "observer": "If observer is",
    "weather": "If weather is",
    "light": "If light is",
    "roll": "Roll",
    "bands": "Bands nearer",
    "times": "Lengths ×",
}

_CONDITIONS = ("target", "observer", "weather", "light")
_UNITS = {"metres": "m", "inches": "in", "centimetres": "cm"}
_MOST_PASTED = 200_000
# Our words, for those that printed tables use.
_TARGETS = {
    **dict.fromkeys(("tank", "tanks", "afvs", "armour", "armor"), "afv"),
    **dict.fromkeys(("gun", "guns", "heavy weapons"), "heavy-weapon"),
    "vehicle": "vehicles",
    "all": "any",
}


class CellError(MapError):
    """What is wrong with one cell of a sheet. Rows and columns count from 0."""

    def __init__(self, message: str, row: int, column: int) -> None:
        super().__init__(message)
        self.row = row
        self.column = column


@contextmanager
def _cell(row: int, column: int, name: str) -> Iterator[None]:
    try:
        yield
    except MapError as error:
        # The rules name a cell by its key, which a sheet does not show.
        cause = re.sub(r"^spotting\.[^:]*: (band \d+: )?", "", str(error))
        raise CellError(f"{name}: {cause}", row, column) from None


def _shown(length: float | str) -> str:
    return length if isinstance(length, str) else f"{format_number(length, 6)} m"


def rolls_sheet(entries: Mapping[str, Any]) -> Sheet:
    sheet = [[*LABELS, *map(_shown, entries.get(BANDS, ()))]]
    for key, needs in entries.items():
        if key.startswith(NEEDS):
            rolls = [needs] if isinstance(needs, str) else list(map(str, needs or [NEVER]))
            sheet.append([*key.split(".")[2:], *rolls])
    return sheet


def modifiers_sheet(modifiers: Sequence[Modifier]) -> Sheet:
    def row(one: Modifier) -> list[str]:
        conditions = (one.target, (*one.observer, *[HIGHER] * one.higher), one.weather, one.light)
        added = (
            value if isinstance(value, str) else f"{value:+}" * bool(value) for value in (one.roll, one.bands)
        )
        return [one.name, *map(", ".join, conditions), *added, format_number(one.times, 6) * (one.times != 1)]

    return list(map(row, modifiers))


def _trimmed(cells: Sequence[str]) -> list[str]:
    kept = [cell.strip() for cell in cells]
    while kept and not kept[-1]:
        kept.pop()
    return kept


def _band_end(text: str) -> str:
    """The far end of a band that is written as a rulebook has it, such as `6-12"`, `up to 12"` or `48"+`."""
    if re.fullmatch(r"(over|beyond|more than|>).*\d.*|.*\d.*\+\D*", text, re.IGNORECASE):
        return ANY
    text = re.sub(r"^(up to|within|under|to|≤|<=?)\s*", "", text, flags=re.IGNORECASE)
    return re.sub(r"""^[\d.,]+\s*(["”″]|[a-z]{0,6})\s*([-–—]|\bto\b)\s*(?=[\d.,]+(?![\d/]))""", "", text)


def read_rolls(sheet: Sheet, board: Board, *, is_finished: bool) -> dict[str, Entry]:
    """The bands and needs, by key. A row with no rolls yet is passed over, unless the sheet `is_finished`."""
    bands: tuple[Any, ...] = ()
    for number, text in enumerate(_trimmed(sheet[0][len(LABELS) :])):
        with _cell(0, len(LABELS) + number, f"band {number + 1}"):
            if not text:
                raise MapError("is blank; give the length at which it ends")
            end = _band_end(text)
            end = f"{end} {_UNITS[board.length_unit]}" if re.fullmatch(NUMBER, end) else end
            bands = tuple(read_entry(BANDS, (*bands, read_length(end))))
            SpottingTable.of({BANDS: bands}, board.scale)
    entries: dict[str, Entry] = {BANDS: bands}
    target = ""
    for row, cells in enumerate(map(_trimmed, sheet[1:]), 1):
        if not cells:
            continue
        # A spreadsheet's merged cell comes as one word and then blanks.
        target = cells[0] or target
        place = "".join(cells[1:2]) or COVERS[-1]
        name = f"{target}, {place}"
        with _cell(row, 0, name if target else f"row {row}"):
            if not target:
                raise MapError("has no target; give a tag, a type, foot, vehicles or any")
            key = str(table_key(f"{NEEDS}.{target}.{place}"))
            if len(entries) > MAX_SPOTTING_ROWS:
                raise MapError(f"is one row too many (the limit is {MAX_SPOTTING_ROWS})")
        if not cells[len(LABELS) :] and not is_finished:
            continue
        with _cell(row, 1, name):
            SpottingTable.of({key: ()}, board.scale).require_kinds(board.types)
            if same_word(key, entries):
                raise MapError("is given twice")
        entries[key] = _needs(cells[len(LABELS) :], key, row, name, len(bands))
    return entries


def _needs(cells: list[str], key: str, row: int, name: str, bands: int) -> Entry:
    if len(cells) == 1 and (cells[0] == ANY or re.search(r"\d.*[^\d\s+]", cells[0])):
        with _cell(row, len(LABELS), name):
            return read_entry(key, _band_end(cells[0]))
    rolls = []
    for number, text in enumerate(cells or [""]):
        with _cell(row, len(LABELS) + number, f"{name}, band {number + 1}"):
            if not text:
                raise MapError(f'is blank; give a roll, "{AUTO}" or "{NEVER}"')
            rolls.append(read_roll(text.replace("−", "-")))
            if number >= bands and rolls != [NEVER]:
                raise MapError("has a roll, but there is no length at the top of its column")
    while rolls[-1:] == [NEVER]:
        rolls.pop()
    return tuple(rolls)


def read_modifiers(sheet: Sheet, *, is_finished: bool) -> dict[str, Entry]:
    """By key. A row with no effect yet is passed over, unless the sheet `is_finished`."""
    modifiers = []
    for row, cells in enumerate(map(_trimmed, sheet)):
        if not cells:
            continue
        name = f"modifier {quoted(cells[0]) if cells[0] else row + 1}"
        fields: dict[str, Any] = {}
        for column, (field, text) in enumerate(zip(MODIFIER_COLUMNS, cells, strict=False)):
            if text:
                with _cell(row, column, name):
                    fields[field] = _modifier_field(field, text)
                    read_modifier({"roll": 0, field: fields[field]})
        if is_finished or fields.keys() - {"name", *_CONDITIONS}:
            with _cell(row, list(MODIFIER_COLUMNS).index("roll"), name):
                modifiers.append(read_modifier(fields))
                read_entry(MODIFIERS, modifiers)
    return {MODIFIERS: tuple(modifiers)}


def _modifier_field(field: str, text: str) -> object:
    if field in _CONDITIONS:
        return [word.strip() for word in re.split(r",|\bor\b", text) if word.strip()]
    if field == "name" or (field == "roll" and text.isalpha()):
        return text
    with located(field):
        return read_number(text.replace("–", "-").strip("x× ").replace("½", "0.5"), ".,")


def pasted_cells(text: str) -> Sheet:
    """Cells are parted by tabs, as a spreadsheet copies them, or else by bars, semicolons or commas."""
    if len(text) > _MOST_PASTED:
        raise MapError(f"that is too much to paste (the limit is {_MOST_PASTED:,} characters)")
    text = text.removeprefix("\ufeff").replace("\0", "").rstrip("\r\n")
    marks = "\t|;," if re.search("[\r\n]", text) else "\t"
    mark = next((mark for mark in marks if mark in text), "\t")
    try:
        rows = [_trimmed(cells) for cells in csv.reader(io.StringIO(text, newline=""), delimiter=mark)]
    except csv.Error:
        raise MapError("that does not read as cells of a table") from None
    if len(rows) > MAX_SPOTTING_ROWS + MAX_MODIFIERS or any(
        len(row) > MAX_BANDS + len(LABELS) for row in rows
    ):
        raise MapError(f"that is too large: a table has up to {MAX_SPOTTING_ROWS} rows and {MAX_BANDS} bands")
    return [[" ".join(cell.split()) for cell in row] for row in rows]


def whole_sheets(cells: Sheet, board: Board) -> tuple[Sheet | None, Sheet | None]:
    """The sheets of rolls and of modifiers, if pasted cells hold either one whole, with its headings."""
    rows = [row for row in cells if row]
    headings = ("name", "modifier", "modifiers")
    split = next((number for number, row in enumerate(rows) if same_word(row[0], headings)), len(rows))
    # A title above the table has one cell.
    first = next((number for number, row in enumerate(rows[:split]) if row[1:]), split)
    rolls = _whole_rolls(rows[first:split], board) if split - first > 1 else None
    return rolls, _whole_modifiers(rows[split:]) if rows[split + 1 :] else None


def _is_band(text: str) -> bool:
    with suppress(MapError):
        return bool(read_length(_band_end(text)))
    return False


def _place(text: str, board: Board) -> str | None:
    bare = re.sub(r"^in\s+((the|a|an)\s+)?", "", text, flags=re.IGNORECASE)
    return same_word(bare, [*COVERS, *board.types]) or same_word(bare.removesuffix("s"), board.types)


def _target(text: str) -> str:
    return _TARGETS.get(text.casefold(), text)


def _labels(cells: list[str], board: Board) -> list[str]:
    """A target and a place, from a cell for each or from one such as "Infantry in the open"."""
    if cells[1:]:
        return [_target(cells[0]), _place(cells[1], board) or cells[1]]
    for gap in re.finditer(r"[\s,.:(/]+", cells[0]):
        if place := _place(cells[0][gap.end() :].rstrip(")"), board):
            return [_target(cells[0][: gap.start()].rstrip(" -–")), place]
    return [_target(cells[0]), COVERS[-1]]


def _whole_rolls(rows: Sheet, board: Board) -> Sheet | None:
    heading, *body = rows
    places = [_place(cell, board) for cell in heading[1:]]
    if all(places) and any(map(_is_band, body[0][1:])):
        # Targets down the side, places across the top, and a plain length in each cell.
        crossed = (
            [_target(row[0]), str(place), f"{cell} {_UNITS[board.length_unit]}" if cell.isdigit() else cell]
            for row in body
            for place, cell in zip(places, row[1:], strict=False)
        )
        return [list(LABELS), *(row for row in crossed if row[-1])]
    labels = next((number for number, cell in enumerate(heading[:3]) if _is_band(cell)), 0)
    # "Cover" may be a heading or a place, and a bare number a band or a roll.
    is_titled = re.search(r"(?i)^$|target|type|unit|troop", heading[0])
    if not labels or (labels == 2 and _place(heading[1], board) and not is_titled):
        return None
    rolls = ([*_labels([*row, ""][:labels], board), *row[labels:]] for row in body)
    return [[*LABELS, *heading[labels:]], *rolls]


def _whole_modifiers(rows: Sheet) -> Sheet:
    heading, *body = rows
    if all(len(row) <= 2 for row in rows):
        # A rulebook's list of names and numbers. The name is the condition too, or it would always apply.
        return [[row[0], re.sub(r"(?i)^target (is )?", "", row[0]), "", "", "", *row[1:]] for row in body]
    fields = ["name"]
    for text in heading[1:]:
        own = (field for field, title in MODIFIER_COLUMNS.items() if same_word(text, (field, title)))
        if not (field := next(own, None)):
            raise MapError(f"unknown heading {quoted(text)}; use {', '.join(MODIFIER_COLUMNS)}")
        fields.append(field)
    named = (dict(zip(fields, row, strict=False)) for row in body)
    return [[row.get(field, "") for field in MODIFIER_COLUMNS] for row in named]
