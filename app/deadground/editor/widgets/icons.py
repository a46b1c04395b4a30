"""Icons, from the Material Design font that comes with QtAwesome."""

import json
import os
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PySide6.QtCore import QRect, QSize, Qt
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


class _GlyphEngine(QIconEngine):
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

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        picture = QPixmap(size)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            self.paint(painter, picture.rect(), mode, state)
        return picture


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
    # This version keeps its fonts elsewhere. It would prefer any other binding that is installed.
    os.environ["QT_API"] = "pyside6"
    import qtawesome

    return QIcon(qtawesome.icon(f"mdi6.{name}", on=f"mdi6.{when_on or name}"))


def app_icon() -> QIcon:
    return QIcon(str(RESOURCES / "icons" / "deadground.svg"))
