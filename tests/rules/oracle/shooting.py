"""What matters once a target is seen: cover, snow, dust and the roll to hit."""

import math

import shapely

from tests.rules.oracle import terrain
from tests.rules.oracle.line import CONTOUR, TREES, bearing, degrees_off
from tests.rules.oracle.stance import is_entrenched


def _contours_between(higher, lower):
    return math.trunc(round((higher - lower) / CONTOUR, 9))


def overlooks(near, far):
    higher = _contours_between(near.height, far.height)
    distance = near.line.length
    return (higher >= 2 and distance <= 500) or (higher >= 3 and distance <= 1000)


def cover_and_snow(board, near, far):
    target = far.unit
    overlooked = overlooks(near, far)
    entrenched = is_entrenched(board, target)
    lining = far.lines_anything()
    if far.turret_down:
        cover = "hull-down" if overlooked else "turret-down"
    elif target.is_vehicle and (far.at_crest or lining) and not overlooked:
        cover = "hull-down"
    elif target.is_foot and ((far.at_crest and not overlooked) or lining or entrenched):
        cover = "cover"
    else:
        cover = "cover" if far.spot.close or far.spot.of("building") else "open"
    acquisition = 0
    on_snow = board.conditions.snow and not far.spot.of("building")
    if on_snow and target.snow_camouflage == "partial":
        acquisition = 1
    elif on_snow and target.snow_camouflage == "none":
        cover, acquisition = ("open", 0) if cover == "cover" else (cover, 2)
    return {"cover": cover, "dug_in": entrenched and not overlooked, "acquisition": acquisition}


def is_obscured(board, near, far):
    observer = near.unit
    target = far.unit
    if any(span.spot.of("barrage") for span in near.line.spans):
        return True
    advancing = observer.movement in ("slow", "fast")
    looks_back = advancing and degrees_off(bearing(observer.at, target.at), observer.facing) > 90
    return board.conditions.dusty and (
        looks_back
        or _in_dust(board, observer)
        or _in_dust(board, target)
        or _plume_between(board, observer, target)
    )


def _plume_between(board, observer, target):
    line = shapely.MultiPoint([observer.at, target.at]).convex_hull
    for leader in board.units:
        if leader.is_vehicle and leader.movement == "fast" and leader.id not in (observer.id, target.id):
            x, y = leader.at
            angles = [math.radians(leader.facing + turn) for turn in (135, 225)]
            wedge = shapely.Polygon(
                [leader.at, *((x + 200 * math.sin(a), y - 200 * math.cos(a)) for a in angles)]
            )
            inside = line & wedge.buffer(1e-7)
            if not inside.is_empty and inside.distance(shapely.Point(leader.at)) <= 100 + 1e-7:
                return True
    return False


def _in_dust(board, unit):
    leaders = [u for u in board.units if u is not unit and u.is_vehicle and u.movement == "fast"]
    follows = any(
        math.dist(leader.at, unit.at) <= 100 and degrees_off(bearing(unit.at, leader.at), leader.facing) <= 45
        for leader in leaders
    )
    blast = unit.fired and unit.armament.calibre >= 60
    return blast or unit.movement == "reversing" or (unit.is_moving and follows)


def _concealment(board, near, far):
    steps = [0]
    if far.spot.close in TREES:
        steps.append(-1 if far.touches_own_edge() else -2)
    if far.spot.close == "built-up" or far.spot.of("building"):
        steps.append(-1)
    for span in near.line.spans:
        if span.spot.close and terrain.is_between(near.line, span, near.stretch_end, far.stretch_end):
            under = terrain.first_below(near, far, span, span.spot.canopy, span.spot.canopy)
            steps.append(0 if under is None else -2 if span.spot.close in TREES else -1)
    steps += [-1 for _ in terrain.areas_above(board, near, far, ["smoke"])]
    for barrier, _ in terrain.barriers_between(near, far):
        if terrain.stands_above(near, far, barrier) and not barrier.is_within(near.unit, 0):
            steps.append(-1)
    return min(steps)


def to_hit(board, near, far):
    firer = near.unit
    target = far.unit
    advantage = _contours_between(near.floor, far.floor)
    visibility = _concealment(board, near, far)
    if visibility == 0 and advantage >= 1:
        visibility = 1
    if advantage <= -1:
        visibility = min(visibility, -1)
    visibility -= ("lone" in target.traits and target.is_foot) or "stealth" in target.traits
    visibility -= "gone-to-ground" in target.status
    visibility += target.fired or target.movement == "fast"
    visibility += "marked" in target.status
    visibility += "acute-senses" in firer.traits
    bracket = 0
    while 24 * 2 ** (visibility + bracket) + 6 * max(advantage, 0) < near.line.length / board.metres_per_inch:
        bracket += 1
    roll = min(max(4 + target.evasion + bracket - firer.skill, 2), 7)
    return {"visibility": visibility, "evasion_bonus": bracket, "to_hit": roll}
