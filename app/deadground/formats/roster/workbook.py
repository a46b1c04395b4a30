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
        csv.writer(text).writerows(map(_cell_text, row) for row in rows)
        texts[name] = text.getvalue()
    return {name: text for name, text in texts.items() if text}


def _require_modest(content: bytes) -> None:
    """The library holds every cell up to the last filled one, and aborts if that exhausts memory."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > _MAX_UNPACKED:
            raise MapError(f"is too large when unpacked (the limit is {_MAX_UNPACKED // 2**20} MB)")
        for name in (name for name in archive.namelist() if name.endswith(".xml")):
            cells = _FILLED_CELL.findall(archive.read(name))
            letters = max((column for column, _ in cells), key=lambda it: (len(it), it), default=b"")
            columns = sum((letter - 64) * 26**power for power, letter in enumerate(letters[::-1][:4]))
            rows = max((int(row) for _, row in cells), default=0)
            if columns * rows > _MAX_CELLS:
                raise MapError(f"has cells as far out as {letters[:4].decode()}{rows}; delete the stray ones")


def _cell_text(value: object) -> str:
    if not isinstance(value, float):
        return " ".join(str(value).split())
    # 1.125 as text could be taken for a grouped thousand.
    return re.sub(r"\.\d{3}$", r"\g<0>0", f"{value:.15g}")
