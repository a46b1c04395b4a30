"""Icons, from the Material Design font that comes with QtAwesome."""

import json
from collections.abc import Callable, Hashable
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

from PySide6.QtCore import QPointF, QRect, QRectF, QSize, Qt
from PySide6.QtGui import (
    QFont,
    QFontDatabase,
    QGuiApplication,
    QIcon,
    QIconEngine,
    QPainter,
    QPalette,
    QPixmap,
)

from deadground.bundled import RESOURCES
from deadground.render.primitives.pens import saved_state

# The font leaves a margin round each icon.
_FILLED = 0.875


# Paints an icon in a rectangle, for a mode and a state.
_Draw = Callable[[QPainter, QRect, QIcon.Mode, QIcon.State], None]


class _Engine(QIconEngine):
    """With a `key`, it keeps its pixmap for each size and each value of that."""

    def __init__(self, draw: _Draw, key: Callable[[], Hashable] | None = None) -> None:
        super().__init__()
        self._draw = draw
        self._key = key
        self._pictures: dict[Hashable, QPixmap] = {}

    def clone(self) -> QIconEngine:
        return _Engine(self._draw, self._key)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        with saved_state(painter):
            self._draw(painter, rect, mode, state)

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        key = self._key and (size.toTuple(), self._key())
        if not key or key not in self._pictures:
            picture = self._pictures[key] = QPixmap(size)
            picture.fill(Qt.GlobalColor.transparent)
            with QPainter(picture) as painter:
                self.paint(painter, picture.rect(), mode, state)
        return self._pictures[key]


def _draw_switch(painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
    palette = QGuiApplication.palette()
    is_on = state == QIcon.State.On and mode != QIcon.Mode.Disabled
    track = QRectF(0, 0, rect.width(), rect.width() * 0.58)
    track.moveCenter(QRectF(rect).center())
    radius = track.height() / 2
    painter.setOpacity(0.4 if mode == QIcon.Mode.Disabled else 1)
    painter.setBrush(palette.accent() if is_on else palette.mid())
    painter.drawRoundedRect(track, radius, radius)
    painter.setBrush(Qt.GlobalColor.white)
    knob = QPointF(track.right() - radius if is_on else track.left() + radius, track.center().y())
    painter.drawEllipse(knob, radius * 0.7, radius * 0.7)


@cache
def _icon_font() -> tuple[str, dict[str, str]]:
    """Its family, and each icon's code. Importing QtAwesome for them would add a fifth to the start."""
    fonts = Path(str(distribution("qtawesome").locate_file("qtawesome/fonts")))
    [font] = fonts.glob("materialdesignicons6-*.ttf")
    [codes] = fonts.glob("materialdesignicons6-*.json")
    return QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(font)))[0], json.loads(
        codes.read_bytes()
    )


def icon(name: str, when_on: str = "") -> QIcon:
    """An icon that follows the palette, so it suits light and dark desktops."""
    family, codes = _icon_font()
    off, on = (chr(int(codes[each], 16)) for each in (name, when_on or name))

    def draw(painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        group = QPalette.ColorGroup.Disabled if mode == QIcon.Mode.Disabled else QPalette.ColorGroup.Active
        font = QFont(family)
        font.setPixelSize(max(1, round(_FILLED * rect.height())))
        painter.setFont(font)
        painter.setPen(QGuiApplication.palette().color(group, QPalette.ColorRole.WindowText))
        painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, on if state == QIcon.State.On else off)

    return QIcon(_Engine(draw))


def painted_icon(draw: Callable[[QPainter, QRectF], None], key: Callable[[], Hashable]) -> QIcon:
    """An icon that `draw` paints at whatever size is wanted, and again when `key()` changes."""
    return QIcon(_Engine(lambda painter, rect, *_: draw(painter, QRectF(rect)), key))


def switch_icon() -> QIcon:
    """A sliding switch, for a button that can be checked."""
    return QIcon(_Engine(_draw_switch))


def app_icon() -> QIcon:
    return QIcon(str(RESOURCES / "icons" / "deadground.svg"))
