"""Embree, casting the matrix's lines at the terrain as solid prisms. It gives a yes or a no, and no rules."""

import numpy as np
import shapely
from embreex import mesh_construction, rtcore_scene

from deadground.rules.context import RulesContext
from deadground.rules.visibility import sees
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
        return np.concatenate([sees(context, unit, unit, places[sides != unit.side]) for unit in board.units])

    agreeing = np.mean(theirs() == ours())
    return {
        "Those units' lines, `true-sight`, yes or no": ms([seconds(ours)]),
        "… by Embree, and how many agree": f"{ms([seconds(theirs)])}, {agreeing:.1%}",
    }
