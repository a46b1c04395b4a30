"""Icons, from the Material Design font that comes with QtAwesome."""

import json
import os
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
        self._draw, self._subject = draw, subject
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
        self._off, self._on = off, on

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
        palette, is_on = QGuiApplication.palette(), state == QIcon.State.On and mode != QIcon.Mode.Disabled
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
    """Its family, and each icon's code. Its files are read directly, since QtAwesome is slow to import."""
    package = find_spec("qtawesome")
    folder = Path(package.origin if package and package.origin else "").parent / "fonts"
    fonts, codes = (list(folder.glob(f"materialdesignicons6-*.{ending}")) for ending in ("ttf", "json"))
    if not (fonts and codes):
        return "", {}
    families = QFontDatabase.applicationFontFamilies(QFontDatabase.addApplicationFont(str(fonts[0])))
    return (families[0], json.loads(codes[0].read_bytes())) if families else ("", {})


def icon(name: str, when_on: str = "") -> QIcon:
    """An icon that follows the palette, so it suits light and dark desktops."""
    if codes := _icon_font()[1]:
        return QIcon(_GlyphEngine(*(chr(int(codes[each], 16)) for each in (name, when_on or name))))
    # The font was not found, so ask QtAwesome itself, which must be told not to pick another Qt binding.
    os.environ["QT_API"] = "pyside6"
    import qtawesome

    return QIcon(qtawesome.icon(f"mdi6.{name}", on=f"mdi6.{when_on or name}"))


def painted_icon(draw: Callable[[QPainter, QRectF], None], subject: Callable[[], Hashable]) -> QIcon:
    """An icon that `draw` paints at whatever size is wanted, and again when `subject()` changes."""
    return QIcon(_PaintedEngine(draw, subject))


def switch_icon() -> QIcon:
    """A sliding switch, for a button that can be checked."""
    return QIcon(_SwitchEngine())


def app_icon() -> QIcon:
    return QIcon(str(RESOURCES / "icons" / "deadground.svg"))
