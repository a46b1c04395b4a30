"""The painted theme against the flat one: frames, the first picture, a sharp screen, and a printed page."""

import argparse
import json
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

import deadground
from deadground.bundled import MAPS
from deadground.editor.application import prepare, start
from tests.benchmarks.make_map import RECIPES, make_map
from tests.benchmarks.timing import Gdal, in_process, ms, observers_of, python_with_gdal, seconds
from tests.benchmarks.window import Stopwatch, Waiter, is_busy
from tests.editor.driver import MIDDLE, Driver, is_at_rest

THEMES = ("colour", "painted")
ROUNDS = 3
A3_WIDTH_MM = 420


def rest(editor):
    Waiter().waitUntil(lambda: not is_busy(editor.bench))
    editor.canvas.viewport().repaint()
    editor.settle()


def frames(editor, watch):
    """Each frame's time, by what is done. The map and the view are left as they were."""
    board = editor.board
    middle = editor.canvas.map_viewport.rect.center()
    rest(editor)
    times = {"Drag frame": watch.drag_unit(board.units[0], 20)}
    wood = max(
        (piece for piece in board.terrain if piece.kind == "woods"), key=lambda piece: piece.shape.area
    )
    editor.view.set(locked=frozenset({"units"}))
    editor.view.select([wood.id])
    rest(editor)
    times["Dragging a wood"] = watch.drag(wood.shape.point_on_surface().coords[0], 20)
    editor.view.set(locked=frozenset())
    editor.view.select([])
    editor.view.commit("Put back", board)
    rest(editor)
    times["Zoom frame"] = [watch.frame(lambda by=by: editor.wheel(middle, by)) for by in [1] * 8 + [-1] * 4]
    rest(editor)
    times["Pan frame"] = watch.drag(middle, 20, MIDDLE)
    editor.canvas.fit()
    return times


def until_sharp(editor):
    """From a view with no tiles, until it has them all."""
    tiles = editor.canvas.terrain.tiles
    rest(editor)
    tiles.forget()
    started = time.perf_counter()
    editor.canvas.viewport().repaint()
    # The window idles between tiles, as in use. Busy waiting would take Python's lock from the worker.
    loop = QEventLoop()
    timer = QTimer(interval=10)
    timer.timeout.connect(lambda: is_busy(editor.bench) or not is_at_rest(editor.bench) or loop.quit())
    timer.start()
    loop.exec()
    timer.stop()
    return time.perf_counter() - started


def in_window(path):
    prepare(QApplication([]))
    board = deadground.load(path)
    bench = start((board, path))
    bench.showNormal()
    bench.resize(1600, 1000)
    editor = Driver(Waiter(), bench)
    watch = Stopwatch(editor)
    sharp = [until_sharp(editor)]
    for _ in range(ROUNDS):
        editor.canvas.zoom(2)
        sharp.append(until_sharp(editor))
    editor.canvas.fit()
    times = {}
    for theme in THEMES * ROUNDS:
        editor.view.set(theme=theme)
        for act, found in frames(editor, watch).items():
            times.setdefault(act, {}).setdefault(theme, []).extend(found)
    rows = {act: compared(found) for act, found in times.items()}
    with Gdal(python_with_gdal(), path) as gdal:
        viewshed = gdal.seconds(observers_of(board)[:7])
    rows["A full screen is sharp, at the slowest of four zooms"] = (
        f"{ms(sharp, 100)}, {max(sharp) / viewshed:.1f} viewsheds"
    )
    print(json.dumps(rows))
    bench.close_guards.clear()
    bench.close()


def compared(times):
    flat, painted = (times[theme] for theme in THEMES)
    return f"{ms(painted)}, {np.median(painted) / np.median(flat):.2f} of flat"


def first_pictures(path):
    times = {theme: [] for theme in THEMES}
    for theme in THEMES * ROUNDS:
        times[theme].append(seconds(in_process, "tests.benchmarks.start", path, theme=theme))
    return compared(times)


def printed_pages(folder):
    """They are this process's first children, so its children's peak memory is theirs."""
    for ending in ("png", "pdf"):
        command = [
            sys.executable,
            "-m",
            "deadground",
            "render",
            MAPS / "mill-ridge.dgmap",
            "--theme",
            "painted",
        ]
        command += ["--width-mm", str(A3_WIDTH_MM), "--dpi", "300", "-o", folder / f"page.{ending}"]
        took = seconds(subprocess.run, command, check=True, stdout=subprocess.DEVNULL)
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1024
        print(f"An A3 {ending.upper()} of Mill Ridge at 300 dpi: {took:.1f} s, at most {peak:.0f} MB")


def main():
    parser = argparse.ArgumentParser(prog="python -m tests.benchmarks.painted", description=__doc__)
    parser.add_argument("--maps", nargs="+", choices=RECIPES, default=["table"])
    parser.add_argument("--window", type=Path, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.window:
        in_window(arguments.window)
        return
    with tempfile.TemporaryDirectory() as folder:
        printed_pages(Path(folder))
        for name in arguments.maps:
            path = Path(folder, f"{name}.dgmap")
            path.write_text(json.dumps(make_map(name)))
            rows = json.loads(in_process("tests.benchmarks.painted", "--window", path))
            rows["Start to first picture"] = first_pictures(path)
            print(f"\n| Measure | {name} |\n|---|--:|")
            print(*(f"| {measure} | {figure} |" for measure, figure in rows.items()), sep="\n")


if __name__ == "__main__":
    main()
