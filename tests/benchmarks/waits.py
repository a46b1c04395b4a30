"""The longest that the real window leaves input waiting, on the heaviest maps."""

import itertools
import json
import os
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPointF, QTimer
from PySide6.QtWidgets import QApplication

from deadground.editor.application import prepare, start
from deadground.limits import MAX_UNITS
from deadground.model.diagrams.annotations import MAX_ANNOTATIONS
from tests.benchmarks.make_map import make_map
from tests.benchmarks.window import Waiter, is_busy
from tests.editor.driver import CTRL, Driver

# How long to follow the background work that an action starts.
WATCHED_SECONDS = 3
RUNS = 3


def crowded():
    fields = make_map("table")
    rng = np.random.default_rng(0)
    places = rng.uniform(0, 1, (MAX_UNITS, 2)) * fields["size"]
    fields["units"] = [
        {**like, "id": f"u{number}", "at": at.tolist()}
        for number, (like, at) in enumerate(zip(itertools.cycle(fields["units"]), places))
    ]
    return fields


def annotated():
    fields = make_map("table")
    rng = np.random.default_rng(0)
    places = (rng.uniform(0.05, 0.9, (MAX_ANNOTATIONS, 2)) * fields["size"]).tolist()

    def annotation(number, at):
        pair = [at, [at[0] + 200, at[1] + 100]]
        return [
            {"kind": "text", "points": [at], "text": f"Note {number}"},
            {"kind": "arrow", "points": pair},
            {"kind": "callout", "points": pair, "text": f"Look {number}"},
            {"kind": "dimension", "points": pair},
            {"kind": "sight", "points": [f"u{number % 200}", f"u{(number + 1) % 200}"]},
        ][number % 5]

    return fields | {"annotations": list(itertools.starmap(annotation, enumerate(places)))}


MAPS = {
    "large": lambda: make_map("large"),
    "huge": lambda: make_map("huge"),
    f"{MAX_UNITS:,} units": crowded,
    f"{MAX_ANNOTATIONS:,} annotations": annotated,
}


def longest_wait(bench, *acts):
    """The longest gap between the ticks of a timer, through these acts and the work that they start."""
    ticks = [time.perf_counter()]
    timer = QTimer(interval=1)
    timer.timeout.connect(lambda: ticks.append(time.perf_counter()))
    timer.start()

    def rest():
        QApplication.processEvents()
        time.sleep(0.002)

    for act in acts:
        act()
        rest()
        rest()
        # A user waits to see an edit before making the next.
        while bench.bulk.is_busy:
            rest()
    until = time.perf_counter() + WATCHED_SECONDS
    for _ in range(20):
        rest()
        while time.perf_counter() < until and is_busy(bench):
            rest()
    timer.stop()
    return float(np.diff([*ticks, time.perf_counter()]).max())


def drag(editor, at):
    places = [at + QPointF(3, 2) * step for step in range(3, 13)]
    moves = [lambda place=place: editor.move(place, CTRL) for place in places]
    return [lambda: editor.press(at, CTRL), *moves, lambda: editor.release(places[-1], CTRL)]


def jobs(editor, path):
    """Each job's name, and its acts."""
    yield "Open", [lambda: editor.bench.files.open(path)]
    at = editor.pixel(editor.board.units[1].at)
    yield "Select a unit", [lambda: editor.click(at)]
    yield "Drag it", drag(editor, at)
    yield "Save", [lambda: editor.keys("Ctrl+S")]
    yield "Zoom", [lambda: editor.wheel(at, 1)] * 3
    yield "Undo", [lambda: editor.keys("Ctrl+Z")]
    # Otherwise the next drag might take hold of an annotation.
    editor.view.switch("hidden", "annotations", True)
    yield "Fit the table", [lambda: editor.keys("Home")]
    yield "Select all", [lambda: editor.keys("Ctrl+A")]
    yield "Drag and drop all", drag(editor, editor.pixel(editor.board.units[1].at))
    yield "Copy all", [lambda: editor.keys("Ctrl+C")]
    yield "Delete all", [lambda: editor.keys("Del")]
    yield "Paste all", [lambda: editor.keys("Ctrl+V")]
    yield "Undo both", [lambda: editor.keys("Ctrl+Z")] * 2


def measure(name):
    """In a process of its own, so that the last map's memory does not slow it."""
    application = QApplication([])
    prepare(application)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ["DEADGROUND_HOME"] = home
        path = Path(home, "heavy.dgmap")
        path.write_text(json.dumps(MAPS[name]()))
        bench = start(None)
        bench.showNormal()
        bench.resize(1600, 1000)
        longest_wait(bench)
        waits = {job: longest_wait(bench, *acts) for job, acts in jobs(Driver(Waiter(), bench), path)}
        bench.close_guards.clear()
        bench.close()
    return waits


def main(names):
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        columns = {name: list(pool.map(measure, [name] * RUNS)) for name in names or MAPS}
    print(f"| Longest wait | {' | '.join(columns)} |\n|---|{'--:|' * len(columns)}")
    for job in next(iter(columns.values()))[0]:
        waits = ([run[job] for run in runs] for runs in columns.values())
        print(f"| {job} | {' | '.join(f'{np.median(each):.2f} ({max(each):.2f})' for each in waits)} |")


if __name__ == "__main__":
    main(sys.argv[1:])
