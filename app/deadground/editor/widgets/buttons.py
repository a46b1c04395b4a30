"""Buttons for panels."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton


def panel_button(text: str, run: Callable[[], object], tip: str = "") -> QPushButton:
    """A click on it leaves the keyboard with the map."""
    button = QPushButton(text)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.setToolTip(tip)
    button.clicked.connect(lambda: run())
    return button
