"""Drag frames on a board of 60 x 40 hexes, against the map that it is painted from. Prints a table."""

import math

import numpy as np
import shapely

from deadground.model.geometry import as_ring
from tests.benchmarks.make_map import make_map
from tests.benchmarks.running import in_window
from tests.benchmarks.timing import ms, observers_of
from tests.boards import make_board

STEPS = 12
# About as many pixels as a frame of the other drags moves.
STRIDE = 0.25
SIZE = (59 * 50 * math.sqrt(3), 3950)


def in_hexes(board):
    """Each area fills the hexes whose centres it holds, and each unit is on a centre."""
    hexes = board.replace(size=SIZE, grid_style="hex", rules="hexes")
    grid = hexes.cells
    assert grid.shape == (60, 40)
    outlines = shapely.polygons(grid.corners(grid.all_cells))
    stretch = np.divide(board.size, SIZE)
    centres = grid.centres(grid.all_cells) * stretch
    terrain = []
    for piece in board.terrain:
        if piece.is_line:
            terrain.append(piece.replace(points=as_ring(piece.arrays[0] / stretch)))
        else:
            terrain += piece.reshaped(
                shapely.union_all(outlines[shapely.contains_xy(piece.shape, *centres.T)])
            )
    units = [unit.replace(at=grid.centre(grid.cell_at(unit.at / stretch))) for unit in board.units]
    return hexes.replace(terrain=(), units=units).adding(terrain)[0]


def drag(watch, unit, stride):
    """Each frame moves that share of a hex. A move within one hex changes no answer."""
    editor = watch.editor
    editor.view.select([unit.id])
    editor.settle()
    editor.press(unit.at)
    way = math.copysign(editor.board.grid * stride, SIZE[1] / 2 - unit.at[1])
    places = [(unit.at[0], unit.at[1] + way * step) for step in range(2, STEPS + 2)]
    times = [watch.frame(lambda place=place: editor.move(place)) for place in places]
    editor.release(places[-1])
    return times


def main(editor, watch):
    table = make_board(**make_map("table"))
    hexes = in_hexes(table)
    plain = []
    steady = []
    leaping = []
    # Turn and turn about, since a shared machine's speed drifts.
    for half in (slice(0, 8), slice(8, 16)):
        editor.open(table).settle()
        plain += [time for unit in observers_of(table)[half] for time in watch.drag_unit(unit, STEPS)]
        editor.open(hexes).settle()
        for unit in observers_of(hexes)[half]:
            steady += drag(watch, unit, STRIDE)
            leaping += drag(watch, editor.board.unit(unit.id), 1)
    rows = {"`combined`": plain, "`hexes`, 60 x 40": steady, "… with a new hex in every frame": leaping}
    print("| Drag frame | Median | Mean | Mean against `combined` |\n|---|--:|--:|--:|")
    for name, times in rows.items():
        print(f"| {name} | {ms(times)} | {ms([np.mean(times)])} | {np.mean(times) / np.mean(plain):.2f} |")


if __name__ == "__main__":
    in_window(main)
