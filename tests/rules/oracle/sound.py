"""What the near unit hears of the far one."""

import math

from tests.rules.oracle.line import TREES, bearing, degrees_off
from tests.rules.oracle.stance import is_entrenched


def noise_of(unit):
    if unit.noise is not None:
        return unit.noise
    moving = {"vehicle": 8, "afv": 11}.get(unit.type, 4 if unit.movement == "fast" else 2)
    gun = 17 if unit.armament.calibre <= 57 else 20
    shots = {"rifle": 13, "lmg": 14, "hmg": 15, "mortar": 15, "recoilless": 18, "rocket": 18, "gun": gun}
    return max(moving if unit.is_moving else 0, shots[unit.armament.kind] if unit.fired else 0)


def _belts_of_trees(spans):
    return int(sum(span.end - span.start for span in spans if span.spot.close in TREES) // 50)


def by_signature(board, near, far, failures, *, round_corners):
    listener = near.unit
    source = far.unit
    line = near.line
    walls = {round(crossing.along, 5) for crossing in line.crossings_of("wall", "building")}
    obstructions = len(walls) + _belts_of_trees(line.spans)
    if round_corners:
        ways_out = (*near.ways_out(), *(line.length - along for along in far.ways_out()))
        own_spans = near.stretch + ([] if near.shares_stretch else far.stretch)
        own = len({round(along, 5) for along in ways_out}) + _belts_of_trees(own_spans)
        obstructions = min(obstructions, own + 1)
    obstructions += is_entrenched(board, listener)
    sound_range = round((noise_of(source) / 2**obstructions) ** 3) if board.conditions.atmosphere else 0
    heard = line.length <= sound_range
    flash = source.fired and line.length <= noise_of(source) ** 3 and set(failures) <= {"range"}
    if flash or (heard and not failures):
        contact = "location"
    elif heard:
        contact = "weapon" if source.fired and "veteran" in listener.traits else "type"
    else:
        contact = "none"
    state = "observed" if not failures else "hidden" if contact == "none" else "spotted"
    return {"heard": heard, "sound_range": sound_range, "contact": contact, "state": state}


def by_listening(board, near, far):
    listener = near.unit
    source = far.unit
    distance = near.line.length

    def masks(other):
        away = math.dist(listener.at, other.at)
        off = degrees_off(bearing(listener.at, other.at), bearing(listener.at, source.at))
        return away < distance and off <= 45 and away <= noise_of(other) ** 3

    masked = any(masks(other) for other in board.units if other is not listener and other is not source)
    sound_range = noise_of(source) ** 3 / (2 if masked else 1)
    if "recon" not in listener.traits or not board.conditions.atmosphere or distance > sound_range:
        return {"heard": False}
    volume = (
        "loud" if distance <= sound_range / 3 else "medium" if distance <= sound_range * 2 / 3 else "faint"
    )
    return {"heard": True, "sound_range": sound_range, "volume": volume}
