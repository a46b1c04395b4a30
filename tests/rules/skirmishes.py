"""28 mm tables on which a metre of ground is an inch of table, so that a millimetre is `MM`."""

import math
import random

import shapely

from tests.boards import make_board

MM = 1 / 25.4
SIDE = 24


def table(terrain=(), units=(), **fields):
    terrain = [{"id": f"t{number}", **piece} for number, piece in enumerate(terrain)]
    fields = {"size": [SIDE, SIDE], "metres_per_inch": 1, "rules": "skirmish"} | fields
    return make_board(terrain=terrain, units=list(units), **fields)


def model(name, x, y, width=1, **fields):
    base = {"shape": "round", "width": width}
    return {"id": name, "side": "blue", "at": [x, y], "height": 1.5, "base": base} | fields


def wall(*points, height=9):
    return {"kind": "wall", "points": points, "height": height}


def random_table(seed, *, heights, models=8):
    """Walls and containers, and models of every shape that stand clear of them and of each other."""
    dice = random.Random(seed)

    def place():
        return dice.uniform(1, SIDE - 1), dice.uniform(1, SIDE - 1)

    terrain = []
    taken = []
    for _ in range(14):
        x, y = place()
        turn = dice.uniform(0, math.tau)
        length = dice.uniform(2, 7)
        dx = math.cos(turn)
        dy = math.sin(turn)
        points = [
            (x, y),
            (x + length * dx, y + length * dy),
            (x + length * dx - 2 * dy, y + length * dy + 2 * dx),
        ]
        kind = dice.choice(["wall", "wall", "obstacle"])
        terrain.append({"kind": kind, "points": points, "height": dice.uniform(0.8, 5) if heights else 9})
        taken.append((shapely.LineString if kind == "wall" else shapely.Polygon)(points))
    units = []
    while len(units) < models:
        at = place()
        width = dice.uniform(0.8, 2)
        if shapely.distance(shapely.Point(at), taken).min() < width * 0.95:
            continue
        taken.append(shapely.Point(at).buffer(width))
        base = dice.choice(
            [
                {"shape": "round", "width": width},
                {"shape": "oval", "width": width, "length": 1.6 * width},
                {"shape": "rectangle", "width": width, "length": 1.5 * width},
                {
                    "shape": "polygon",
                    "points": [(0, -0.8 * width), (width / 2, width / 2), (-width / 2, width / 3)],
                },
            ]
        )
        standing = {"height": dice.uniform(1, 3), "elevation": dice.choice([0, 0, 3])} if heights else {}
        units.append(model(f"m{len(units)}", *at, base=base, facing=dice.uniform(0, 360), **standing))
    return table(terrain, units)
