"""The check's panel: a list of pages, and the page chosen."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QListWidgetItem, QStackedWidget

from deadground.editor.checking.checker import Checker
from deadground.editor.checking.compare_page import ComparePage
from deadground.editor.checking.exports import Exports
from deadground.editor.checking.fairness_page import FairnessPage
from deadground.editor.checking.findings_page import FindingsPage
from deadground.editor.checking.heat_page import HeatPage
from deadground.editor.checking.matrix_page import MatrixPage
from deadground.editor.checking.musts_page import MustsPage
from deadground.editor.checking.page import PANEL_TITLE, Page
from deadground.editor.checking.settings_page import SettingsPage
from deadground.editor.panels.base import Panel
from deadground.editor.widgets.icons import icon
from deadground.editor.widgets.messages import plain_label

_ROW_HEIGHT = 26


class CheckPanel(Panel):
    title = PANEL_TITLE
    place = "under"
    starts_open = False

    def __init__(self, checker: Checker, exports: Exports) -> None:
        super().__init__(checker.bench)
        self.checker = checker
        pages = (
            FindingsPage(checker, exports),
            MustsPage(checker),
            MatrixPage(checker, exports),
            FairnessPage(checker),
            HeatPage(checker),
            ComparePage(checker),
            SettingsPage(checker),
        )
        self.pages: dict[str, Page] = {page.title: page for page in pages}
        self.index = QListWidget()
        self.index.setAccessibleName("Kind of check")
        self.index.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._stack = QStackedWidget()
        for page in pages:
            QListWidgetItem(icon(page.icon), page.title, self.index).setToolTip(page.tip)
            self._stack.addWidget(page)
        self.index.setFixedWidth(self.index.sizeHintForColumn(0) + 24)
        for row in range(len(pages)):
            self.index.item(row).setSizeHint(QSize(1, _ROW_HEIGHT))
        self.index.setMinimumHeight(len(pages) * _ROW_HEIGHT + 6)
        self._withheld = plain_label(
            "A check shows every unit, so it waits until you stop viewing as one side.", wraps=True
        )
        self._withheld.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stack.addWidget(self._withheld)
        row_of_both = QHBoxLayout()
        row_of_both.addWidget(self.index)
        row_of_both.addWidget(self._stack, 1)
        self.column.addLayout(row_of_both)
        self.index.setCurrentRow(0)
        self.index.currentRowChanged.connect(lambda: self.set_on_top(self.is_on_top))
        checker.changed.connect(self.catch_up)

    def sizeHint(self) -> QSize:
        return QSize(800, self.index.minimumHeight() + 30)

    @property
    def page(self) -> Page:
        return list(self.pages.values())[self.index.currentRow()]

    def open_at(self, title: str) -> None:
        self.index.setCurrentRow(list(self.pages).index(title))
        self.bench.show_panel(self.title)
        self.checker.retry()

    def set_on_top(self, is_on_top: bool) -> None:
        super().set_on_top(is_on_top)
        self.checker.show(self.page.answer if is_on_top else None)

    def refresh(self) -> None:
        self._stack.setCurrentWidget(self.page if self.checker.is_allowed else self._withheld)
        self.page.catch_up()
