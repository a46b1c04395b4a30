"""What a window asks of a panel, and when a panel is refreshed."""

from typing import ClassVar, Literal

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QAbstractButton, QLayout, QScrollArea, QVBoxLayout, QWidget

from deadground.editor.document.view_state import ViewState
from deadground.editor.shell.modes import EVERY_MODE, Mode
from deadground.editor.widgets.layouts import fill, scroll_area


class BasePanel(QWidget):
    """A dockable panel, refreshed between gestures and only while it is visible.

    `place` is beside the map, in the upper or lower stack of tabs, or under the map. A panel that
    `starts_open` is there whenever one of its `modes` is. Any other waits for `Workbench.show_panel`.
    """

    title: ClassVar[str]
    place: ClassVar[Literal["upper", "lower", "under"]] = "lower"
    modes: ClassVar[tuple[Mode, ...]] = EVERY_MODE
    starts_open: ClassVar[bool] = True
    # Whether its tab comes to the front when its mode is chosen. If not, the stack's first tab does.
    comes_forward = True
    # If set, it is refreshed only when one of these fields of the map changes, or an option of the view.
    map_fields: ClassVar[frozenset[str] | None] = None

    def __init__(self, view: ViewState) -> None:
        super().__init__()
        self.view = view
        self.document = view.document
        self.setAccessibleName(f"{self.title} panel")
        self.column = fill(QVBoxLayout(self), margins=6)
        self.is_on_top = False
        self._refreshed_for = self.document.board, self.view.options
        view.rested.connect(self._follow_change)

    def _follow_change(self) -> None:
        board, options = self._refreshed_for
        self._refreshed_for = (self.document.board, self.view.options)
        fields = self.map_fields
        if (
            fields is None
            or options != self.view.options
            or fields & self.document.change_since(board).fields
        ):
            self.catch_up()

    def sizeHint(self) -> QSize:
        return QSize(268, 400)

    def refresh(self) -> None:
        raise NotImplementedError

    def catch_up(self) -> None:
        if self.is_on_top:
            self.refresh()

    def set_on_top(self, is_on_top: bool) -> None:
        self.is_on_top = is_on_top
        self.catch_up()

    def add_button(self, button: QAbstractButton) -> None:
        """For a panel that lets other features add theirs."""
        raise NotImplementedError

    def add_scrolling(self, layout: QLayout | None = None) -> QScrollArea:
        area = scroll_area(layout)
        fill(self.column, area, margins=0)
        return area
