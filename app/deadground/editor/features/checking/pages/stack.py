"""What the check's panel holds: a list of pages, and the page chosen."""

import math

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QStackedWidget, QWidget

from deadground.editor.features.checking.checker import Checker
from deadground.editor.features.checking.pages.attack import AttackPage
from deadground.editor.features.checking.pages.balance import BalancePage
from deadground.editor.features.checking.pages.base import CheckPage
from deadground.editor.features.checking.pages.compare import ComparePage
from deadground.editor.features.checking.pages.fairness import FairnessPage
from deadground.editor.features.checking.pages.findings import FindingsPage
from deadground.editor.features.checking.pages.matrix import MatrixPage
from deadground.editor.features.checking.pages.requirements import RequirementsPage
from deadground.editor.features.checking.pages.settings import SettingsPage
from deadground.editor.features.checking.topics import ROW_HEIGHT, TOPICS
from deadground.editor.widgets.icons import icon
from deadground.editor.widgets.layouts import hbox
from deadground.editor.widgets.messages import plain_label

# In pixels: what the list needs besides its rows and columns.
_FRAME = 8
_WIDE = 820


class CheckPages(QWidget):
    def __init__(self, checker: Checker) -> None:
        super().__init__()
        self._checker = checker
        self._pages: dict[str, CheckPage] = {
            "Findings": FindingsPage(checker),
            "Requirements": RequirementsPage(checker),
            "Who sees whom": MatrixPage(checker),
            "Fairness": FairnessPage(checker, lambda: self.choose("Balance")),
            "Attack": AttackPage(checker),
            "Balance": BalancePage(checker),
            "Compare": ComparePage(checker),
            "Settings": SettingsPage(checker),
        }
        self.index = QListWidget()
        self.index.setAccessibleName("Kind of check")
        self.index.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._stack = QStackedWidget()
        for title, topic in TOPICS.items():
            QListWidgetItem(icon(topic.icon), title, self.index).setToolTip(topic.tip)
            self._stack.addWidget(self._pages[title])
        self._column_width = self.index.sizeHintForColumn(0) + 10
        self.index.setFixedWidth(self._column_width + _FRAME)
        self.index.setResizeMode(QListWidget.ResizeMode.Adjust)
        for row in range(len(TOPICS)):
            self.index.item(row).setSizeHint(QSize(self._column_width, ROW_HEIGHT))
        self.index.setMinimumHeight(math.ceil(len(TOPICS) / 2) * ROW_HEIGHT + _FRAME)
        self.index.setCurrentRow(0)
        self._withheld = plain_label(
            "A check shows every unit, so it waits until you stop viewing as one side.", wraps=True
        )
        self._withheld.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._stack.addWidget(self._withheld)
        self.setLayout(hbox(self.index, (self._stack, 1), margins=0))

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Where the panel is short and wide, the list runs on in a second column."""
        is_short = self.height() < len(TOPICS) * ROW_HEIGHT + _FRAME
        self.index.setWrapping(is_short and self.width() >= _WIDE)
        self.index.setFixedWidth((1 + self.index.isWrapping()) * self._column_width + _FRAME)

    @property
    def chosen(self) -> CheckPage:
        return self._pages[self.index.currentItem().text()]

    def choose(self, title: str) -> None:
        self.index.setCurrentRow(list(TOPICS).index(title))

    def refresh(self) -> None:
        self._stack.setCurrentWidget(self.chosen if self._checker.is_allowed else self._withheld)
        self.chosen.catch_up()
