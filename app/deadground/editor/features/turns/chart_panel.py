"""Who is seen and heard on each turn of the whole plan."""

from functools import partial

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableView

from deadground.analysis.turns.chart import ChartRow, contact_chart
from deadground.analysis.turns.log import ContactLog
from deadground.editor.background.jobs import Job
from deadground.editor.features.turns.chart_model import ChartCells, ChartModel
from deadground.editor.features.turns.controller import Turns
from deadground.editor.shell.panel import Panel
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.messages import plain_label
from deadground.model.board import Board
from deadground.rules.context import RulesContext

_CELL = (52, 23)


class ChartPanel(Panel):
    title = "First contact"
    place = "under"
    modes = ("Plan",)
    starts_open = False

    def __init__(self, bench: Workbench, turns: Turns) -> None:
        super().__init__(bench)
        self._turns, self._worker = turns, bench.new_worker()
        self._asked: Board | None = None
        self.note, self.table, self.model = plain_label(wraps=True), QTableView(), ChartModel()
        self.model.setParent(self)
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
        self._worker.progressed.connect(lambda share, _: self.note.setText(f"Working… {share:.0%}"))
        self.column.addWidget(self.note)
        self.column.addWidget(self.table)
        self.view.rested.connect(self._withhold)

    def _withhold(self) -> None:
        """A side must not find the referee's chart here, so it is cleared even while the panel is hidden."""
        if self._asked is not None and not self._turns.is_referee:
            self._asked = None
            self._worker.cancel()
            self.model.show(self.document.game, [])

    def refresh(self) -> None:
        game, cache = self.document.game, self.view.cache
        self.model.turn = self.document.turn
        self.table.viewport().update()
        if not self._turns.is_referee:
            self.note.setText("This chart is the referee's. A side has its contact report.")
        elif game is not self._asked:
            self._asked = game

            def work(job: Job) -> list[ChartRow]:
                log = ContactLog(game, RulesContext(game), cache)
                return contact_chart(log, job.progress)

            self._worker.start(work, partial(self._fill, game))

    def _fill(self, game: Board, chart: list[ChartRow]) -> None:
        scrolled = [
            (bar, bar.value()) for bar in (self.table.horizontalScrollBar(), self.table.verticalScrollBar())
        ]
        self.model.show(game, chart)
        for bar, value in scrolled:
            bar.setValue(value)
        firsts = (_first_contact(game, side, chart) for side in dict.fromkeys(row.side for row in chart))
        self.note.setText(" ".join(firsts) or "There are no units.")

    def _go_to(self, index: QModelIndex) -> None:
        cell = self.model.rows[index.row()][1].cells.get(index.column())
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
