"""Gives a roster's units their positions on the table."""

import math
from typing import Any

import numpy as np

from deadground.arrays import Floats
from deadground.errors import MapError
from deadground.formats.exchange.earth import DEGREES, Projection, place_of
from deadground.formats.exchange.job import USUAL_TABLE, ImportJob
from deadground.model.records import Point
from deadground.model.setting.place import Place

Fields = dict[str, Any]

_PER_RANK = 20
_ABREAST = 5
# The facing of units lined up along the bottom, left, top and right edges.
_BOTTOM = 0
_LEFT = 90
_TOP = 180
_RIGHT = 270


def on_map(job: ImportJob, entries: list[tuple[str, Fields]]) -> tuple[Point, Place | None]:
    """Turns degrees into map positions, and gives the table's size and its place on the earth."""
    size, place = (job.into.size, job.into.place) if job.into else (USUAL_TABLE, None)
    plain = [fields for _, fields in entries if "at" in fields and "longitude" not in fields]
    if plain and _are_degrees(job, np.array([fields["at"] for fields in plain])):
        job.summary.assume(
            "The positions are longitudes and latitudes, since as those they lie on the table."
        )
        for fields in plain:
            fields["longitude"], fields["latitude"] = fields["at"]
    elif plain:
        job.summary.assume("Positions are from the top left corner, in metres unless a unit is given.")
    if real := [(where, fields) for where, fields in entries if fields.keys() & {"longitude", "latitude"}]:
        degrees = np.array([_degrees(where, fields) for where, fields in real])
        if job.into is None:
            size, place = _table_round(degrees)
        elif place is None:
            raise MapError("gives longitudes and latitudes, but the map has no place on the earth")
        for (_, fields), at in zip(real, Projection(DEGREES, place).to_map(degrees).round(2), strict=True):
            fields["at"] = at.tolist()
    spots = [fields["at"] for _, fields in entries if "at" in fields]
    if job.into is None:
        size = max([size[0], *(x for x, _ in spots)]), max([size[1], *(y for _, y in spots)])
    if outside := sum(not (0 <= x <= size[0] and 0 <= y <= size[1]) for x, y in spots):
        job.summary.assume(f"Units placed off the table were kept there: {outside} of them.")
    return size, place


def _are_degrees(job: ImportJob, points: Floats) -> bool:
    """Whether x and y, as a GIS names them, are degrees on the map's table."""
    if (np.abs(points) > (180, 90)).any():
        return False
    place = job.into and job.into.place
    # The first test keeps ordinary positions from needing the projection library.
    if job.into and place and np.abs(points[:, 1] - place.latitude).min() < 5:
        spots = Projection(DEGREES, place).to_map(points)
        if (points % 1).any() and (np.abs(spots / job.into.size - 0.5) < 1).all(axis=1).any():
            return True
    if 0 < np.ptp(points, axis=0).max() < 0.2:
        job.summary.warnings.append(
            "All the positions are in one spot. If they are degrees, name the columns longitude and latitude."
        )
    return False


def _degrees(where: str, fields: Fields) -> Point:
    longitude = fields.pop("longitude", math.nan)
    latitude = fields.pop("latitude", math.nan)
    if not (abs(longitude) <= 180 and abs(latitude) <= 90):
        raise MapError(
            f"{where}: give a longitude from -180 to 180 and a latitude from -90 to 90, or neither"
        )
    return longitude, latitude


def _table_round(degrees: Floats) -> tuple[Point, Place]:
    place = place_of(DEGREES, *degrees[0])
    spots = Projection(DEGREES, place).to_map(degrees)
    size = np.maximum(np.ceil(1.2 * np.ptp(spots, axis=0)), USUAL_TABLE)
    at = (size - spots.min(axis=0) - spots.max(axis=0)) / 2
    return tuple(size.tolist()), place.replace(at=tuple(at.round(2).tolist()))


def spread_out(block: list[Fields], centre: Point, inch: float) -> None:
    """Puts the units in rows across their facing, with the first row's middle at `centre`."""
    pitch = _pitch(block, inch)
    angle = math.radians(block[0].get("facing", 0))
    abreast = min(len(block), max(_ABREAST, math.isqrt(len(block))))
    cos = math.cos(angle)
    sin = math.sin(angle)
    for index, fields in enumerate(block):
        ahead = pitch * (index // abreast)
        aside = pitch * (index % abreast - (abreast - 1) / 2)
        x = centre[0] + aside * cos + ahead * sin
        y = centre[1] + aside * sin - ahead * cos
        fields["at"] = [round(x, 4), round(y, 4)]


def _pitch(block: list[Fields], inch: float) -> float:
    """Metres between neighbours' centres."""
    bases = [fields.get("base", {}) for fields in block]
    widest = max(base.get("length") or base.get("width", 0) for base in bases)
    return float(1.2 * max(inch, widest, *(2 * fields.get("radius", 0) for fields in block)))


def line_up(
    job: ImportJob, waiting: list[list[Fields]], placed: list[Fields], size: Point, inch: float
) -> None:
    """Puts units with no position in ranks along their side's edge, facing in. A block stands together."""
    edges = _home_edges(job, [*placed, *(fields for block in waiting for fields in block)], size)
    count = sum(map(len, waiting))
    insets = dict.fromkeys(edges.values(), 0.0)
    for side, edge in edges.items():
        length, depth = size if edge in (_BOTTOM, _TOP) else size[::-1]
        force = [block for block in waiting if block[0].get("side", "") == side]
        widest = max((min(len(it), _ABREAST) * _pitch(it, inch) for it in force if len(it) > 1), default=0)
        per_rank = max(1, min(_PER_RANK, int(length / (1.2 * widest)) - 1)) if widest else _PER_RANK
        for start in range(0, len(force), per_rank):
            rank = force[start : start + per_rank]
            insets[edge] += depth / max(20, count / 4)
            for number, block in enumerate(rank, start=1):
                along = length * number / (len(rank) + 1)
                inset = insets[edge] if edge in (_TOP, _LEFT) else depth - insets[edge]
                for fields in block:
                    fields.setdefault("facing", edge)
                spread_out(block, (along, inset) if edge in (_BOTTOM, _TOP) else (inset, along), inch)
            insets[edge] += max((len(block) - 1) // _ABREAST * _pitch(block, inch) for block in rank)
    if count:
        job.summary.assume(
            f"Units with no position are lined up in their side's zone, or else at its edge: {count} of them."
        )


def _home_edges(job: ImportJob, units: list[Fields], size: Point) -> dict[str, int]:
    """For each side, the edge behind its zone or its placed units. Others take the least used edge."""
    spots: dict[str, list[Point]] = {}
    for fields in (fields for fields in units if "at" in fields):
        spots.setdefault(fields.get("side", ""), []).append(fields["at"])
    for unit in job.into.units if job.into else ():
        spots.setdefault(unit.side, []).append(unit.at)
    for piece in job.into.terrain if job.into else ():
        if piece.is_zone and piece.side:
            spots[piece.side] = [(piece.shape.centroid.x, piece.shape.centroid.y)]
    centres = {side: np.mean(points, axis=0) for side, points in spots.items()}
    middle = np.mean(list(centres.values()), axis=0) if len(centres) > 1 else np.divide(size, 2)
    edges = {}
    for side, centre in centres.items():
        x, y = (centre - middle) / size
        edges[side] = (_LEFT if x < 0 else _RIGHT) if abs(x) > abs(y) else (_TOP if y < 0 else _BOTTOM)
    for side in (fields.get("side", "") for fields in units):
        if side not in edges:
            used = list(edges.values())
            pair = (_LEFT, _RIGHT) if {_LEFT, _RIGHT} & set(used) else (_BOTTOM, _TOP)
            edges[side] = min(pair, key=used.count)
    return edges
