"""Prints what miniatures, the table view, slopes and layouts cost, in GDAL viewsheds of the `table` map.

Run it as `python -m tests.benchmarks.features [PART…]`, under xvfb-run where there is no display.
"""

import json
import os
import sys
import tempfile
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import deadground
from deadground.analysis.layout.balance import balance
from deadground.analysis.layout.generate import Brief, bare_table, generate
from deadground.analysis.sampling.survey import Survey
from deadground.bundled import MAPS
from deadground.editor.application import prepare, start
from deadground.formats.native.kits import bundled_kit
from deadground.model.forces.units import Unit
from tests.analysis.layout.lopsided import lopsided
from tests.benchmarks.make_map import make_map
from tests.benchmarks.timing import Gdal, ms, observers_of, python_with_gdal, seconds
from tests.benchmarks.window import Stopwatch, Waiter
from tests.boards import make_board
from tests.editor.driver import LEFT, Driver, named
from tests.formats.exchange.relief import Relief

GROUNDS = {
    "rolling": lambda: Relief.made((3600, 2400), 10, 80, 900),
    "rough, 100 m cells": lambda: Relief.fractal(300, 100, 1000),
    "rough, 30 m cells": lambda: Relief.fractal(1000, 30, 1000),
}


def tournament():
    """60 x 44 inches, with 16 walled ruins and 12 squads of ten."""
    terrain = []
    units = []
    for number, (x, y) in enumerate(np.mgrid[12:80:18, 3:66:16].reshape(2, -1).T.tolist()):
        x += number % 2 * 5
        link = f"ruin{number}"
        corners = [[x, y + 7], [x, y], [x + 9, y], [x + 9, y + 7]]
        terrain += [
            {"kind": "ruin", "link": link, "points": corners},
            {"kind": "ruined-wall", "link": link, "points": corners[:3]},
        ]
    for squad, model in np.ndindex(12, 10):
        at = [2 + squad % 2 * 83 + model % 2 * 2.5, 1.5 + squad // 2 * 11 + model // 2 * 2.2]
        base = {"shape": "round", "width": 1.9}
        side = ("blue", "red")[squad % 2]
        units.append({"id": f"m{squad}-{model}", "group": f"s{squad}", "side": side, "at": at, "base": base})
    return make_board(size=[90, 66], metres_per_inch=1.5, rules="skirmish", terrain=terrain, units=units)


def miniatures(editor, folder):
    board = tournament()
    watch = Stopwatch(editor)
    blue, red = (board.enemies_of(side) for side in ("red", "blue"))
    yield (
        "One any-part verdict",
        [
            seconds(deadground.look, board, one.id, other.id)
            for one, other in zip(blue, red[7:], strict=False)
        ],
    )
    editor.open(board)
    yield "Drag frame: one model", [time for model in blue[5::20] for time in watch.drag_unit(model)]
    editor.view.select([model.id for model in editor.board.members["s4"]])
    editor.settle()
    yield "Drag frame: a squad of ten", watch.drag(editor.board.members["s4"][0].at)


def turning(editor, folder):
    editor.view.set(view="table")
    picture = named(editor.bench, "View of the table")

    def turn(step):
        QTest.mouseMove(picture, QPoint(40 + 9 * step, 50))
        picture.repaint()

    for path in sorted(MAPS.glob("*.dgmap")):
        editor.open(deadground.load(path))
        editor.view.select([editor.board.units[0].id])
        editor.settle()
        QTest.qWait(200)
        QTest.mousePress(picture, LEFT, pos=QPoint(20, 50))
        yield f"Turning the table: {path.stem}", [seconds(turn, step) for step in range(30)]
        QTest.mouseRelease(picture, LEFT, pos=QPoint(20, 50))
    editor.view.set(view="plan")


def slopes(editor, folder):
    for name, make in GROUNDS.items():
        survey = make()
        board = survey.imported(folder).board
        stepped = survey.imported(folder, hills="steps").board
        for where, observers in (("hilltops", survey.hilltops()), ("random places", survey.places(20))):
            together, steps = (survey.overlaps(one, observers, 1500)[0] for one in (board, stepped))
            print(f"| Overlap, {name}, from {where} | {together:.2f}; in steps {steps:.2f} | |")
        places = np.random.default_rng(0).uniform(0.1, 0.9, (3, 2)) * board.size
        editor.open(board.replace(units=tuple(Unit(id=f"u{n}", at=tuple(at)) for n, at in enumerate(places))))
        watch = Stopwatch(editor)
        yield (
            f"Drag frame on slopes, {name}",
            [time for unit in editor.board.units for time in watch.drag_unit(unit)],
        )


def layouts(editor, folder):
    kit = bundled_kit("15mm")
    found = []
    times = [seconds(lambda seed=seed: found.append(balance(Survey(lopsided(seed))))) for seed in range(8)]
    yield "Balancing 30 pieces", [time for time, one in zip(times, found, strict=True) if one.moves]
    yield (
        "Generating: the command",
        [seconds(generate, bare_table(kit), kit, Brief(seed=n)) for n in range(5)],
    )


def main(folder, wanted):
    os.environ["DEADGROUND_HOME"] = str(folder)
    (path := folder / "table.dgmap").write_text(json.dumps(make_map("table")))
    observers = observers_of(deadground.load(path))[:5]
    prepare(QApplication([]))
    bench = start(None)
    bench.showNormal()
    bench.resize(1600, 1000)
    editor = Driver(Waiter(), bench)
    print("| Measure | Median | Viewsheds |\n|---|--:|--:|")
    with Gdal(python_with_gdal(), path) as gdal:
        for part in (miniatures, turning, slopes, layouts):
            for name, times in part(editor, folder) if part.__name__ in wanted or not wanted else ():
                editor.settle()
                print(
                    f"| {name} | {ms(times)} | {np.median(times) / gdal.seconds(observers):.2f} |", flush=True
                )
    bench.close_guards.clear()
    bench.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        main(Path(home), sys.argv[1:])
