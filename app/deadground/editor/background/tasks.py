"""Background work that the user can watch and cancel."""

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QToolButton, QWidget

from deadground.editor.background.jobs import Worker
from deadground.editor.widgets.messages import plain_label

# Work that ends sooner than this would only make the bar flicker.
PATIENCE_MS = 200


class Task:
    """A worker, with a label for the progress bar."""

    def __init__(self, doing: str, worker: Worker) -> None:
        self.doing, self.worker = doing, worker

    def cancel(self) -> None:
        self.worker.cancel()


class TaskBar(QWidget):
    """Shows the progress of one task at a time, and Cancel stops the one shown."""

    def __init__(self) -> None:
        super().__init__()
        self._tasks: list[Task] = []
        self._fractions: dict[QObject, float] = {}
        self._doing = plain_label()
        self._bar = QProgressBar(maximum=100, textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._bar.setFixedSize(110, 12)
        self._cancel = QToolButton(autoRaise=True)
        self._cancel.setText("Cancel")
        self._cancel.setAccessibleName("Cancel the work")
        self._cancel.clicked.connect(self._cancel_shown)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        for widget in (self._doing, self._bar, self._cancel):
            row.addWidget(widget)
            widget.hide()
        # It keeps its height, or what lies above would shift whenever work began.
        self.setFixedHeight(self._cancel.sizeHint().height())
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._patience.timeout.connect(self._show)

    def watch(self, task: Task) -> None:
        self._tasks.append(task)
        task.worker.busy_changed.connect(self._begin_or_end)
        task.worker.progressed.connect(self._advance)

    @property
    def _shown(self) -> Task | None:
        return next((task for task in reversed(self._tasks) if task.worker.is_busy), None)

    def _begin_or_end(self, is_busy: bool) -> None:
        self._advance(0)
        if is_busy and self._bar.isHidden():
            self._patience.start()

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
            self._bar.setValue(round(100 * self._fractions[task.worker]))

    def _cancel_shown(self) -> None:
        if task := self._shown:
            task.cancel()
