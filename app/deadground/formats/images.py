"""Decoding pictures, and encoding them for a map file."""

import io
import warnings

import numpy as np
from PIL import ExifTags, Image, ImageOps

from deadground.errors import MapError

MAX_SIDE = 6000
# Formats that Qt can draw, so a map can hold them as they are.
PORTABLE: tuple[str, ...] = ("PNG", "JPEG", "WEBP")
MAX_PIXELS = 150_000_000
_TOO_LARGE = f"is too large a picture (the limit is {MAX_PIXELS // 10**6} megapixels); scale it down"
_NO_HEIC = (
    "is a HEIC picture, and pi-heif, which reads those, is not installed on this system; save it as a JPEG"
)


def decoded(content: bytes) -> Image.Image:
    """A PNG, JPEG, WebP or HEIC, turned upright. Its `format` is None if that changed it."""
    formats = PORTABLE
    if content[4:8] == b"ftyp":
        try:
            import pi_heif
        except ImportError:
            raise MapError(_NO_HEIC) from None
        pi_heif.register_heif_opener()
        formats = ("HEIF",)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            image = Image.open(io.BytesIO(content), formats=formats)
            if image.width * image.height > MAX_PIXELS:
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


def encoded(image: Image.Image, kind: str) -> bytes:
    """A file of the pixels alone."""
    buffer = io.BytesIO()
    # Pillow would write out the comment, profile and tags that it read.
    bare = image.copy()
    bare.info = {}
    bare.save(buffer, kind, quality=90, compress_level=3)
    return buffer.getvalue()
