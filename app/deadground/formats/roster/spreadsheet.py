"""A table as spreadsheets save it: any delimiter, a title above the header, and local number formats."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

from deadground.errors import MapError
from deadground.formats.exchange.summary import plain_line
from deadground.text.numbers import decimal_mark, with_decimal_point

_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 50
_INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\u200e\u200f\u2060\x1a"))
_DIGITS = re.compile(r"\d+(?:[.,]\d+|[ '’]\d{3}(?!\d))*(?:e[-+]?\d{1,2}\b)?", re.IGNORECASE)


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    delimiter: str
    above: list[Row]
    header: Row
    rows: list[Row]


def read_sheet(text: str, is_heading: Callable[[str], bool], most_rows: int) -> Sheet | None:
    """The table under the row with the most known headings, without empty rows. None if no row has any."""
    text = re.sub(r"\A\s*\"?sep=.\"?", "", text.translate(_INVISIBLE), flags=re.IGNORECASE)
    best = 0
    delimiter = ""
    start = 0
    for candidate in _DELIMITERS:
        for row in islice(_rows(text, candidate, strict=False), _HEADER_WITHIN):
            if (known := len(set(filter(is_heading, row.cells)))) > best:
                best = known
                delimiter = candidate
                start = row.line
    if not best:
        return None
    rows = list(islice(_rows(text, delimiter), most_rows + _HEADER_WITHIN + 1))
    index = next(index for index, row in enumerate(rows) if row.line >= start)
    if len(rows) - index - 1 > most_rows:
        raise MapError(f"has too many rows (the limit is {most_rows:,})")
    return Sheet(delimiter, rows[:index], rows[index], rows[index + 1 :])


def _rows(text: str, delimiter: str, *, strict: bool = True) -> Iterator[Row]:
    # An open quote would swallow this last line, which is how it is noticed.
    reader = csv.reader(
        io.StringIO(text + "\n\x1a", newline=None), delimiter=delimiter, skipinitialspace=True
    )
    line = 1
    try:
        for cells in reader:
            if cells == ["\x1a"]:
                return
            if strict and cells and cells[-1].endswith("\x1a"):
                raise csv.Error
            if any(tidy := [_tidy(cell) for cell in cells]):
                yield Row(line, tidy)
            line = reader.line_num + 1
    except csv.Error:
        if strict:
            raise MapError(f'line {line}: a quote (") is never closed') from None


def _tidy(cell: str) -> str:
    text = plain_line(cell)
    # A spreadsheet's way to keep a cell as text.
    return text[2:-1] if re.fullmatch('="[^"]*"', text) else text


class Numbers:
    """Reads a sheet's numbers, taking the decimal mark from the unambiguous ones."""

    def __init__(self, delimiter: str, cells: Iterable[str]) -> None:
        marks = {decimal_mark(digits) for cell in cells for digits in _DIGITS.findall(cell)} - {""}
        if len(marks) == 1:
            self._marks = (",", ".") if "," in marks else (".", ",")
        else:
            self._marks = ("" if delimiter == ";" else ".", "")

    def plain(self, cell: str) -> str:
        """The cell with decimal points and no grouping in its numbers."""
        text = cell.replace("−", "-").removeprefix("'")
        return _DIGITS.sub(lambda digits: with_decimal_point(digits[0], *self._marks), text)
