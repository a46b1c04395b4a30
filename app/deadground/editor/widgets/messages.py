"""Words on screen. A user's text is always shown as it was typed, never as markup."""

import html
import re
import sys
from collections.abc import Callable, Mapping

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QMessageBox, QPushButton, QSizePolicy, QWidget

from deadground.editor.widgets.layouts import fill
from deadground.text.words import capital

_MAC_KEYS = {"Ctrl": "⌘", "Alt": "Option"}
_ROLES = {
    "Cancel": QMessageBox.ButtonRole.RejectRole,
    "Discard": QMessageBox.ButtonRole.DestructiveRole,
}


def with_own_keys(text: str) -> str:
    """Our own text, with the modifier keys called what this system's keyboard calls them."""
    if sys.platform != "darwin":
        return text
    return re.sub(r"\b(Ctrl|Alt)\b", lambda key: _MAC_KEYS[key[0]], text)


def plain_label(text: str = "", *, wraps: bool = False) -> QLabel:
    label = QLabel()
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setWordWrap(wraps)
    label.setText(text)
    if wraps:
        label.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    return label


def heading(text: str = "") -> QLabel:
    label = plain_label(text, wraps=True)
    font = label.font()
    font.setBold(True)
    label.setFont(font)
    return label


def title_label() -> QLabel:
    """The large first line of a panel."""
    label = plain_label(wraps=True)
    label.setProperty("role", "title")
    return label


def caption(text: str = "", *, wraps: bool = False) -> QLabel:
    """Small, quiet words: the title of a group of controls, or a note under one."""
    label = plain_label(text, wraps=wraps)
    label.setProperty("role", "caption")
    return label


def plain_tip(text: str) -> str:
    """A tooltip takes markup whenever it sees some, so this is markup that shows `text`."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>"


def menu_text(text: str) -> str:
    return " ".join(text.split()).replace("&", "&&")


def sentence(error: object) -> str:
    text = capital(str(error))
    return text if text.endswith((".", "?", "…")) else f"{text}."


def with_warning(done: str, warning: str | None) -> str:
    return f"{done} {sentence(warning)}" if warning else done


def ask(parent: QWidget, question: str, detail: str, *answers: str) -> str:
    """The answer chosen. The first is the default, and Escape gives the last."""
    box = QMessageBox(QMessageBox.Icon.Warning, "Deadground", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(f"{question}\n\n{detail}" if detail else question)
    buttons = [
        box.addButton(answer, _ROLES.get(answer, QMessageBox.ButtonRole.AcceptRole)) for answer in answers
    ]
    box.setDefaultButton(buttons[0])
    box.setEscapeButton(buttons[-1])
    box.exec()
    chosen = box.clickedButton()
    box.deleteLater()
    return next(
        (answer for answer, button in zip(answers, buttons, strict=True) if button is chosen), answers[-1]
    )


def tell(parent: QWidget, what: str, cause: object) -> None:
    ask(parent, what, str(cause), "OK")


class ErrorLabel(QLabel):
    """Says, in a form, what was wrong with the last thing typed."""

    def __init__(self) -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setWordWrap(True)
        self.setAccessibleName("Problem")
        self.hide()

    def say(self, error: object | None) -> None:
        self.setText(sentence(error) if error else "")
        self.setVisible(bool(error))


class Banner(QFrame):
    """A non-modal message above the map, with buttons to answer it."""

    dismissed = Signal()

    def __init__(self, text: str, answers: Mapping[str, Callable[[], object]]) -> None:
        super().__init__()
        self.label = plain_label(text, wraps=True)
        row = fill(QHBoxLayout(self), (self.label, 1), margins=(10, 4, 6, 4))
        for answer, run in answers.items():
            button = QPushButton(answer)
            button.clicked.connect(self.dismiss)
            button.clicked.connect(lambda _=False, run=run: run())
            row.addWidget(button)

    def dismiss(self) -> None:
        self.hide()
        self.dismissed.emit()
        self.deleteLater()
