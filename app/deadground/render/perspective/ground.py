"""The height of the ground, and how much of each place it hides from a camera."""

import functools
from collections.abc import Sequence

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Floats
from deadground.model.forces.units import Unit, ground_point
from deadground.model.geometry import covers_xy
from deadground.model.terrain.pieces import Piece
from deadground.render.perspective.camera import Camera
from deadground.rules.context import RulesContext
from deadground.sight import Rays, cast

_RAYS = 360


@functools.lru_cache(maxsize=2)
def _by_level(
    contours: tuple[tuple[int, BaseGeometry], ...], size: tuple[float, float]
) -> dict[int, BaseGeometry]:
    """The ground at each level, from the lowest. `contours` are in order of rank."""
    left: BaseGeometry = shapely.box(0, 0, *size)
    levels: dict[int, BaseGeometry] = {}
    for level in dict.fromkeys(level for level, _ in reversed(contours)):
        whole = shapely.union_all([shape for its_level, shape in contours if its_level == level])
        levels[level] = whole & left
        left = left - whole
    levels[0] = left | levels.get(0, shapely.Polygon())
    return {level: levels[level] for level in sorted(levels) if levels[level].area}


class Ground:
    def __init__(self, context: RulesContext) -> None:
        self.context = context
        self.contour = context.terrain_index.contour
        self.surface = context.surface
        contours = context.terrain_index.contours
        self.levels = _by_level(tuple((piece.level, piece.shape) for piece in contours), context.board.size)
        self.is_flat = len(self.levels) == 1 and not self.surface
        heights = self.surface.heights if self.surface else np.array(list(self.levels)) * self.contour
        self.lowest = float(heights.min())
        self.highest = float(heights.max())

    @functools.cached_property
    def bare(self) -> RulesContext:
        """The same rules on a map of nothing but its hills."""
        return self.context.on(
            self.context.board.replace(terrain=self.context.terrain_index.contours, units=())
        )

    def height_at(self, points: Floats) -> Floats:
        if self.surface:
            return self.surface.height_at(points[:, 0], points[:, 1])
        heights = np.zeros(len(points))
        for level, area in self.levels.items() if len(points) else ():
            heights[covers_xy(area, points[:, 0], points[:, 1])] = level * self.contour
        return heights

    def on(self, points: Floats) -> Floats:
        """From (n, 2) to (n, 3)."""
        return np.column_stack([points, self.height_at(points)])

    def feet_of(self, units: Sequence[Unit]) -> Floats:
        """With shape (n, 3)."""
        feet = self.on(np.array([unit.at for unit in units], float).reshape(-1, 2))
        storey = self.context.parameters.contours("ground.storey")
        buildings = self.context.board.terrain
        for foot, unit in zip(feet, units, strict=True):
            is_upstairs = unit.storey and any(one.type.is_building and holds(one, unit) for one in buildings)
            foot[2] += unit.elevation + (unit.storey * storey if is_upstairs else 0)
        return feet


def holds(piece: Piece, unit: Unit) -> bool:
    return bool(covers_xy(piece.shape, *unit.at))


class Horizon:
    """The ground inside `window`, along a fan of rays from the camera."""

    def __init__(self, ground: Ground, camera: Camera, window: BaseGeometry) -> None:
        self._camera = camera
        self._is_flat = ground.is_flat or window.is_empty
        if self._is_flat:
            return
        corners = shapely.get_coordinates(window)
        turns = self._turns(corners)
        self._fan = np.linspace(turns.min(), turns.max(), _RAYS)
        angles = (self._fan + np.radians(camera.bearing) + np.pi) % (2 * np.pi) - np.pi
        order = angles.argsort()
        self._stride = float(camera.distance(corners).max()) + 2
        self._ray_of = order.argsort()
        rays = Rays(angles[order], np.full(_RAYS, self._stride - 1))
        bare = ground.bare
        cast_out = cast(bare.terrain_index.viewpoint(camera.at), rays)
        spans = bare.lines(cast_out, ground_point(at=camera.at), ground_point()).spans
        profile = spans.profile
        rise = spans.slopes.gradient * spans.length if spans.slopes else 0
        along = np.column_stack([profile.start, profile.end]).ravel()
        heights = np.column_stack([spans.ground_at_start, spans.ground_at_start + rise]).ravel()
        ray = profile.ray.repeat(2)
        is_shown = covers_xy(window, camera.at[0] + along * rays.x[ray], camera.at[1] + along * rays.y[ray])
        climbs = np.where(is_shown, np.arctan2(heights - camera.height, along), -np.pi / 2 + 1e-6)
        # Each ray's angles lie above the last one's, so that one running maximum serves all.
        self._climbs = np.maximum.accumulate(climbs + 4 * ray) - 4 * ray
        self._keys = ray * self._stride + along

    def _turns(self, points: Floats) -> Floats:
        at = self._camera.at
        bearing = np.radians(self._camera.bearing)
        return np.asarray(
            (np.arctan2(points[:, 0] - at[0], at[1] - points[:, 1]) - bearing + np.pi) % (2 * np.pi) - np.pi
        )

    def hidden_below(self, points: Floats) -> Floats:
        """At each place, the height below which nearer ground is in the way."""
        if self._is_flat:
            return np.full(len(points), -np.inf)
        place = np.interp(self._turns(points), self._fan, np.arange(_RAYS))
        along = self._camera.distance(points)
        first = np.minimum(place.astype(int), _RAYS - 2)
        short = np.minimum(along * (1 - 1e-6), self._stride - 1)
        one, other = (
            self._climbs[self._keys.searchsorted(self._ray_of[ray] * self._stride + short, "right") - 1]
            for ray in (first, first + 1)
        )
        return np.asarray(self._camera.height + along * np.tan(one + (other - one) * (place - first)))

    def lifted(self, points: Floats) -> Floats:
        """Hidden points, raised to the skyline. What is drawn through them then stops there."""
        return np.column_stack([points[:, :2], np.maximum(points[:, 2], self.hidden_below(points))])
