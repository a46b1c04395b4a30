"""Converts Overpass JSON to the elements of OpenStreetMap XML, which holds the same data."""

from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, SubElement

from deadground.errors import MapError


def elements_of(document: Any) -> Iterator[Element]:
    if not isinstance(document, dict) or not isinstance(document.get("elements"), list):
        raise MapError('is not Overpass JSON: it has no list of "elements"')
    if isinstance(document.get("bounds"), dict):
        yield Element("bounds", _attributes(document["bounds"]))
    for index, entry in enumerate(document["elements"]):
        try:
            element = _element(str(entry["type"]), entry)
            for member in entry.get("members", ()):
                element.append(_element("member", member))
            for key, value in entry.get("tags", {}).items():
                SubElement(element, "tag", k=key, v=str(value))
        except (AttributeError, LookupError, TypeError):
            raise MapError(f"elements[{index}]: expected a node, a way or a relation") from None
        yield element
    for name in ("remark", "error"):
        if name in document:
            note = Element(name)
            note.text = str(document[name])
            yield note


def _element(tag: str, entry: dict[str, Any]) -> Element:
    element = Element(tag, _attributes(entry))
    # `out geom` gives the positions in place, with null for each that lies outside the query's box.
    for node in entry.get("geometry") or [{"ref": ref} for ref in entry.get("nodes", ())]:
        SubElement(element, "nd", _attributes(node or {}))
    return element


def _attributes(entry: dict[str, Any]) -> dict[str, str]:
    return {key: str(value).lower() for key, value in entry.items() if isinstance(value, str | int | float)}
