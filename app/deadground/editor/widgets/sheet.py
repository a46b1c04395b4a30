"""A small spreadsheet of text."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QSignalBlocker, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractItemDelegate,
    QAbstractItemView,
    QAbstractScrollArea,
    QApplication,
    QCompleter,
    QHeaderView,
    QLineEdit,
    QMenu,
    QSizePolicy,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from deadground.editor.widgets.messages import plain_tip
from deadground.limits import MAX_TEXT
from deadground.text.words import some_of

_WRONG = (QColor("#ffd9d2"), QColor("#7a1508"))
_ROW_HEIGHT = 23
_LEAST_WIDTH = 62
_MOST_LISTED = 40


class _Suggesting(QStyledItemDelegate):
    def __init__(self, parent: QWidget, suggest: Callable[[int], Sequence[str]]) -> None:
        super().__init__(parent)
        self._suggest = suggest

    def createEditor(
        self, parent: QWidget, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> QWidget:
        editor = QLineEdit(parent, maxLength=MAX_TEXT)
        editor.setStyleSheet("padding: 0; border-radius: 0")
        if words := self._suggest(index.column()):
            # In line, since a list that pops up swallows quick typing. A whole word must beat a longer one.
            completer = QCompleter(sorted(words, key=len), editor)
            completer.setCompletionMode(QCompleter.CompletionMode.InlineCompletion)
            completer.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
            editor.setCompleter(completer)
        return editor


class SheetView(QTableWidget):
    """It always has a blank row to type in. `pasted` carries the clipboard's text, and `suggest` gives
    the words that suit a column.

    With `headings` its columns are fixed. With `labels` instead, its first row is its headings: those, then
    the user's own, with a blank column to type in.
    """

    edited = Signal()
    pasted = Signal(str)

    def __init__(
        self,
        name: str,
        suggest: Callable[[int], Sequence[str]],
        *,
        headings: Sequence[str] = (),
        labels: Sequence[str] = (),
    ) -> None:
        super().__init__(0, len(headings))
        self._labels = labels
        self._suggest = suggest
        self._wrong: tuple[int, int] | None = None
        self.setAccessibleName(name)
        self.setItemDelegate(_Suggesting(self, suggest))
        self.setHorizontalHeaderLabels(list(headings))
        self.setSelectionMode(QAbstractItemView.SelectionMode.ContiguousSelection)
        self.setSizeAdjustPolicy(QAbstractScrollArea.SizeAdjustPolicy.AdjustToContents)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(_ROW_HEIGHT)
        across = self.horizontalHeader()
        across.setVisible(bool(headings))
        across.setMinimumSectionSize(_LEAST_WIDTH)
        across.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(
            lambda at: self._menu().popup(self.viewport().mapToGlobal(at))
        )
        self.itemChanged.connect(lambda: self.change(self.cells))

    @property
    def cells(self) -> list[list[str]]:
        return [
            [item.text() if (item := self.item(row, column)) else "" for column in range(self.columnCount())]
            for row in range(self.rowCount())
        ]

    def display(self, cells: Sequence[Sequence[str]]) -> None:
        filled = {
            (row, column): text
            for row, texts in enumerate(cells)
            for column, text in enumerate(texts)
            if text
        } | {(0, column): text for column, text in enumerate(self._labels)}
        with QSignalBlocker(self):
            self.setRowCount(max((row for row, _ in filled), default=-1) + 2)
            if self._labels:
                self.setColumnCount(max(column for _, column in filled) + 2)
            for row in range(self.rowCount()):
                for column in range(self.columnCount()):
                    self._item_at(row, column).setText(filled.get((row, column), ""))
        self.updateGeometry()

    def _item_at(self, row: int, column: int) -> QTableWidgetItem:
        if item := self.item(row, column):
            return item
        self.setItem(row, column, item := QTableWidgetItem())
        if (words := self._suggest(column)) and (row or not self._labels):
            item.setToolTip(plain_tip(f"Such as {some_of(words, _MOST_LISTED)}"))
        if self._labels and column >= len(self._labels):
            item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
        if self._labels and not row:
            font = self.font()
            font.setBold(True)
            item.setFont(font)
            if column < len(self._labels):
                item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
        return item

    def change(self, cells: Sequence[Sequence[str]]) -> None:
        """As if the user had typed them."""
        self.display(cells)
        self.edited.emit()

    def put(self, block: Sequence[Sequence[str]]) -> None:
        """Lay these cells over the sheet, from the top left of the selection."""
        chosen = self.selectedRanges()
        top = chosen[0].topRow() if chosen else 0
        left = chosen[0].leftColumn() if chosen else 0
        cells = self.cells
        cells += [[""] * self.columnCount() for _ in block]
        for row, texts in enumerate(block, top):
            cells[row][left : left + len(texts)] = texts
        self.change(cells)

    def mark(self, cell: tuple[int, int] | None) -> None:
        """Show that one cell is wrong, or that none is."""
        with QSignalBlocker(self):
            for at, (back, ink) in ((self._wrong, (QBrush(), QBrush())), (cell, _WRONG)):
                if at and (item := self.item(*at)):
                    item.setBackground(back)
                    item.setForeground(ink)
        self._wrong = cell

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self._paste()
        elif event.matches(QKeySequence.StandardKey.Copy):
            self._copy()
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self._clear()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            # It never goes on to the dialog's OK.
            if self.state() != QAbstractItemView.State.EditingState:
                self._next_row()
        else:
            super().keyPressEvent(event)

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache:
            self._next_row()

    def _next_row(self) -> None:
        self.setCurrentCell(min(self.currentRow() + 1, self.rowCount() - 1), 0)

    def _paste(self) -> None:
        self.pasted.emit(QApplication.clipboard().text())

    def _copy(self) -> None:
        for chosen in self.selectedRanges():
            rows = self.cells[chosen.topRow() : chosen.bottomRow() + 1]
            lines = ("\t".join(row[chosen.leftColumn() : chosen.rightColumn() + 1]) for row in rows)
            QApplication.clipboard().setText("\n".join(lines))

    def _clear(self) -> None:
        cells = self.cells
        for index in self.selectedIndexes():
            cells[index.row()][index.column()] = ""
        self.change(cells)

    def _menu(self) -> QMenu:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction("Copy", self._copy)
        menu.addAction("Paste", self._paste)
        cells = self.cells
        row = self.currentRow()
        column = self.currentColumn()
        if row >= bool(self._labels):
            menu.addAction("Insert a row", lambda: self.change([*cells[:row], [], *cells[row:]]))
            menu.addAction("Remove this row", lambda: self.change([*cells[:row], *cells[row + 1 :]]))
        if self._labels and column >= len(self._labels):
            wider = [[*texts[:column], "", *texts[column:]] for texts in cells]
            narrower = [[*texts[:column], *texts[column + 1 :]] for texts in cells]
            menu.addAction("Insert a column", lambda: self.change(wider))
            menu.addAction("Remove this column", lambda: self.change(narrower))
        return menu
