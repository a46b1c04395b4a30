"""Seeded random maps, crowded so that the rules meet each other."""

import math
import random
from typing import get_args

import shapely

from deadground.model.forces import units as vocabulary
from deadground.model.geometry import bearing_to, towards
from deadground.model.setting.conditions import Weather
from tests.boards import box, map_fields

RULE_SETS = ("combined", "contours", "optics", "signature", "fog", "warstrike", "true-sight")
GRID_STEP = 10
# The kinds that the oracle knows.
CLOSE = ("jungle", "forest", "built-up", "woods")
BARRIERS = ("hedge", "bocage", "wall")
LINES = (*BARRIERS, "trench", "road", "river")
KINDS = (
    *("contour", "woods", "forest", "jungle", "built-up", "building", "smoke", "light", "barrage"),
    *(*LINES, "field", "water", "zone"),
)


def battlefield(seed, *, units=12):
    """The fields of a map with no ties. Most units are at a hedge, a crest or a wood's edge, or indoors."""
    dice = random.Random(seed)
    side = dice.choice([300, 600, 1500])
    terrain = [contour for _ in range(dice.randint(1, 3)) for contour in _hill(dice, side)]
    others = [kind for kind in KINDS if kind != "contour"]
    kinds = dice.sample(others, dice.randint(3, len(others))) + dice.choices([*CLOSE, *BARRIERS], k=3)
    terrain += [_piece(dice, kind, side) for kind in [*kinds, "building", "building"]]
    dice.shuffle(terrain)
    placed = []
    for number in range(units):
        placed.append(_unit(dice, number, _place(dice, terrain, placed, side)))
    if units > 6:
        _stage_rare_meetings(dice, terrain, placed)
    return _map(dice, side, terrain, placed)


def _stage_rare_meetings(dice, terrain, units):
    """Chance seldom gives a closed tank with foot beside it, or a roof sight facing another over a crest."""
    tank, foot, peeper, opposite = units[-4:]
    tank.update(type="afv", status=["closed-up"])
    foot.update(
        type="infantry", at=towards(tank["at"], tank["facing"] + dice.uniform(-60, 60), dice.uniform(3, 60))
    )
    hill = min(
        (piece for piece in terrain if piece["kind"] == "contour"), key=lambda it: abs(it["level"] - 1)
    )
    crest = shapely.LinearRing(hill["points"]).interpolate(dice.random(), normalized=True).coords[0]
    uphill = bearing_to(crest, shapely.Polygon(hill["points"]).centroid.coords[0])
    peeper.update(
        type="afv", traits=["roof-sight"], facing=uphill + 5, at=towards(crest, uphill, -dice.uniform(4, 22))
    )
    opposite.update(
        facing=uphill + 180, at=towards(crest, uphill + dice.uniform(-30, 30), dice.uniform(10, 150))
    )


def snapped_battlefield(seed, *, units=8):
    """The fields of a map drawn on a coarse grid, so that lines run along edges and through corners."""
    dice = random.Random(seed)
    steps = dice.choice([6, 12])

    def node():
        return [GRID_STEP * dice.randint(0, steps), GRID_STEP * dice.randint(0, steps)]

    terrain = []
    kinds = ["contour", "contour", "contour", "building", "building", "smoke", "barrage", "light", "trench"]
    for kind in dice.choices([*kinds, *CLOSE, *BARRIERS], k=dice.randint(2, 7)):
        x, y = node()
        width = GRID_STEP * dice.randint(1, 4)
        depth = GRID_STEP * dice.randint(1, 4)
        corners = box(x - width, y - depth, x, y)
        if kind in LINES:
            points = dice.sample(corners, dice.randint(2, 3))
        else:
            points = dice.choice([corners, corners, corners[:3], corners[1:]])
        level = {"level": dice.choice([-1, 1, 1, 2, 3])} if kind == "contour" else {}
        terrain.append({"kind": kind, "points": points, **level, **_heights(dice, kind)})
    return _map(dice, GRID_STEP * steps, terrain, [_unit(dice, number, node()) for number in range(units)])


def stand_in(seed):
    """A unit's fields, without its identity or place."""
    fields = _unit(random.Random(seed), 0, None)
    return {name: value for name, value in fields.items() if name not in ("id", "side", "at")}


def _map(dice, side, terrain, units):
    return map_fields(
        size=[side, side],
        metres_per_inch=dice.choice([5, 5.715, 50, 50]),
        grid=dice.choice([25, 100]),
        conditions=_conditions(dice),
        terrain=[{"id": f"{piece['kind']}-{number}", **piece} for number, piece in enumerate(terrain)],
        units=units,
    )


def _conditions(dice):
    def time():
        return f"{dice.randrange(24)}:{dice.randrange(0, 60, 10):02}"

    return {
        "time": dice.choice(["12:00", time()]),
        "sunrise": dice.choice(["06:30", "04:10", "08:50"]),
        "sunset": dice.choice(["20:30", "16:00", "23:40"]),
        "weather": dice.choice(["clear", dice.choice(get_args(Weather))]),
        "moon": dice.choice(["full", "quarter", "none"]),
        "season": dice.choice(["winter", "summer"]),
        "snow": dice.random() < 0.3,
        "dusty": dice.random() < 0.4,
        "atmosphere": dice.random() < 0.9,
        "wind": dice.choice([None, dice.uniform(0, 360), dice.uniform(0, 360)]),
    }


def _anywhere(dice, side):
    return dice.uniform(0, side), dice.uniform(0, side)


def _blob(dice, centre, radius):
    """A ring that may have deep bays, so that a line can leave it and come back."""
    corners = dice.randint(4, 9)
    start = dice.uniform(0, 360)
    bearings = (start + 360 * corner / corners for corner in range(corners))
    return [towards(centre, bearing, radius * dice.uniform(0.4, 1)) for bearing in bearings]


def _hill(dice, side):
    centre = _anywhere(dice, side)
    radius = side * dice.uniform(0.2, 0.55)
    for level in dice.choice(
        [[1], [1, 2], [1, 2, 3], [1, 2, 3, 4], [2, 3], [1, 3], [5], [-1], [-1, -2], [-1, 0]]
    ):
        yield {"kind": "contour", "level": level, **_area(dice, centre, radius)}
        radius *= dice.uniform(0.5, 0.8)


def _area(dice, centre, radius):
    holes = [_blob(dice, centre, radius * 0.25)] if dice.random() < 0.15 else []
    return {"points": _blob(dice, centre, radius), "holes": holes}


def _piece(dice, kind, side):
    start = _anywhere(dice, side)
    if kind not in LINES:
        radius = dice.uniform(10, 35) if kind == "building" else side * dice.uniform(0.04, 0.2)
        return {"kind": kind, **_area(dice, start, radius), **_heights(dice, kind)}
    points = [start]
    heading = dice.uniform(0, 360)
    for _ in range(dice.randint(1, 3)):
        points.append(towards(points[-1], heading + dice.uniform(-80, 80), side * dice.uniform(0.05, 0.25)))
    return {"kind": kind, "points": points, **_heights(dice, kind)}


def _heights(dice, kind):
    if dice.random() < 0.5:
        return {}
    if kind == "building":
        return dice.choice(
            [
                {"storeys": dice.randint(1, 9)},
                {"height": dice.uniform(3, 30)},
                {"height": dice.uniform(0.3, 2.4)},
            ]
        )
    if kind == "smoke":
        return {"height": dice.choice([5, 10, 15, 20]), "end_height": dice.choice([20, 25, 30])}
    if kind in BARRIERS:
        return {"height": dice.choice([1, 2, 2.5, 4, 5, 8])}
    return {"height": dice.choice([1, 2, 4, 10, 15, 30])} if kind in CLOSE else {}


def _place(dice, terrain, placed, side):
    piece = dice.choice(
        [p for p in terrain if p["kind"] in ("contour", "building", "trench", *CLOSE, *BARRIERS)]
    )
    choice = dice.random()
    if choice < 0.55:
        outline = (shapely.LineString if piece["kind"] in LINES else shapely.LinearRing)(piece["points"])
        near = outline.interpolate(dice.random(), normalized=True)
        scatter = dice.choice([5, 10, 40])
        return towards(near.coords[0], dice.uniform(0, 360), scatter * dice.uniform(0.05, 1))
    if choice < 0.75:
        indoors = dice.choice([piece, *(p for p in terrain if p["kind"] == "building")])
        middle = [math.fsum(axis) / len(axis) for axis in zip(*indoors["points"], strict=True)]
        return towards(middle, dice.uniform(0, 360), dice.uniform(0.5, 6))
    if choice < 0.9 and placed:
        return towards(dice.choice(placed)["at"], dice.uniform(0, 360), dice.uniform(3, 110))
    return _anywhere(dice, side)


def _unit(dice, number, at):
    def word(words):
        return dice.choice(get_args(words))

    def some(words, chance):
        # These units have no searchlights.
        return [word for word in get_args(words) if word != "light-on" and dice.random() < chance]

    def bearing():
        return dice.choice([45 * dice.randrange(8), dice.uniform(0, 360)])

    optional = {
        "turret": bearing(),
        "radius": dice.choice([0, 2, 10, 20]),
        "height": dice.choice([0.5, 3, 6, 12]),
        "storey": dice.randint(1, 8),
        "instrument": word(vocabulary.Instrument),
        "movement": word(vocabulary.Movement),
        "firing_arc": dice.choice([{"axis": bearing()}, {"half_width": 60}, {"axis": 10, "half_width": 15}]),
        "noise": dice.randint(0, 20),
        "snow_camouflage": word(vocabulary.SnowCamouflage),
        "sight_range": dice.randint(0, 12),
        "deterioration": dice.choice([0, 5, 35]),
        "camouflage": dice.choice([20, 40, 65, 100]),
        "skill": dice.randint(2, 9),
        "evasion": dice.randint(2, 9),
    }
    weapon = {
        "kind": word(vocabulary.WeaponKind),
        "calibre": dice.choice([0, 37, 57, 60, 75]),
        "range": dice.choice([None, 200, 800]),
    }
    return {
        "id": f"unit-{number}",
        "side": ("blue", "red")[number % 2],
        "type": dice.choice(["afv", word(vocabulary.UnitType), word(vocabulary.UnitType), "infantry"]),
        "at": at,
        "facing": bearing(),
        "traits": some(vocabulary.Trait, 0.35),
        "status": some(vocabulary.Status, 0.25),
        "weapon": dice.choice([None, weapon, weapon]),
        **{name: value for name, value in optional.items() if dice.random() < 0.35},
    }
