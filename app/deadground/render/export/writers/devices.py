"""Painting on a file or a printer, on any thread."""

from collections.abc import Iterator
from contextlib import contextmanager

import shiboken6
from PySide6.QtGui import QPaintDevice, QPainter

from deadground.errors import MapError
from deadground.render.primitives.flattening import Flattener


@contextmanager
def painting_on(
    device: QPaintDevice, failure: str = "the printer could not be started", *, is_flat: bool = False
) -> Iterator[QPainter]:
    painter = Flattener() if is_flat else QPainter()
    if not painter.begin(device):
        raise MapError(failure)
    try:
        yield painter
    finally:
        # Deleting ends the painter and releases the GIL. `end` holds it, which blocks the window while
        # a PDF is compressed, and can deadlock an SVG against a Qt lock.
        shiboken6.delete(painter)
