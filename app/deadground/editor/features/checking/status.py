"""The status bar button that says how many requirements hold."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton

from deadground.analysis.checks.requirements import requirements_met
from deadground.editor.features.checking.checker import Checker
from deadground.editor.features.checking.verdict_icons import verdict_icon
from deadground.text.lengths import counted


class RequirementsButton(QToolButton):
    def __init__(
        self, checker: Checker, open_requirements: Callable[[], None], are_edited: Callable[[], bool]
    ) -> None:
        super().__init__(autoRaise=True)
        self._checker = checker
        self._are_edited = are_edited
        self.setAccessibleName("Requirements met")
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.hide()
        self.clicked.connect(lambda: open_requirements())
        for signal in (checker.changed, checker.bench.modes.changed):
            signal.connect(self._refresh)

    def _refresh(self) -> None:
        checker = self._checker
        count = len(checker.board.must)
        outcomes = checker.outcomes
        failed = None if outcomes is None else sum(not outcome.holds for outcome in outcomes)
        # They are the designer's concern, so a player hears only of those that fail.
        is_designing = checker.bench.modes.shows(("Draw", "Check")) or self._are_edited()
        is_wanted = bool(failed) or is_designing
        self.setVisible(count > 0 and checker.is_allowed and is_wanted)
        self.setText(requirements_met(outcomes) if outcomes else f"Checking {counted(count, 'requirement')}")
        self.setIcon(verdict_icon("unknown" if failed is None else "error" if failed else "holds"))
