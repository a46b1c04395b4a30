"""Icons, from the Material Design set."""

import os

from PySide6.QtGui import QColor, QGuiApplication, QIcon, QPalette

from deadground.bundled import RESOURCES

# Every icon shares these two colours, so changing them changes all.
_INK, _FAINT_INK = QColor(), QColor()


def follow_palette() -> None:
    palette = QGuiApplication.palette()
    _INK.setRgba(palette.color(QPalette.ColorRole.WindowText).rgba())
    _FAINT_INK.setRgba(palette.color(QPalette.ColorGroup.Disabled, QPalette.ColorRole.WindowText).rgba())


def icon(name: str, when_on: str = "") -> QIcon:
    """It follows the palette, so it suits light and dark desktops."""
    # QtAwesome would take any other binding that is installed before this one.
    os.environ["QT_API"] = "pyside6"
    import qtawesome

    follow_palette()
    found: QIcon = qtawesome.icon(
        f"mdi6.{name}", on=f"mdi6.{when_on or name}", color=_INK, color_disabled=_FAINT_INK
    )
    return found


def app_icon() -> QIcon:
    return QIcon(str(RESOURCES / "icons" / "deadground.svg"))
