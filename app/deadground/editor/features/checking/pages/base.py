"""The base class of the check panel's pages."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QPushButton, QScrollArea, QWidget

from deadground.analysis.attack.pictures import Picture
from deadground.editor.background.derived import Derived
from deadground.editor.features.checking.checker import Checker
from deadground.editor.features.checking.topics import PANEL_TITLE
from deadground.editor.widgets.buttons import panel_button
from deadground.editor.widgets.layouts import STRETCH, hbox, scroll_area, vbox
from deadground.editor.widgets.messages import plain_label, sentence
from deadground.model.geometry import bounds_around
from deadground.rules.visibility import Segment

_FORM_WIDTH = 270
_NARROWEST_FORM = 180


def waiting_for(answer: Derived[Any]) -> str:
    if not (error := answer.error):
        return f"{answer.doing}…"
    # Limits are worded to follow a file's name.
    return sentence(f"the map {error}" if str(error).startswith("has ") else error)


class CheckPage(QWidget):
    """A line of words and buttons, over a row of tables and forms."""

    def __init__(self, checker: Checker, answer: Derived[Any] | None) -> None:
        super().__init__()
        self.checker = checker
        self.answer = answer
        self.bench = checker.bench
        self.document = checker.bench.document
        self.view = checker.bench.view
        self.summary = plain_label(wraps=True)
        self.top_row = hbox((self.summary, 1))
        self.body = hbox()
        self.again = self.add_button("Run again", checker.retry)
        self.again.hide()
        self.setLayout(vbox(self.top_row, (self.body, 1), margins=0, spacing=4))

    def refresh(self) -> None:
        raise NotImplementedError

    def catch_up(self) -> None:
        self.again.setVisible(bool(self.answer and self.answer.error))
        self.refresh()

    @property
    def waiting(self) -> str:
        """What to say while there is no result."""
        return waiting_for(self.answer) if self.answer else ""

    def add_button(self, text: str, run: Callable[[], object], tip: str = "") -> QPushButton:
        button = panel_button(text, self.bench.guarded(run), tip)
        self.top_row.addWidget(button)
        return button

    def add_form(self, form: QWidget, width: int = _FORM_WIDTH) -> QScrollArea:
        area = scroll_area(vbox(form, STRETCH, margins=(2, 0, 4, 0)))
        # Its full width where there is room, but never at the cost of the panels beside the map.
        area.setMinimumWidth(_NARROWEST_FORM)
        area.setMaximumWidth(width)
        self.body.addWidget(area, 100)
        return area

    def show_line(self, line: Segment | None) -> None:
        self.checker.point_out(line)
        if line:
            self._lay_ruler(None)
            self.bench.canvas.zoom_to(bounds_around(line))

    def show_picture(self, picture: Picture) -> None:
        self.view.set(heat=None)
        self.checker.point_out(picture)
        self._lay_ruler(None)
        self.bench.canvas.fit()

    def show_pair(self, observer: str, target: str) -> None:
        """Lay the ruler between two units. Its own panel opens behind this one."""
        canvas = self.bench.canvas
        board = self.document.board
        self.checker.point_out(None)
        self._lay_ruler((observer, target))
        ends = [board.unit(name).at for name in (observer, target)]
        if not all(canvas.map_viewport.rect.contains(canvas.map_viewport.to_view(end)) for end in ends):
            canvas.zoom_to(bounds_around(ends))

    def _lay_ruler(self, ruler: tuple[str, str] | None) -> None:
        """Hide the overlay. The rows must stay under the pointer as the ruler's tab opens or closes."""
        dock = self.bench.docks[PANEL_TITLE]
        height = dock.height()
        self.checker.clear_overlay()
        self.bench.view.set(ruler=ruler)
        self.bench.show_panel(PANEL_TITLE)
        if layout := self.bench.layout():
            layout.activate()
            self.bench.resizeDocks([dock], [height], Qt.Orientation.Vertical)
            layout.activate()
