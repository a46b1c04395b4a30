"""One side's part of the Orders panel."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QTextCursor, QTextFormat
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QSizePolicy, QTextEdit, QWidget

from deadground.analysis.orders.reading import Fault
from deadground.editor.background.timers import single_shot
from deadground.editor.widgets.layouts import vbox
from deadground.editor.widgets.messages import ErrorLabel, heading, sentence
from deadground.limits import MAX_TEXT
from deadground.model.scenario.pending_orders import Pending
from deadground.render.theme import DEFAULT_THEME, load_theme, with_alpha

_LEAST_SIZE = (240, 44)
_PAUSE_MS = 250


class SideBox(QWidget):
    """`edited` waits for a pause in the typing, since it changes the game."""

    edited = Signal()

    def __init__(self, name: str) -> None:
        super().__init__()
        self.orders = QPlainTextEdit(tabChangesFocus=True, placeholderText="Paste or drop its orders")
        self.orders.setAccessibleName(f"Orders of {name}")
        self.orders.setMinimumSize(*_LEAST_SIZE)
        self.orders.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        # A dropped file then goes to the window, which reads it.
        self.orders.setAcceptDrops(False)
        self.faults = ErrorLabel()
        self.word = QLineEdit(placeholderText="A private word for it", maxLength=MAX_TEXT)
        self.word.setAccessibleName(f"Private word for {name}")
        self.setLayout(vbox(heading(name), (self.orders, 1), self.faults, self.word, margins=0))
        self._faults: Sequence[Fault] = ()
        self._pause = single_shot(self, _PAUSE_MS, self.edited.emit)
        self.orders.textChanged.connect(self._pause.start)
        self.word.textEdited.connect(lambda: self._pause.start())
        self.word.editingFinished.connect(self.finish)
        self.orders.cursorPositionChanged.connect(self._word_fault)

    @property
    def typed(self) -> Pending:
        return Pending.read({"text": self.orders.toPlainText(), "message": self.word.text()})

    def finish(self) -> None:
        if self._pause.isActive():
            self._pause.stop()
            self.edited.emit()

    def display(self, pending: Pending) -> None:
        """What is being typed, or is there already, is left alone."""
        if self._pause.isActive():
            return
        if pending.text != self.orders.toPlainText():
            self.orders.setPlainText(pending.text)
            self._pause.stop()
        if pending.message != self.word.text():
            self.word.setText(pending.message)

    def show_faults(self, faults: Sequence[Fault]) -> None:
        """Their lines are tinted."""
        self._faults = faults
        self._word_fault()
        tinted = []
        for fault in faults:
            line = QTextEdit.ExtraSelection()
            line.cursor = QTextCursor(self.orders.document().findBlockByNumber(fault.line - 1))
            line.cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
            line.format.setBackground(with_alpha(load_theme(DEFAULT_THEME).colour("overlay.exposed"), 0.3))
            line.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
            tinted.append(line)
        self.orders.setExtraSelections(tinted)

    def _word_fault(self) -> None:
        """There is room for one: that of the cursor's line, or else the first."""
        line = self.orders.textCursor().blockNumber() + 1
        shown = min(self._faults, key=lambda fault: fault.line != line, default=None)
        more = len(self._faults) - 1
        self.faults.say(f"{sentence(shown)} {more} more to mend" if more > 0 else shown)
