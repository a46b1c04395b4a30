"""Where the editor keeps its own files."""

import os
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QSettings, QStandardPaths


def data_folder() -> Path:
    """Settings, presets, autosaves and the log. DEADGROUND_HOME moves it, for a portable install."""
    shared = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericDataLocation)
    folder = Path(os.environ.get("DEADGROUND_HOME") or Path(shared) / "deadground")
    # Whoever writes there reports a folder that could not be made.
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
    return folder


def settings() -> QSettings:
    return QSettings(str(data_folder() / "settings.ini"), QSettings.Format.IniFormat)
