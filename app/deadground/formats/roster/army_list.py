"""Imports a BattleScribe or New Recruit army list, as XML, zipped XML or JSON."""

import io
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from deadground.errors import MapError
from deadground.formats.exchange.job import MAX_SOURCE_BYTES, ImportJob
from deadground.formats.exchange.summary import plain_line
from deadground.formats.files import decode_text, read_bytes
from deadground.formats.jsontext import TOO_DEEP, parse_json
from deadground.formats.roster.forces import MAX_BYTES, RosterEntry, muster
from deadground.formats.roster.workbook import ZIP_ERRORS
from deadground.limits import MAX_NESTING, MAX_UNITS
from deadground.model.board import Board
from deadground.text.words import quoted

# A node of the list's tree, as New Recruit's JSON has it.
Node = dict[str, Any]

# The first that a unit has gives its type.
_TYPE_CATEGORIES = ("walker", "tank", "vehicle", "monster", "artillery", "mounted", "cavalry", "infantry")
_MOST_TAGS = 20


def recognises(path: Path) -> bool:
    if path.suffix.lower() != ".json":
        return True
    content = read_bytes(path, MAX_SOURCE_BYTES)
    return b'"roster"' in content[:4096] and b'"forces"' in content


def read(job: ImportJob) -> Board:
    roster = _tree(read_bytes(job.path, MAX_BYTES))
    side = job.options.side or _name(roster)
    entries = []
    if side and not job.options.side:
        job.summary.assume(f"The units' side is {quoted(side)}, after the list (--side).")
    for serial, selection in enumerate(_selections(roster)):
        models = list(_models(selection))
        if not models:
            job.summary.skip(quoted(_name(selection)), "it is an option, not a unit")
            continue
        is_group = sum(map(_number, models)) > 1
        for model in models:
            fields = {
                "name": _name(model if is_group else selection),
                "side": side,
                **_kind(selection, model),
            }
            if model is models[0] and (points := _points(selection)):
                job.summary.assume("A unit's points are kept on its first model.")
                fields["points"] = points
            group = (_name(selection), serial) if is_group else None
            entries.append(
                RosterEntry(quoted(_name(model)), fields, _number(model), group, shares_points=True)
            )
    if not entries:
        raise MapError("has no units")
    job.summary.assume("An army list gives no base sizes or weapons that Deadground can use.")
    return muster(job, entries)


def _tree(content: bytes) -> Node:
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
    return {_tag(many): [_node(one, depth + 1) for one in many] for many in element} | element.attrib


def _require_shallow(depth: int) -> None:
    if depth > MAX_NESTING:
        raise MapError(TOO_DEEP)


def _children(node: Node, name: str) -> list[Node]:
    listed = node.get(name)
    return [child for child in listed if isinstance(child, dict)] if isinstance(listed, list) else []


def _descendants(node: Node, name: str, depth: int = 0) -> Iterator[Node]:
    _require_shallow(depth)
    for child in _children(node, name):
        yield child
        yield from _descendants(child, name, depth + 1)


def _selections(roster: Node) -> list[Node]:
    return [one for force in _descendants(roster, "forces") for one in _children(force, "selections")]


def _models(selection: Node) -> list[Node]:
    """The models in a top-level selection. A unit that lists none is itself one."""
    inner = [one for one in _descendants(selection, "selections") if one.get("type") == "model"]
    if selection.get("type") == "model":
        return [selection, *inner]
    # Some catalogues mark a character as an upgrade, but still give it a unit's profile.
    has_profile = any(one.get("typeName") in ("Unit", "Model") for one in _children(selection, "profiles"))
    return inner or ([selection] if selection.get("type") == "unit" or has_profile else [])


def _name(node: Node) -> str:
    return plain_line(str(node.get("customName") or node.get("name") or ""))[:200]


def _number(node: Node) -> int:
    number = str(node.get("number", 1)).strip().removesuffix(".0")
    if not (number.isdecimal() and len(number) < 9):
        raise MapError(
            f"{quoted(_name(node))}: its number must be from 0 to {MAX_UNITS:,}, not {quoted(number)}"
        )
    return int(number)


def _kind(selection: Node, model: Node) -> dict[str, Any]:
    own, shared = (
        [_name(one).casefold() for one in _children(it, "categories")] for it in (model, selection)
    )
    kind = next((name for names in (own, shared) for name in _TYPE_CATEGORIES if name in names), "infantry")
    return {"type": kind, "tags": list(dict.fromkeys(filter(None, own + shared)))[:_MOST_TAGS]}


def _points(selection: Node) -> float:
    total = 0.0
    for node in (selection, *_descendants(selection, "selections")):
        for cost in _children(node, "costs"):
            with suppress(TypeError, ValueError, OverflowError):
                total += float(cost.get("value", 0)) if _name(cost).casefold() in ("pts", "points") else 0
    return total
