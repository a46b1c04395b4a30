"""Starts the editor as its command does, and stops at the first whole picture with its overlay."""

import os
import sys
import threading
import time

from deadground.cli import main


def watch(canvas):
    def stop_if_whole(painter, viewport):
        if canvas.is_drawn:
            os._exit(0)

    canvas.add_layer(99, stop_if_whole)


def wait_for_window():
    while not (windows := getattr(sys.modules.get("deadground.editor.window"), "open_windows", None)):
        time.sleep(0.05)
    from PySide6.QtCore import QTimer

    QTimer.singleShot(0, windows[0], lambda: watch(windows[0].canvas))


if __name__ == "__main__":
    threading.Thread(target=wait_for_window, daemon=True).start()
    main(sys.argv[1:])
