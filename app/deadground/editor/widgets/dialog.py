"""The base class of dialogs."""

from collections.abc import Callable

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon, QKeyEvent
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QLineEdit, QPushButton, QVBoxLayout, QWidget

from deadground.editor.background.derived import background_work
from deadground.editor.widgets.layouts import vbox

# The rest of the screen is left for the title bar and borders.
_SHARE_OF_SCREEN = 0.92


class Dialog(QDialog):
    """Fill `column`, then call `ask`."""

    # Whether Enter in a field only shows its effect, and leaves the dialog open.
    previews = False

    def __init__(self, parent: QWidget, title: str, *, can_cancel: bool = True) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        standard = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(standard.Ok | standard.Cancel if can_cancel else standard.Close)
        for button in self.buttons.buttons():
            button.setIcon(QIcon())
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self.column = QVBoxLayout()
        self.setLayout(vbox((self.column, 1), self.buttons))

    def open_at_size(self, size: QSize) -> None:
        """Use this size, or less if the buttons would be off the screen."""
        self.resize(size.boundedTo(self.screen().availableSize() * _SHARE_OF_SCREEN))

    def add_button(self, text: str, run: Callable[[], object]) -> QPushButton:
        button = self.buttons.addButton(text, QDialogButtonBox.ButtonRole.ResetRole)
        button.setAutoDefault(False)
        button.clicked.connect(lambda: run())
        return button

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        if not (self.previews and is_enter and isinstance(self.focusWidget(), QLineEdit)):
            super().keyPressEvent(event)

    def ask(self) -> bool:
        """Whether it was accepted. It is deleted afterwards, once control returns to the event loop."""
        accepted = self.exec() == QDialog.DialogCode.Accepted
        # Its work may take a moment to stop, which the window waits for only when it closes.
        for derived in background_work(self):
            derived.close(wait=False)
            derived.setParent(self.parentWidget())
        self.deleteLater()
        return accepted
