"""Who is seen and heard on each turn of the whole plan."""

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from deadground.analysis.knowledge.chart import ChartRow, contact_chart
from deadground.analysis.knowledge.log import ContactLog
from deadground.editor.background.derived import Derived
from deadground.editor.features.turns.chart_model import ChartCells, ChartModel
from deadground.editor.features.turns.controller import Turns
from deadground.editor.shell.panel import Panel
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.layouts import fill
from deadground.editor.widgets.messages import plain_label
from deadground.model.board import Board

_CELL = (58, 23)


class ChartPanel(Panel):
    title = "First contact"
    place = "under"
    modes = ("Plan",)
    starts_open = False

    def __init__(self, bench: Workbench, turns: Turns) -> None:
        super().__init__(bench)
        self._turns = turns
        self._chart = Derived[list[ChartRow]](self)
        self._chart.arrived.connect(self._fill)
        self.note = plain_label(wraps=True)
        self.table = QTableView()
        self.model = ChartModel(self)
        self.table.setAccessibleName("Chart of contacts")
        self.table.setModel(self.model)
        self.table.setItemDelegate(ChartCells(self.model))
        self.table.setShowGrid(False)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        for header, size in zip(
            (self.table.horizontalHeader(), self.table.verticalHeader()), _CELL, strict=True
        ):
            header.setMinimumSectionSize(size)
            header.setDefaultSectionSize(size)
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.table.horizontalHeader().sectionClicked.connect(turns.show)
        self.table.verticalHeader().sectionClicked.connect(self.model.toggle)
        self.table.clicked.connect(self._go_to)
        self.table.activated.connect(self._go_to)
        self._chart.progressed.connect(lambda share, _: self.note.setText(f"Working… {share:.0%}"))
        fill(self.column, self.note, self.table)
        self.document.switched.connect(self._fill)

    def refresh(self) -> None:
        game = self.document.game
        self.model.turn = self.document.turn
        self.table.viewport().update()
        if self.document.side is not None:
            self.note.setText("This chart is the referee's. A side has its contact report.")
            return
        self._chart.ask(game, lambda job: contact_chart(ContactLog(game, job.cache), job.progress))
        self.table.setEnabled(self._chart.state == "fresh")
        if self._chart.state != "fresh":
            self.note.setText("Working…")

    def _fill(self) -> None:
        game = self.document.game
        chart = self._chart.value or []
        scrolled = [
            (bar, bar.value()) for bar in (self.table.horizontalScrollBar(), self.table.verticalScrollBar())
        ]
        self.model.show(game, chart)
        self.table.setEnabled(True)
        for bar, value in scrolled:
            bar.setValue(value)
        firsts = (_first_contact(game, side, chart) for side in dict.fromkeys(row.side for row in chart))
        self.note.setText(" ".join(firsts) or "There are no units.")

    def _go_to(self, index: QModelIndex) -> None:
        row = self.model.rows[index.row()][1]
        cell = None if index.column() in row.passing else row.cells.get(index.column())
        self._turns.show(index.column())
        if cell and all(map(self.view.board.find, cell[1:])):
            self.view.select([cell[1]])
            self.view.set(ruler=(cell[1], cell[2]))


def _first_contact(game: Board, side: str, chart: list[ChartRow]) -> str:
    def when(turns: list[int | None]) -> str:
        first = min((turn for turn in turns if turn is not None), default=None)
        return (
            "never {}" if first is None else f"first {{}} on turn {first}" if first else "{} from the start"
        )

    rows = [row for row in chart if row.side == side]
    seen = when([row.first("seen") for row in rows]).format("seen")
    heard = when([row.first("heard") for row in rows]).format("heard")
    return f"{game.side(side).name}: {seen}{'' if heard.startswith('never') else f', {heard}'}."
