"""A table over a list of results. Cells are put into words only when shown, so it can be very long."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QTreeView

from deadground.editor.features.checking.verdict_icons import verdict_icon
from deadground.editor.widgets.messages import plain_tip

ModelIndex = QModelIndex | QPersistentModelIndex

_WIDEST_COLUMN = 260
_ROOT = QModelIndex()


class TableColumn(NamedTuple):
    """`order` is what it sorts by, if not its text. `icon` gives a word for `verdict_icon`, or none.

    `tip` is shown under the pointer, if not its text.
    """

    title: str
    text: Callable[[Any], str]
    order: Callable[[Any], Any] | None = None
    icon: Callable[[Any], str] | None = None
    is_number: bool = False
    tip: Callable[[Any], str] | None = None


class _Model(QAbstractTableModel):
    def __init__(self, table: "Table") -> None:
        super().__init__(table)
        self.columns: Sequence[TableColumn] = ()
        self.rows: list[Any] = []
        self.is_stale = False
        self._table = table

    def rowCount(self, parent: ModelIndex = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: ModelIndex = _ROOT) -> int:
        return len(self.columns)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if role == Qt.ItemDataRole.TextAlignmentRole:
            return self._alignment(section)
        return self.columns[section].title if role == Qt.ItemDataRole.DisplayRole else None

    def data(self, index: ModelIndex, role: int = 0) -> Any:
        row = self.rows[index.row()]
        column = self.columns[index.column()]
        if role == Qt.ItemDataRole.DisplayRole:
            return " ".join(column.text(row).split())
        if role == Qt.ItemDataRole.ForegroundRole and self.is_stale:
            return self._table.palette().placeholderText()
        if role == Qt.ItemDataRole.ToolTipRole and (text := (column.tip or column.text)(row)):
            return plain_tip(text)
        if role == Qt.ItemDataRole.DecorationRole and column.icon and (word := column.icon(row)):
            return verdict_icon(word)
        return self._alignment(index.column()) if role == Qt.ItemDataRole.TextAlignmentRole else None

    def _alignment(self, column: int) -> Qt.AlignmentFlag:
        side = Qt.AlignmentFlag.AlignHCenter if self.columns[column].is_number else Qt.AlignmentFlag.AlignLeft
        return side | Qt.AlignmentFlag.AlignVCenter


class Table(QTreeView):
    """`chosen` carries a row that was clicked, or reached with the keys."""

    chosen = Signal(object)

    def __init__(self, name: str, *, sorts: bool = False) -> None:
        super().__init__()
        self._model = _Model(self)
        self._given: list[Any] = []
        self._place = (-1, 0)
        self.note = ""
        self.setModel(self._model)
        self.setAccessibleName(name)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAlternatingRowColors(True)
        self.setAllColumnsShowFocus(True)
        self.setMinimumHeight(70)
        header = self.header()
        header.setResizeContentsPrecision(60)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSectionsClickable(sorts)
        header.setSortIndicatorShown(sorts)
        header.sortIndicatorChanged.connect(lambda: self._fill(self._model.columns))
        self.clicked.connect(self._choose)
        self.activated.connect(self._choose)

    @property
    def rows(self) -> list[Any]:
        return self._model.rows

    @property
    def current(self) -> Any:
        index = self.currentIndex()
        return self.rows[index.row()] if index.isValid() and self.selectionModel().hasSelection() else None

    def display(
        self, columns: Sequence[TableColumn], rows: list[Any], note: str = "", *, is_stale: bool = False
    ) -> None:
        """`note` stands in for the rows if there are none. The current row is kept after a recheck."""
        self.note = note
        self._model.is_stale = is_stale
        self.viewport().update()
        if rows != self._given or [one.title for one in columns] != [
            one.title for one in self._model.columns
        ]:
            self._given = rows
            self._fill(columns)

    def select_row(self, number: int) -> None:
        self.setCurrentIndex(self._model.index(min(number, len(self.rows) - 1), 0))

    def _fill(self, columns: Sequence[TableColumn]) -> None:
        if self.rows:
            self._place = (
                -1 if self.current is None else self.currentIndex().row(),
                self.verticalScrollBar().value(),
            )
        header = self.header()
        rows = self._given
        if 0 <= header.sortIndicatorSection() < len(columns):
            column = columns[header.sortIndicatorSection()]
            order = column.order or (lambda row: column.text(row).casefold())
            rows = sorted(
                rows, key=order, reverse=header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
            )
        self._model.beginResetModel()
        self._model.columns = columns
        self._model.rows = rows
        self._model.endResetModel()
        # Numbers are centred, and would drift away from their neighbours.
        header.setStretchLastSection(not (columns and columns[-1].is_number))
        if rows:
            self._fit_columns()
            self.select_row(self._place[0])
            self.verticalScrollBar().setValue(self._place[1])

    def _fit_columns(self) -> None:
        wanted = [
            max(self.sizeHintForColumn(number), self.header().sectionSizeHint(number)) + 12
            for number in range(len(self._model.columns))
        ]
        do_all_fit = sum(wanted) <= self.viewport().width()
        for number, width in enumerate(wanted):
            limit = width if do_all_fit else max(_WIDEST_COLUMN, self.width() // 2)
            self.setColumnWidth(number, min(width, limit))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        # A page is filled before it is first laid out.
        if self.rows and event.size().width() != event.oldSize().width():
            self._fit_columns()

    def _choose(self, index: ModelIndex) -> None:
        if index.isValid():
            self.chosen.emit(self.rows[index.row()])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex().row()
        super().keyPressEvent(event)
        if self.currentIndex().row() != before:
            self._choose(self.currentIndex())

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.rows:
            with QPainter(self.viewport()) as painter:
                painter.setPen(self.palette().placeholderText().color())
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.viewport().rect().adjusted(20, 0, -20, 0), flags, self.note)
