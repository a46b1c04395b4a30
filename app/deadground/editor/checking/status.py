"""In the status bar: how the musts stand, and the progress of work in hand."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QToolButton, QWidget

from deadground.editor.checking.answers import Task
from deadground.editor.checking.checker import Checker
from deadground.editor.checking.table import verdict_icon
from deadground.editor.jobs import Worker
from deadground.editor.widgets.messages import plain_label
from deadground.model.lengths import counted

# Work that ends sooner than this would only make the bar flicker.
_PATIENCE_MS = 200


class Status(QWidget):
    def __init__(self, checker: Checker, tasks: Sequence[Task], open_musts: Callable[[], None]) -> None:
        super().__init__()
        self._checker, self._tasks = checker, tasks
        self._fractions: dict[Worker, float] = {}
        self.doing = plain_label()
        self.bar = QProgressBar(maximum=100, textVisible=False)
        self.bar.setAccessibleName("Progress of the check")
        self.bar.setFixedSize(110, 12)
        self.cancel = QToolButton(autoRaise=True)
        self.cancel.setText("Cancel")
        self.cancel.setAccessibleName("Cancel the check")
        self.cancel.clicked.connect(self._cancel)
        self.musts = QToolButton(autoRaise=True)
        self.musts.setAccessibleName("How the musts stand")
        self.musts.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.musts.clicked.connect(lambda: open_musts())
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (self.doing, self.bar, self.cancel, self.musts):
            row.addWidget(widget)
            widget.hide()
        # The bar keeps its height, or the map would shift whenever work began.
        self.setFixedHeight(self.cancel.sizeHint().height())
        self._patience = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._patience.timeout.connect(self._show_work)
        for task in tasks:
            task.worker.busy_changed.connect(partial(self._begin_or_end, task.worker))
            task.worker.progressed.connect(partial(self._advance, task.worker))
        checker.changed.connect(self._show_musts)

    def _begin_or_end(self, worker: Worker, is_busy: bool) -> None:
        self._fractions[worker] = 0
        if is_busy and self.bar.isHidden():
            self._patience.start()
        elif not self.bar.isHidden():
            self._show_work()

    def _advance(self, worker: Worker, fraction: float, text: str) -> None:
        self._fractions[worker] = fraction
        if not self.bar.isHidden():
            self._show_work()

    def _show_work(self) -> None:
        busy = [task for task in self._tasks if task.worker.is_busy]
        for widget in (self.doing, self.bar, self.cancel):
            widget.setVisible(bool(busy))
        if busy:
            self.doing.setText(f"{busy[-1].doing}…")
            self.bar.setValue(round(100 * self._fractions[busy[-1].worker]))

    def _cancel(self) -> None:
        for task in self._tasks:
            task.cancel()

    def _show_musts(self) -> None:
        checker = self._checker
        count, outcomes = len(checker.board.must), checker.outcomes
        self.musts.setVisible(count > 0 and checker.is_allowed)
        if not count:
            return
        failed = None if outcomes is None else sum(not outcome.holds for outcome in outcomes)
        musts = counted(count, "must")
        if failed is None:
            self.musts.setText(f"{musts} to check")
        elif failed:
            self.musts.setText(f"{failed} of {musts} fail{'s' * (failed == 1)}")
        else:
            self.musts.setText(f"{musts} hold{'s' * (count == 1)}")
        self.musts.setIcon(verdict_icon("unknown" if failed is None else "error" if failed else "holds"))
