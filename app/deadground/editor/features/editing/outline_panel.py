"""A searchable list of everything on the map."""

from typing import Any

from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QLineEdit, QListView

from deadground.editor.scene.swatch_icon import swatch_icon
from deadground.editor.shell.panel import Panel
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.icons import icon
from deadground.model.board import Board, Thing
from deadground.model.edits.transforms import bounds_of, centre_of
from deadground.model.terrain import Piece
from deadground.text.words import spoken

_UNIT_ICONS = {"infantry": "account", "heavy-weapon": "target", "vehicle": "truck", "afv": "tank"}
_ROOT = QModelIndex()


def _described(board: Board, thing: Thing) -> str:
    if isinstance(thing, Piece):
        what = f"contour, level {thing.level}" if thing.is_contour else thing.kind
    else:
        what = f"{board.side(thing.side).name}, {spoken(thing.type)}"
    return f"{' '.join(thing.label.split())}  ·  {what}"


class _Things(QAbstractListModel):
    def __init__(self, parent: Panel) -> None:
        super().__init__(parent)
        self.things: list[Thing] = []
        self._board = parent.view.board
        self._icons: dict[object, QIcon] = {}
        self._view = parent.view

    def fill(self, board: Board, words: list[str]) -> None:
        things: list[Thing] = [*board.units, *board.terrain]
        if words:
            texts = (f"{_described(board, thing)} {thing.id}".casefold() for thing in things)
            things = [
                thing
                for thing, text in zip(things, texts, strict=True)
                if all(word in text for word in words)
            ]
        # Keeping the rows keeps the place that the list is scrolled to.
        if [thing.id for thing in things] == [thing.id for thing in self.things]:
            self.things, self._board = things, board
            self.dataChanged.emit(self.index(0), self.index(len(things) - 1))
        else:
            self.beginResetModel()
            self.things, self._board = things, board
            self.endResetModel()

    def rowCount(self, parent: QModelIndex | QPersistentModelIndex = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.things)

    def data(
        self, index: QModelIndex | QPersistentModelIndex, role: int = Qt.ItemDataRole.DisplayRole
    ) -> Any:
        thing = self.things[index.row()]
        if role == Qt.ItemDataRole.DisplayRole:
            return _described(self._board, thing)
        if role == Qt.ItemDataRole.DecorationRole:
            if thing.type not in self._icons:
                self._icons[thing.type] = (
                    swatch_icon(self._view, thing.type)
                    if isinstance(thing, Piece)
                    else icon(_UNIT_ICONS[thing.type])
                )
            return self._icons[thing.type]
        return None


class OutlinePanel(Panel):
    title = "Outline"
    modes = ("Draw",)

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.search = QLineEdit(placeholderText="Search by name, kind or side", clearButtonEnabled=True)
        self.search.setAccessibleName("Search")
        self.list = QListView(uniformItemSizes=True)
        self.list.setAccessibleName("Everything on the map")
        self.list.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._model = _Things(self)
        self.list.setModel(self._model)
        self._shown: tuple[Board | None, str] = (None, "")
        self._is_following = False
        self.search.textChanged.connect(self.refresh)
        self.list.selectionModel().selectionChanged.connect(self._select)
        self.list.doubleClicked.connect(self._zoom)
        self.column.addWidget(self.search)
        self.column.addWidget(self.list)

    def refresh(self) -> None:
        board, text = self.view.board, self.search.text()
        self._is_following = True
        if self._shown[0] is not board or self._shown[1] != text:
            self._shown = board, text
            self._model.fill(board, text.casefold().split())
        selected = set(self.view.selection)
        if selected != set(self._chosen()):
            rows = QItemSelection()
            for row, thing in enumerate(self._model.things):
                if thing.id in selected:
                    rows.select(self._model.index(row), self._model.index(row))
            self.list.selectionModel().select(rows, QItemSelectionModel.SelectionFlag.ClearAndSelect)
            if not rows.isEmpty():
                self.list.scrollTo(rows.first().topLeft())
        self._is_following = False

    def _chosen(self) -> list[str]:
        return [self._model.things[index.row()].id for index in self.list.selectionModel().selectedIndexes()]

    def _select(self) -> None:
        if not self._is_following:
            self.view.select(self._chosen())
            if selected := self.view.selected:
                self.bench.canvas.reveal(centre_of(selected))

    def _zoom(self, index: QModelIndex) -> None:
        self.bench.canvas.zoom_to(bounds_of([self._model.things[index.row()]]))
