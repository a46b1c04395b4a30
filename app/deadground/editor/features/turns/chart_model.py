"""The chart of first contact, as a table: a row for each unit, and a column for each turn."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from deadground.analysis.knowledge.chart import ChartRow
from deadground.editor.widgets.messages import plain_tip
from deadground.model.board import Board
from deadground.model.turns.timeline import Timeline, turn_title
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.theme import DEFAULT_THEME, load_theme, with_alpha
from deadground.text.grammar import subject

Index = QModelIndex | QPersistentModelIndex
_Role = Qt.ItemDataRole
_ROOT = QModelIndex()


class ChartModel(QAbstractTableModel):
    """Under an opened row come the rows of its observers."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.game = Board(size=(1, 1))
        self._chart: list[ChartRow] = []
        self._opened: set[tuple[str, str]] = set()
        # For each row shown: the target that it belongs to, and the row itself.
        self.rows: list[tuple[ChartRow, ChartRow]] = []
        self.turn = 0

    def show(self, game: Board, chart: list[ChartRow]) -> None:
        self.beginResetModel()
        self.game = game
        self._chart = chart
        self.rows = [
            (target, row)
            for target in chart
            for row in (target, *(target.observers.values() if self._is_open(target) else ()))
        ]
        self.endResetModel()

    def _is_open(self, target: ChartRow) -> bool:
        return (target.side, target.name) in self._opened

    def toggle(self, row: int) -> None:
        target = self.rows[row][0]
        self._opened ^= {(target.side, target.name)}
        self.show(self.game, self._chart)

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() or not self.rows else len(self.game.turns) + 1

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Horizontal:
            if role == _Role.ToolTipRole:
                return plain_tip(turn_title(self.game, section))
            return (str(section) if section else "Start") if role == _Role.DisplayRole else None
        target, row = self.rows[section]
        if role == _Role.DisplayRole:
            mark = "   " if not row.observers else "▾" if self._is_open(row) else "▸"
            return f"{mark} {row.name[:30]}" if row is target else f"        by {row.name[:30]}"
        if role == _Role.DecorationRole and row is target:
            return load_theme(DEFAULT_THEME).side_colour(self.game, row.side)
        return None

    def data(self, index: Index, role: int = _Role.DisplayRole) -> Any:
        target, row = self.rows[index.row()]
        turn = index.column()
        cell = row.cells.get(turn)
        if role == _Role.DisplayRole:
            if cell and turn in row.passing:
                return f"({cell[0]})"
            return cell[0] if cell else "" if turn in target.on_table else "–"
        if role not in (_Role.ToolTipRole, _Role.AccessibleDescriptionRole):
            return None
        if cell is None:
            state = "unnoticed" if turn in target.on_table else "off the table"
            return plain_tip(f"{subject(target.name)('is')} {state}")
        units = Timeline.of(self.game).state(turn).units
        verb = subject(units[cell[1]].label)("sees" if cell[0] == "seen" else "hears")
        when = ", but only during the moves." if turn in row.passing else ". Click to see the line."
        return plain_tip(f"{verb} {units[cell[2]].label}{when}")


class ChartCells(QStyledItemDelegate):
    """Seen is filled and heard is outlined. The first turn of each is in bold, and a glimpse in brackets."""

    def __init__(self, model: ChartModel) -> None:
        super().__init__(model)
        self._model = model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row = self._model.rows[index.row()][1]
        turn = index.column()
        theme = load_theme(DEFAULT_THEME)
        cell = row.cells.get(turn)
        ink = option.palette.text().color()
        box = QRectF(option.rect)
        with saved_state(painter):
            if turn == self._model.turn:
                painter.fillRect(box, with_alpha(option.palette.accent().color(), 0.14))
            font = QFont(option.font)
            if cell:
                is_seen = cell[0] == "seen"
                colour = theme.colour("overlay.exposed" if is_seen else "overlay.sound")
                painter.setBrush(colour.darker(112) if is_seen else with_alpha(colour, 0.13))
                painter.setPen(pen(colour, 1))
                painter.drawRoundedRect(box.adjusted(2.5, 2.5, -2.5, -2.5), 4, 4)
                font.setBold(row.first(cell[0]) == turn)
                ink = QColor(Qt.GlobalColor.white) if is_seen else ink
            painter.setFont(font)
            painter.setPen(ink if cell else with_alpha(ink, 0.4))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, index.data())
