"""Where an eye view looks from, so that it shows what the rules say is seen.

Rules that go by contour levels let a unit see over the crest that it touches, off the edge of its own hill
and through the hedge that it lines. A camera at its own eye would show nothing but those.
"""

import math

import numpy as np
import shapely

from deadground.model.forces.units import Unit
from deadground.model.geometry import as_ring, bearing_to, towards
from deadground.model.terrain.pieces import Piece
from deadground.render.overlays.sight_lines import clear_for
from deadground.render.perspective.ground import Ground, holds
from deadground.rules.context import RulesContext
from deadground.rules.terrain_index import height_of
from deadground.rules.verdict import Verdict
from deadground.rules.visibility import hidden_below, section

# The eye is tried at these many contours higher.
_RAISES = (0, 0.1, 0.2, 0.35, 0.5, 0.75, 1, 1.5, 2, 3, 5)
# A blocker is tried at these many times its height.
_HEIGHTENINGS = (1, 1.2, 1.5, 2, 3)
# In a target's heights, the ground that shows before it.
_GROUND_SHOWN = 0.3
# As a share of the line, the furthest that a hedge is drawn from the eye if the target is in the open.
_FURTHEST_HEDGE = 0.8
# The eye is at least this many of a blocker's heights from it.
_BACK = 2


def vantage(
    context: RulesContext, observer: Unit, target: Unit, verdict: Verdict, target_floor: float
) -> tuple[RulesContext, Unit]:
    """The map without what the observer sees through, and the observer as high as it must be."""

    def shows(context: RulesContext, eye: Unit, depth: float) -> bool:
        return bool(hidden_below(context, eye, np.array([target.at]))[0] <= target_floor + depth)

    if verdict.line:
        return context, observer
    if verdict.seen and verdict.cover == "open":
        context = _hedges_brought_forward(context, observer, target)
    if verdict.seen and shows(context, observer, target.stature):
        return context, _over_hedges(context, observer, target) if verdict.cover == "open" else observer
    if not verdict.seen and shows(context, observer, target.stature):
        return _heightened(context, observer, target, verdict, target_floor), observer
    cut = section(context, observer, target, draft=True)
    length = math.dist(observer.at, target.at)
    reach = length / 2 if verdict.seen else clear_for(verdict, length)
    eye = max(cut.eye, cut.floors[0] + observer.stature)
    passed = {
        part.piece.id
        for part in cut.standing
        if part.start < reach and part.piece.id != verdict.blocker and not _houses(part.piece, observer)
        if part.top > eye + (target_floor + target.stature - eye) * part.start / length
    }
    if passed:
        context = context.on(context.board.without(passed))
    crest = cut.eye - cut.floors[0] if cut.eye > cut.floors[0] + observer.stature else 0
    eyes = [observer.replace(elevation=observer.elevation + crest + up * cut.contour) for up in _RAISES]
    if not verdict.seen:
        return _heightened(context, eyes[0], target, verdict, target_floor), eyes[0]
    # One in cover may be drawn up at the top of what hides it.
    is_covered = verdict.cover in ("hull-down", "cover")
    depth = target.stature + cut.contour if is_covered else 0.1 * target.stature
    lowest = next((eye for eye in eyes if shows(context, eye, depth)), eyes[0])
    return context, _over_hedges(context, lowest, target) if verdict.cover == "open" else lowest


def stood_back(
    context: RulesContext, ground: Ground, eye: Unit, target: Unit, verdict: Verdict, stretch: float
) -> tuple[RulesContext, Unit]:
    """From a wall so near that it would fill the picture. What is then in the way is left out."""
    blocker = context.board.terrain.find(verdict.blocker or "")
    if verdict.reason != "blocked" or not blocker or blocker.is_contour or holds(blocker, eye):
        return context, eye
    short = _BACK * height_of(blocker, context.parameters) * stretch - (verdict.blocked_at or 0)
    at = towards(eye.at, bearing_to(target.at, eye.at), short)
    floors = ground.height_at(np.array([eye.at, at]))
    up = float(ground.feet_of([eye])[0, 2] - floors[1])
    if short <= 0 or up < 0:
        return context, eye
    way = shapely.LineString([at, eye.at]).buffer(short / 3, cap_style="flat")
    standing = (piece for piece in context.board.terrain if piece.type.has_height or piece.type.is_platform)
    passed = {piece.id for piece in standing if not piece.is_contour and way.intersects(piece.shape)}
    context = context.on(context.board.without(passed - {blocker.id}))
    eye = eye.replace(at=at, storey=0, elevation=up)
    return _heightened(context, eye, target, verdict, float(ground.feet_of([target])[0, 2])), eye


def _hedges_brought_forward(context: RulesContext, observer: Unit, target: Unit) -> RulesContext:
    """No eye could be raised enough to see over one just before the target, yet it gives no cover."""
    length = math.dist(observer.at, target.at)
    bearing = bearing_to(observer.at, target.at)
    line = shapely.LineString([observer.at, target.at])
    before = line.buffer(length, cap_style="flat")
    near = {
        part.piece.id: part
        for part in section(context, observer, target, draft=True).standing
        if part.piece.type.is_barrier and part.piece.is_line and part.end > _FURTHEST_HEDGE * length
    }
    moved = []
    for part in near.values():
        # The rest of an enclosure would come forward with it, and stand before the target in its turn.
        stretches = shapely.get_parts(shapely.line_merge(part.piece.shape & before))
        crossed = shapely.Point(towards(observer.at, bearing, part.end))
        stretch = min(stretches, key=crossed.distance, default=part.piece.shape)
        shift = towards((0, 0), bearing, _FURTHEST_HEDGE * length - part.end)
        moved.append(part.piece.replace(points=as_ring(shapely.get_coordinates(stretch) + shift)))
    return context.on(context.board.replacing(moved)) if moved else context


def _over_hedges(context: RulesContext, observer: Unit, target: Unit) -> Unit:
    """High enough to show some ground before a target in the open, which would seem to perch on a hedge."""
    cut = section(context, observer, target, draft=True)
    length = cut.ground[-1].end
    aim = cut.floors[1] - _GROUND_SHOWN * target.stature
    between = (part for part in cut.standing if part.piece.type.is_barrier and part.end < length)
    # Each is on the line from the eye to the aim, when the eye is this high.
    eyes = (aim + (part.top - aim) * length / (length - part.end) for part in between)
    up = max(eyes, default=-math.inf) - cut.floors[0] - observer.stature
    return (
        observer.replace(elevation=observer.elevation + up)
        if 0 < up < _RAISES[-1] * cut.contour
        else observer
    )


def _houses(piece: Piece, unit: Unit) -> bool:
    return piece.type.is_building and holds(piece, unit)


def hidden_by(context: RulesContext, eye: Unit, target: Unit, blocker: Piece | None) -> float:
    """The height at the target below which that piece, or the ground, is in the way."""
    # Without his building, one who is upstairs would be on the ground.
    terrain = [piece for piece in context.board.terrain if piece.is_contour or _houses(piece, eye)]
    terrain += [blocker] if blocker and all(piece.id != blocker.id for piece in terrain) else []
    alone = context.on(context.board.replace(terrain=terrain))
    return float(hidden_below(alone, eye, np.array([target.at]))[0])


def _heightened(
    context: RulesContext, eye: Unit, target: Unit, verdict: Verdict, floor: float
) -> RulesContext:
    """The map with the blocker high enough to hide the target, if only a rule says that it does."""
    blocker = context.board.terrain.find(verdict.blocker or "")
    if verdict.reason != "blocked" or not blocker or blocker.is_contour or blocker.type.any_height:
        return context
    usual = height_of(blocker, context.parameters)
    for times in _HEIGHTENINGS:
        tried = blocker.replace(height=times * usual)
        if hidden_by(context, eye, target, tried) > floor + target.stature:
            return context.on(context.board.replacing([tried])) if times > 1 else context
    return context
