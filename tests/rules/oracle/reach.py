"""How far, and in which directions, a unit can see."""

from tests.rules.oracle.line import degrees_off
from tests.rules.printed import CATEGORIES, VISIBILITY, WEATHER


def _minute(time):
    return int(time[:2]) * 60 + int(time[3:])


def max_range(board, near, far, part):
    observer = near.unit
    match part:
        case "chart":
            return _by_chart(board.conditions, observer.instrument, bool(far.spot.of("light")))
        case "categories":
            weather = WEATHER[board.conditions.weather][0]
            return min(CATEGORIES[weather], CATEGORIES[_light_category(board.conditions)])
        case "squares":
            return (observer.sight_range + max(near.spot.level, 0)) * board.grid
        case "weapon":
            return observer.armament.range
    return None


def _by_chart(conditions, instrument, is_lit):
    hour = _minute(conditions.time) / 60
    light = "day" if 8 <= hour < 19 else "twilight" if 5 <= hour < 22 else conditions.moon
    rows = [light, "twilight"] if is_lit else [light]
    return max(VISIBILITY[row, WEATHER[conditions.weather][1], instrument] for row in rows)


def _light_category(conditions):
    now, sunrise, sunset = map(_minute, (conditions.time, conditions.sunrise, conditions.sunset))
    night, half_light = ("C", "B") if conditions.moon == "none" else ("B", "A")

    def during(start, minutes):
        return (now - start) % 1440 < minutes

    if during(sunrise, 20) or during(sunset - 20, 20):
        return "A"
    if during(sunrise - 40, 40) or during(sunset, 40):
        return half_light
    return "normal" if during(sunrise, (sunset - sunrise) % 1440) else night


def _is_closed(unit):
    return unit.type == "afv" and "closed-up" in unit.status and "open-topped" not in unit.traits


def in_arc(unit, bearing, part):
    off_hull = degrees_off(bearing, unit.facing)
    in_turret = degrees_off(bearing, unit.turret_bearing) <= 45
    if part == "all-round" or unit.type == "infantry":
        return True
    if part == "hatches":
        return not _is_closed(unit) or off_hull <= 45 or in_turret
    if unit.type == "afv" and "suppressed" in unit.status:
        return off_hull <= 45
    if unit.type == "afv" and part == "combined":
        return in_turret or off_hull <= (45 if _is_closed(unit) else 90)
    return off_hull <= 90


def is_close(unit, other, distance, limit):
    """Within the limit, or with their bases touching."""
    return distance <= limit or (
        min(unit.radius, other.radius) > 0 and distance <= unit.radius + other.radius
    )


def in_blind_spot(unit, target, bearing, distance, part):
    if part not in ("hatches", "combined") or not _is_closed(unit) or not target.is_foot:
        return False
    return is_close(unit, target, distance, 50 if degrees_off(bearing, unit.turret_bearing) > 45 else 10)


def in_firing_arc(unit, bearing):
    ordered = unit.firing_arc
    axis = unit.facing if ordered is None or ordered.axis is None else ordered.axis
    half_width = 30 if ordered is None or ordered.half_width is None else ordered.half_width
    return degrees_off(bearing, axis) <= half_width
