"""How high the ground is within each face, in contours.

Between two contours it rises evenly. Inside the last it is a dome, and beyond the first it carries on at the
same slope until it is level.
"""

from collections.abc import Sequence

import numpy as np
import shapely

from deadground.arrays import Floats, Ints
from deadground.rules.slopes.faces import Face

# In contours: the rise of a dome whose hill has no other contour to give its slope, and the most for any.
_USUAL_RISE = 0.5
_MOST_RISE = 0.9
# The foot of a hill of one contour is this share of its inner radius away.
_LONE_FOOT = 0.6
# A dome has a ring of points this share of the way in.
_SHOULDER = 0.4
# A dome rises by this share of what the slope outside it would, if it carried on to a point.
_ROUNDING = 0.7
_SAMPLED = 32


def _nearest(lines: np.ndarray, points: Floats) -> tuple[Ints, Floats]:
    tree = shapely.STRtree(lines)
    (_, line), distance = tree.query_nearest(shapely.points(points), return_distance=True, all_matches=False)
    return line, distance


def _is_band(face: Face) -> bool:
    return len(face.rim_levels) > 1 and not face.is_bare


def _is_dome(face: Face) -> bool:
    return face.rim_levels == [face.level] and not face.is_bare


def _spacing(face: Face) -> float:
    """The usual distance across a band for each contour that it climbs."""
    low = face.rim_levels[0]
    high = face.rim_levels[-1]
    sides = sorted((face.rim.level == low, face.rim.level == high), key=np.count_nonzero)
    points = face.rim.segments[sides[0], 0]
    across = _nearest(face.lines[sides[1]], points[:: len(points) // _SAMPLED + 1])[1]
    return float(np.median(across)) / (high - low)


class FaceLevels:
    """`inner` has, for each face, the points in it that need a level. `least` is the narrowest slope."""

    def __init__(self, faces: Sequence[Face], inner: Sequence[Floats], least: float) -> None:
        self._faces = faces
        self._inner = inner
        self._least = least
        self._spacing = np.array([_spacing(face) if _is_band(face) else np.nan for face in faces])
        self._radius = np.array(
            [
                _nearest(face.lines, points)[1].max(initial=least)
                if len(face.lines) and len(points)
                else least
                for face, points in zip(faces, inner, strict=True)
            ]
        )

    def of(self, number: int, spots: Floats) -> Floats:
        """Points as (x, y, level), from the face's spot heights in the same form."""
        face = self._faces[number]
        spots = spots[np.abs(spots[:, 2] - face.level) <= 1]
        points = np.concatenate([spots[:, :2], self._inner[number], self._ring(number)])
        if not (len(points) and len(face.lines)):
            return np.column_stack(
                [points, np.r_[spots[:, 2], np.full(len(points) - len(spots), face.level)]]
            )
        line, distance = _nearest(face.lines, points)
        if _is_band(face):
            weights = [
                1 / np.maximum(_nearest(face.lines[face.rim.level == level], points)[1], 1e-9)
                for level in face.rim_levels
            ]
            levels = np.dot(face.rim_levels, weights) / np.sum(weights, axis=0)
        elif _is_dome(face):
            inward = np.minimum(distance / self._radius[number], 1)
            levels = (
                face.level
                + self._rise(number, spots[:, 2]) * inward * (1 - inward * (1 - _ROUNDING)) / _ROUNDING
            )
        else:
            left = 1 - distance / self._foot(number)[line]
            left = np.maximum(left, 0 if face.is_bare else 1 - _MOST_RISE)
            levels = face.level + (face.rim.level[line] - face.level) * left
        if not len(spots):
            return np.column_stack([points, levels])
        return _through_spots(np.c_[points, levels], distance, spots, face)

    def _rise(self, number: int, spots: Floats) -> float:
        face = self._faces[number]
        if len(spots):
            return float(spots[np.abs(spots - face.level).argmax()] - face.level)
        spacing = self._spacing[face.rim.beyond]
        spacing = spacing[spacing > 0]
        rise = _ROUNDING * self._radius[number] / np.median(spacing) if len(spacing) else _USUAL_RISE
        return float(np.sign(face.level) * min(rise, _MOST_RISE))

    def _foot(self, number: int) -> Floats:
        """By segment of the rim, how far off the ground levels out."""
        face = self._faces[number]
        carried_on = self._spacing[face.rim.beyond] * np.abs(face.rim.level - face.level)
        lone = self._radius[face.rim.beyond] * _LONE_FOOT
        return np.asarray(np.maximum(np.where(np.isnan(carried_on), lone, carried_on), self._least))

    def _ring(self, number: int) -> Floats:
        """Points along where the slope changes within a face: a dome's shoulder, or the foot of a hill."""
        face = self._faces[number]
        if _is_band(face) or not len(face.lines):
            return np.zeros((0, 2))
        widths = np.full(len(face.lines), self._radius[number] * _SHOULDER)
        widths = widths if _is_dome(face) else self._foot(number) * 1.02
        near = [
            shapely.line_merge(shapely.multilinestrings(face.lines[widths == width])).buffer(
                width, quad_segs=4
            )
            for width in np.unique(widths).tolist()
        ]
        ring = shapely.union_all(near).boundary & face.shape
        narrowest = float(widths.min())
        return shapely.get_coordinates(ring.simplify(narrowest / 100).segmentize(1.5 * narrowest))


def _through_spots(points: Floats, to_rim: Floats, spots: Floats, face: Face) -> Floats:
    """Bend a face's points, of which the first lie at its spot heights, towards the nearest of those."""
    errors = spots[:, 2] - points[: len(spots), 2]
    spot, to_spot = _nearest(np.asarray(shapely.points(spots[:, :2])), points[:, :2])
    levels = points[:, 2] + errors[spot] * to_rim**2 / np.maximum(to_rim**2 + to_spot**2, 1e-18)
    known = [*face.rim_levels, *spots[:, 2].tolist(), *[0] * face.is_bare]
    bent = np.c_[points[:, :2], levels.clip(min(known), max(known))]
    is_apart = (to_spot > to_rim / 3) | np.isin(points[:, :2] @ (1, 1j), face.border @ (1, 1j))
    return np.concatenate([spots, bent[is_apart]])
