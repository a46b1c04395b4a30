"""Pages as a vector PDF, or on a printer."""

import re
import uuid
from collections.abc import Callable, Sequence

from PySide6.QtCore import QBuffer, QIODevice, QMarginsF, QRectF, QSizeF, QUuid
from PySide6.QtGui import QPagedPaintDevice, QPageSize, QPdfWriter

from deadground.analysis.progress import Progress, quietly, stages
from deadground.render.export.page import MM_PER_INCH, POINTS_PER_INCH, Page
from deadground.render.export.writers.devices import painting_on
from deadground.render.primitives.pens import saved_state

_RESOLUTION = 1440
_DATE = re.compile(rb"/(?:Creation|Mod)Date ?\([^)]*\)")
_NO_METADATA = b'<x:xmpmeta xmlns:x="adobe:ns:meta/"/>'


def pdf_of(pages: Sequence[Page], progress: Progress = quietly) -> bytes:
    """All pages that lie the same way up take a size that holds any of them."""
    largest = {
        is_wide: _size_holding([page for page in pages if _is_wide(page) == is_wide])
        for is_wide in set(map(_is_wide, pages))
    }
    sizes = [largest[_is_wide(page)] for page in pages]
    return painted_pdf(pages[0].title, sizes[0], lambda writer: paint_pages(writer, pages, progress, sizes))


def _is_wide(page: Page) -> bool:
    return page.width > page.height


def _size_holding(pages: Sequence[Page]) -> QPageSize:
    largest = map(max, zip(*(page.size_mm for page in pages), strict=True))
    # Qt's page sizes are whole points.
    points = QSizeF(*(round(mm / MM_PER_INCH * POINTS_PER_INCH) for mm in largest))
    return QPageSize(points, QPageSize.Unit.Point, "", QPageSize.SizeMatchPolicy.ExactMatch)


def painted_pdf(title: str, size: QPageSize, paint: Callable[[QPdfWriter], None]) -> bytes:
    """A PDF with no margins. It has no date, so the same painting always gives the same bytes."""
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(_RESOLUTION)
    writer.setTitle(title)
    writer.setCreator("Deadground")
    writer.setDocumentId(QUuid(str(uuid.uuid5(uuid.NAMESPACE_OID, ascii(title)))))
    writer.setDocumentXmpMetadata(_NO_METADATA)
    writer.setPageSize(size)
    writer.setPageMargins(QMarginsF())
    paint(writer)
    # Blanked, not cut, since the file's index counts bytes.
    return _DATE.sub(lambda date: b" " * len(date[0]), bytes(buffer.data().data()), count=2)


def paint_pages(
    device: QPagedPaintDevice,
    pages: Sequence[Page],
    progress: Progress = quietly,
    sizes: Sequence[QPageSize] = (),
) -> None:
    """Each page at its true size, from the corner of the paper. `sizes` has each one's paper."""
    with painting_on(device, is_flat=pages[0].is_flat) as painter:
        for number, (page, its_progress) in enumerate(stages(pages, progress)):
            if number:
                if sizes:
                    device.setPageSize(sizes[number])
                device.newPage()
            with saved_state(painter):
                if page.background is not None:
                    painter.fillRect(QRectF(0, 0, device.width(), device.height()), page.background)
                per_dot = page.dot_mm / MM_PER_INCH
                painter.scale(per_dot * device.logicalDpiX(), per_dot * device.logicalDpiY())
                page.paint(painter, its_progress)
