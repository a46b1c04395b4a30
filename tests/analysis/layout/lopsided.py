"""Seeded 6 x 4 ft tables whose terrain favours one side."""

import random

import shapely

from deadground.analysis.layout.stock import footprint, models_of, placing, stamped
from deadground.formats.native.kits import bundled_kit
from tests.analysis.scenarios import area
from tests.boards import make_board


def lopsided(seed, count=30, rules="combined"):
    """Six large hills and woods lie at Blue's edge. Odd seeds deploy along the short edges."""
    chance = random.Random(seed)
    kit = bundled_kit("15mm")
    zones = [(0, 0, 200, 600), (700, 0, 900, 600)] if seed % 2 else [(0, 0, 900, 150), (0, 450, 900, 600)]
    terrain = [
        area(f"{side}-zone", "zone", *box, side=side)
        for side, box in zip(("blue", "red"), zones, strict=True)
    ]
    terrain += [area("cross", "zone", 420, 270, 480, 330)] * (seed % 3 > 0)
    board = make_board(size=[900, 600], metres_per_inch=12.5, rules=rules, terrain=terrain)
    models = [model for model in models_of(kit, 12.5) if model.main.type.effects]
    gifts = [model for model in models if model.footprint.area > 5000]
    placed = []
    taken = []
    while sum(map(len, placed)) < count:
        is_gift = len(placed) < 6
        near = chance.random() * (0.25 if is_gift else 1)
        along = chance.random()
        at = (900 * near, 600 * along) if seed % 2 else (900 * along, 600 * near)
        pieces = chance.choice(gifts if is_gift else models).placed(placing(at, chance.uniform(0, 360)))
        shape = shapely.union_all([footprint(piece) for piece in pieces])
        if shapely.box(0, 0, 900, 600).contains(shape) and all(shape.distance(one) > 5 for one in taken):
            placed.append(pieces)
            taken.append(shape)
    return stamped(board, kit, placed)[0]
