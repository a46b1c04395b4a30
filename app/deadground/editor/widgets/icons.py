"""Icons, from the Material Design font that comes with QtAwesome."""

import json
from collections.abc import Callable, Hashable
from functools import cache
from importlib.util import find_spec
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

# The font leaves a margin round each icon.
_FILLED = 0.875


class _Engine(QIconEngine):
    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        picture = QPixmap(size)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            self.paint(painter, picture.rect(), mode, state)
        return picture


class _PaintedEngine(_Engine):
    def __init__(self, draw: Callable[[QPainter, QRectF], None], subject: Callable[[], Hashable]) -> None:
        super().__init__()
        self._draw = draw
        self._subject = subject
        self._pictures: dict[Hashable, QPixmap] = {}

    def clone(self) -> QIconEngine:
        return _PaintedEngine(self._draw, self._subject)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        self._draw(painter, QRectF(rect))
        painter.restore()

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        if (key := (size.width(), size.height(), self._subject())) not in self._pictures:
            self._pictures[key] = super().pixmap(size, mode, state)
        return self._pictures[key]


class _GlyphEngine(_Engine):
    def __init__(self, off: str, on: str) -> None:
        super().__init__()
        self._off = off
        self._on = on

    def clone(self) -> QIconEngine:
        return _GlyphEngine(self._off, self._on)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        group = QPalette.ColorGroup.Disabled if mode == QIcon.Mode.Disabled else QPalette.ColorGroup.Active
        font = QFont(_icon_font()[0])
        font.setPixelSize(max(1, round(_FILLED * rect.height())))
        painter.save()
        painter.setFont(font)
        painter.setPen(QGuiApplication.palette().color(group, QPalette.ColorRole.WindowText))
        painter.drawText(
            rect, Qt.AlignmentFlag.AlignCenter, self._on if state == QIcon.State.On else self._off
        )
        painter.restore()


class _SwitchEngine(_Engine):
    def clone(self) -> QIconEngine:
        return _SwitchEngine()

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        palette = QGuiApplication.palette()
        is_on = state == QIcon.State.On and mode != QIcon.Mode.Disabled
        track = QRectF(0, 0, rect.width(), rect.width() * 0.58)
        track.moveCenter(QRectF(rect).center())
        radius = track.height() / 2
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setOpacity(0.4 if mode == QIcon.Mode.Disabled else 1)
        painter.setBrush(palette.accent() if is_on else palette.mid())
        painter.drawRoundedRect(track, radius, radius)
        painter.setBrush(Qt.GlobalColor.white)
        knob = QPointF(track.right() - radius if is_on else track.left() + radius, track.center().y())
        painter.drawEllipse(knob, radius * 0.7, radius * 0.7)
        painter.restore()


@cache
def _icon_font() -> tuple[str, dict[str, str]]:
    """Its family, and each icon's code. Importing QtAwesome for them would add a fifth to the start."""
    package = find_spec("qtawesome")
    assert package and package.origin
    [font], [codes] = (
        Path(package.origin).parent.glob(f"fonts/materialdesignicons6-*.{ending}")
        for ending in ("ttf", "json")
    )
    return QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(font)))[0], json.loads(
        codes.read_bytes()
    )


def icon(name: str, when_on: str = "") -> QIcon:
    """An icon that follows the palette, so it suits light and dark desktops."""
    codes = _icon_font()[1]
    return QIcon(_GlyphEngine(*(chr(int(codes[each], 16)) for each in (name, when_on or name))))


def painted_icon(draw: Callable[[QPainter, QRectF], None], subject: Callable[[], Hashable]) -> QIcon:
    """An icon that `draw` paints at whatever size is wanted, and again when `subject()` changes."""
    return QIcon(_PaintedEngine(draw, subject))


def switch_icon() -> QIcon:
    """A sliding switch, for a button that can be checked."""
    return QIcon(_SwitchEngine())


def app_icon() -> QIcon:
    return QIcon(str(RESOURCES / "icons" / "deadground.svg"))
