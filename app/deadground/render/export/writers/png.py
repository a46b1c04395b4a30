"""A page as pixels."""

from PySide6.QtCore import QBuffer, QIODevice, Qt
from PySide6.QtGui import QImage, QImageWriter, QPainter

from deadground.analysis.progress import Progress, quietly
from deadground.errors import MapError
from deadground.render.export.page import MM_PER_INCH, Page
from deadground.render.primitives.resolution import DEFAULT_DPI

FEWEST_PIXELS = 16
MOST_PIXELS = 20_000
_MOST_MEGAPIXELS = 150


def pixel_size(page: Page, *, width: int | None = None, dpi: float | None = None) -> tuple[int, int]:
    """The size at that many pixels across, or else at that resolution. Refuses an absurd one."""
    across = page.size_mm[0] / MM_PER_INCH * (DEFAULT_DPI if dpi is None else dpi) if width is None else width
    if not FEWEST_PIXELS <= across <= MOST_PIXELS:
        raise MapError(f"a picture must be {FEWEST_PIXELS} to {MOST_PIXELS:,} pixels wide, not {across:,.0f}")
    size = round(across), max(1, round(round(across) * page.height / page.width))
    if size[1] > MOST_PIXELS or size[0] * size[1] > _MOST_MEGAPIXELS * 1e6:
        raise MapError(
            f"{size[0]:,} × {size[1]:,} pixels is too large"
            f" (the limits are {MOST_PIXELS:,} a side and {_MOST_MEGAPIXELS} million in all)"
        )
    return size


def image_of(page: Page, size: tuple[int, int], progress: Progress = quietly) -> QImage:
    is_clear = page.background is None
    image = QImage(
        *size, QImage.Format.Format_ARGB32_Premultiplied if is_clear else QImage.Format.Format_RGB32
    )
    if image.isNull():
        raise MapError(f"there is not enough memory for {size[0]:,} × {size[1]:,} pixels")
    image.fill(Qt.GlobalColor.transparent if page.background is None else page.background)
    with QPainter(image) as painter:
        painter.scale(size[0] / page.width, size[0] / page.width)
        page.paint(painter, progress)
    per_metre = round(size[0] / page.size_mm[0] * 1000)
    image.setDotsPerMeterX(per_metre)
    image.setDotsPerMeterY(per_metre)
    return image


def png_of(image: QImage) -> bytes:
    buffer = QBuffer()
    buffer.open(QIODevice.OpenModeFlag.WriteOnly)
    writer = QImageWriter(buffer, b"png")
    if not writer.write(image):
        raise MapError(writer.errorString())
    return bytes(buffer.data().data())
