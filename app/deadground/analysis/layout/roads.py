"""Roads and streams for a generated table, and places beside them."""

import math
from typing import NamedTuple

import numpy as np
import shapely
from shapely.ops import nearest_points

from deadground.analysis.layout.assemblies import moved_shape
from deadground.analysis.layout.deployments import advance_of, middle_of
from deadground.analysis.layout.inches import stepped
from deadground.analysis.layout.site import Site
from deadground.analysis.layout.stock import KitModel
from deadground.arrays import Floats
from deadground.model.terrain.widths import width_of

_TRIES = 12
_STEPS = 16
# In degrees.
_ROAD_WINDING = 20


def heading(degrees: float) -> Floats:
    """The unit vector that far clockwise from the x axis."""
    return np.array([math.cos(math.radians(degrees)), math.sin(math.radians(degrees))])


def degrees_of(vector: Floats) -> float:
    return math.degrees(math.atan2(vector[1], vector[0]))


class Road(NamedTuple):
    line: shapely.LineString
    width: float

    def at(self, metres: float) -> tuple[Floats, float]:
        """The place that far along, and the road's direction there."""
        metres = min(max(metres, self.width), self.line.length - self.width)
        before, after = shapely.get_coordinates(
            self.line.interpolate([metres - self.width, metres + self.width])
        )
        return (before + after) / 2, degrees_of(after - before)


def roads_of(site: Site) -> list[Road]:
    roads = (piece for piece in site.roads if piece.shape.length > 6 * site.inch)
    return [Road(shapely.LineString(one.points), width_of(one)) for one in roads]


def grain_at(site: Site, place: Floats) -> float:
    """The direction that fields and houses follow there: that of the nearest road."""
    point = shapely.Point(place)
    road = min(roads_of(site), key=lambda road: road.line.distance(point), default=None)
    return road.at(road.line.project(point))[1] if road else 0


def _arm(site: Site, start: Floats, degrees: float, winding: float) -> Floats:
    """A winding line from `start` to the table's edge."""
    chance = site.chance
    step = max(site.board.size) / 2 / _STEPS
    sway = chance.choice((-1, 1)) * winding * chance.uniform(0.5, 1)
    period = chance.uniform(11, 20)
    turns = degrees + sway * np.sin(np.arange(3 * _STEPS) * math.tau / period)
    line = shapely.LineString([start, *(start + np.cumsum([heading(one) * step for one in turns], axis=0))])
    first = shapely.get_parts(shapely.clip_by_rect(line, 0, 0, *site.board.size))[0]
    return np.asarray(shapely.get_coordinates(shapely.simplify(first, step / 60)))


def _lay(site: Site, model: KitModel, points: Floats, *, once: bool) -> bool:
    run = site.run(model, shapely.LineString(points))
    ways = [one.shape for one in site.placed] + [road.line for road in roads_of(site)]
    in_the_way = [one for one in site.taken if not any(one is way for way in ways)]
    shapes = [run.shape, moved_shape(run.shape, site.image)] if site.image and not once else [run.shape]
    is_blocked = any(shapely.intersects(shape, in_the_way).any() for shape in shapes)
    if is_blocked or run.number * len(shapes) > site.spare(model):
        return False
    site.add(run, once=once)
    return True


def _passes_an_objective(site: Site, points: Floats) -> bool:
    """Other than one in the middle of a symmetric table, which the main road cannot miss."""
    middle = shapely.Point(middle_of(site.board))
    outer = [marker for marker in site.markers if not (site.image and marker.contains(middle))]
    return bool(
        site.board.checks.objective_cover
        and shapely.dwithin(shapely.LineString(points), outer, 1.5 * site.inch).any()
    )


def lay_streets(site: Site) -> None:
    """A town's are straight and miss the objectives. The main one runs across the front, so it is no lane."""
    model = site.sections("road")
    if model is None or roads_of(site):
        return
    chance = site.chance
    image = site.image
    degrees = 2 * stepped(degrees_of(advance_of(site.board)) / 2) + 90

    def place() -> Floats:
        """Away from the middle, which is left for the ruins that hide each side from the other."""
        shares = [0.5 + chance.choice((-1, 1)) * chance.uniform(0.22, 0.36) for _ in range(2)]
        return np.asarray((np.multiply(shares, site.board.size) / site.inch).round() * site.inch)

    def lay(ends: list[Floats]) -> bool:
        line = shapely.LineString(ends)
        width = width_of(model.main)
        is_clear = not any(line.dwithin(marker, width) for marker in site.markers)
        is_apart = not (image and line.dwithin(moved_shape(line, image), 3 * width))
        return is_clear and is_apart and _lay(site, model, np.array(ends), once=False)

    for start in (place() for _ in range(_TRIES)):
        if lay([_arm(site, start, degrees + way, 0)[-1] for way in (0, 180)]):
            # A side street leads back to the nearer edge.
            ends = (_arm(site, start, degrees + way, 0)[-1] for way in (90, 270))
            lay([start, min(ends, key=lambda end: math.dist(start, end))])
            return


def lay_roads(site: Site) -> None:
    """A road right across the table, and one or two that branch off it."""
    model = site.sections("road")
    chance = site.chance
    image = site.image
    if model is None or roads_of(site):
        return
    is_mirrored = image is not None and image.xx * image.yy < 0
    advance = advance_of(site.board)
    size = np.array(site.board.size)
    for attempt in range(2 * _TRIES):
        hub = middle_of(site.board) + size * [chance.uniform(-0.17, 0.17) for _ in size] * (
            image is None or is_mirrored
        )
        if image and is_mirrored:
            hub = (hub + image.point((hub[0], hub[1]))) / 2
        degrees = (
            degrees_of(advance)
            if is_mirrored
            else chance.choice((0, 0, 90)) + chance.uniform(-1.3, 1.3) * _ROAD_WINDING
        )
        ahead = _arm(site, hub, degrees, _ROAD_WINDING)
        behind = (
            shapely.get_coordinates(moved_shape(shapely.LineString(ahead), image))
            if image
            else _arm(site, hub, degrees + 180, _ROAD_WINDING)
        )
        points = np.concatenate([behind[:0:-1], ahead])
        # An objective on a road has no room for cover, except the one that the village is built round.
        if attempt < _TRIES and _passes_an_objective(site, points):
            continue
        if _lay(site, model, points, once=True):
            break
    else:
        return
    main = roads_of(site)[0]
    way = chance.choice((-90, 90))
    along = main.line.project(shapely.Point(hub))
    for side in (way, -way)[: 1 if image and not is_mirrored else chance.choice((1, 2, 2))]:
        # A branch on the mirror is straight, and its own image.
        offset = (
            0 if is_mirrored else chance.choice((0, 1, -1)) * chance.uniform(0.1, 0.22) * main.line.length
        )
        near, degrees = main.at(along + offset)
        start = np.array(nearest_points(main.line, shapely.Point(hub if not offset else near))[0].coords[0])
        bend = 0 if is_mirrored else _ROAD_WINDING
        branch = _arm(site, start, degrees + side + chance.uniform(-0.7, 0.7) * bend, bend)
        if not _passes_an_objective(site, branch):
            _lay(site, model, branch, once=is_mirrored)


def lay_stream(site: Site) -> None:
    """Down one flank, from one side's edge to the other's, so that it hinders both alike."""
    model = site.sections("river")
    advance = advance_of(site.board)
    if model is None or site.image or any(piece.type.is_river for piece in site.pieces):
        return
    for _ in range(_TRIES):
        aside = (
            np.array([-advance[1], advance[0]])
            * site.chance.choice((-1, 1))
            * site.chance.uniform(0.25, 0.36)
        )
        start = middle_of(site.board) + aside * site.board.size
        degrees = degrees_of(advance)
        points = np.concatenate([_arm(site, start, degrees + 180, 38)[:0:-1], _arm(site, start, degrees, 38)])
        line = shapely.LineString(points)
        roads = roads_of(site)
        shared = (line.intersection(road.line.buffer(3 * road.width)).length / road.width for road in roads)
        if (
            sum(shared) < 8
            and not _passes_an_objective(site, points)
            and _lay(site, model, points, once=True)
        ):
            return
