"""Prints what a route, a siting and a smoke screen cost against 100 enemies, in GDAL viewsheds.

Run it as `python -m tests.benchmarks.advice [MAP...]`. Each map gets its own process.
"""

import json
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import scipy.sparse.csgraph
import scipy.spatial  # noqa: F401

import deadground
from deadground.analysis.movement.destinations import destination_of
from deadground.analysis.movement.forecast import Forecast
from deadground.analysis.movement.routing import finder_for
from deadground.analysis.movement.ways import judged
from deadground.rules.cache import ResultCache
from deadground.rules.context import RulesContext
from tests.benchmarks.make_map import make_map
from tests.benchmarks.timing import Gdal, python_with_gdal, seconds
from tests.boards import box

ZONES = [
    {"id": "home", "kind": "zone", "points": box(0, 0, 1500, 4000)},
    {"id": "objective", "kind": "zone", "points": box(2000, 1000, 3000, 3000)},
]


def measure(name, folder):
    fields = make_map(name)
    path = Path(folder, "map.dgmap")
    path.write_text(json.dumps(fields))
    with Gdal(python_with_gdal(), path) as gdal:
        path.write_text(json.dumps(fields | {"terrain": fields["terrain"] + ZONES}))
        board = deadground.load(path)
        unit = board.unit("u0")
        enemies = [enemy.id for enemy in board.enemies_of("blue")]
        forecast = Forecast(RulesContext(board))
        finders = []
        first = seconds(lambda: finders.append(finder_for(forecast, unit, 10, ResultCache())))
        paths = []
        finding = [
            seconds(
                lambda to=to: paths.append(finders[0].path_to(destination_of(forecast.context, to, unit)))
            )
            for to in enemies[:7]
        ]
        routed = [unit.replace(route=points[1:]) for points in paths]
        judging = [seconds(judged, forecast, one) for one in routed]
        times = {
            "First route, found": first + finding[0],
            "Each further destination, found": np.median(finding),
            "Judging a route by the rules": np.median(judging),
            "Siting three units to watch a zone": seconds(
                deadground.site, board, ["u0", "u2", "u4"], "home", "objective"
            ),
            "… and to hide from all 100": seconds(
                deadground.site, board, ["u0", "u2", "u4"], "home", "objective", enemies
            ),
            "Two rounds of smoke": seconds(deadground.screen, board.replacing(routed[:1]), "u0", 2, 100),
        }
        viewshed = gdal.seconds(board.units[:5])
    print(f"{name}: a viewshed takes {viewshed * 1000:.0f} ms")
    for title, taken in times.items():
        print(f"| {title} | {taken:.2f} s, {taken / viewshed:.1f} viewsheds |")
    print(f"| Peak memory | {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB |")


if __name__ == "__main__":
    names = sys.argv[1:] or ["table", "large"]
    if names[1:]:
        for each in names:
            subprocess.run([sys.executable, "-m", "tests.benchmarks.advice", each], check=True)
    else:
        with tempfile.TemporaryDirectory() as scratch:
            measure(names[0], scratch)
