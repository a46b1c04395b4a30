"""The standard deployment zones, and objectives that lie equally far from both."""

import random
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal, get_args

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Floats
from deadground.model.board import Board
from deadground.model.edits.transforms import Affine, stretch, transformed, turn
from deadground.model.geometry import as_ring, bearing_to
from deadground.model.records import Point
from deadground.model.terrain.pieces import Piece
from deadground.text.compass import compass_point
from deadground.text.words import capital

Deployment = Literal["long-edges", "short-edges", "corners", "quarters"]
Symmetry = Literal["asymmetric", "turned", "mirrored"]
DEPLOYMENTS: tuple[Deployment, ...] = get_args(Deployment)
SYMMETRIES: tuple[Symmetry, ...] = get_args(Symmetry)

# Shares of the table's shorter side.
_OBJECTIVE_RADIUS = 1 / 20
_NO_MANS_RADIUS = 0.22
_LANDMARK_REACH = 0.06


def middle_of(board: Board) -> Point:
    return board.size[0] / 2, board.size[1] / 2


def zones_by_side(board: Board) -> dict[str, BaseGeometry]:
    table = shapely.box(0, 0, *board.size)
    zones = [one for one in board.terrain if one.is_zone and one.side and one.shape.intersection(table).area]
    sides = dict.fromkeys(zone.side or "" for zone in zones)
    return {side: shapely.union_all([zone.shape for zone in zones if zone.side == side]) for side in sides}


def _first_zone(deployment: Deployment, width: float, height: float) -> BaseGeometry:
    if deployment == "corners":
        return shapely.Polygon([(0, height * 0.35), (width * 0.5, height), (0, height)])
    if deployment == "quarters":
        middle = shapely.Point(width / 2, height / 2).buffer(_NO_MANS_RADIUS * min(width, height), 6)
        return shapely.box(0, height / 2, width / 2, height).difference(middle)
    if (deployment == "long-edges") == (width >= height):
        return shapely.box(0, height * 0.75, width, height)
    return shapely.box(0, 0, width / 4, height)


def with_zones(board: Board, deployment: Deployment) -> Board:
    """Zones that the map has are kept. A side that is alone gets an enemy opposite."""
    zoned = list(zones_by_side(board))
    if len(zoned) > 1:
        return board
    first, second, *_ = dict.fromkeys((*zoned, *filter(None, board.side_ids), "blue", "red"))
    own = [piece for piece in board.terrain if piece.is_zone and piece.side == first] if zoned else []
    outline = as_ring(shapely.get_coordinates(_first_zone(deployment, *board.size))[:-1].round(4))
    new = [] if own else [Piece(id=f"{first}-zone", kind="zone", side=first, points=outline)]
    opposite = [transformed(zone, turn(180, middle_of(board))) for zone in own or new]
    return board.adding(
        [*new, *(zone.replace(id=f"{second}-zone", side=second, name="") for zone in opposite)]
    )[0]


def advance_of(board: Board) -> Floats:
    """The unit vector from the first side's zones towards the second's."""
    first, second, *_ = zones_by_side(board).values()
    way = np.subtract(second.centroid.coords[0], first.centroid.coords[0])
    return np.asarray(way / np.hypot(*way) if way.any() else np.array([0.0, -1]))


def longest_edge_lane(board: Board) -> float:
    """Of the lanes along the table's very edge, which no piece that stays on the table can close."""
    corners = shapely.get_coordinates(shapely.box(0, 0, *board.size))
    zones = zones_by_side(board).values()
    longest = 0.0
    for edge in map(shapely.LineString, pairwise(corners)):
        stretches = [stretch for zone in zones if (stretch := zone & edge)]
        if len(stretches) > 1:
            longest = max(longest, shapely.union_all(stretches).convex_hull.length)
    return longest


def image_for(board: Board, symmetry: Symmetry) -> Affine | None:
    """What takes one side's half to the other's. Opposite corners cannot be mirrored, so they are turned."""
    if symmetry == "asymmetric":
        return None
    across, down = np.abs(advance_of(board)) > 0.05
    if symmetry == "turned" or (across and down):
        return turn(180, middle_of(board))
    return stretch(-1 if across else 1, -1 if down else 1, middle_of(board))


def objective_places(board: Board, count: int, image: Affine | None, chance: random.Random) -> list[Point]:
    """One in the middle if `count` is odd, and the rest in pairs that serve both sides alike."""
    short = min(board.size)
    zones = shapely.union_all(list(zones_by_side(board).values()))
    middle = np.array(middle_of(board))
    advance = advance_of(board)
    places = [middle_of(board)] * (count % 2)
    turned = turn(180, middle_of(board))
    inch = board.metres_per_inch

    def room(place: Point) -> float:
        others = (*places, pair(place))
        return min(float(np.hypot(*np.subtract(place, other))) for other in others)

    def pair(place: Point) -> Point:
        # A place on the mirror is its own image, so its partner is at the mirror's other end.
        mirrored = (image or turned).point(place)
        return mirrored if np.hypot(*np.subtract(mirrored, place)) > inch else turned.point(place)

    while len(places) < count:
        tried = np.array(
            [[chance.uniform(0.15 * short, side - 0.15 * short) for side in board.size] for _ in range(12)]
        )
        if len(places) < 2:
            tried -= np.outer((tried - middle) @ advance, advance)
        # Sliding a place on to the middle line may have taken it near an edge, or past it.
        tried = (
            middle
            + (tried - middle)
            / np.maximum((np.abs(tried - middle) / (middle - 0.12 * short)).max(axis=1), 1)[:, None]
        )
        tried = middle + ((tried - middle) / inch).round() * inch
        is_clear = shapely.distance(zones, shapely.points(tried)) > 1.2 * _OBJECTIVE_RADIUS * short
        place = max(as_ring(tried[is_clear] if is_clear.any() else tried), key=room)
        places += [place, pair(place)]
    return places


def objectives_at(board: Board, places: Sequence[Point]) -> list[Piece]:
    radius = _OBJECTIVE_RADIUS * min(board.size)
    ordered = sorted(places)
    rings = (
        shapely.get_coordinates(shapely.Point(place).buffer(radius, 6))[:-1].round(4) for place in ordered
    )
    return [Piece(id=f"objective-{n}", kind="zone", points=as_ring(ring)) for n, ring in enumerate(rings, 1)]


def named_for_landmarks(board: Board, objectives: Sequence[Piece]) -> list[Piece]:
    """Such as "West wood" or "Centre"."""
    scenery = [one for one in board.terrain if not one.is_zone and not one.is_line]
    reach = _LANDMARK_REACH * min(board.size)
    named = []
    taken = set()
    for number, objective in enumerate(objectives, 1):
        centre = objective.shape.centroid
        near = [one for one in scenery if one.shape.distance(centre) < reach]
        landmark = min(near, key=lambda one: one.shape.distance(centre), default=None)
        noun = "" if not landmark else "hill" if landmark.is_contour else landmark.type.called
        is_central = centre.distance(shapely.Point(middle_of(board))) < reach
        where = "centre" if is_central else compass_point(bearing_to(middle_of(board), (centre.x, centre.y)))
        name = capital(f"{where} {'' if is_central else noun.replace('building', 'farm')}".strip())
        named.append(objective.replace(name=f"{name} {number}" if name in taken else name))
        taken.add(name)
    return named
