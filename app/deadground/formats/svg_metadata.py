"""Strips an SVG to what draws it. An editor leaves its user's name and folders in the file."""

import base64
import re
from xml.etree import ElementTree

from deadground.formats.image_metadata import stripped
from deadground.formats.images import decoded, encoded, in_colour
from deadground.model.forces.pictures import PNG

_SVG = "http://www.w3.org/2000/svg"
_XLINK = "http://www.w3.org/1999/xlink"
_SVG_PREFIXES = {"": "", f"{{{_XLINK}": "xlink:", "{http://www.w3.org/XML/1998/namespace": "xml:"}
_SVG_WORDS = ("metadata", "title", "desc", "script", "foreignObject")


def stripped_svg(content: bytes) -> bytes:
    """An SVG that has passed `checked_picture`, without comments, descriptions or its editor's own fields."""
    root = ElementTree.fromstring(content)
    _strip_element(root)
    root.attrib |= {"xmlns": _SVG, "xmlns:xlink": _XLINK}
    return ElementTree.tostring(root, encoding="unicode").encode()


def _strip_element(element: ElementTree.Element) -> None:
    element.tag = element.tag.rpartition("}")[2]
    given = element.attrib
    element.attrib = {}
    for full_name, value in given.items():
        space, _, name = full_name.rpartition("}")
        if name == "href" and value.strip().startswith(PNG):
            value = PNG + _stripped_inner_png(value.strip().removeprefix(PNG))
        if space in _SVG_PREFIXES and not name.startswith(("data-", "aria-")) and name != "title":
            element.set(_SVG_PREFIXES[space] + name, value)
    if element.tag == "style":
        element.text = re.sub(r"/\*.*?(\*/|\Z)", "", element.text or "", flags=re.DOTALL)
    for child in list(element):
        space, _, name = child.tag.rpartition("}")
        if space in ("", f"{{{_SVG}") and name not in _SVG_WORDS:
            _strip_element(child)
        else:
            _remove_keeping_text(element, child)


def _remove_keeping_text(parent: ElementTree.Element, child: ElementTree.Element) -> None:
    """ElementTree holds the text that follows an element as part of it."""
    if place := list(parent).index(child):
        parent[place - 1].tail = (parent[place - 1].tail or "") + (child.tail or "")
    else:
        parent.text = (parent.text or "") + (child.tail or "")
    parent.remove(child)


def _stripped_inner_png(text: str) -> str:
    content = base64.b64decode(text)
    return base64.b64encode(stripped(content) or encoded(in_colour(decoded(content)), "PNG")).decode()
