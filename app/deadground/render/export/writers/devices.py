"""Painting on a file or a printer, on any thread."""

from collections.abc import Iterator
from contextlib import contextmanager

import shiboken6
from PySide6.QtGui import QPaintDevice, QPainter

from deadground.errors import MapError


@contextmanager
def painting_on(
    device: QPaintDevice, failure: str = "the printer could not be started"
) -> Iterator[QPainter]:
    painter = QPainter()
    if not painter.begin(device):
        raise MapError(failure)
    try:
        yield painter
    finally:
        # This ends it too. `end` would hold Python's lock: all the while that a PDF's last page is
        # compressed, and for ever if an SVG needs a lock of Qt's whose holder is waiting for Python.
        shiboken6.delete(painter)
