"""Prints what the check of an attack costs, in GDAL viewsheds.

Run it as `python -m tests.benchmarks.attack [MAP]`. The map gets two zones and three objectives.
"""

import json
import sys
import tempfile
from pathlib import Path

import scipy.sparse.csgraph
import scipy.spatial  # noqa: F401

import deadground
from deadground.analysis.attack.answers import answers_for
from deadground.analysis.checks.scenario import check
from deadground.analysis.sampling.survey import Survey
from tests.benchmarks.make_map import make_map
from tests.benchmarks.timing import Gdal, python_with_gdal, seconds
from tests.boards import box

SIDES = [{"id": "blue", "role": "attacker"}, {"id": "red", "role": "defender"}]
ZONES = [
    {"id": "blue-zone", "kind": "zone", "side": "blue", "points": box(0, 0, 1000, 4000)},
    {"id": "red-zone", "kind": "zone", "side": "red", "points": box(3500, 0, 6000, 4000)},
    {"id": "north", "kind": "zone", "points": box(4200, 600, 4500, 900)},
    {"id": "centre", "kind": "zone", "points": box(3000, 1850, 3300, 2150)},
    {"id": "south", "kind": "zone", "points": box(4200, 3100, 4500, 3400)},
]


def with_roles(fields):
    return fields | {"sides": SIDES, "briefing": {"turns": 20}, "terrain": fields["terrain"] + ZONES}


def measure(name, folder):
    fields = make_map(name)
    path = Path(folder, "map.dgmap")
    path.write_text(json.dumps(fields))
    with Gdal(python_with_gdal(), path) as gdal:
        path.write_text(json.dumps(with_roles(fields)))
        board = deadground.load(path)
        survey = Survey(board)
        attack = seconds(answers_for, survey)
        times = {
            "Attack and defence": attack,
            "… with the rest of the check": attack + seconds(check, survey),
        }
        viewshed = gdal.seconds(board.units[:5])
    print(f"{name}: a viewshed takes {viewshed * 1000:.0f} ms")
    for title, taken in times.items():
        print(f"| {title} | {taken:.2f} s, {taken / viewshed:.1f} viewsheds |")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        measure(sys.argv[1] if sys.argv[1:] else "table", scratch)
