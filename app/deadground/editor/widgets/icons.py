"""Icons, from the Material Design set."""

import os

from PySide6.QtGui import QIcon

from deadground.bundled import RESOURCES


def icon(name: str, when_on: str = "") -> QIcon:
    """It follows the palette, so it suits light and dark desktops."""
    # QtAwesome would take any other binding that is installed before this one.
    os.environ["QT_API"] = "pyside6"
    import qtawesome

    found: QIcon = qtawesome.icon(f"mdi6.{name}", on=f"mdi6.{when_on or name}")
    return found


def app_icon() -> QIcon:
    return QIcon(str(RESOURCES / "icons" / "deadground.svg"))
