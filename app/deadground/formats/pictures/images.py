"""Decoding pictures, and encoding them for a map file."""

import base64
import io
import warnings

import numpy as np
from PIL import ExifTags, Image, ImageOps

from deadground.errors import MapError
from deadground.formats.exchange.summary import Summary

MAX_SIDE = 6000
# Formats that Qt can draw, so a map can hold them as they are.
_PORTABLE: tuple[str, ...] = ("PNG", "JPEG", "WEBP")
_MAX_PIXELS = 150_000_000
# In base64 this is a third of what a map file may hold.
_MAX_BYTES = 16 * 1024 * 1024
_TOO_LARGE = f"is too large a picture (the limit is {_MAX_PIXELS // 10**6} megapixels); scale it down"


def decoded(content: bytes) -> Image.Image:
    """A PNG, JPEG, WebP or HEIC, turned upright. Its `format` is None if that changed it."""
    formats = _PORTABLE
    if content[4:8] == b"ftyp":
        import pi_heif

        pi_heif.register_heif_opener()
        formats = ("HEIF",)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            image = Image.open(io.BytesIO(content), formats=formats)
            if image.width * image.height > _MAX_PIXELS:
                raise Image.DecompressionBombError
            image.load()
            is_upright = image.getexif().get(ExifTags.Base.Orientation, 1) == 1
            return image if is_upright else ImageOps.exif_transpose(image) or image
    except Image.DecompressionBombError:
        raise MapError(_TOO_LARGE) from None
    except (OSError, ValueError, SyntaxError, EOFError, RuntimeError):
        raise MapError("is not a PNG, JPEG, WebP or HEIC picture, or is damaged or cut short") from None


def in_colour(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    return image.convert("RGBA" if image.has_transparency_data else "RGB")


def packed(image: Image.Image, original: bytes, summary: Summary) -> str:
    """Base64 for a backdrop. A picture that needed no change keeps its quality.

    One with camera tags is always saved afresh without them, since they can say where its owner lives.
    """
    is_plain = image.format in _PORTABLE and image.mode != "CMYK" and not image.getexif()
    if is_plain and max(image.size) <= MAX_SIDE and len(original) <= _MAX_BYTES:
        return base64.b64encode(original).decode()
    small, side = in_colour(image), MAX_SIDE
    while True:
        small.thumbnail((side, side))
        is_lossless = small.mode == "RGBA" or (original.startswith(b"\x89PNG") and len(original) < _MAX_BYTES)
        content = encoded(small, "PNG" if is_lossless else "JPEG")
        if len(content) <= _MAX_BYTES:
            break
        side = int(max(small.size) * 0.9 * (_MAX_BYTES / len(content)) ** 0.5)
    if small.size != image.size:
        summary.assume(f"The picture was scaled down to {small.width} × {small.height} pixels to fit a map.")
    return base64.b64encode(content).decode()


def encoded(image: Image.Image, kind: str) -> bytes:
    buffer = io.BytesIO()
    image.save(buffer, kind, quality=90, compress_level=3, exif=b"")
    return buffer.getvalue()
