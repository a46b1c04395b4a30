"""Timers that put work off."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer


def single_shot(parent: QObject, milliseconds: int, run: Callable[[], object]) -> QTimer:
    """It calls `run` once, that long after its last `start`."""
    timer = QTimer(parent, singleShot=True, interval=milliseconds)
    timer.timeout.connect(run)
    return timer
