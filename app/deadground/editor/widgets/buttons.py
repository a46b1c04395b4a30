"""Buttons for panels and bars."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import QPushButton, QToolButton


def panel_button(text: str, run: Callable[[], object], tip: str = "") -> QPushButton:
    """A click on it leaves the keyboard with the map."""
    button = QPushButton(text)
    button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    button.setToolTip(tip)
    button.clicked.connect(lambda: run())
    return button


def flat_button(name: str, picture: QIcon, run: Callable[[], object], tip: str = "") -> QToolButton:
    """An icon with no frame. `name` is for screen readers."""
    button = QToolButton(autoRaise=True)
    button.setAccessibleName(name)
    button.setIcon(picture)
    button.setToolTip(tip)
    button.clicked.connect(lambda: run())
    return button


def action_button(action: QAction, name: str, text: str = "") -> QToolButton:
    """A flat button that follows an action: its icon, and `text` beside it if there is any."""
    button = QToolButton(autoRaise=True)
    button.setAccessibleName(name)
    if text:
        action.setIconText(text)
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    button.setDefaultAction(action)
    return button
