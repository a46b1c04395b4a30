"""Drag frames under `spotting`, against the same map under `combined`. Prints a table."""

import numpy as np

from tests.benchmarks.make_map import make_map
from tests.benchmarks.running import in_window
from tests.benchmarks.timing import ms, observers_of
from tests.boards import make_board

STEPS = 12


def main(editor, watch):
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


if __name__ == "__main__":
    in_window(main)
