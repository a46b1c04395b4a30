"""Makes a document that Qt has read from Markdown pleasant to read, in the palette's colours."""

import re
from collections.abc import Iterator

from PySide6.QtGui import (
    QColor,
    QFontDatabase,
    QPalette,
    QTextBlock,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTextFrameFormat,
    QTextTable,
)

from deadground.render.theme import mixed

# In pixels.
MARGIN = 22
_TEXT = 15
_CODE = 13
_HEADINGS = {1: 28, 2: 20, 3: 16}
_LINKS_ON_LIGHT = "#1a5fa8"
_LINKS_ON_DARK = "#82b9f5"


def anchor_of(heading: str) -> str:
    """The name that follows # in a link to that heading."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def blocks_of(document: QTextDocument) -> Iterator[QTextBlock]:
    block = document.begin()
    while block.isValid():
        yield block
        block = block.next()


def runs_of(block: QTextBlock) -> Iterator[tuple[QTextCursor, QTextCharFormat]]:
    """Each stretch of one format, selected."""
    for run in block.textFormats():
        cursor = QTextCursor(block)
        cursor.setPosition(block.position() + run.start)
        cursor.setPosition(block.position() + run.start + run.length, QTextCursor.MoveMode.KeepAnchor)
        yield cursor, QTextCharFormat(run.format)


def typeset(document: QTextDocument, palette: QPalette) -> None:
    whole = QTextCursor(document)
    whole.beginEditBlock()
    document.setDocumentMargin(MARGIN)
    for block in blocks_of(document):
        _space(block, palette)
        _letter(block, palette)
    for frame in document.rootFrame().childFrames():
        if isinstance(frame, QTextTable):
            _rule(frame, palette)
    whole.endEditBlock()


def _shade(palette: QPalette, share: float) -> QColor:
    """The page's colour, that share of the way to the text's."""
    return mixed(palette.base().color(), palette.text().color(), share)


def _is_code(block: QTextBlock) -> bool:
    return block.isValid() and block.blockFormat().hasProperty(QTextFormat.Property.BlockCodeFence)


def _space(block: QTextBlock, palette: QPalette) -> None:
    cursor = QTextCursor(block)
    layout = block.blockFormat()
    above = 8
    below = 8
    if layout.headingLevel():
        above = 22 if block.position() else 0
    elif _is_code(block):
        above, below = (0 if _is_code(other) else 10 for other in (block.previous(), block.next()))
        layout.setBackground(_shade(palette, 0.06))
        layout.setNonBreakableLines(False)
    elif cursor.currentTable():
        above = 0
        below = 0
    elif block.textList():
        above = 4
        below = 4
    layout.setTopMargin(above)
    layout.setBottomMargin(below)
    if not _is_code(block):
        layout.setLineHeight(2, QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value)
    cursor.setBlockFormat(layout)


def _letter(block: QTextBlock, palette: QPalette) -> None:
    level = block.blockFormat().headingLevel()
    is_dark = palette.base().color().lightness() < palette.text().color().lightness()
    for cursor, style in list(runs_of(block)):
        is_code = _is_code(block) or style.fontFixedPitch()
        if is_code:
            fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont).family()
            style.setFontFamilies([fixed, "monospace"])
        if style.isAnchor():
            style.setForeground(QColor(_LINKS_ON_DARK if is_dark else _LINKS_ON_LIGHT))
        style.clearProperty(QTextFormat.Property.FontSizeAdjustment)
        style.clearProperty(QTextFormat.Property.FontPointSize)
        style.setProperty(
            QTextFormat.Property.FontPixelSize, _HEADINGS.get(level, _CODE if is_code else _TEXT)
        )
        cursor.setCharFormat(style)


def _rule(table: QTextTable, palette: QPalette) -> None:
    frame = table.format()
    frame.setBorderCollapse(True)
    frame.setBorder(1)
    # Rounding can make a table that fills the page a pixel too wide for it.
    frame.setRightMargin(3)
    frame.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
    frame.setBorderBrush(_shade(palette, 0.22))
    frame.setCellSpacing(0)
    frame.setCellPadding(5)
    frame.setTopMargin(8)
    frame.setBottomMargin(10)
    table.setFormat(frame)
    for column in range(table.columns()):
        cell = table.cellAt(0, column)
        style = cell.format()
        style.setBackground(_shade(palette, 0.08))
        cell.setFormat(style)
