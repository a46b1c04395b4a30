"""A second, plain and slow reading of the rules, to check the product against.

It shares only the map model with the product. It knows the default figures alone, and no ties.
"""

import math
from typing import NamedTuple

from deadground.model.forces.units import Unit
from tests.rules.oracle import reach, shooting, sound, terrain
from tests.rules.oracle.line import bearing
from tests.rules.oracle.stance import Stance
from tests.rules.printed import SHOT_PENALTIES


class Parts(NamedTuple):
    range: str
    arcs: str
    relief: str | None
    foliage: str | None
    hiding: str | None
    sound: str | None


RULE_SETS = {
    "combined": Parts("chart", "combined", "levels", "depth", "camouflage", "signature"),
    "contours": Parts("categories", "frontal", "levels", "edge", None, "listening"),
    "optics": Parts("chart", "hatches", "true", "depth", "camouflage", None),
    "signature": Parts("chart", "all-round", "true", "depth", None, "signature"),
    "fog": Parts("squares", "all-round", None, None, "percentage", None),
    "warstrike": Parts("weapon", "all-round", "solid", None, None, None),
    "true-sight": Parts("unlimited", "all-round", "true", "depth", None, None),
}


def look(board, observer, target, *, rules=None, target_type=None):
    """The fields of the verdict that the rules settle."""
    rules = rules or board.rules
    parts = RULE_SETS[rules]
    observer = board.unit(observer)
    target = board.unit(target) if isinstance(target, str) else _put_at(target, target_type or "infantry")
    options = {"by_levels": parts.relief == "levels", "open_hilltops": rules != "contours"}
    near = Stance(board, observer, target, **options)
    far = Stance(board, target, observer, **options)
    if near.towers and far.towers:
        for stance in (near, far):
            stance.stretch = []
            stance.shares_stretch = False
    distance = near.line.length
    heading = bearing(observer.at, target.at)
    max_range = reach.max_range(board, near, far, parts.range)
    blockers = terrain.blockers(board, near, far, parts.relief) if parts.relief else []
    hidden, hiding_fields = _hiding(board, near, far, parts.hiding)
    tests = {
        "range": max_range is not None and distance > max_range,
        "arc": not reach.in_arc(observer, heading, parts.arcs),
        "blind-spot": reach.in_blind_spot(observer, target, heading, distance, parts.arcs),
        "blocked": bool(blockers),
        "foliage": (parts.foliage == "depth" and not terrain.passes_by_depth(near, far))
        or (parts.foliage == "edge" and not terrain.passes_by_edge(board, near, far)),
        "turret-down": far.turret_down and not shooting.overlooks(near, far),
        "camouflage": hidden,
    }
    failures = [reason for reason, failed in tests.items() if failed]
    reason = failures[0] if failures else "clear"
    verdict = {
        "seen": not failures,
        "reason": reason,
        "distance": distance,
        "bearing": heading,
        "max_range": max_range,
        "blocker": blockers[0] if reason == "blocked" else None,
        **hiding_fields,
    }
    if parts.sound == "signature":
        verdict |= sound.by_signature(board, near, far, failures, round_corners=rules == "combined")
    if parts.sound == "listening":
        verdict |= sound.by_listening(board, near, far)
    if rules in ("combined", "contours"):
        verdict["in_firing_arc"] = reach.in_firing_arc(observer, heading)
    return verdict | _for_shooting(board, near, far, rules)


def _put_at(point, target_type):
    fields = {"type": target_type, "radius": 0} if isinstance(target_type, str) else target_type
    return Unit.read({**fields, "id": "target", "at": point})


def _hiding(board, near, far, part):
    target = far.unit
    distance = near.line.length
    if part == "percentage":
        sight = max(100 - near.unit.deterioration * (math.ceil(distance / board.grid) - 1), 0)
        return sight <= target.camouflage, {"sight": sight}
    if part == "camouflage":
        camouflaged = "camouflaged" in target.status and not target.fired and not target.is_moving
        close_enough = reach.is_close(
            near.unit, target, distance, 10 if camouflaged and target.is_foot else 100
        )
        lurks = target.is_foot and not camouflaged and bool(far.spot.close or far.spot.of("building"))
        return camouflaged and not close_enough, {"revealed": close_enough and not lurks}
    return False, {}


def _for_shooting(board, near, far, rules):
    fields = {}
    if rules in ("combined", "contours"):
        fields |= shooting.cover_and_snow(board, near, far)
        fields["obscured"] = shooting.is_obscured(board, near, far)
    if rules in ("combined", "optics"):
        fields["first_shot"], fields["later_shots"] = SHOT_PENALTIES.get(far.spot.close, (0, 0))
    if rules == "warstrike":
        fields |= shooting.to_hit(board, near, far)
    return fields
