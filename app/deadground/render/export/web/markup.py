"""Builds the page as a tree, so that users' text can only ever be text."""

import base64
from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element

import numpy as np
from PySide6.QtGui import QColor

from deadground.arrays import Floats
from deadground.model.board import Board
from deadground.model.records import Point
from deadground.sight import Region

# The map is drawn in whole dots, of which the table's longer side has this many.
DOTS = 4000


def element(tag: str, *children: Element | str | None, **attributes: object) -> Element:
    """`kind` is its class. In other attributes' names, `_` stands for `-`. None is left out."""
    named = {
        "class" if name == "kind" else name.replace("_", "-"): value for name, value in attributes.items()
    }
    made = Element(tag, {name: str(value) for name, value in named.items() if value is not None})
    for child in children:
        if isinstance(child, Element):
            made.append(child)
        elif child and len(made):
            made[-1].tail = (made[-1].tail or "") + child
        elif child:
            made.text = (made.text or "") + child
    return made


def css_colour(colour: QColor) -> str:
    return colour.name() + (f"{colour.alpha():02x}" if colour.alpha() < 255 else "")


def data_url(content: bytes, media_type: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(content).decode()}"


class Dots:
    """Converts a map's metres."""

    def __init__(self, board: Board) -> None:
        self.per_metre = DOTS / max(board.size)
        self.size = self.point(board.size)

    def point(self, at: Point) -> tuple[float, float]:
        return round(at[0] * self.per_metre, 1), round(at[1] * self.per_metre, 1)

    def path(self, lines: Iterable[Sequence[Point] | Floats], *, closed: bool = False) -> str:
        """SVG path data, in steps from point to point, which are short to write."""
        parts = []
        for line in lines:
            points = np.rint(np.multiply(line, self.per_metre)).astype(int)
            steps = np.diff(points, axis=0, prepend=0 * points[:1])
            is_kept = np.append(True, steps[1:].any(axis=1))
            parts.append("m" + " ".join(map(str, steps[is_kept].ravel().tolist())) + "z" * closed)
        return "".join(f"M0 0{part}" for part in parts).replace(" -", "-")

    def outline(self, region: Region) -> str:
        thinned = region.thinned(1 / self.per_metre)
        return self.path(np.split(thinned.points, thinned.starts[1:]), closed=True) if thinned else ""
