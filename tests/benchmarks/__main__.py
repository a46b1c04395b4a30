"""Prints the tables for maps of three sizes. The window needs a display: see README.md in this folder."""

import argparse
import compileall
import gc
import json
import sys
import tempfile
from pathlib import Path

import deadground
from deadground.cli import OBJECTS_BETWEEN_COLLECTIONS
from tests.benchmarks import engine
from tests.benchmarks.make_map import RECIPES, make_map
from tests.benchmarks.timing import Gdal, in_process, ms, python_with_gdal, seconds


def measure(path, arguments):
    python = arguments.gdal_python or python_with_gdal()
    with Gdal(python, path) as gdal:
        rows = engine.against_gdal(path, gdal)
        long_run = arguments.long_run if path.stem == "table" else 0
        rows |= json.loads(in_process("tests.benchmarks.window", path, python, long_run))
        rows |= engine.analyses(path, gdal)
    rows["`deadground look`"] = ms(
        [seconds(in_process, "deadground", "look", path, "u0", "u1") for _ in range(5)]
    )
    rows["Start to first picture"] = ms(
        [seconds(in_process, "tests.benchmarks.start", path) for _ in range(5)]
    )
    return rows, gdal.version


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("--maps", nargs="+", choices=RECIPES, default=list(RECIPES))
    parser.add_argument("--gdal-python", help="a Python that has GDAL's bindings")
    parser.add_argument("--long-run", type=int, default=10_000, help="frames over which to watch memory")
    arguments = parser.parse_args()
    columns = {}
    # As the commands do.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    # As pip does, or with PYTHONDONTWRITEBYTECODE set every start would be timed compiling the source.
    compileall.compile_dir(Path(deadground.__file__).parent, quiet=1)
    with tempfile.TemporaryDirectory() as folder:
        for name in arguments.maps:
            print(f"Measuring {name}…", file=sys.stderr)
            path = Path(folder, f"{name}.dgmap")
            path.write_text(json.dumps(make_map(name)))
            columns[name], version = measure(path, arguments)
    print(f"GDAL {version}\n\n| Measure | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for row in dict.fromkeys(row for rows in columns.values() for row in rows):
        print(f"| {row} | {' | '.join(rows.get(row, '') for rows in columns.values())} |")


main()
