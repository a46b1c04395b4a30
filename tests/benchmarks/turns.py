"""Prints what stepping a turn costs in the real window, and how a game's cost grows with its turns.

Run it as `python -m tests.benchmarks.turns`. The window needs a display: use xvfb-run where there is none.
"""

import json
import os
import tempfile
import tracemalloc

import numpy as np
from PySide6.QtWidgets import QApplication

from deadground import at_turn
from deadground.analysis.knowledge.chart import contact_chart
from deadground.analysis.knowledge.log import ContactLog
from deadground.editor.application import prepare, start
from deadground.formats.native import dgmap
from tests.benchmarks.make_map import make_map
from tests.benchmarks.timing import ms, seconds
from tests.benchmarks.window import Stopwatch, Waiter
from tests.editor.driver import Driver

UNITS = 60
LENGTHS = (50, 100, 200, 500)


def game_text(turns):
    """The `table` map, on which each of 60 units moves on every turn. The light stays the same."""
    fields = make_map("table")
    rng = np.random.default_rng(1)
    units = fields["units"][:UNITS]
    places = np.array([unit["at"] for unit in units]) + rng.normal(0, 40, (turns, UNITS, 2))
    moves = [
        {unit["id"]: {"at": at} for unit, at in zip(units, now, strict=True)}
        for now in places.round(1).tolist()
    ]
    return json.dumps(
        fields | {"units": units, "turn_minutes": 0.5, "turns": [{"moves": one} for one in moves]}
    )


def in_window():
    prepare(QApplication([]))
    bench = start(None)
    bench.showNormal()
    bench.resize(1600, 1000)
    editor = Driver(Waiter(), bench).open(dgmap.from_text(game_text(LENGTHS[-1])))
    watch = Stopwatch(editor)
    steps = []
    drags = []
    for number in range(8):
        editor.keys(".")
        drags += watch.drag_unit(editor.board.units[number])
        for _ in range(10):
            editor.settle()
            steps.append(watch.frame(lambda: editor.keys(".")))
    print(f"Stepping a turn: {ms(steps)}. A drag frame on the same turns: {ms(drags)}.\n")
    bench.close_guards.clear()
    bench.close()


def growth():
    print("| Turns | Opening | Reaching the last | Memory | Chart of first contact |\n|--:|--:|--:|--:|--:|")
    for turns in LENGTHS:
        text = game_text(turns)
        opening = seconds(dgmap.from_text, text)
        game = dgmap.from_text(text)
        reaching = seconds(at_turn, game, turns)
        chart = seconds(contact_chart, ContactLog(game))
        tracemalloc.start()
        at_turn(game := dgmap.from_text(text), turns)
        megabytes = tracemalloc.get_traced_memory()[0] / 2**20
        tracemalloc.stop()
        print(
            f"| {turns} | {ms([opening])} | {ms([reaching])} | {megabytes:.0f} MB | {chart:.1f} s |",
            flush=True,
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["DEADGROUND_HOME"] = home
        in_window()
    growth()
