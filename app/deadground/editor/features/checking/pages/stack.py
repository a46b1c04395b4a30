"""What the check's panel holds: its pages, one at a time."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget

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
from deadground.editor.widgets.messages import plain_label


class CheckPages(QStackedWidget):
    def __init__(self, checker: Checker, open_at: Callable[[str], None]) -> None:
        super().__init__()
        self._checker = checker
        self.by_title: dict[str, CheckPage] = {
            "Findings": FindingsPage(checker),
            "Requirements": RequirementsPage(checker),
            "Who sees whom": MatrixPage(checker),
            "Fairness": FairnessPage(checker, lambda: open_at("Balance")),
            "Attack": AttackPage(checker),
            "Balance": BalancePage(checker),
            "Compare": ComparePage(checker),
            "Settings": SettingsPage(checker),
        }
        self._withheld = plain_label(
            "A check shows every unit, so it waits until you stop viewing as one side.", wraps=True
        )
        self._withheld.setAlignment(Qt.AlignmentFlag.AlignCenter)
        for page in (*self.by_title.values(), self._withheld):
            self.addWidget(page)

    def display(self, page: CheckPage) -> None:
        self.setCurrentWidget(page if self._checker.is_allowed else self._withheld)
        page.catch_up()
