"""The real window at 1600 x 1000, worked by mouse events. Run as a process of its own, for its memory.

Prints its rows of figures as JSON.
"""

import json
import math
import resource
import sys
import time
from pathlib import Path

import numpy as np
import shapely
from PySide6.QtCore import QEventLoop, QPointF
from PySide6.QtWidgets import QApplication

import deadground
from deadground.editor.application import prepare, start
from deadground.editor.background.derived import background_work
from tests.benchmarks.timing import Gdal, ms, observers_of, seconds
from tests.editor.driver import CTRL, MIDDLE, Driver

STEPS = 30


class Waiter:
    """The part of pytest-qt's `qtbot` that the driver uses."""

    def waitUntil(self, is_done, timeout=0):
        while not is_done():
            QApplication.processEvents(QEventLoop.ProcessEventsFlag.AllEvents)
            time.sleep(0.0001)


def is_busy(bench):
    canvas = bench.canvas
    return canvas.is_moving or any(one.is_busy for one in background_work(bench))


class Stopwatch:
    """A frame runs from an event until the window has painted the map with that event's own overlay."""

    def __init__(self, editor):
        self.editor = editor
        self.painted = None
        editor.canvas.add_layer(99, self._note)

    def _note(self, painter, viewport):
        self.painted = self.editor.bench.live.answered_board

    def frame(self, act):
        self.painted = None
        started = time.perf_counter()
        act()
        Waiter().waitUntil(lambda: self.painted is self.editor.document.board)
        return time.perf_counter() - started

    def drag(self, start, steps=STEPS, button=None):
        """Each frame's time, round a small circle so that no place comes twice."""
        editor = self.editor
        options = {"button": button} if button else {}
        centre = editor.pixel(start)
        editor.press(centre, CTRL, **options)
        places = [
            centre + QPointF(math.cos(step / 5), math.sin(step / 5)) * (8 + 20 * step / steps)
            for step in range(steps + 1)
        ]
        times = [self.frame(lambda place=place: editor.move(place, CTRL)) for place in places]
        editor.release(places[-1], CTRL, **options)
        return times

    def longest_wait(self):
        """The longest that the window takes to come back for input, until it has nothing left to do."""
        editor = self.editor
        waits = []
        for _ in range(20):
            waits.append(seconds(QApplication.processEvents))
            while is_busy(editor.bench):
                time.sleep(0.001)
                waits.append(seconds(QApplication.processEvents))
            time.sleep(0.002)
        return max(waits)

    def drag_unit(self, unit, steps=STEPS):
        self.editor.view.select([unit.id])
        self.editor.settle()
        return self.drag(unit.at, steps)


def resident_mb():
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 2**20


def highest_place(board):
    top = max((piece for piece in board.terrain if piece.kind == "contour"), key=lambda piece: piece.level)
    standing = shapely.union_all(
        [
            piece.shape
            for piece in board.terrain
            if piece.kind != "contour" and piece.shape.intersects(top.shape)
        ]
    )
    return top.shape.difference(standing).point_on_surface().coords[0]


def frames(editor, watch, gdal):
    board = editor.board
    times = []
    theirs = []
    for unit in observers_of(board):
        times += watch.drag_unit(unit)
        editor.settle()
        theirs.append(gdal.seconds([unit]))
    high = board.units[0].replace(at=highest_place(board))
    editor.view.commit("Climb", editor.board.replacing([high]))
    rows = {
        "Drag frame, `combined`": ms(times),
        "… GDAL's viewshed, between the drags": ms(theirs),
        "… the frame as a share of that": f"{np.median(times) / np.median(theirs):.2f}",
        "… 95th percentile": ms(times, 95),
        "… on the highest ground": ms(watch.drag_unit(high, 40)),
    }
    editor.view.select([board.units[3].id])
    wood = max(
        (piece for piece in board.terrain if piece.kind == "woods"), key=lambda piece: piece.shape.area
    )
    hill = max(
        (piece for piece in board.terrain if piece.kind == "contour"), key=lambda piece: len(piece.points)
    )
    editor.view.set(locked=frozenset({"units"}))
    for name, piece in (("Dragging a wood", wood), ("Dragging the longest contour's vertex", hill)):
        editor.view.select([piece.id])
        editor.settle()
        grip = (
            editor.bench.toolbox.tool.handles(editor.canvas.map_viewport)[0].pos
            if piece is hill
            else wood.shape.point_on_surface().coords[0]
        )
        rows[name] = ms(watch.drag(grip, 30))
        assert editor.board.find(piece.id) != piece
    editor.view.set(locked=frozenset())
    editor.view.select([])
    editor.settle()
    middle = editor.canvas.map_viewport.rect.center()
    rows["Zoom frame"] = ms(
        [watch.frame(lambda turn=turn: editor.wheel(middle, turn)) for turn in [1] * 8 + [-1] * 4]
    )
    rows["Pan frame"] = ms(watch.drag(middle, 30, MIDDLE))
    waits = []
    for turn in (1, 1, -2, -2, -2):
        watch.frame(lambda turn=turn: editor.wheel(middle, turn))
        waits.append(watch.longest_wait())
    rows["Longest wait for input as a zoom sharpens"] = ms(waits)
    editor.canvas.fit()
    editor.view.select([board.units[2].id])
    editor.settle()
    editor.view.set(focus="side")
    rows["A side of 100: first draft"] = ms(
        [watch.frame(lambda: Waiter().waitUntil(lambda: editor.bench.live.overlay.title == "Blue"))]
    )
    rows["A side of 100: dragging one"] = ms(watch.drag_unit(editor.board.units[2], 30))
    editor.settle()
    editor.view.set(focus="selection")
    return rows


def growth(editor, watch, count):
    unit = editor.board.units[1]
    watch.drag_unit(unit, 500)
    before = resident_mb()
    watch.drag_unit(editor.board.unit(unit.id), count)
    dragged = resident_mb()
    for _ in range(count // 2):
        editor.keys("Ctrl+Z", "Ctrl+Shift+Z")
    return {
        f"Memory growth over {count:,} drag frames": f"{dragged - before:+.0f} MB",
        f"Memory growth over {count:,} undo steps": f"{resident_mb() - dragged:+.0f} MB",
    }


def main(path, gdal_python, long_run):
    application = QApplication([])
    prepare(application)
    bench = start((deadground.load(path), Path(path)))
    bench.showNormal()
    bench.resize(1600, 1000)
    editor = Driver(Waiter(), bench)
    watch = Stopwatch(editor)
    Waiter().waitUntil(lambda: editor.canvas.terrain.layer.value)
    watch.frame(editor.canvas.redraw)
    Waiter().waitUntil(lambda: not is_busy(bench))
    with Gdal(gdal_python, path) as gdal:
        rows = frames(editor, watch, gdal)
    rows |= growth(editor, watch, long_run) if long_run else {}
    rows["Peak memory"] = f"{resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:.0f} MB"
    print(json.dumps(rows))
    bench.close_guards.clear()
    bench.close()


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]))
