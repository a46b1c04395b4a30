"""The turn and the contact report, under a player's map."""

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from deadground.editor.document.view_state import ViewState
from deadground.render.primitives.text import Lettering, draw_lettering, wrapped
from deadground.render.primitives.viewport import Viewport

_HEIGHT = 128
_MARGIN = 10
_TITLE_SIZE = 17
_SIZES = (16, 15, 14, 13, 12)


class Caption(QWidget):
    """In the map's theme. Its height is fixed, so that the map never shifts: a long report is set smaller."""

    def __init__(self, view: ViewState) -> None:
        super().__init__()
        self._view = view
        self.title = ""
        self.text = ""
        self.setFixedHeight(_HEIGHT)
        self.setAccessibleName("Contact report")
        view.rested.connect(self.update)

    def say(self, title: str, sentences: list[str]) -> None:
        self.title = title
        self.text = " ".join(sentences)
        self.setAccessibleDescription(f"{title}: {self.text}")
        self.update()

    def _lines(self, height: float) -> list[Lettering]:
        width = self.width() - 2 * _MARGIN
        for size in _SIZES:
            lines = wrapped(Lettering(self.text, size), width)
            if len(lines) <= (most := int(height // Lettering("", size).height)):
                return lines
        rest = " ".join(line.text for line in lines[most - 1 :])
        return [*lines[: most - 1], Lettering(rest, _SIZES[-1]).elided(width)]

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._view.theme
        viewport = Viewport(0, 0, 1, self.width(), self.height())
        title = Lettering(self.title, _TITLE_SIZE, bold=True).elided(self.width() - 2 * _MARGIN)
        top = 4.0
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour("map.card"))
            painter.fillRect(0, 0, self.width(), 1, theme.colour("map.card_edge"))
            for line in (title, *self._lines(_HEIGHT - title.height - top)):
                corner = QPointF(_MARGIN - line.indent, top)
                draw_lettering(painter, viewport, corner, line, theme.colour("map.ink"), None)
                top += line.height
