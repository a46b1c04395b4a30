"""Reads the sheets of an Excel or OpenDocument workbook as CSV text."""

import csv
import io
import re
import zipfile
import zlib

from deadground.errors import MapError

_MAX_UNPACKED = 128 * 1024 * 1024
_MAX_CELLS = 5_000_000
_FILLED_CELL = re.compile(rb'<(?:\w+:)?c [^<>]*?\br="([A-Z]+)(\d{1,12})"[^<>]*(?<!/)>')
_ODS_TAG = re.compile(rb"<table:(table|table-row|(?:covered-)?table-cell)(?=[\s/>])([^<>]*)>")
_REPEATED = re.compile(rb"-repeated=.(\d{1,12})")
_DAMAGED = "is not an Excel or OpenDocument workbook, or is damaged or has a password"
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)


def is_workbook(content: bytes) -> bool:
    return content.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0"))


def sheets_of(content: bytes) -> dict[str, str]:
    """Each visible sheet that has any cells, by name. A line of the text is a row of the sheet."""
    from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

    try:
        if content.startswith(b"PK"):
            _require_modest(content)
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible]
        tables = {name: book.get_sheet_by_name(name).to_python(skip_empty_area=False) for name in names}
    except MapError:
        raise
    except (CalamineError, *ZIP_ERRORS):
        raise MapError(_DAMAGED) from None
    texts = {}
    for name, rows in tables.items():
        text = io.StringIO()
        csv.writer(text).writerows(map(_cell_text, row) if set(row) != {""} else () for row in rows)
        texts[name] = text.getvalue()
    return {name: text for name, text in texts.items() if text}


def _require_modest(content: bytes) -> None:
    """The library holds every cell up to the last filled one, and aborts if that exhausts memory."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > _MAX_UNPACKED:
            raise MapError(f"is too large when unpacked (the limit is {_MAX_UNPACKED // 2**20} MB)")
        for name in (name for name in archive.namelist() if name.endswith(".xml")):
            content = archive.read(name)
            columns, rows = _ods_extent(content) if name == "content.xml" else _xlsx_extent(content)
            if columns * rows > _MAX_CELLS:
                raise MapError(
                    f"has cells as far out as column {columns:,}, row {rows:,}; delete the stray ones"
                )


def _xlsx_extent(sheet: bytes) -> tuple[int, int]:
    """The last column and the last row that hold anything."""
    cells = _FILLED_CELL.findall(sheet)
    letters = max((column for column, _ in cells), key=lambda it: (len(it), it), default=b"")
    columns = sum((letter - 64) * 26**power for power, letter in enumerate(letters[::-1][:4]))
    return columns, max((int(row) for _, row in cells), default=0)


def _ods_extent(content: bytes) -> tuple[int, int]:
    """The same, for a format whose cells have no addresses, but repeat."""
    columns = rows = column = row = 0
    for found in _ODS_TAG.finditer(content):
        tag, attributes = found.groups()
        count = int(repeated[1]) if (repeated := _REPEATED.search(attributes)) else 1
        if tag == b"table":
            row = 0
        elif tag == b"table-row":
            column = 0
            row = row + count
        else:
            column += count
            if b"value" in attributes:
                columns = max(columns, column)
                rows = max(rows, row)
    return columns, rows


def _cell_text(value: object) -> str:
    if not isinstance(value, float):
        return " ".join(str(value).split())
    # 1.125 as text could be taken for a grouped thousand.
    return re.sub(r"\.\d{3}$", r"\g<0>0", f"{value:.15g}")
