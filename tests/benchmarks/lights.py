"""Drag frames with ten lights at night, against the same map by day. Prints a table."""

import numpy as np

from deadground.model.edits.rounds import round_at
from deadground.model.forces.units import Searchlight
from tests.benchmarks.make_map import make_map
from tests.benchmarks.running import in_window
from tests.benchmarks.timing import ms, observers_of
from tests.boards import make_board

STEPS = 12


def at_night(board):
    """With five flares 400 m across, and five searchlights that reach 400 m, spread over the table."""
    places = np.random.default_rng(1).uniform(0.15, 0.85, (5, 2)) * board.size
    board, _ = board.adding([round_at(board, "flare", tuple(at), 400) for at in places.tolist()])
    bearers = [unit.replace(searchlight=Searchlight(), status=("light-on",)) for unit in board.units[20:25]]
    return board.replacing(bearers).checked(conditions={"time": "01:00", "moon": "none"})


def main(editor, watch):
    day = make_board(**make_map("table"))
    night = at_night(day)
    by_day = []
    by_night = []
    # Turn and turn about, since a shared machine's speed drifts.
    for half in (slice(0, 8), slice(8, 16)):
        for board, times in ((day, by_day), (night, by_night)):
            editor.open(board).settle()
            for unit in observers_of(board)[half]:
                times += watch.drag_unit(unit, STEPS)
    bearer = editor.board.units[20]
    rows = {
        "Drag frame, `combined` by day": by_day,
        "… at night, with ten lights": by_night,
        "… dragging a searchlight's bearer": watch.drag_unit(bearer),
    }
    editor.settle()
    rows["… dragging a flare"] = watch.drag(editor.board.terrain.flares[0].source)
    print("| Measure | Median | Against day |\n|---|--:|--:|")
    for name, times in rows.items():
        print(f"| {name} | {ms(times)} | {np.median(times) / np.median(by_day):.2f} |")


if __name__ == "__main__":
    in_window(main)
