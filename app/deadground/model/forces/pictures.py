"""A user's own picture of a unit: a PNG or an SVG, held as a data URL."""

import base64
import functools
import io
import re
from typing import TYPE_CHECKING

from deadground.errors import MapError
from deadground.text.words import quoted

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

MAX_PICTURE_BYTES = 2**20
MAX_PICTURE_SIDE = 1024
MAX_PICTURE_SHAPES = 5_000
MAX_PICTURE_DEPTH = 30
PNG = "data:image/png;base64,"
SVG = "data:image/svg+xml;base64,"

_OUTSIDE = re.compile(r"""url\(\s*+["']?+\s*+(?!#|data:)[^)]*|@import[^;]*""", re.IGNORECASE)


def picture_url(kind: str, content: bytes) -> str:
    return checked_picture(kind + base64.b64encode(content).decode())


def picture_content(url: str) -> bytes:
    return base64.b64decode(url.partition(",")[2], validate=True)


@functools.lru_cache(maxsize=64)
def checked_picture(url: str) -> str:
    """The same URL, if it holds a picture that can be drawn quickly and without reading anything else."""
    if not url.startswith((PNG, SVG)):
        raise MapError(
            f'expected a name in the map\'s "pictures", or a PNG or SVG data URL, not {quoted(url)}'
        )
    try:
        content = picture_content(url)
    except ValueError:
        raise MapError("is not valid base64") from None
    if len(content) > MAX_PICTURE_BYTES:
        raise MapError(f"is too large a picture (the limit is {MAX_PICTURE_BYTES // 2**20} MB)")
    if url.startswith(PNG):
        _check_png(content)
    else:
        _check_svg(content)
    return url


def _check_png(content: bytes) -> None:
    from PIL.PngImagePlugin import PngImageFile

    try:
        image = PngImageFile(io.BytesIO(content))
        if is_small := max(image.size) <= MAX_PICTURE_SIDE:
            image.load()
    except (OSError, ValueError, SyntaxError, EOFError):
        raise MapError("is not a PNG picture, or is damaged or cut short") from None
    if not is_small:
        raise MapError(f"is too large a picture (the limit is {MAX_PICTURE_SIDE:,} pixels a side)")


def _check_svg(content: bytes) -> None:
    root = _parsed(content)
    if root.tag.rpartition("}")[2] != "svg":
        raise MapError("is not an SVG picture")
    for element in root.iter():
        link = _link(element)
        if link.startswith(PNG):
            checked_picture("".join(link.split()))
        elif link and not link.startswith("#") and not element.tag.endswith("}a"):
            raise _not_alone(link)
        if outside := _OUTSIDE.search(" ".join([*element.attrib.values(), element.text or ""])):
            raise _not_alone(outside[0])
    _count_shapes(root)


def _parsed(content: bytes) -> "Element":
    from xml.etree import ElementTree

    class Builder(ElementTree.TreeBuilder):
        def pi(self, target: str, text: str | None = None) -> "Element":
            if target == "xml-stylesheet":
                raise _not_alone(text or target)
            return super().pi(target, text)

    try:
        return ElementTree.fromstring(content, ElementTree.XMLParser(target=Builder()))
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        if isinstance(error, MapError):
            raise
        raise MapError(f"is not an SVG picture, or is damaged: {error}") from None


def _link(element: "Element") -> str:
    """Its link. Of two, the one that leads furthest afield."""
    links = [value.strip() for name, value in element.items() if name.rpartition("}")[2] == "href"]
    return max(links, key=lambda link: (not link.startswith(("#", PNG)), link.startswith(PNG)), default="")


def _not_alone(link: str) -> MapError:
    return MapError(f"refers to {quoted(link)}, but an SVG may hold only its own shapes and embedded PNGs")


def _count_shapes(root: "Element") -> None:
    """A shape counts each time that it is used."""
    by_id = {f"#{element.get('id')}": element for element in root.iter()}
    waiting = [(root, 0)]
    for _ in range(MAX_PICTURE_SHAPES):
        element, depth = waiting.pop()
        if depth > MAX_PICTURE_DEPTH:
            raise MapError(f"is nested too deeply (the limit is {MAX_PICTURE_DEPTH})")
        used = by_id.get(_link(element))
        waiting += [(inner, depth + 1) for inner in (*element, used) if inner is not None]
        if not waiting:
            return
    raise MapError(f"has too many shapes (the limit is {MAX_PICTURE_SHAPES:,})")
