"""Makes background work wait at its checkpoints while the window is busy.

Qt and numpy let go of Python's lock at nearly every call, and a busy worker is slow to hand it back.
"""

import threading
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

from PySide6.QtCore import QObject, Qt, Signal

from deadground.checkpoints import AT_CHECKPOINTS

PING_SECONDS = 0.004
# However busy the window is, work is not held up for longer than this at a time.
LONGEST_WAIT_SECONDS = 0.3


class _Foreground(QObject):
    """Workers ping the window through its event loop. If it is slow to answer, it is busy."""

    _pinged = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.answered = threading.Event()
        self._since = 0.0
        self._is_waiting = False
        self.answered.set()
        self._pinged.connect(self._answer, Qt.ConnectionType.QueuedConnection)

    def _answer(self) -> None:
        self._since = time.monotonic()
        self.answered.set()

    def give_way(self) -> None:
        passed = time.monotonic() - self._since
        if passed < PING_SECONDS or self._is_waiting:
            return
        if self.answered.is_set():
            self._since = time.monotonic()
            self.answered.clear()
            self._pinged.emit()
        else:
            self.answered.wait(LONGEST_WAIT_SECONDS - passed)

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """For when the window itself waits for work, which must then not wait for it."""
        self._is_waiting = True
        self._answer()
        try:
            yield
        finally:
            self._is_waiting = False


FOREGROUND = _Foreground()


def writing_thread() -> ThreadPoolExecutor:
    """For work that must never be cancelled. It still gives way to the window."""
    return ThreadPoolExecutor(1, "deadground", AT_CHECKPOINTS.set, (FOREGROUND.give_way,))
