"""A searchable list of everything on the map."""

from collections import Counter
from typing import Any

from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    QRect,
    Qt,
    Signal,
)
from PySide6.QtGui import QIcon, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QLineEdit, QListView, QStyledItemDelegate, QStyleOptionViewItem

from deadground.editor.features.editing.outline_rows import OutlineRow, described, rows_of, whole_named
from deadground.editor.scene.swatch_icon import swatch_icon
from deadground.editor.shell.panel import Panel
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.icons import icon
from deadground.editor.widgets.layouts import fill
from deadground.model.board import Board
from deadground.model.edits.transforms import bounds_of, centre_of
from deadground.model.terrain.pieces import Piece

_UNIT_ICONS = {"infantry": "account", "heavy-weapon": "target", "vehicle": "truck", "afv": "tank"}
_ROOT = QModelIndex()


_Index = QModelIndex | QPersistentModelIndex
# In pixels: the column that holds a heading's arrow, and how far what is under it is set in.
_INDENT = 16


class _Rows(QAbstractListModel):
    """A flat list, since a tree view asks about every row and a map may have 100,000."""

    def __init__(self, parent: Panel) -> None:
        super().__init__(parent)
        self.rows: list[OutlineRow] = []
        self.has_headings = False
        self._board = parent.view.board
        self._icons: dict[object, QIcon] = {}
        self._view = parent.view

    def fill(self, board: Board, rows: list[OutlineRow]) -> None:
        self.has_headings = any(row.is_heading for row in rows)
        # Keeping the rows keeps the place that the list is scrolled to.
        if [row.key for row in rows] == [row.key for row in self.rows]:
            self.rows = rows
            self._board = board
            self.dataChanged.emit(self.index(0), self.index(len(rows) - 1))
        else:
            self.beginResetModel()
            self.rows = rows
            self._board = board
            self.endResetModel()

    def rowCount(self, parent: _Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def data(self, index: _Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        row = self.rows[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return described(self._board, row)
        if role == Qt.ItemDataRole.DecorationRole:
            thing = row.things[0]
            if not isinstance(thing, Piece):
                return icon("account-group" if row.is_heading and thing.is_foot else _UNIT_ICONS[thing.type])
            if thing.type not in self._icons:
                self._icons[thing.type] = swatch_icon(self._view, thing.type)
            return self._icons[thing.type]
        return None


class _Nesting(QStyledItemDelegate):
    def __init__(self, rows: _Rows) -> None:
        super().__init__(rows)
        self._rows = rows

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: _Index) -> None:
        row = self._rows.rows[index.row()]
        inner = QStyleOptionViewItem(option)
        depth = self._rows.has_headings + (row.whole is not None and not row.is_heading)
        inner.rect = option.rect.adjusted(depth * _INDENT, 0, 0, 0)
        super().paint(painter, inner, index)
        if row.is_heading:
            arrow = QRect(option.rect.left(), option.rect.center().y() - _INDENT // 2, _INDENT, _INDENT)
            icon("chevron-down" if row.is_open else "chevron-right").paint(painter, arrow)


class _NestedList(QListView):
    # The row, and whether to open it; None to change it.
    folded = Signal(int, object)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        model = self.model()
        row = self.indexAt(event.position().toPoint()).row()
        if (
            row >= 0
            and event.position().x() < _INDENT
            and isinstance(model, _Rows)
            and model.rows[row].is_heading
        ):
            self.folded.emit(row, None)
        else:
            super().mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right) and self.currentIndex().isValid():
            self.folded.emit(self.currentIndex().row(), event.key() == Qt.Key.Key_Right)
        else:
            super().keyPressEvent(event)


class OutlinePanel(Panel):
    title = "Outline"
    modes = ("Draw",)

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.search = QLineEdit(placeholderText="Search by name, kind or side", clearButtonEnabled=True)
        self.search.setAccessibleName("Search")
        self.list = _NestedList(uniformItemSizes=True)
        self.list.setAccessibleName("Everything on the map")
        self.list.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._model = _Rows(self)
        self.list.setModel(self._model)
        self.list.setItemDelegate(_Nesting(self._model))
        self.list.folded.connect(self._fold)
        self._opened: frozenset[str] = frozenset()
        self._followed: set[str] = set()
        self._shown: tuple[Board | None, str, frozenset[str]] = (None, "", self._opened)
        self._is_following = False
        self.search.textChanged.connect(self.refresh)
        self.list.selectionModel().selectionChanged.connect(self._select)
        self.list.doubleClicked.connect(self._zoom)
        fill(self.column, self.search, self.list)

    def refresh(self) -> None:
        board = self.view.board
        text = self.search.text()
        selected = set(self.view.selection)
        self._is_following = True
        if selected != self._followed:
            self._followed = selected
            self._opened |= self._partly_selected()
        if self._shown[0] is not board or self._shown[1:] != (text, self._opened):
            self._shown = board, text, self._opened
            self._model.fill(board, list(rows_of(board, text.casefold().split(), self._opened)))
        if selected != set(self._chosen()):
            self._show_selection(selected)
        self._is_following = False

    def _partly_selected(self) -> set[str]:
        """The groups and ruins that must be open for the selection to show."""
        counts = Counter(filter(None, map(whole_named, self.view.selected)))
        sizes = Counter(map(whole_named, self.view.board.things.values())) if counts else counts
        return {whole for whole, count in counts.items() if count < sizes[whole]}

    def _show_selection(self, selected: set[str]) -> None:
        rows = QItemSelection()
        for number, row in enumerate(self._model.rows):
            if all(thing.id in selected for thing in row.things):
                rows.select(self._model.index(number), self._model.index(number))
        self.list.selectionModel().select(rows, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        if not rows.isEmpty():
            self.list.scrollTo(rows.first().topLeft())

    def _fold(self, number: int, opens: bool | None) -> None:
        if whole := self._model.rows[number].whole:
            heading = next(place for place, row in enumerate(self._model.rows) if row.whole == whole)
            opens = whole not in self._opened if opens is None else opens
            self._opened = self._opened | {whole} if opens else self._opened - {whole}
            scrolled = self.list.verticalScrollBar().value()
            self.refresh()
            flag = QItemSelectionModel.SelectionFlag.NoUpdate
            self.list.selectionModel().setCurrentIndex(self._model.index(heading), flag)
            self.list.doItemsLayout()
            self.list.verticalScrollBar().setValue(scrolled)

    def _chosen(self) -> list[str]:
        rows = (self._model.rows[index.row()] for index in self.list.selectionModel().selectedIndexes())
        return [thing.id for row in rows for thing in row.things]

    def _select(self) -> None:
        if not self._is_following:
            self.view.select(self._chosen())
            if selected := self.view.selected:
                self.bench.canvas.reveal(centre_of(selected))

    def _zoom(self, index: QModelIndex) -> None:
        self.bench.canvas.zoom_to(bounds_of(self._model.rows[index.row()].things))
