"""Inputs that each show one value, and say when the user has changed it."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QLineEdit,
    QMainWindow,
    QMenu,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QWidget,
)

from deadground.editor.widgets.icons import icon
from deadground.editor.widgets.messages import menu_text
from deadground.limits import MAX_TEXT

_DONE_KEYS = (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape)
_HISTORY_KEYS = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Redo)


class Mixed:
    """The value shown for a selection whose members differ."""


MIXED = Mixed()


def _focus_the_map(widget: QWidget) -> bool:
    """Give the keys back to the map's tools. False in a dialog, which has no map."""
    window = widget.window()
    if isinstance(window, QMainWindow):
        (window.centralWidget() or window).setFocus()
    return isinstance(window, QMainWindow)


def transfer_focus(old: Iterable[QWidget], new: Collection[QWidget]) -> None:
    """If one of the old inputs has the keyboard, give it to the new one of the same name."""
    for widget in old:
        if widget is widget.window().focusWidget():
            widget.clearFocus()
            if successor := next(
                (each for each in new if each.accessibleName() == widget.accessibleName()), None
            ):
                successor.setFocus(Qt.FocusReason.TabFocusReason)


class TextInput(QLineEdit):
    """`edited` carries the text as typed, on Enter or on leaving. Escape takes it back."""

    edited = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.setMaxLength(MAX_TEXT)
        self._shown = ""
        self._suggestions: Sequence[str] = ()
        self._arrow: QAction | None = None
        self.editingFinished.connect(self.finish)

    def suggest(self, texts: Sequence[str]) -> None:
        """Offer these from an arrow at its end, or the Down key."""
        self._suggestions = texts
        if texts and not self._arrow:
            self._arrow = self.addAction(icon("menu-down"), QLineEdit.ActionPosition.TrailingPosition)
            self._arrow.triggered.connect(self._offer)
        if self._arrow:
            self._arrow.setVisible(bool(texts))

    def _offer(self) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for text in self._suggestions:
            menu.addAction(menu_text(text), partial(self._take, text))
        menu.popup(self.mapToGlobal(self.rect().bottomLeft()))

    def _take(self, text: str) -> None:
        self.setText(text)
        self.edited.emit(text)

    def display(self, text: str | Mixed, placeholder: str = "") -> None:
        shown = "" if isinstance(text, Mixed) else text
        self.setPlaceholderText("mixed" if isinstance(text, Mixed) else placeholder)
        # A refresh for some other reason must not wipe what is half typed.
        if shown != self._shown or not self.isModified():
            self._shown = shown
            if shown != self.text():
                self.setText(shown)
                self.setCursorPosition(0)

    def finish(self) -> None:
        if self.isModified():
            self.setModified(False)
            self.edited.emit(self.text())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape and self.isModified():
            self.setText(self._shown)
        elif event.key() == Qt.Key.Key_Down and self._suggestions:
            self._offer()
        else:
            super().keyPressEvent(event)
        if event.key() in _DONE_KEYS and _focus_the_map(self):
            event.accept()

    def event(self, event: QEvent) -> bool:
        # With no text being edited, undo and redo apply to the map.
        is_history = isinstance(event, QKeyEvent) and any(event.matches(key) for key in _HISTORY_KEYS)
        if event.type() == QEvent.Type.ShortcutOverride and is_history and not self.isModified():
            return False
        return super().event(event)


class ChoiceBox(QComboBox):
    edited = Signal(object)

    def __init__(
        self, name: str = "", on_edit: Callable[[Any], object] | None = None, letters: int = 10
    ) -> None:
        super().__init__()
        self.choices: Sequence[tuple[Any, str]] = ()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(letters)
        self.setMaxVisibleItems(24)
        self.setPlaceholderText("mixed")
        self.activated.connect(lambda index: self.edited.emit(self.choices[index][0]))
        if on_edit:
            self.edited.connect(on_edit)

    def offer(self, choices: Sequence[tuple[Any, str]]) -> None:
        """Each value, with its label."""
        if choices != self.choices:
            self.choices = choices
            self.clear()
            self.addItems([label for _, label in choices])

    def display(self, value: object) -> None:
        self.setCurrentIndex(
            next((index for index, choice in enumerate(self.choices) if choice[0] == value), -1)
        )

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 40, 500))
        super().showPopup()

    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling a panel must not change whatever passes under the pointer."""
        event.ignore()

    def _option(self) -> QStyleOptionComboBox:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        return option

    @property
    def shown_text(self) -> str:
        """The label chosen, with an ellipsis if the box is too narrow for it."""
        field = self.style().subControlRect(
            QStyle.ComplexControl.CC_ComboBox, self._option(), QStyle.SubControl.SC_ComboBoxEditField, self
        )
        return self.fontMetrics().elidedText(
            self.currentText(), Qt.TextElideMode.ElideRight, field.width() - 2
        )

    def paintEvent(self, event: QPaintEvent) -> None:
        if (shown := self.shown_text) == self.currentText():
            super().paintEvent(event)
            return
        option = self._option()
        option.currentText = shown
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)


class BarChoice(ChoiceBox):
    """On a toolbar: as wide as `widest` where there is room, and narrower rather than out of sight."""

    def __init__(self, name: str, on_edit: Callable[[Any], object], widest: str) -> None:
        super().__init__(name, on_edit, letters=5)
        self._widest = widest
        self.edited.connect(lambda: _focus_the_map(self))

    def sizeHint(self) -> QSize:
        text = self.fontMetrics().size(0, f"{self._widest} ")
        box = self.style().sizeFromContents(QStyle.ContentsType.CT_ComboBox, self._option(), text, self)
        return QSize(box.width(), super().sizeHint().height())


class Switch(QCheckBox):
    edited = Signal(object)

    def __init__(self, text: str) -> None:
        super().__init__(text)
        self.clicked.connect(lambda: self.edited.emit(self.isChecked()))

    def display(self, value: bool | Mixed) -> None:
        states = {
            True: Qt.CheckState.Checked,
            False: Qt.CheckState.Unchecked,
            MIXED: Qt.CheckState.PartiallyChecked,
        }
        self.setCheckState(states[value])
        self.setTristate(value is MIXED)
