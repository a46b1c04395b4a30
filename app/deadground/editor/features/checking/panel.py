"""The check's panel. What it holds is loaded and built when it is first wanted."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QSize, Qt, QTimer

from deadground.editor.features.checking.topics import PANEL_TITLE
from deadground.editor.shell.panel import Panel
from deadground.editor.shell.workbench import Workbench

if TYPE_CHECKING:
    from deadground.editor.features.checking.checker import Checker
    from deadground.editor.features.checking.pages.base import CheckPage
    from deadground.editor.features.checking.pages.stack import CheckPages


# In pixels: room for a form, or seven rows of a table.
_HEIGHT = 200


class CheckPanel(Panel):
    title = PANEL_TITLE
    place = "under"
    modes = ("Check",)

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._has_opened = False
        self._topic = "Findings"
        self._note_requirements()
        self.document.replaced.connect(self._note_requirements)
        bench.canvas.viewport().installEventFilter(self)

    def _note_requirements(self) -> None:
        self._opened_with = self.document.board.must

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Start checking the requirements only after the window's first paint."""
        if event.type() == QEvent.Type.Paint:
            watched.removeEventFilter(self)
            QTimer.singleShot(0, self, self._watch_requirements)
        return False

    def _watch_requirements(self) -> None:
        if self.document.board.must or self.view.options.heat:
            self.checker.refresh()
        else:
            self.view.rested.connect(self._watch_requirements, Qt.ConnectionType.SingleShotConnection)

    @cached_property
    def checker(self) -> "Checker":
        from deadground.editor.features.checking.checker import Checker
        from deadground.editor.features.checking.layers import CheckLayers
        from deadground.editor.features.checking.status import RequirementsButton

        checker = Checker(self.bench)
        CheckLayers(checker)
        checker.changed.connect(self.catch_up)
        self.bench.statusBar().addPermanentWidget(
            RequirementsButton(
                checker,
                partial(self.open_at, "Requirements"),
                lambda: self.document.board.must != self._opened_with,
            )
        )
        return checker

    def export_matrix(self) -> None:
        from deadground.editor.features.checking.exports import export_matrix

        export_matrix(self.checker)

    def export_report(self) -> None:
        from deadground.editor.features.checking.exports import export_report

        export_report(self.checker)

    @cached_property
    def pages(self) -> "CheckPages":
        from deadground.editor.features.checking.pages.stack import CheckPages

        pages = CheckPages(self.checker, self.open_at)
        self.column.addWidget(pages)
        return pages

    def sizeHint(self) -> QSize:
        return QSize(800, _HEIGHT)

    def _take_room(self) -> None:
        """In a short window, Qt gives a new dock only its least height."""
        dock = self.bench.docks[self.title]
        height = min(_HEIGHT, self.bench.height() // 3)
        if dock.height() < height:
            self.bench.resizeDocks([dock], [height], Qt.Orientation.Vertical)

    @property
    def page(self) -> "CheckPage":
        return self.pages.by_title[self._topic]

    def is_open_at(self, title: str) -> bool:
        return self.is_on_top and title == self._topic

    def open_at(self, title: str) -> None:
        self._topic = title
        self.bench.show_panel(self.title)
        self.set_on_top(self.is_on_top)
        self.checker.retry()

    def set_on_top(self, is_on_top: bool) -> None:
        if is_on_top and not self._has_opened:
            self._has_opened = True
            QTimer.singleShot(0, self, self._take_room)
        if self._has_opened:
            answer = self.page.answer
            super().set_on_top(is_on_top)
            if not self.is_open_at("Fairness"):
                self.checker.shade(None)
            self.checker.show(answer if is_on_top else None)
            self.bench.menus.refresh()

    def refresh(self) -> None:
        self.pages.display(self.page)
