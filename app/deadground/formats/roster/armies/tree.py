"""The tree of a BattleScribe or New Recruit list, from XML, zipped XML or JSON."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from xml.etree import ElementTree

from deadground.errors import MapError
from deadground.formats.exchange.summary import plain_line
from deadground.formats.files import decode_text
from deadground.formats.jsontext import TOO_DEEP, parse_json
from deadground.formats.roster.forces import MAX_BYTES
from deadground.formats.roster.workbook import ZIP_ERRORS
from deadground.limits import MAX_NESTING, MAX_UNITS
from deadground.text.words import quoted

# A node of the list's tree, as New Recruit's JSON has it.
Node = dict[str, Any]


def roster_in(content: bytes) -> Node:
    text = decode_text(_unzipped(content) if content.startswith(b"PK") else content).lstrip()
    if text.startswith("{"):
        roster = parse_json(text).get("roster")
    elif "<!ENTITY" in text:
        raise MapError("declares XML entities, which army lists never do")
    else:
        try:
            root = ElementTree.fromstring(text)
        except ElementTree.ParseError as error:
            raise MapError(f"line {error.position[0]}: is not valid XML, or is cut short") from None
        roster = _node(root) if _tag(root) == "roster" else None
    if not isinstance(roster, dict):
        raise MapError('is not a BattleScribe or New Recruit list: it has no "roster"')
    return roster


def _unzipped(content: bytes) -> bytes:
    with suppress(*ZIP_ERRORS), zipfile.ZipFile(io.BytesIO(content)) as archive:
        for entry in archive.infolist():
            if entry.filename.lower().endswith(".ros") and entry.file_size <= MAX_BYTES:
                return archive.read(entry)
    raise MapError(f"is a damaged archive, or holds no .ros file under {MAX_BYTES // 2**20} MB")


def _tag(element: ElementTree.Element) -> str:
    return element.tag.rpartition("}")[2]


def _node(element: ElementTree.Element, depth: int = 0) -> Node:
    _require_shallow(depth)
    lists = {_tag(many): [_node(one, depth + 1) for one in many] for many in element}
    return {"$text": element.text or "", **lists, **element.attrib}


def _require_shallow(depth: int) -> None:
    if depth > MAX_NESTING:
        raise MapError(TOO_DEEP)


def children(node: Node, name: str) -> list[Node]:
    listed = node.get(name)
    return [child for child in listed if isinstance(child, dict)] if isinstance(listed, list) else []


def descendants(node: Node, name: str, depth: int = 0) -> Iterator[Node]:
    _require_shallow(depth)
    for child in children(node, name):
        yield child
        yield from descendants(child, name, depth + 1)


def name_of(node: Node) -> str:
    return plain_line(str(node.get("customName") or node.get("name") or ""))[:200]


def number_of(node: Node) -> int:
    number = str(node.get("number", 1)).strip().removesuffix(".0")
    if not (number.isdecimal() and len(number) < 9):
        raise MapError(
            f"{quoted(name_of(node))}: its number must be from 0 to {MAX_UNITS:,}, not {quoted(number)}"
        )
    return int(number)


def entry_name(node: Node) -> str:
    """Its name in the catalogue, whatever the player calls it."""
    return plain_line(str(node.get("name") or ""))[:200]
