"""The few lines between two bases that are worth judging. This is plane geometry, and knows no rule.

They graze two of the obstacles' corners, the bases' corners and the bases' tangents: see `corners`. Heights
add lines spread evenly over both bases. Lines have shape (n, 2, 2): a start and an end for each.
"""

import numpy as np

from deadground.arrays import Bools, Floats, cross, indices_of
from deadground.rules.visibility.any_part.footings import StandingModel
from deadground.rules.visibility.corners import beside, lines_between
from deadground.sight import Edges

# At most this many points of each base's rim are paired with each other.
_RIM_POINTS = 24
_FACING_POINTS = 9
_LOOKING_POINTS = 5
_MOST_GAPS = 24
_LINES_AT_ONCE = 4096


def _centre(model: StandingModel) -> Floats:
    return np.array(model.footing.unit.at, float)


def _rim(model: StandingModel, clearance: float) -> Floats:
    """Its corners, a little inside, so that a line through one surely meets the base."""
    inward = _centre(model) - model.outline
    reach = np.hypot(*inward.T)[:, None]
    return np.asarray(model.outline + inward * np.minimum(clearance / np.maximum(reach, 1e-300), 0.5))


def _angles(points: Floats, rim: Floats, towards: Floats) -> Floats:
    """From each point, the angle of each of `rim` off the direction to `towards`."""
    ahead = (towards - points)[:, None]
    to_rim = rim - points[:, None]
    return np.asarray(np.arctan2(cross(ahead, to_rim), (ahead * to_rim).sum(axis=2)))


def _tangents(points: Floats, rim: Floats, centre: Floats) -> Floats:
    """The two lines from each point that just meet a base."""
    angle = _angles(points, rim, centre)
    touched = rim[np.concatenate([angle.argmin(axis=1), angle.argmax(axis=1)])]
    return np.stack([np.concatenate([points, points]), touched], axis=1)


def corners_between(edges: Edges, one: StandingModel, other: StandingModel, reach: float) -> Floats:
    """The vertices that some line between the two bases could just graze. No base is wider than `reach`."""
    start = _centre(one)
    axis = _centre(other) - _centre(one)
    length = max(float(np.hypot(*axis)), 1e-300)
    points = np.c_[edges.x, edges.y]
    axis = axis / length
    along = (points - start) @ axis
    near = indices_of(
        (np.abs(cross(axis, points - start)) <= reach) & (along >= -reach) & (along <= length + reach)
    )
    is_inner: Bools = np.zeros(len(points), bool)
    is_inner[1:-1] = edges.joined[:-1] & edges.joined[1:]
    inner = near[is_inner[near]]
    if len(inner) and length > 3 * reach:
        # An outline that runs on across every such line, without turning back, cannot be grazed there.
        turn = np.arcsin(2 * reach / length)
        ways = axis * np.cos(turn) + np.outer((1, -1), (-axis[1], axis[0])) * np.sin(turn)
        steps = np.stack([points[inner] - points[inner - 1], points[inner + 1] - points[inner]], axis=1)
        sides = np.sign(cross(ways[:, None, None], steps)).sum(axis=(0, 2))
        near = np.setdiff1d(near, inner[np.abs(sides) == 4], assume_unique=True)
    return np.unique(points[near].view(complex)).view(float).reshape(-1, 2)


def _chords(outline: Floats, through: Floats, way: Floats) -> tuple[Floats, Floats]:
    """How far along each line it first and last meets an outline: infinity and minus infinity if never."""
    ring = np.concatenate([outline, outline[:1]]).T
    aside = way @ (ring[::-1] * ((1,), (-1,))) - cross(way, through)[:, None]
    along = way @ ring - (way * through).sum(axis=1)[:, None]
    line, edge = ((aside[:, :-1] > 0) != (aside[:, 1:] > 0)).nonzero()
    share = aside[line, edge] / (aside[line, edge] - aside[line, edge + 1])
    at = along[line, edge] * (1 - share) + along[line, edge + 1] * share
    first = np.full(len(way), np.inf)
    last = np.full(len(way), -np.inf)
    np.minimum.at(first, line, at)
    np.maximum.at(last, line, at)
    return first, last


def _from_base_to_base(
    lines: Floats, one: StandingModel, other: StandingModel, *, backs: bool = False
) -> Floats:
    """The part of each line between the two bases, if it meets both. The most central come first.

    With `backs`, also from the front of each base to the back of the other, which is how the higher of
    two models sees best over something low.
    """
    if len(lines) > _LINES_AT_ONCE:
        halves = np.array_split(lines, 2)
        return np.concatenate([_from_base_to_base(half, one, other, backs=backs) for half in halves])
    through = lines[:, 0]
    way = lines[:, 1] - lines[:, 0]
    way = way / np.maximum(np.hypot(*way.T), 1e-300)[:, None]
    ours = np.array(_chords(one.outline, through, way))
    theirs = np.array(_chords(other.outline, through, way))
    off_centre = sum(np.abs(cross(way, _centre(model) - through)) for model in (one, other))
    kept = indices_of(np.isfinite(ours[0]) & np.isfinite(theirs[0]))
    kept = kept[np.asarray(off_centre)[kept].argsort()]
    ours = ours[:, kept]
    theirs = theirs[:, kept]
    is_forward = ours.sum(axis=0) <= theirs.sum(axis=0)
    (our_back, our_front), (their_front, their_back) = (
        np.where(is_forward, at, at[::-1]) for at in (ours, theirs)
    )
    # Bases that overlap along a line share a stretch of it.
    overlap = (our_front > their_front) == is_forward
    low = np.maximum(ours[0], theirs[0])
    high = np.minimum(ours[1], theirs[1])
    inner = np.sort([low, high], axis=0)
    our_front = np.where(overlap, np.where(is_forward, inner[0], inner[1]), our_front)
    their_front = np.where(overlap, np.where(is_forward, inner[1], inner[0]), their_front)
    ends = [(our_front, their_front), *([(our_front, their_back), (our_back, their_front)] if backs else [])]
    return np.concatenate(
        [through[kept, None] + way[kept, None] * np.stack(at, axis=1)[..., None] for at in ends]
    )


def critical_lines(one: StandingModel, other: StandingModel, corners: Floats, clearance: float) -> Floats:
    """Lines among which one is clear in plan, if any line is."""
    rims = [_rim(model, clearance) for model in (one, other)]
    centres = [_centre(one), _centre(other)]
    lines = [np.array([centres])]
    from_corners = []
    for here, there in ((0, 1), (1, 0)):
        # A base that is cut short has corners that are not on its tangents.
        is_cut = (one, other)[here].is_cut
        sides = rims[here] if is_cut else _tangents(centres[there][None], rims[here], centres[here])[:, 1]
        across = _tangents(sides, rims[there], centres[there])
        lines += [across, _tangents(across[:, 1], rims[here], centres[here])]
        from_corners.append(
            lines_between(corners, sides) if is_cut else _tangents(corners, rims[here], centres[here])
        )
    if one.is_cut and other.is_cut:
        lines.append(lines_between(*rims))
    first, second = np.triu_indices(len(corners), 1)
    lines.append(beside(np.stack([corners[first], corners[second]], axis=1), clearance, both_ends=True))
    lines.append(beside(np.concatenate(from_corners), clearance, both_ends=False))
    return _from_base_to_base(np.concatenate(lines), one, other)


def spread_points(outline: Floats, count: int) -> Floats:
    """About `count` points round an outline: its corners, and between them if it has few."""
    if len(outline) >= count:
        return outline[:: round(len(outline) / count)]
    share = np.arange(each := count // len(outline))[:, None, None] / each
    return np.asarray(outline * (1 - share) + np.roll(outline, -1, axis=0) * share).reshape(-1, 2)


def spread_lines(one: StandingModel, other: StandingModel, corners: Floats, clearance: float) -> Floats:
    """Lines all over both bases, for where heights, depths or arcs decide."""
    rims = [spread_points(_rim(model, clearance), _RIM_POINTS) for model in (one, other)]
    lines = [
        critical_lines(one, other, corners, clearance),
        lines_between(*rims),
        beside(lines_between(corners, np.concatenate(rims)), clearance, both_ends=False),
    ]
    are_level = np.ptp([model.footing.floor + model.footing.unit.stature for model in (one, other)]) == 0
    return _from_base_to_base(np.concatenate(lines), one, other, backs=not are_level)


def _facing_side(
    model: StandingModel, point: Floats, count: int, corners: Floats, clearance: float
) -> Floats:
    """Points on the side of a base that faces `point`: evenly, and between each two corners in front."""
    centre = _centre(model)
    angle = _angles(point[None], _rim(model, clearance), centre)[0]
    gaps = np.sort(_angles(point[None], corners, centre)[0])
    gaps = (gaps[:-1] + gaps[1:]) / 2
    gaps = gaps[(gaps > angle.min()) & (gaps < angle.max())][:_MOST_GAPS]
    turn = np.concatenate([np.linspace(angle.min(), angle.max(), count), gaps])
    turn += np.arctan2(*(centre - point)[::-1])
    way = np.c_[np.cos(turn), np.sin(turn)]
    first, _ = _chords(model.outline, np.broadcast_to(point, way.shape), way)
    meets = np.isfinite(first) & (first > 0)
    return np.asarray(point + way[meets] * first[meets, None])


def lines_to_facing_side(
    one: StandingModel, other: StandingModel, corners: Floats, clearance: float
) -> Floats:
    """Lines to the side of `other` that faces `one`, with shape (its points, points of `one`, 2, 2)."""
    ends = _facing_side(other, _centre(one), _FACING_POINTS, corners, clearance)
    starts = _facing_side(one, _centre(other), _LOOKING_POINTS, corners[:0], clearance)
    starts = starts if len(starts) else _centre(one)[None]
    return lines_between(ends, starts)[:, ::-1].reshape(len(ends), len(starts), 2, 2)
