"""Clocks, and the peer to measure against."""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

OBSERVERS = 16


def seconds(run, *arguments, **options):
    started = time.perf_counter()
    run(*arguments, **options)
    return time.perf_counter() - started


def ms(times, percentile=50):
    return f"{np.percentile(times, percentile) * 1000:.1f} ms"


def in_process(module, *arguments, theme=None):
    """What a module prints, run as a process of its own with no settings, unless a theme."""
    with tempfile.TemporaryDirectory() as home:
        if theme:
            Path(home, "settings.ini").write_text(f"[General]\ntheme={theme}\n")
        command = [sys.executable, "-m", module, *map(str, arguments)]
        environment = os.environ | {"DEADGROUND_HOME": home}
        return subprocess.run(command, stdout=subprocess.PIPE, env=environment, check=True).stdout


def observers_of(board):
    """The map's first units, which stand at random on open ground and are of every type."""
    return board.units[:OBSERVERS]


def python_with_gdal():
    for python in (sys.executable, "/usr/bin/python3"):
        if not subprocess.run(
            [python, "-c", "import osgeo.gdal"], capture_output=True, check=False
        ).returncode:
            return python
    sys.exit("No Python here has GDAL's bindings. Install python3-gdal, or give --gdal-python.")


class Gdal(subprocess.Popen):
    """It is timed turn and turn about with us, since a shared machine's speed drifts."""

    def __init__(self, python, path):
        command = [python, str(Path(__file__).with_name("gdal_peer.py")), str(path)]
        super().__init__(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        self.version = json.loads(self.stdout.readline())

    def viewshed(self, at, points=((), ())):
        """Its seconds, and which of the points it saw."""
        print(json.dumps([at, points]), file=self.stdin, flush=True)
        return json.loads(self.stdout.readline())

    def seconds(self, units):
        return float(np.median([self.viewshed(unit.at)[0] for unit in units]))
