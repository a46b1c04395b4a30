"""The grid's lines and names, by which players say where things are."""

from typing import Any
from xml.etree.ElementTree import Element

import numpy as np

from deadground.model.board import Board
from deadground.model.grid import Hexes
from deadground.render.export.web.markup import Dots, element


def grid_data(board: Board, dots: Dots) -> dict[str, Any] | None:
    """A cell's name is its column's and then its row's. A column's centres are at `x`, and `drop` lower."""
    grid = board.cells
    if not grid.gives_references:
        return None
    columns, rows = grid.shape
    top = dots.point(grid.centre((0, 0)))[1]
    centres = [dots.point(grid.centre((column, 0))) for column in range(columns)]
    return {
        "columns": [
            {"name": grid.column_name(column), "x": x, "drop": round(y - top, 1)}
            for column, (x, y) in enumerate(centres)
        ],
        "rows": [
            {"name": grid.row_name(row), "y": dots.point(grid.centre((0, row)))[1]} for row in range(rows)
        ],
    }


def grid_lines(board: Board, dots: Dots) -> Element | None:
    grid = board.cells
    if not grid.gives_references:
        return None
    if isinstance(grid, Hexes):
        # Each hex draws its top three sides.
        lines = list(grid.corners(grid.all_cells)[:, [5, 0, 1, 2]])
    else:
        width, depth = board.size
        lines = [np.array([(x, 0), (x, depth)]) for x in np.arange(grid.across, width, grid.across)]
        lines += [np.array([(0, y), (width, y)]) for y in np.arange(grid.across, depth, grid.across)]
    return element("path", kind="grid", d=dots.path(lines))


def edge_names(data: dict[str, Any] | None, dots: Dots) -> list[Element]:
    """Along the top and the left. The script keeps them at the edges of the screen."""

    def name(text: str, x: float, y: float) -> Element:
        return element("g", element("g", element("text", text), kind="pin"), transform=f"translate({x} {y})")

    if not data:
        return []
    width, depth = dots.size
    # A cell that is mostly off the table has no room for its name.
    columns = (name(one["name"], one["x"], 0) for one in data["columns"] if one["x"] < width)
    rows = (name(one["name"], 0, one["y"]) for one in data["rows"] if one["y"] < depth)
    return [element("g", *columns, id="columns", kind="edge"), element("g", *rows, id="rows", kind="edge")]
