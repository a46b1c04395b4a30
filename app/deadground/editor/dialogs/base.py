"""What every dialog shares."""

from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPushButton, QVBoxLayout, QWidget


class Dialog(QDialog):
    """Fill `column`, then call `ask`."""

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
        whole = QVBoxLayout(self)
        whole.addLayout(self.column, 1)
        whole.addWidget(self.buttons)

    def add_button(self, text: str) -> QPushButton:
        button = self.buttons.addButton(text, QDialogButtonBox.ButtonRole.ResetRole)
        button.setAutoDefault(False)
        return button

    def ask(self) -> bool:
        """Whether it was accepted. It is deleted afterwards, once control returns to the event loop."""
        accepted = self.exec() == QDialog.DialogCode.Accepted
        self.deleteLater()
        return accepted
