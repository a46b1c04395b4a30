"""Starts the editor as its command does, and stops at the first whole picture with its overlay."""

import os
import sys
import threading
import time

from deadground.cli import main


def watch(canvas):
    def stop_if_whole(painter, viewport):
        # Not imported at the top, since loading Qt is a part of what is timed.
        from deadground.editor.scene.layers.layer_picture import CachedLayer

        is_drawn = not any(layer.is_busy for layer in canvas.findChildren(CachedLayer))
        if is_drawn and canvas.live.answered_board:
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
