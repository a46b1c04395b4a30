"""Reads OpenStreetMap XML and Overpass JSON."""

import io
import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from xml.etree import ElementTree

import shapely

from deadground.errors import MapError
from deadground.formats.exchange.earth import DEGREES
from deadground.formats.exchange.features import Feature
from deadground.formats.exchange.job import MAX_SOURCE_BYTES, ImportJob
from deadground.formats.exchange.summary import plain_line
from deadground.formats.files import read_text
from deadground.formats.jsontext import parse_json
from deadground.formats.osm.areas import area_of
from deadground.formats.osm.overpass import elements_of
from deadground.formats.osm.tags import Tags, label, tags_of
from deadground.formats.osm.terrain import read_features
from deadground.model.board import Board
from deadground.model.geometry import Bounds

Position = tuple[float, float]
# A way's nodes: the id of each, or its position where the file gives that in place.
Path = list[str | Position]


@dataclass
class _Extract:
    bounds: Bounds | None = None
    nodes: dict[str, Position] = field(default_factory=dict)
    ways: dict[str, tuple[Path, Tags]] = field(default_factory=dict)
    # Each member is a role, a way's id, and its path if the file gives that in place.
    relations: list[tuple[list[tuple[str, str, Path]], Tags]] = field(default_factory=list)

    def runs(self, path: Path) -> list[list[Position]]:
        """The stretches of a way between the nodes that the file lacks."""
        positions = (self.nodes.get(node) if isinstance(node, str) else node for node in path)
        runs = ([one for one in run if one] for _, run in itertools.groupby(positions, key=bool))
        return [run for run in runs if len(run) >= 2]


def read(job: ImportJob) -> Board:
    text = read_text(job.path, MAX_SOURCE_BYTES).lstrip()
    return read_elements(job, elements_of(parse_json(text)) if text[:1] == "{" else _elements(job, text))


def read_elements(job: ImportJob, elements: Iterable[ElementTree.Element]) -> Board:
    extract = _parsed(job, elements)
    job.progress(0.2, "Building shapes")
    features = [*_ways(job, extract), *_areas(job, extract)]
    if job.summary.warnings and not features:
        raise MapError(f"holds no terrain. {job.summary.warnings[0]}")
    return read_features(job, features, DEGREES, extract.bounds)


def _ways(job: ImportJob, extract: _Extract) -> Iterator[Feature]:
    for path, tags in extract.ways.values():
        runs = extract.runs(path) if tags else []
        yield from (Feature(shapely.LineString(run), tags) for run in runs)
        if tags and not runs:
            job.summary.skip(label(tags), "the file lacks its nodes")
        elif tags and len(runs[0]) < len(path):
            job.summary.assume("Ways with missing nodes were cut there.")


def _areas(job: ImportJob, extract: _Extract) -> Iterator[Feature]:
    for members, tags in extract.relations:
        whole: dict[str, list[list[Position]]] = {"outer": [], "inner": []}
        missing = []
        for role, way, inline in members:
            path = inline or extract.ways.get(way, ([], {}))[0]
            runs = extract.runs(path)
            if runs and len(runs[0]) == len(path):
                whole[role].append(runs[0])
            else:
                missing.append(role)
        if "outer" in missing or len(missing) == len(members):
            job.summary.skip(f"relation ({label(tags)})", "it is incomplete in the file")
        elif area := area_of(whole["outer"], whole["inner"]):
            yield Feature(area, tags)
            job.summary.skip("hole in an area", "it is incomplete in the file", len(missing))
        else:
            job.summary.skip(label(tags), "its outline does not close")


def _parsed(job: ImportJob, elements: Iterable[ElementTree.Element]) -> _Extract:
    extract = _Extract()
    for element in elements:
        tags = tags_of({tag.get("k", ""): tag.get("v") for tag in element.iterfind("tag")})
        name = element.get("id", "")
        if element.get("action") == "delete" or element.get("visible") == "false":
            job.summary.skip(element.tag, "it is marked as deleted")
        elif element.tag == "error" or (element.tag == "remark" and "error" in (element.text or "")):
            said = plain_line(element.text or "")[:200]
            job.summary.warnings[:] = [
                f"The download was cut short, so terrain may be missing; fetch a smaller area ({said})"
            ]
        elif element.tag == "bounds":
            west, south = _position(element, "minlon", "minlat")
            east, north = _position(element, "maxlon", "maxlat")
            old = extract.bounds or (west, south, east, north)
            extract.bounds = min(west, old[0]), min(south, old[1]), max(east, old[2]), max(north, old[3])
        elif element.tag == "node":
            extract.nodes[name] = _position(element)
            job.summary.skip("point, such as a lone tree or a gate", "it has no outline", bool(tags))
        elif element.tag == "way" and (tags or name not in extract.ways):
            extract.ways[name] = (_path(element), tags)
        elif element.tag == "relation" and tags.get("type") == "multipolygon":
            members = [
                ("inner" if one.get("role") == "inner" else "outer", one.get("ref", ""), _path(one))
                for one in element.iterfind("member[@type='way']")
            ]
            extract.relations.append((members, tags))
        elif element.tag == "relation":
            job.summary.skip("relation, such as a route", "it is not an area")
    return extract


def _elements(job: ImportJob, text: str) -> Iterator[ElementTree.Element]:
    """Streams the children of the root, clearing each to save memory."""
    if "<!ENTITY" in text:
        raise MapError("declares XML entities, which OpenStreetMap files never do")
    stream = io.StringIO(text)
    depth = 0
    try:
        for count, (event, element) in enumerate(ElementTree.iterparse(stream, ("start", "end"))):
            if count == 0 and element.tag != "osm":
                raise MapError("is not an OpenStreetMap file: it does not start with <osm>")
            if count % 5000 == 0:
                job.progress(0.2 * stream.tell() / len(text), "Reading the file")
            depth += 1 if event == "start" else -1
            if event == "end" and depth == 1:
                yield element
                element.clear()
    except ElementTree.ParseError as error:
        raise MapError(f"line {error.position[0]}: is not valid XML, or is cut short") from None


def _path(element: ElementTree.Element) -> Path:
    return [
        _position(node) if "lat" in node.attrib else node.get("ref", "") for node in element.iterfind("nd")
    ]


def _position(element: ElementTree.Element, x: str = "lon", y: str = "lat") -> Position:
    try:
        longitude = float(element.get(x, ""))
        latitude = float(element.get(y, ""))
    except ValueError:
        longitude = latitude = float("nan")
    if not (abs(longitude) <= 180 and abs(latitude) <= 90):
        name = f"{element.tag} {element.get('id', '')[:20]}".strip()
        raise MapError(f'{name}: "{x}" and "{y}" must be degrees')
    return longitude, latitude
