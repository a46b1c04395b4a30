"""A picture as a map holds it."""

import base64

from PIL import Image

from deadground.formats.exchange.summary import Summary
from deadground.formats.image_metadata import stripped
from deadground.formats.images import MAX_SIDE, PORTABLE, encoded, in_colour

# In base64 this is a third of what a map file may hold.
MAX_BYTES = 16 * 1024 * 1024


def packed(image: Image.Image, original: bytes, summary: Summary) -> str:
    """Base64 for a backdrop, with no metadata. A picture that needed no change keeps its quality."""
    is_fit = image.format in PORTABLE and image.mode != "CMYK" and max(image.size) <= MAX_SIDE
    if is_fit and (bare := stripped(original)) and len(bare) <= MAX_BYTES:
        return base64.b64encode(bare).decode()
    small = in_colour(image)
    side = MAX_SIDE
    while True:
        small.thumbnail((side, side))
        is_lossless = small.mode == "RGBA" or (original.startswith(b"\x89PNG") and len(original) < MAX_BYTES)
        content = encoded(small, "PNG" if is_lossless else "JPEG")
        if len(content) <= MAX_BYTES:
            break
        side = int(max(small.size) * 0.9 * (MAX_BYTES / len(content)) ** 0.5)
    if small.size != image.size:
        summary.assume(f"The picture was scaled down to {small.width} × {small.height} pixels to fit a map.")
    return base64.b64encode(content).decode()
