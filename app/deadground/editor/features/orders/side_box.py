"""One side's part of the Orders panel."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QTextCursor, QTextFormat
from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QSizePolicy, QTextEdit, QWidget

from deadground.analysis.orders.reading import Fault
from deadground.editor.widgets.layouts import vbox
from deadground.editor.widgets.messages import ErrorLabel, heading
from deadground.limits import MAX_TEXT
from deadground.render.theme import DEFAULT_THEME, load_theme, with_alpha
from deadground.text.words import capital

_LEAST_SIZE = (240, 72)


class SideBox(QWidget):
    changed = Signal()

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
        self.orders.textChanged.connect(self.changed)

    def show_faults(self, faults: Sequence[Fault]) -> None:
        """Each is listed, and its line is tinted."""
        self.faults.say("\n".join(capital(str(fault)) for fault in faults))
        tinted = []
        for fault in faults:
            line = QTextEdit.ExtraSelection()
            line.cursor = QTextCursor(self.orders.document().findBlockByNumber(fault.line - 1))
            line.cursor.movePosition(QTextCursor.MoveOperation.EndOfBlock, QTextCursor.MoveMode.KeepAnchor)
            line.format.setBackground(with_alpha(load_theme(DEFAULT_THEME).colour("overlay.exposed"), 0.3))
            line.format.setProperty(QTextFormat.Property.FullWidthSelection, True)
            tinted.append(line)
        self.orders.setExtraSelections(tinted)
