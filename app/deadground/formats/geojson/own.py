"""The geometry of Deadground's own GeoJSON, and its import."""

from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import shapely

from deadground.arrays import Floats
from deadground.errors import MapError, located
from deadground.formats.exchange.earth import DEGREES, Projection
from deadground.formats.exchange.job import ImportJob, size_text
from deadground.formats.exchange.omissions import note_omissions
from deadground.formats.exchange.options import CHOICES, flag
from deadground.formats.jsontext import parse_json
from deadground.formats.native import dgmap
from deadground.model.board import Board, Thing
from deadground.model.edits.copies import relinked
from deadground.model.forces.units import Unit
from deadground.model.geometry import as_ring
from deadground.model.ids import IdMaker
from deadground.model.records import Ring
from deadground.model.setting.place import Place
from deadground.model.terrain.pieces import Piece, with_own_type

# The top-level member that holds all of the map's fields but its terrain and units.
MEMBER = "deadground"
# At the equator, where a map with no place is put so that it needs no projection library.
_METRES_PER_DEGREE = (111_319.49, -110_574.28)
_PLACES = 9
# About a centimetre: a geometry that differs by more has been edited.
_SAME_DEGREES = 1e-7
_NOT_A_FEATURE = "expected a Point, LineString or Polygon with properties"
_TEXTS = ("id", "name", "side", "group", "link", "note", "notes")
# When one map is added to another, these are brought along or said to be the other's.
_ACCOUNTED_FOR = (
    *("sides", "groups", "terrain_types", "backdrop", "place", "attribution"),
    *("conditions", "rules", "house_rules", "rules_name"),
)


class Globe:
    """Converts between map metres and longitude and latitude."""

    def __init__(self, place: Place | None) -> None:
        self._projection = Projection(DEGREES, place) if place else None

    def degrees(self, points: Ring) -> Floats:
        metres = np.array(points, dtype=float).reshape(-1, 2)
        return self._projection.from_map(metres) if self._projection else metres / _METRES_PER_DEGREE

    def metres(self, degrees: Floats) -> Ring:
        metres = self._projection.to_map(degrees) if self._projection else degrees * _METRES_PER_DEGREE
        return as_ring(np.round(metres, 3))

    def geometry(self, thing: Thing) -> dict[str, Any]:
        if isinstance(thing, Unit):
            return {"type": "Point", "coordinates": self._positions((thing.at,))[0]}
        if thing.is_line:
            return {"type": "LineString", "coordinates": self._positions(thing.points)}
        rings = [self._positions((*ring, ring[0])) for ring in thing.rings if len(ring) >= 3]
        # GeoJSON wants the outline anticlockwise and the holes clockwise.
        turned = [
            ring if shapely.LinearRing(ring).is_ccw == (index == 0) else ring[::-1]
            for index, ring in enumerate(rings)
        ]
        return {"type": "Polygon", "coordinates": turned}

    def _positions(self, points: Ring) -> list[list[float]]:
        return list(np.round(self.degrees(points), _PLACES).tolist())


def read(job: ImportJob, document: dict[str, Any], entries: list[Any]) -> Board:
    job.fit.idle |= CHOICES.keys() - {"credit"}
    if unused := job.options.given().keys() & job.fit.idle:
        raise MapError(f"{flag(min(unused))} does not apply to a map that Deadground exported")
    with located(MEMBER):
        empty = dgmap.from_fields(document[MEMBER])
    globe = Globe(empty.place)
    lists: dict[str, list[Any]] = {"terrain": [], "units": []}
    unset = _filled_with_null(entries)
    for index, entry in enumerate(entries):
        job.progress(0.1 + 0.7 * index / len(entries), "Reading features")
        with located(f"features[{index}]"):
            parts = _parts(entry, unset)
            for number, (properties, geometry) in enumerate(parts):
                field, fields = _entry(properties | ({"id": None} if number else {}), geometry, globe, empty)
                lists[field].append(fields)
        if len(parts) > 1:
            job.summary.assume("A feature of several parts became one piece or unit for each.")
    board = dgmap.from_fields({**document[MEMBER], **lists})
    job.summary.credits.extend(board.attribution)
    if job.into is not None:
        return _joined(job, job.into, board)
    job.summary.made[f"map of {size_text(board.size, board.scale)}"] = 1
    job.count(board.things.values())
    return board


def _filled_with_null(entries: list[Any]) -> set[str]:
    """Properties whose null means "not set". A GIS gives every feature every property."""
    known = {*Piece.model_fields, *Unit.model_fields}
    with suppress(LookupError, TypeError):
        if len(entries) > 1:
            return known | set.intersection(*(set(entry["properties"]) for entry in entries))
    return known


def _parts(feature: Any, unset: set[str]) -> list[tuple[dict[str, Any], Any]]:
    """The properties and geometry of each part of a feature, with GDAL's changes to them undone."""
    try:
        fields = {name: v for name, v in feature["properties"].items() if v is not None or name not in unset}
        geometry = feature["geometry"]
        geometries = [geometry]
        if geometry["type"].startswith("Multi"):
            kind = geometry["type"].removeprefix("Multi")
            geometries = [{"type": kind, "coordinates": part} for part in geometry["coordinates"]]
    except (AttributeError, LookupError, TypeError):
        raise MapError(_NOT_A_FEATURE) from None
    if "id" not in fields and isinstance(feature.get("id"), str):
        fields["id"] = feature["id"]
    for name, value in fields.items():
        # Formats with no nested values hold them as JSON text.
        if isinstance(value, str) and value[:1] in ("[", "{") and name not in _TEXTS:
            with suppress(MapError):
                fields[name] = parse_json(value)
    if not geometries:
        raise MapError(_NOT_A_FEATURE)
    return [(fields, geometry) for geometry in geometries]


def _entry(fields: dict[str, Any], geometry: Any, globe: Globe, empty: Board) -> tuple[str, dict[str, Any]]:
    """Which of the map's lists a feature belongs in, and its fields there."""
    try:
        rings = _rings(geometry)
    except (LookupError, TypeError, ValueError, OverflowError):
        raise MapError(_NOT_A_FEATURE) from None
    if not all((np.abs(ring) <= (360, 90)).all() for ring in rings):
        raise MapError("expected longitudes and latitudes")
    is_unit = geometry["type"] == "Point"
    field = "units" if is_unit else "terrain"
    if ("at" if is_unit else "points") in fields:
        # A picture is only a name until the whole map is read.
        named = {**fields, "id": "feature", "picture": None}
        thing = Unit.read(named) if is_unit else Piece.read(with_own_type(named, empty.types))
        written = _rings(globe.geometry(thing))
        if [ring.shape for ring in rings] == [ring.shape for ring in written] and all(
            np.allclose(*pair, rtol=0, atol=_SAME_DEGREES) for pair in zip(rings, written, strict=True)
        ):
            return field, fields
    points, *holes = ([list(point) for point in globe.metres(ring)] for ring in rings)
    return field, fields | ({"at": points[0]} if is_unit else {"points": points, "holes": holes})


def _rings(geometry: dict[str, Any]) -> list[Floats]:
    positions = geometry["coordinates"]
    first, *others = {"Point": [[positions]], "LineString": [positions], "Polygon": positions}[
        geometry["type"]
    ]
    return [
        np.array([(position[0], position[1]) for position in ring], dtype=float).reshape(-1, 2)
        for ring in (first, *others)
    ]


def _joined(job: ImportJob, into: Board, board: Board) -> Board:
    job.summary.assume("The map keeps its own name, scale, conditions and rules.")
    note_omissions(board, _ACCOUNTED_FOR, job.summary, "only terrain and units are added to a map")
    things: list[Thing] = [*relinked(into, board.terrain), *board.units]
    backdrop = board.backdrop
    surveys = board.surveys
    size = board.size
    if into.place and board.place and into.place != board.place:
        source = Globe(board.place)
        target = Globe(into.place)

        def moved(points: Ring) -> Ring:
            return target.metres(source.degrees(points))

        things = [
            thing.replace(at=moved((thing.at,))[0], route=moved(thing.route))
            if isinstance(thing, Unit)
            else thing.moved(moved)
            for thing in things
        ]
        backdrop = backdrop and backdrop.replace(at=moved((backdrop.at,))[0])
        surveys = tuple(survey.moved(moved) for survey in surveys)
        size = into.size
        job.summary.assume("Lined up with the map's place on the earth; some of it may lie off the table.")
    declared = {side.id for side in into.sides}
    sides = (*into.sides, *(side for side in board.sides if side.id not in declared))
    ids = IdMaker(into.reserved_ids)
    groups = {name: board.group(name).replace(id=ids.claim(name)) for name in board.members}
    things = [
        thing.replace(group=groups[thing.group].id) if isinstance(thing, Unit) and thing.group else thing
        for thing in things
    ]
    into = into.replace(groups=(*into.groups, *groups.values()))
    joined = replace(job, into=into).board(size, things, backdrop)
    # Where both maps define a terrain type, that of the map being added to stands.
    joined = joined.with_types(board.terrain_types | into.terrain_types)
    joined = joined.checked(surveys=(*into.surveys, *surveys)) if surveys else joined
    return joined.replace(sides=sides, place=into.place or board.place)
