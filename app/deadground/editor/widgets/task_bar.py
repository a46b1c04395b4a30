"""Background work that the user can watch and cancel."""

from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QProgressBar, QToolButton, QWidget

from deadground.editor.background.derived import Derived
from deadground.editor.background.timers import single_shot
from deadground.editor.widgets.layouts import hbox
from deadground.editor.widgets.messages import plain_label

# Work that ends sooner than this would only make the bar flicker.
SHOW_AFTER_MS = 200


class TaskBar(QWidget):
    """Shows the progress of one task at a time, and Cancel stops the one shown."""

    def __init__(self) -> None:
        super().__init__()
        self._tasks: list[Derived[Any]] = []
        self._fractions: dict[QObject, float] = {}
        self._doing = plain_label()
        self._bar = QProgressBar(maximum=100, textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._bar.setFixedSize(110, 12)
        self._cancel = QToolButton(autoRaise=True)
        self._cancel.setText("Cancel")
        self._cancel.setAccessibleName("Cancel the work")
        self._cancel.clicked.connect(self._cancel_shown)
        self.setLayout(hbox(self._doing, self._bar, self._cancel, margins=0))
        self._show()
        self._delay = single_shot(self, SHOW_AFTER_MS, self._show)

    def watch(self, task: Derived[Any]) -> None:
        self._tasks.append(task)
        task.busy_changed.connect(self._begin_or_end)
        task.progressed.connect(self._advance)

    @property
    def _shown(self) -> Derived[Any] | None:
        return next((task for task in reversed(self._tasks) if task.is_busy), None)

    def _begin_or_end(self) -> None:
        self._advance(0)
        if self._shown and self._bar.isHidden():
            self._delay.start()

    def _advance(self, fraction: float) -> None:
        self._fractions[self.sender()] = fraction
        if not self._bar.isHidden():
            self._show()

    def _show(self) -> None:
        task = self._shown
        for widget in (self._doing, self._bar, self._cancel):
            widget.setVisible(task is not None)
        if task:
            self._doing.setText(f"{task.doing}…")
            self._bar.setValue(round(100 * self._fractions[task]))

    def _cancel_shown(self) -> None:
        if task := self._shown:
            task.cancel()
