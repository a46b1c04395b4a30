"""A roster of units from a spreadsheet."""

import re
from collections.abc import Iterable
from typing import Any

from deadground.errors import MapError, located
from deadground.formats.exchange.job import USUAL_TABLE, ImportJob
from deadground.formats.files import decode_text, read_bytes
from deadground.formats.roster.columns import NUMERIC, RosterColumn, column_for
from deadground.formats.roster.spreadsheet import Numbers, Row, Sheet, read_sheet
from deadground.limits import MAX_UNITS
from deadground.model.board import Board, IdMaker
from deadground.model.records import Point
from deadground.model.sides import Side
from deadground.model.units import Unit
from deadground.text.lengths import Scale
from deadground.text.words import quoted, spoken

_MAX_BYTES = 16 * 1024 * 1024
_PER_RANK = 20
_TOTAL = re.compile(r"(grand |sub-?)?(totals?|sum):?", re.IGNORECASE)


def read(job: ImportJob) -> Board:
    content = read_bytes(job.path, _MAX_BYTES)
    if not content.strip():
        raise MapError("is empty")
    if content.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        raise MapError("is a workbook; save the sheet as CSV")
    sheet = read_sheet(decode_text(content), lambda cell: column_for(cell) is not None, MAX_UNITS)
    if sheet is None:
        raise MapError("is not a roster: it has no header row with columns such as name, side, type, x and y")
    job.summary.skip("row above the header", "taken as a title", len(sheet.above))
    columns, rows = _columns(job, sheet), _unit_rows(job, sheet)
    numeric = [index for index, column in columns.items() if column.field in NUMERIC]
    numbers = Numbers(sheet.delimiter, (row.cells[index] for row in rows for index in numeric))
    scale = Scale((job.into or Board(size=USUAL_TABLE)).metres_per_inch)
    entries = {}
    for index, row in enumerate(rows):
        job.progress(0.8 * index / len(rows), "Reading units")
        with located(f"line {row.line}"):
            if fields := _fields(row, columns, numbers, scale):
                entries[row.line] = fields
            else:
                job.summary.skip("row", "it says nothing about a unit")
    if not entries:
        raise MapError("has a header but no units")
    new_sides = _unify_sides(job, list(entries.values()))
    size = _table_size(job, list(entries.values()))
    _line_up(job, [fields for fields in entries.values() if "at" not in fields], size)
    board = job.board(size, _on_small_bases(job, _units(entries), entries.values(), scale))
    return board.replace(sides=board.sides + new_sides)


def _columns(job: ImportJob, sheet: Sheet) -> dict[int, RosterColumn]:
    columns: dict[int, RosterColumn] = {}
    for index, heading in enumerate(sheet.header.cells):
        if column := column_for(heading):
            if twin := next((old for old in columns.values() if old.field == column.field), None):
                raise MapError(f"the columns {quoted(twin.heading)} and {quoted(heading)} mean the same")
            columns[index] = column
        elif heading or any(any(row.cells[index : index + 1]) for row in sheet.rows):
            job.summary.skip(
                f"column {quoted(heading) if heading else index + 1}", "units have no such field"
            )
    if not {"id", "name", "type", "side", "at", "x"} & {column.field for column in columns.values()}:
        raise MapError("is not a roster: it has no id, name, side, type or position column")
    return columns


def _unit_rows(job: ImportJob, sheet: Sheet) -> list[Row]:
    """The rows that are units, each as wide as the header."""
    headings, rows = sheet.header.cells, []
    for row in sheet.rows:
        first, *others = filter(None, row.cells)
        if any(row.cells[len(headings) :]):
            raise MapError(
                f"line {row.line}: has more cells than the header; "
                f"put quotes round any cell that holds {quoted(sheet.delimiter)}"
            )
        is_note = not others and (first.startswith(("#", "//")) or len(row.cells) == 1 < len(headings) - 2)
        if [cell.casefold() for cell in row.cells] == [cell.casefold() for cell in headings]:
            job.summary.skip("row", "it repeats the header")
        elif is_note or first.startswith("# ") or _TOTAL.fullmatch(first):
            job.summary.skip(f"row {quoted(first)}", "taken as a note or a total")
        else:
            rows.append(Row(row.line, (row.cells + [""] * len(headings))[: len(headings)]))
    return rows


def _fields(row: Row, columns: dict[int, RosterColumn], numbers: Numbers, scale: Scale) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for index, column in columns.items():
        with located(f"column {quoted(column.heading)}"):
            value = column.value(row.cells[index], numbers, scale)
        name, dot, inner = column.field.partition(":")[0].partition(".")
        if value is None:
            continue
        if dot:
            fields.setdefault(name, {})[inner] = value
        else:
            fields[name] = fields.get(name, []) + value if isinstance(value, list) else value
    if ("x" in fields) != ("y" in fields):
        raise MapError(f"{'y' if 'x' in fields else 'x'} is missing; give both x and y, or neither")
    if "x" in fields:
        fields["at"] = [fields.pop("x"), fields.pop("y")]
    return fields


def _unify_sides(job: ImportJob, entries: list[dict[str, Any]]) -> tuple[Side, ...]:
    """Give each side the map's id for it, or a lower-case one. Returns new sides named such as `US Army`."""
    sides = [job.into.side(side) for side in job.into.side_ids] if job.into else []
    ids = {side.name.casefold(): side.id for side in sides} | {side.id.casefold(): side.id for side in sides}
    named, spellings = [], {fields.get("side") for fields in entries}
    for fields in (fields for fields in entries if "side" in fields):
        name = fields["side"]
        if (word := name.casefold().rstrip(".")) not in ids:
            ids[word] = word
            if not {name.rstrip("."), *spellings} & {word, spoken(word)}:
                named.append(Side.read({"id": word, "name": name}))
        fields["side"] = ids[word]
    return tuple(named)


def _table_size(job: ImportJob, entries: list[dict[str, Any]]) -> Point:
    width, depth = job.into.size if job.into else USUAL_TABLE
    places = [fields["at"] for fields in entries if "at" in fields]
    if places:
        job.summary.assume("Positions are from the top left corner, in metres unless a unit is given.")
    if job.into is None:
        width, depth = max([width, *(x for x, _ in places)]), max([depth, *(y for _, y in places)])
    if outside := sum(not (0 <= x <= width and 0 <= y <= depth) for x, y in places):
        job.summary.assume(f"Units placed off the table were kept there: {outside} of them.")
    return width, depth


def _line_up(job: ImportJob, entries: list[dict[str, Any]], size: Point) -> None:
    """Put the units in ranks, with the sides by turns along the bottom and top edges, facing inwards."""
    ranks = [0, 0]
    for number, side in enumerate(dict.fromkeys(fields.get("side") for fields in entries)):
        force, is_top = [fields for fields in entries if fields.get("side") == side], number % 2
        for start in range(0, len(force), _PER_RANK):
            rank = force[start : start + _PER_RANK]
            ranks[is_top] += 1
            inset = size[1] * ranks[is_top] / max(20, len(entries) / 4)
            for place, fields in enumerate(rank, start=1):
                x, y = size[0] * place / (len(rank) + 1), inset if is_top else size[1] - inset
                fields["at"] = [round(x, 2), round(y, 2)]
                fields.setdefault("facing", 180 * is_top)
    if entries:
        job.summary.assume(
            f"Units with no position are lined up at the table's edges: {len(entries)} of them."
        )


def _on_small_bases(
    job: ImportJob, units: list[Unit], entries: Iterable[dict[str, Any]], scale: Scale
) -> list[Unit]:
    """The default base is sized for a battlefield, and would fill a room."""
    most = scale.metres_per_inch / 2
    fitted = [
        unit.replace(radius=most) if "radius" not in fields and unit.radius > most else unit
        for unit, fields in zip(units, entries, strict=True)
    ]
    if fitted != units:
        job.summary.assume("Units that give no radius stand on a base one table inch across.")
    return fitted


def _units(entries: dict[int, dict[str, Any]]) -> list[Unit]:
    lines: dict[str, int] = {}
    for line, fields in entries.items():
        if "id" in fields and lines.setdefault(fields["id"], line) != line:
            raise MapError(
                f"line {line}: the id {quoted(fields['id'])} is also on line {lines[fields['id']]}"
            )
    ids, units = IdMaker(lines), []
    for line, fields in entries.items():
        stem = re.sub(r"\W+", "-", fields.get("name", "")[:40].casefold()).strip("-") or "unit-1"
        with located(f"line {line}"):
            units.append(Unit.read({"id": fields.get("id") or ids.claim(stem), **fields}))
    return units
