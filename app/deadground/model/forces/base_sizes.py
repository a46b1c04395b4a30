"""Bases as players name them, in millimetres on the table: "32 mm", "60 × 35 mm oval"."""

import math
import re

from deadground.errors import MapError
from deadground.model.forces.bases import MAX_BASE_POINTS, Base
from deadground.text.lengths import Scale, format_number, format_point
from deadground.text.numbers import read_number
from deadground.text.words import choose, quoted

_ROUNDS = (20, 25, 28, 32, 40, 50, 60, 80, 100, 130, 160)
_OVALS = ((60, 35), (75, 42), (90, 52), (105, 70), (120, 92), (170, 105))
_RECTANGLES = ((25, 50), (40, 20), (50, 32), (50, 100), (75, 115))
COMMON_BASES = (
    *(f"{width} mm round" for width in _ROUNDS),
    *(f"{length} × {width} mm oval" for length, width in _OVALS),
    *(f"{side} mm square" for side in (20, 25, 40)),
    *(f"{width} × {length} mm rectangle" for width, length in _RECTANGLES),
    "30 mm hexagon",
)

# The shapes that one size describes, and those that take two.
_REGULAR = ("round", "square", "hexagon")
_OBLONG = ("oval", "wide-oval", "rectangle")
_SYNONYMS = {"circle": "round", "hex": "hexagon", "rect": "rectangle", "ellipse": "oval"}
_SHAPE_WORD = re.compile(r"(?:wide[ -])?[a-z]{3,}")
_INCHES = re.compile(r"(?<![a-z])inch(?:es)?")
_POINT = re.compile(r"\(([^(),]+),([^(),]+)\)")
_SMALLEST_MM = 1
_LARGEST_MM = 2000
_HOW = "type a size in mm, such as 32, 60 x 35 oval or 25 x 50"


def read_base(text: str, scale: Scale) -> Base:
    """An oval lies along the facing unless it is "wide". A rectangle is its frontage by its depth.

    A polygon is its corners, such as "(0, -20) (20, 15) (-20, 15)".
    """
    per_mm = scale.metres_per("centimetres") / 10
    return _in_mm(_INCHES.sub("in", text.casefold().replace("−", "-")).strip()).scaled(per_mm).checked()


def _in_mm(text: str) -> Base:
    if text.startswith("("):
        return _polygon(text)
    words = _SHAPE_WORD.findall(text)
    sizes = re.split("[x×*]", _SHAPE_WORD.sub("", text))
    if len(words) > 1 or len(sizes) > 2 or not all(re.search(r"\d", size) for size in sizes):
        raise MapError(f"{quoted(text)} is not a base; {_HOW}")
    unit = re.sub(r".*\d", "", sizes[-1]).strip() or "mm"
    first, second = (_millimetres(size, unit) for size in (sizes[0], sizes[-1]))
    longer = max(first, second)
    shorter = min(first, second)
    if words:
        shape = choose(_SYNONYMS.get(words[0], words[0]), (*_REGULAR, *_OBLONG), "shape")
    else:
        shape = "round" if len(sizes) == 1 else "oval" if (first, second) in _OVALS else "rectangle"
    if shape in _OBLONG and len(sizes) == 1:
        raise MapError(f"a base that is {shape} needs two sizes, such as 60 x 35")
    if shape in _REGULAR and first != second:
        raise MapError(f"a base that is {shape} has one size")
    match shape:
        case "round":
            return Base(shape="round", width=first)
        case "hexagon":
            return _hexagon(first)
        case "oval":
            return Base(shape="oval", width=shorter, length=longer)
        case "wide-oval":
            return Base(shape="oval", width=longer, length=shorter)
    return Base(shape="rectangle", width=first, length=second)


def _millimetres(size: str, unit: str) -> float:
    size = size.strip()
    # At this scale a ground metre is a millimetre on the table.
    mm = round(Scale(25.4).read(f"{size} {unit}" if size[-1].isdigit() else size), 6)
    if re.search(r"(?<![mc])m$", unit if size[-1].isdigit() else size):
        raise MapError(f"a base is measured on the table; {_HOW}")
    if not _SMALLEST_MM <= mm <= _LARGEST_MM:
        raise MapError(f"a size must be from {_SMALLEST_MM} to {_LARGEST_MM:,} mm, not {format_number(mm)}")
    return mm


def _polygon(text: str) -> Base:
    if _POINT.sub("", text).removesuffix("mm").strip(" ,;"):
        raise MapError("type a polygon's corners in mm from its centre, such as (0, -20) (20, 15) (-20, 15)")
    corners = _POINT.findall(text)[: MAX_BASE_POINTS + 2]
    points = [(read_number(x), read_number(y)) for x, y in corners]
    return Base.read({"shape": "polygon", "points": points})


def _hexagon(across_flats: float) -> Base:
    radius = across_flats / math.sqrt(3)
    angles = [step * math.pi / 3 for step in range(6)]
    return Base(
        shape="polygon", points=tuple((radius * math.cos(at), radius * math.sin(at)) for at in angles)
    )


def base_text(base: Base, scale: Scale) -> str:
    """Text that `read_base` reads back, to a tenth of a millimetre."""
    base = base.scaled(10 / scale.metres_per("centimetres"))
    if base.shape == "polygon":
        if _corners(base) == _corners(_hexagon(base.least_width)):
            return f"{format_number(base.least_width)} mm hexagon"
        return f"{_corners(base)} mm"
    width = format_number(base.width or 0)
    length = format_number(base.length or 0)
    if base.shape == "round" or width == length:
        return f"{width} mm {'square' if base.shape == 'rectangle' else 'round'}"
    if base.shape == "rectangle":
        return f"{width} × {length} mm rectangle"
    return (
        f"{width} × {length} mm wide oval" if float(width) > float(length) else f"{length} × {width} mm oval"
    )


def _corners(base: Base) -> str:
    return " ".join(map(format_point, base.points))
