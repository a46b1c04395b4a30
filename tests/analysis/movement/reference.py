"""Slow and plain ways to work out a path's cost and the best path, which share no code with the search."""

import itertools
import math

import numpy as np
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra


def shortest_round(obstacles, radius, start, end, size):
    """By a visibility graph on finely rounded outlines."""
    barred = shapely.union_all([shape.buffer(radius, quad_segs=6) for shape in obstacles])
    free = shapely.box(radius, radius, size[0] - radius, size[1] - radius) - barred
    points = np.r_[[start, end], shapely.get_coordinates(free)]
    one, other = np.triu_indices(len(points), 1)
    roomy = free.buffer(1e-6)
    shapely.prepare(roomy)
    is_open = shapely.covers(roomy, shapely.linestrings(np.stack([points[one], points[other]], axis=1)))
    lengths = np.hypot(*(points[one] - points[other]).T) + 1e-12
    graph = coo_array((lengths[is_open], (one[is_open], other[is_open])), shape=(len(points),) * 2)
    return dijkstra(graph, directed=False, indices=0)[1]


def cheapest_on_grid(price_of, start, end, size, cell):
    """`price_of(x, y)` is what a metre costs. Each node is joined to 48 others, and both ends are nodes."""
    fine = 2
    rows, columns = (round(side / cell) + 1 for side in size[::-1])
    y, x = np.mgrid[: (rows - 1) * fine + 1, : (columns - 1) * fine + 1] * (cell / fine)
    price = price_of(x, y)
    number = np.arange(rows * columns).reshape(rows, columns)
    edges = []
    for across, down in itertools.product(range(5), range(-4, 5)):
        if math.gcd(across, down) == 1 and (across, down) > (0, 0):
            row, column = np.mgrid[max(-down, 0) : rows - max(down, 0), : columns - across].reshape(2, -1)
            count = 2 * fine * max(across, abs(down))
            samples = [
                price[row * fine + round(share * down * fine), column * fine + round(share * across * fine)]
                for share in (np.arange(count) + 0.5) / count
            ]
            cost = np.mean(samples, axis=0) * cell * math.hypot(across, down)
            edges.append((cost, number[row, column], number[row + down, column + across]))
    cost, one, other = map(np.concatenate, zip(*edges, strict=True))
    kept = np.isfinite(cost)
    graph = coo_array((cost[kept], (one[kept], other[kept])), shape=(number.size,) * 2)
    first, last = (number[round(y / cell), round(x / cell)] for x, y in (start, end))
    return dijkstra(graph, directed=False, indices=first)[last]


def steps_along(points, count=4000):
    """The x and y of the middles of even steps along a path, and the length of one."""
    line = shapely.LineString(points)
    along = (np.arange(count) + 0.5) / count
    x, y = shapely.get_coordinates(shapely.line_interpolate_point(line, along, normalized=True)).T
    return x, y, line.length / count
