"""The legend, as a strip under the map, where it covers nothing."""

from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from deadground.editor.document.view_state import ViewState
from deadground.editor.scene.canvas import Canvas
from deadground.editor.scene.live_overlay import LiveOverlay
from deadground.render.legend import LegendEntry, briefly, contact_entries
from deadground.render.overlays.entries import overlay_entries
from deadground.render.overlays.painting import marks_of
from deadground.render.primitives.pens import saved_state
from deadground.render.primitives.text import Lettering, draw_label, label_size
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.swatches import SWATCH_HEIGHT
from deadground.text.rewording import without_marks

_ROW = 21
_MARGIN = 2
_GAP = 5
_AFTER = 12
_WIDE = 860
_WIDEST_TITLE = 220
_NO_UNIT = "Select a unit to shade the map for it."


class Legend(QWidget):
    """Its height depends on its width alone, so that the map never shifts when the entries change."""

    def __init__(self, view: ViewState, live: LiveOverlay, canvas: Canvas) -> None:
        super().__init__()
        self._view = view
        self._live = live
        self._canvas = canvas
        self.entries: list[LegendEntry] = []
        # Kept, since a chance repaint between two refreshes would leave a passing "Working…" on the screen.
        self._title = ""
        self._shown: object = None
        self.setAccessibleName("Legend")
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFixedHeight(2 * _ROW + 2 * _MARGIN)
        live.changed.connect(self._refresh)

    def _refresh(self) -> None:
        view = self._view
        overlay = self._live.overlay
        # Entries would flicker in and out during a drag.
        if view.document.is_previewing and self.entries:
            return
        self.setVisible("legend" not in view.options.hidden)
        whole = Viewport.fitting((0, 0, *view.board.size), 1, 1)
        shades = overlay_entries(self._canvas.map_viewport, view.theme, overlay)
        marks = marks_of(overlay)
        self.entries = [
            replace(entry, text=without_marks(view.theme.reworded(entry.text)))
            for entry in briefly(shades, contact_entries(whole, view.board, view.theme, marks))
        ]
        self._title = self._title_now()
        texts = [entry.text for entry in self.entries]
        steps = [shade.label for shade in overlay.shades]
        if self._shown != (
            shown := (self._title, texts, steps, view.theme, bool(view.watched), view.options.heat)
        ):
            self._shown = shown
            self.setAccessibleDescription(", ".join(texts))
            self.update()

    def _title_now(self) -> str:
        """Say so while the shading is of an earlier map, or the side's contacts are being found."""
        title = self._live.overlay.title
        is_behind = self._live.state == "stale" or self._view.document.intelligence.is_busy
        return f"Working… {title}" if is_behind and not self._view.document.is_previewing else title

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.setFixedHeight((1 if self.width() >= _WIDE else 2) * _ROW + 2 * _MARGIN)

    def _flowed(self, viewport: Viewport, title: str) -> list[QPointF]:
        """The top-left corner of each entry."""
        ink = viewport.ink
        corners = []
        x = 2 * _MARGIN + label_size(viewport, title, bold=True).width() + _AFTER * ink
        y = float(_MARGIN)
        for entry in self.entries:
            width = (entry.width + _GAP) * ink + label_size(viewport, entry.text).width()
            if x + width > viewport.width - _MARGIN:
                x = 2 * _MARGIN
                y = y + _ROW * ink
            corners.append(QPointF(x, y))
            x += width + _AFTER * ink
        return corners

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._view.theme
        viewport = Viewport(0, 0, 1, self.width(), self.height())
        title = Lettering(self._title, bold=True).elided(_WIDEST_TITLE).text
        while (
            (corners := self._flowed(viewport, title))
            and corners[-1].y() + _ROW * viewport.ink > viewport.height
            and viewport.ink > 0.6
        ):
            viewport = replace(viewport, ink=viewport.ink - 0.05)
        left = Qt.AlignmentFlag.AlignLeft
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour("map.card"))
            painter.fillRect(0, 0, self.width(), 1, theme.colour("map.card_edge"))
            at = QPointF(2 * _MARGIN, _MARGIN + 2 + SWATCH_HEIGHT * viewport.ink / 2)
            idle = "Working…" if self._view.watched else _NO_UNIT
            words = title or ("" if self._view.options.heat else idle)
            draw_label(painter, viewport, theme, at, words, bold=bool(title), halo=False, align=left)
            for entry, corner in zip(self.entries, corners, strict=True):
                box = QRectF(corner + QPointF(0, 2), QSizeF(entry.width, SWATCH_HEIGHT) * viewport.ink)
                with saved_state(painter):
                    entry.swatch(painter, box)
                at = QPointF(box.right() + _GAP * viewport.ink, box.center().y())
                draw_label(painter, viewport, theme, at, entry.text, halo=False, align=left)
