"""Starts the editor."""

import ctypes
import gc
import os
import signal
import sys
from pathlib import Path

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QFileOpenEvent, QFont
from PySide6.QtWidgets import QApplication

from deadground.editor.faults import Faults
from deadground.editor.features.files.examples import FIRST_EXAMPLE
from deadground.editor.features.files.recovery import offer_recovery
from deadground.editor.map_files import recent_files
from deadground.editor.widgets.icons import app_icon
from deadground.editor.window import MainWindow, new_window, open_windows
from deadground.errors import MapError
from deadground.formats.native.dgmap import load
from deadground.model.board import Board
from deadground.render.primitives.text import map_font
from deadground.render.primitives.viewport import Viewport

_FONT_PIXELS = 13
_SWITCH_SECONDS = 0.001
_COLLECTION_THRESHOLDS = (20_000, 2, 50)
_M_ARENA_MAX = -8


class _Application(QApplication):
    def event(self, event: QEvent) -> bool:
        # This is how macOS passes on a double-clicked file.
        if isinstance(event, QFileOpenEvent) and open_windows:
            return open_windows[-1].files.open(Path(event.file()))
        return super().event(event)


def prepare(application: QApplication) -> None:
    # Background work hands Python back to the window sooner.
    sys.setswitchinterval(_SWITCH_SECONDS)
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "mallopt"):
        # Otherwise glibc keeps a heap for each worker, and with it the most that the worker ever needed.
        libc.mallopt(_M_ARENA_MAX, 1)
    application.setApplicationName("Deadground")
    application.setDesktopFileName("deadground")
    application.setWindowIcon(app_icon())
    # The map's own font, so that the panels fit the same on every system.
    font = QFont(map_font(Viewport(0, 0, 1, 1, 1), 12).family())
    font.setPixelSize(_FONT_PIXELS)
    if font != application.font():
        application.setFont(font)


def start(opened: tuple[Board, Path] | None) -> MainWindow:
    """A window on that map, or else on the one last used, or else on an example."""
    # The modules last as long as the program, so no collection need walk them.
    gc.freeze()
    # A frame makes thousands of short-lived objects, and each full collection walks the whole map.
    # Middling collections stay frequent, so that each is short.
    gc.set_threshold(*_COLLECTION_THRESHOLDS)
    bench = new_window()
    bench.files.show(*(opened or _last_map(bench)))
    QTimer.singleShot(0, bench, lambda: offer_recovery(bench, bench.autosave, lambda: new_window().autosave))
    return bench


def _last_map(bench: MainWindow) -> tuple[Board, Path | None]:
    for path in recent_files()[:1]:
        try:
            return load(path), path
        except MapError as error:
            if os.path.lexists(path):
                bench.notify("last map", f"The map that you last used could not be opened. {error}")
    return load(FIRST_EXAMPLE), None


def run(opened: tuple[Board, Path] | None, refused: Path | None = None) -> int:
    """`refused` is a file that could not be read. Opening it again shows the reason in a dialog."""
    # macOS turns Python's own arguments into open-file events too, and Qt drops only those that it was given.
    application = _Application([sys.argv[0], *sys.orig_argv[1:]])
    prepare(application)
    sys.excepthook = Faults(application).report
    # Ctrl+C in a terminal asks about unsaved work too. The timer lets Python see the signal.
    signal.signal(signal.SIGINT, lambda *_: QTimer.singleShot(0, application.closeAllWindows))
    heartbeat = QTimer(application, interval=500)
    heartbeat.timeout.connect(lambda: None)
    heartbeat.start()
    bench = start(opened)
    if refused:
        QTimer.singleShot(0, bench, lambda: bench.files.open(refused))
    return application.exec()
