"""Embree, casting the matrix's lines at the terrain as solid prisms. It gives a yes or a no, and no rules."""

import numpy as np
import shapely
from embreex import mesh_construction, rtcore_scene

from deadground.rules.context import RulesContext
from deadground.rules.visibility import seen_by_each
from tests.benchmarks.timing import ms, seconds

CONTOUR = 5
EYE = 1.7


def ground_at(board, points):
    hills = [piece for piece in board.terrain if piece.is_contour]
    point, hill = shapely.STRtree([piece.shape for piece in hills]).query(
        shapely.points(points), "intersects"
    )
    heights = np.zeros(len(points))
    np.maximum.at(heights, point, np.array([piece.level * CONTOUR for piece in hills])[hill])
    return heights


def walls(board):
    """Two triangles for each edge. Roofs are left out, since eyes are low and lines pass through walls."""
    for piece in board.terrain:
        for path in map(np.array, piece.paths):
            top = (
                np.full(len(path), piece.level * CONTOUR)
                if piece.is_contour
                else piece.height + ground_at(board, path)
            )
            low = np.c_[path, np.full(len(path), -1)]
            high = np.c_[path, top]
            yield np.stack([low[:-1], low[1:], high[1:]], axis=1)
            yield np.stack([low[:-1], high[1:], high[:-1]], axis=1)


def against_embree(board):
    scene = rtcore_scene.EmbreeScene()
    mesh_construction.TriangleMesh(scene, np.concatenate(list(walls(board))).astype(np.float32))
    places = np.array([unit.at for unit in board.units])
    eyes = np.c_[places, ground_at(board, places) + EYE]
    sides = np.array([unit.side for unit in board.units])
    observer, target = np.nonzero(sides[:, None] != sides)
    origins = eyes[observer].astype(np.float32)
    ways = (eyes[target] - eyes[observer]).astype(np.float32)
    context = RulesContext(board, "true-sight")

    def theirs():
        return scene.run(origins, ways, np.ones(len(ways), np.float32), query="OCCLUDED") == -1

    def ours():
        seen = np.zeros((len(sides), len(sides)), bool)
        for side in set(sides):
            own = sides == side
            seen[np.ix_(own, ~own)] = seen_by_each(
                context, board.units_of(side), board.units[0], places[~own]
            )
        return seen[observer, target]

    first = seconds(ours)
    agreeing = np.mean(theirs() == ours())
    took, embree = np.array([(seconds(ours), seconds(theirs)) for _ in range(9)]).T
    return {
        "Those units' lines, `true-sight`, yes or no": f"{ms(took)}, {np.median(took / embree):.1f} × Embree",
        "… by Embree, and how many agree": f"{ms(embree)}, {agreeing:.1%}",
        "… the first time, with indexing": ms([first]),
    }
