"""A small map with a known shadow, and ways to read its pictures back."""

import re
import zlib
from xml.etree import ElementTree

import numpy as np
from PySide6.QtGui import QImage

from deadground.model.diagrams.figures import Figure
from deadground.render.export.composing import compose
from deadground.render.export.staging import stage
from deadground.render.export.writers.png import image_of
from deadground.render.export.writers.svg import svg_of
from tests.boards import box, make_board

BARE = {"legend": False, "scale_bar": False, "north_arrow": False}
# The scout looks east. The barn hides the sniper, and nothing hides the sentry.
YARD = {
    "size": [1000, 500],
    "rules": "true-sight",
    "terrain": [
        {"id": "barn", "kind": "building", "height": 10, "points": box(300, 200, 350, 300)},
        {"id": "pond", "kind": "water", "name": "Pond", "points": box(20, 380, 220, 480)},
    ],
    "units": [
        {"id": "scout", "name": "scout", "side": "blue", "at": [100, 250], "facing": 90},
        {"id": "sniper", "name": "sniper", "side": "red", "at": [600, 250], "facing": 270},
        {"id": "sentry", "name": "sentry", "side": "red", "at": [400, 60], "facing": 270},
    ],
}


def yard(**fields):
    return make_board(**YARD | fields)


def staged(board=None, **figure):
    return stage(board or yard(), Figure.read({"name": "test", **figure}))


def page(board=None, **figure):
    return compose(staged(board, **figure))


def pixels(image):
    image = image.convertToFormat(QImage.Format.Format_RGBA8888)
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), image.width(), 4).astype(int)


def metre_pixels(board=None, **figure):
    """The bare table at a pixel to the metre."""
    return pixels(image_of(page(board, **BARE | figure), (1000, 500)))[:, :, :3]


def tree(picture):
    return ElementTree.fromstring(svg_of(picture))


def groups(picture):
    """The words in each named group of the SVG, halos apart."""
    return {
        group.get("id"): [text.text for text in group.iterfind(".//{*}text") if not text.get("aria-hidden")]
        for group in tree(picture).iterfind("{*}g")
    }


def pdf_sizes(content):
    """Each page's width and height in points."""
    return [tuple(map(float, box)) for box in re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", content)]


def pdf_drawing(content):
    """The first page's drawing commands."""
    for stream in re.findall(rb"stream\r?\n(.*?)endstream", content, re.DOTALL):
        if stream.startswith(b"x") and b" cm\n" in (plain := zlib.decompress(stream)):
            return plain.decode("latin-1")
    raise AssertionError("no page")


def huddle(count):
    """Units on one spot, where their labels cannot all stand beside them."""
    return [
        {"id": f"platoon-{number}", "name": f"platoon-{number}", "at": [500 + number % 3, 250]}
        for number in range(count)
    ]
