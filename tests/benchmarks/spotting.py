"""Drag frames under `spotting`, against the same map under `combined`. Prints a table."""

import os
import tempfile

import numpy as np
from PySide6.QtWidgets import QApplication

from deadground.editor.application import prepare, start
from tests.benchmarks.make_map import make_map
from tests.benchmarks.timing import ms, observers_of
from tests.benchmarks.window import Stopwatch, Waiter
from tests.boards import make_board
from tests.editor.driver import Driver

STEPS = 12


def main():
    prepare(QApplication([]))
    bench = start(None)
    bench.showNormal()
    bench.resize(1600, 1000)
    editor = Driver(Waiter(), bench)
    watch = Stopwatch(editor)
    board = make_board(**make_map("table"))
    frames = {"combined": [], "spotting": []}
    # Turn and turn about, since a shared machine's speed drifts.
    for half in (slice(0, 8), slice(8, 16)):
        for rules, times in frames.items():
            editor.open(board.replace(rules=rules)).settle()
            for unit in observers_of(board)[half]:
                times += watch.drag_unit(unit, STEPS)
    print("| Drag frame | Median | Against `combined` |\n|---|--:|--:|")
    for rules, times in frames.items():
        print(f"| `{rules}` | {ms(times)} | {np.median(times) / np.median(frames['combined']):.2f} |")
    bench.close_guards.clear()
    bench.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["DEADGROUND_HOME"] = home
        main()
