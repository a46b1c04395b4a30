"""Prints the table in docs/performance.md. The window needs a display: use xvfb-run where there is none."""

import argparse
import compileall
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import deadground
from tests.benchmarks import engine
from tests.benchmarks.make_map import RECIPES, make_map
from tests.benchmarks.timing import Gdal, ms, python_with_gdal, seconds


def in_window(path, gdal_python=None, long_run=0):
    """The seconds from starting Python to the first picture with its overlay, and the window's rows."""
    command = [
        sys.executable,
        "-m",
        "tests.benchmarks.window",
        str(path),
        json.dumps([gdal_python, long_run]),
    ]
    with tempfile.TemporaryDirectory() as home:
        started = time.perf_counter()
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, env=os.environ | {"DEADGROUND_HOME": home}
        ) as window:
            window.stdout.readline()
            return time.perf_counter() - started, json.loads(window.stdout.read())


def measure(path, arguments):
    python = arguments.gdal_python or python_with_gdal()
    with Gdal(python, path) as gdal:
        rows = engine.against_gdal(path, gdal)
        rows |= in_window(path, python, arguments.long_run if path.stem == "table" else 0)[1]
        rows |= engine.analyses(path, gdal)
    look = [sys.executable, "-m", "deadground", "look", str(path), "u0", "u1"]
    rows["`deadground look`"] = ms(
        [seconds(subprocess.run, look, capture_output=True, check=True) for _ in range(5)]
    )
    rows["Start to first picture"] = ms([in_window(path)[0] for _ in range(3)])
    return rows, gdal.version


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks", description=__doc__)
    parser.add_argument("--maps", nargs="+", choices=RECIPES, default=list(RECIPES))
    parser.add_argument("--gdal-python", help="a Python that has GDAL's bindings")
    parser.add_argument("--long-run", type=int, default=10_000, help="frames over which to watch memory")
    arguments, columns = parser.parse_args(), {}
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
