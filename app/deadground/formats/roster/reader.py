"""Imports a roster of units from a CSV file or a workbook."""

import re
from typing import Any

from deadground.errors import MapError, located
from deadground.formats.exchange.job import USUAL_TABLE, ImportJob
from deadground.formats.files import read_bytes
from deadground.formats.roster.columns import NUMERIC, RosterColumn, column_for
from deadground.formats.roster.encoding import text_of
from deadground.formats.roster.everyday import settle_words
from deadground.formats.roster.forces import MAX_BYTES, RosterEntry, muster
from deadground.formats.roster.spreadsheet import Numbers, Row, Sheet, read_sheet
from deadground.formats.roster.workbook import is_workbook, sheets_of
from deadground.limits import MAX_UNITS
from deadground.model.board import Board
from deadground.text.lengths import Scale
from deadground.text.words import choose, quoted

_TOTAL = re.compile(r"(\w+ |sub-?)?(totals?|sum)( points| pts| cost)?:?", re.IGNORECASE)
# Such as "3 x Rifle squad" or "Sherman x2", but not "4x4 truck" or "Truck 6 x 6".
_COUNTED = re.compile(r"(\d{1,3}) ?[x×] (\D.*)|(.*[^\d\s]) \(?[x×] ?(\d{1,3})\)?")
_FORMATION = re.compile(
    r"\b(platoon|company|coy|troop|squadron|battery|battalion|regiment|brigade|division|detachment|force|group"
    r"|reserves|zug|kompanie)\b|:$",
    re.IGNORECASE,
)
# A company's name may stand over a platoon's. More names in a row than this are units.
_MOST_HEADINGS = 2


def read(job: ImportJob) -> Board:
    content = read_bytes(job.path, MAX_BYTES)
    if not content.strip():
        raise MapError("is empty")
    sheet = _from_workbook(job, content) if is_workbook(content) else _table_in(text_of(job, content))
    if sheet is None:
        raise MapError(
            "is not a roster: it has no header row with columns such as name, side, type, x and y, "
            'nor the lines of an army list, such as "Rifles (100 points)"'
        )
    job.summary.skip("row above the header", "taken as a title", len(sheet.above))
    entries = _entries(job, sheet, _columns(job, sheet))
    if not entries:
        raise MapError("has a header but no units")
    return muster(job, entries)


def _table_in(text: str) -> Sheet | None:
    return read_sheet(text, lambda cell: column_for(cell) is not None, MAX_UNITS)


def _from_workbook(job: ImportJob, content: bytes) -> Sheet | None:
    """The sheet that was asked for, or else the first of those with the most known headings."""
    job.fit.idle.add("encoding")
    texts = sheets_of(content)
    tables = {}
    for name in [choose(job.options.sheet, texts, "sheet")] if job.options.sheet else texts:
        with located(f"sheet {quoted(name)}"):
            if table := _table_in(texts[name]):
                tables[name] = table
    if not tables:
        return None
    best = max(
        tables, key=lambda name: sum(column_for(cell) is not None for cell in tables[name].header.cells)
    )
    if len(texts) == 1:
        job.fit.idle.add("sheet")
    elif not job.options.sheet:
        job.summary.assume(f"The units are on the sheet {quoted(best)} (--sheet).")
        for name in (name for name in texts if name != best):
            job.summary.skip(f"sheet {quoted(name)}", "one sheet is read at a time")
    return tables[best]


def _columns(job: ImportJob, sheet: Sheet) -> dict[int, RosterColumn]:
    columns: dict[int, RosterColumn] = {}
    own_names = {
        column.field for cell in sheet.header.cells if (column := column_for(cell)) and column.is_own_name
    }
    for index, heading in enumerate(sheet.header.cells):
        column = column_for(heading)
        if column and column.field == "notes":
            columns[index] = column
        elif column and column.field in own_names and not column.is_own_name:
            job.summary.skip(
                f"column {quoted(heading)}", f"the column {quoted(column.field)} is read instead"
            )
        elif column:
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


def _entries(job: ImportJob, sheet: Sheet, columns: dict[int, RosterColumn]) -> list[RosterEntry]:
    header = sheet.header.cells
    for row in sheet.rows:
        if any(row.cells[len(header) :]):
            raise MapError(
                f"line {row.line}: has more cells than the header; "
                f"put quotes round any cell that holds {quoted(sheet.delimiter)}"
            )
    numeric = [index for index, column in columns.items() if column.field in NUMERIC]
    cells = (row.cells[index] for row in sheet.rows for index in numeric if index < len(row.cells))
    numbers = Numbers(sheet.delimiter, cells)
    headings = _heading_lines(sheet.rows, columns)
    scale = Scale((job.into or Board(size=USUAL_TABLE)).metres_per_inch)
    entries: list[RosterEntry] = []
    inherited: dict[str, str] = {}
    for done, row in enumerate(sheet.rows):
        job.progress(0.8 * done / len(sheet.rows), "Reading units")
        first, *others = filter(None, row.cells)
        column = columns.get(row.cells.index(first))
        is_comment = first.startswith("# ") or (not others and first.startswith(("#", "//", "```")))
        is_total = _TOTAL.fullmatch(first)
        is_heading = row.line in headings and re.search(r"\w", first) and not first.startswith("`")
        is_stray = len(row.cells) == 1 < len(header) - 2
        if [cell.casefold() for cell in row.cells] == [cell.casefold() for cell in header]:
            job.summary.skip("row", "it repeats the header")
        elif is_comment or is_total or (is_stray and not is_heading):
            job.summary.skip(f"row {quoted(first)}", "taken as a note or a total")
            if is_total:
                inherited.pop("group", None)
        elif is_heading:
            field = "side" if column and column.field == "side" else "group"
            inherited = {"side": first} if field == "side" else inherited | {"group": first}
            job.summary.assume(f"The row {quoted(first)} is a heading: the {field} of the units under it.")
        else:
            with located(place := f"line {row.line}"):
                if fields := _fields(job, row, columns, numbers, scale):
                    entries.append(_entry(place, inherited | fields))
                else:
                    job.summary.skip("row", "it says nothing about a unit")
    return entries


def _heading_lines(rows: list[Row], columns: dict[int, RosterColumn]) -> set[int]:
    """Rows of one cell that head the units under them, rather than being a unit that has only a name.

    One must be named like a formation, or be in the side column, or be in a table that opens with a heading.
    """
    found: set[int] = set()
    run: list[Row] = []

    def filled(row: Row) -> set[str]:
        return {column.field for index, column in columns.items() if any(row.cells[index : index + 1])}

    for row in rows:
        first, *others = filter(None, row.cells)
        if not others and not _TOTAL.fullmatch(first):
            run.append(row)
            continue
        if others and 0 < len(run) <= _MOST_HEADINGS and filled(row) & {"side", "type", "quantity", "points"}:
            is_habit = len(others) > 1 and (run[0] is rows[0] or rows[0].line in found)
            found.update(
                lone.line
                for lone in run
                if is_habit or filled(lone) == {"side"} or _FORMATION.search("".join(lone.cells))
            )
        run = []
    return found


def _fields(
    job: ImportJob, row: Row, columns: dict[int, RosterColumn], numbers: Numbers, scale: Scale
) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for index, column in columns.items():
        cell = row.cells[index] if index < len(row.cells) else ""
        name, dot, inner = column.field.partition(":")[0].partition(".")
        try:
            with located(f"column {quoted(column.heading)}"):
                value = column.value(cell, numbers, scale)
        except MapError:
            if not column.may_be_worded(cell):
                raise
            why = "it gives no one number, so the usual value stands and the words are kept as a note"
            job.summary.skip(f"cell {quoted(cell)} under {quoted(column.heading)}", why)
            name = "notes"
            dot = ""
            value = f"{column.heading}: {cell}"
        if value is None:
            continue
        if dot:
            fields.setdefault(name, {})[inner] = value
        elif name == "notes" and name in fields:
            fields[name] += f"; {value}"
        else:
            fields[name] = fields.get(name, []) + value if isinstance(value, list) else value
    if ("x" in fields) != ("y" in fields):
        raise MapError(f"{'y' if 'x' in fields else 'x'} is missing; give both x and y, or neither")
    if "x" in fields:
        fields["at"] = [fields.pop("x"), fields.pop("y")]
    settle_words(fields, job.summary)
    return fields


def _entry(place: str, fields: dict[str, Any]) -> RosterEntry:
    count = fields.pop("quantity", None)
    if count is None and (counted := _COUNTED.fullmatch(fields.get("name", "")[:200])):
        count = int(counted[1] or counted[4])
        fields["name"] = counted[2] or counted[3]
    if count is not None and (count < 0 or count % 1):
        raise MapError(f"the quantity must be a whole number, not {count:g}")
    group = fields.pop("group", None)
    return RosterEntry(place, fields, 1 if count is None else int(count), (group, 0) if group else None)
