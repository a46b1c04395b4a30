"""Finds the pixels on and beside shapes, and where each lies from the nearest edge.

Many pieces are done at once, so the cost follows the pixels that they cover and not their number.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple, Self

import numpy as np

from deadground.arrays import Bools, Floats, Ints, expand, indices_of, rows_of
from deadground.checkpoints import checkpoint
from deadground.render.primitives.spacing import legs_within, whole_numbers
from deadground.render.terrain.painted.colours import SHADOW, ramp
from deadground.render.terrain.painted.noise import Reals
from deadground.render.terrain.painted.tile import Pieces, Tile
from deadground.render.terrain.pieces import PreparedPiece

_CORNERS_OF_HOUSE = 4
# How many distances are worked out in one go.
_BATCH = 30_000
# In model metres to a pixel.
_COARSE = 0.42
_NONE = np.iinfo(np.int64).max

# Whether a piece counts at a pixel, given arrays of their numbers.
Counts = Callable[[Ints, Ints], Bools]


def _lines_of(piece: PreparedPiece, finest: float) -> list[Floats]:
    terrain = piece.terrain
    if len(terrain.points) > _CORNERS_OF_HOUSE or terrain.holes or terrain.is_line:
        return piece.thinned(finest)
    # A town has thousands of these, and they need no repair.
    return piece.kept("ring", None, lambda: [np.array([*terrain.points, terrain.points[0]], float)])


class Edges(NamedTuple):
    """Straight edges in model metres: the ends of each, how far along its line it starts, and its piece."""

    start: Floats
    end: Floats
    along: Floats
    piece: Ints

    @classmethod
    def of(cls, tile: Tile, pieces: Pieces) -> Self:
        finest = 0.2 * tile.pixel * tile.subject.metre
        paths = [_lines_of(piece, finest) for piece in pieces]
        lines = [line for own in paths for line in own]
        counts = np.array([len(line) for line in lines], np.intp)
        points = np.concatenate([np.zeros((0, 2)), *lines]) / tile.subject.metre
        line = np.arange(len(lines)).repeat(counts)
        lengths = np.hypot(*np.diff(points, axis=0).T)
        along = np.append(0, lengths.cumsum())
        first = indices_of((line[:-1] == line[1:]) & (lengths > 0))
        piece = np.arange(len(pieces)).repeat([len(own) for own in paths])
        starts = counts.cumsum() - counts
        return cls(
            points[first], points[first + 1], along[first] - along[starts[line[first]]], piece[line[first]]
        )

    @classmethod
    def around(cls, corners: Floats) -> Self:
        """Of polygons with shape (pieces, corners, 2)."""
        start = corners.reshape(-1, 2)
        piece = np.arange(len(corners)).repeat(corners.shape[1])
        return cls(start, np.roll(corners, -1, axis=1).reshape(-1, 2), np.zeros(len(start)), piece)

    @property
    def legs(self) -> Floats:
        """As `legs_of` gives them, and then the piece."""
        run = self.end - self.start
        lengths = np.hypot(*run.T)
        heading = run / np.maximum(lengths, 1e-12)[:, None]
        return np.column_stack([self.start, heading, self.along, self.along + lengths, self.piece])


class Spots(NamedTuple):
    """Pixels, each with its place, its piece, and its `depth` inside that, which is negative outside.

    `east` and `south` point outward. `along` is measured along the edge, and `across` from a line's middle.
    """

    index: Ints  # type: ignore[assignment]
    x: Reals
    y: Reals
    piece: Ints
    depth: Reals
    east: Reals
    south: Reals
    along: Reals
    across: Reals

    def where(self, chosen: Bools) -> "Spots":
        return rows_of(self, chosen)


def owners(tile: Tile, edges: Edges) -> Ints:
    """For each pixel, the last piece that encloses it, or -1."""
    start = (edges.start - (tile.left, tile.top)) / tile.pixel - 0.5
    end = (edges.end - (tile.left, tile.top)) / tile.pixel - 0.5
    edge, row = whole_numbers(*np.ceil(np.sort([start[:, 1], end[:, 1]], axis=0)).clip(0, tile.height))
    start = start[edge]
    end = end[edge]
    x = start[:, 0] + (row - start[:, 1]) / (end[:, 1] - start[:, 1]) * (end[:, 0] - start[:, 0])
    piece = edges.piece[edge]
    order = np.lexsort((x, row, piece))
    ends = (np.ceil(x).clip(0, tile.width).astype(np.intp) + row * tile.width)[order]
    # Hills lie many deep, so the owner is found for each run of pixels between ends.
    cuts, numbers = np.unique(np.append(ends, (0, tile.width * tile.height)), return_inverse=True)
    first, stop = numbers[:-2].reshape(-1, 2).T
    span, run = expand(first, stop - first)
    owner = np.full(len(cuts) - 1, -1)
    np.maximum.at(owner, run, piece[order[::2]][span])
    return owner.repeat(np.diff(cuts))


def _nearest(tile: Tile, legs: Floats, reach: float, halves: Floats, counts: Counts | None) -> Ints:
    """For each pixel, the leg whose band it is deepest in, or -1 if none is near.

    Legs are cut into short lengths, and each is measured from the square of pixels round it.
    """
    found = np.full(tile.width * tile.height, _NONE)
    legs_near, enter, leave = legs_within(np.column_stack([legs, np.arange(len(legs))]), tile.window(reach))
    if not len(enter):
        return np.full(len(found), -1)
    step = min(max(1.4 * (leave - enter).mean(), 2 * tile.pixel), 1.5 * reach + 2 * tile.pixel)
    leg, number = whole_numbers(np.zeros(len(enter)), np.ceil((leave - enter) / step))
    rows = legs_near[leg]
    begin = enter[leg] + number * step
    length = np.minimum(leave[leg] - begin, step) / tile.pixel
    start = (
        rows[:, :2] + rows[:, 2:4] * (begin - rows[:, 4])[:, None] - (tile.left, tile.top)
    ) / tile.pixel - 0.5
    size = np.minimum(math.ceil((step + 2 * reach) / tile.pixel) + 1, (tile.width, tile.height))
    corner = np.ceil(start + rows[:, 2:4] * length[:, None] / 2 - size / 2)
    corner = corner.clip(0, (tile.width, tile.height) - size).astype(np.intp)
    piece, whole = rows[:, 6:].astype(np.intp).T
    slack = (halves.max() - halves[piece]) / tile.pixel
    columns = np.column_stack([corner - start, rows[:, 2:4], length, slack]).astype(np.float32)
    square = np.arange(size[1])[:, None] * tile.width + np.arange(size[0])
    batch = max(1, _BATCH // square.size)
    for first in range(0, len(rows), batch):
        checkpoint()
        part = slice(first, first + batch)
        x, y, east, south, long, short_by = columns[part].T[..., None, None]
        x = x + np.arange(size[0], dtype=np.float32)
        y = y + np.arange(size[1], dtype=np.float32)[:, None]
        ahead = x * east + y * south
        ahead -= ahead.clip(0, long)
        aside = y * east - x * south
        ahead *= ahead
        ahead += aside * aside
        distance = np.sqrt(ahead) + short_by
        index = (corner[part] @ (1, tile.width))[:, None, None] + square
        is_near = distance < reach / tile.pixel
        if counts:
            is_near &= counts(piece[part, None, None], index)
        # Positive floats sort as their bits do, so one minimum finds both the distance and the leg.
        keys = distance.view(np.int32).astype(np.int64) << 32 | whole[part, None, None]
        np.minimum.at(found, index[is_near], keys[is_near])
    return np.where(found == _NONE, -1, found & 0xFFFFFFFF)


def _measured(tile: Tile, legs: Floats, index: Ints, leg: Ints, *, is_square: bool = False) -> Spots:
    """`depth` is the distance from the leg, and `east` and `south` point away from it."""
    row = index // tile.width
    column = index - row * tile.width
    # From the tile's corner, where single precision is enough at any zoom.
    table = np.vstack([legs[:, 0] - tile.left, legs[:, 1] - tile.top, *legs.T[2:5], legs[:, 5] - legs[:, 4]])
    start_x, start_y, east, south, along, length = table.astype(np.float32).take(leg, axis=1)
    x = (column.astype(np.float32) + 0.5) * np.float32(tile.pixel) - start_x
    y = (row.astype(np.float32) + 0.5) * np.float32(tile.pixel) - start_y
    ahead = np.minimum(np.maximum(x * east + y * south, 0), length)
    x -= ahead * east
    y -= ahead * south
    distance = np.maximum(np.sqrt(x * x + y * y), 1e-9)
    aside = y * east - x * south
    return Spots(
        index,
        tile.xs.astype(np.float32).take(column),
        tile.ys.astype(np.float32).take(row),
        legs[:, 6].astype(np.intp).take(leg),
        np.maximum(np.abs(aside), np.abs(x * east + y * south)) if is_square else distance,
        x / distance,
        y / distance,
        along + ahead,
        aside if is_square else np.copysign(distance, aside),
    )


def along_lines(
    tile: Tile,
    edges: Edges,
    halves: Floats | float,
    beyond: float = 0,
    counts: Counts | None = None,
    *,
    is_square: bool = False,
) -> Spots:
    """The pixels within each piece's half width of its line, or up to `beyond` outside that."""
    legs = edges.legs
    halves = np.full(edges.piece.max(initial=0) + 1, halves) if np.isscalar(halves) else np.asarray(halves)
    leg = _nearest(tile, legs, halves.max() + beyond + tile.pixel, halves, counts)
    index = indices_of(leg >= 0)
    spots = _measured(tile, legs, index, leg.take(index), is_square=is_square)
    return spots._replace(depth=halves.astype(np.float32).take(spots.piece) - spots.depth)


def over_areas(tile: Tile, edges: Edges, reach: float = 0) -> Spots:
    """The pixels inside the pieces, or within `reach` of them. No `depth` is greater than that."""
    reach += tile.pixel
    owner = owners(tile, edges)
    legs = edges.legs

    def counts(piece: Ints, index: Ints) -> Bools:
        own = owner.take(index)
        return np.asarray((own == piece) | (own < 0))

    # A sea or a forest runs on past the table's edge, so it has no shore there.
    far = np.array(tile.subject.board.size) / tile.subject.metre - 1e-6
    is_off = (np.maximum(edges.start, edges.end) <= 1e-6) | (np.minimum(edges.start, edges.end) >= far)
    legs[is_off.any(axis=1), :2] = -1e9
    leg = _nearest(tile, legs, reach, np.zeros(edges.piece.max(initial=0) + 1), counts)
    index = indices_of((leg >= 0) | (owner >= 0))
    leg = leg.take(index)
    owner = owner.take(index)
    spots = _measured(tile, legs, index, np.maximum(leg, 0))
    is_inside = owner >= 0
    out = np.where(is_inside, np.float32(-1), np.float32(1)) * (leg >= 0)
    return spots._replace(
        piece=np.where(is_inside, owner, spots.piece),
        depth=np.where(leg >= 0, -out * spots.depth, np.float32(reach)),
        east=spots.east * out,
        south=spots.south * out,
        along=spots.along * (leg >= 0),
    )


def cast_shadows(
    tile: Tile, edges: Edges, heights: Floats | float, half: float = 0, strength: float = 0.45
) -> None:
    """Of walls along the edges, with a height for each piece. It also darkens the ground at their feet.

    They are pale, since a deep one would pass for ground that is out of sight.
    """
    tall = np.asarray(heights)[edges.piece] if np.ndim(heights) else np.full(len(edges.piece), heights)
    fall = np.outer(tall, SHADOW)
    soft = max(0.35, 1.1 * tile.pixel)
    if tile.pixel > _COARSE:
        # From far off, a thick line half way along the shadow looks the same, for a quarter of the work.
        halfway = edges._replace(start=edges.start + fall / 2, end=edges.end + fall / 2)
        rim = along_lines(tile, halfway, half + np.multiply(heights, SHADOW[1] / 2), soft)
        tile.shade(rim.index, strength * ramp(rim.depth, -soft, 0) ** 2)
        return
    swept = Edges.around(np.stack([edges.start, edges.end, edges.end + fall, edges.start + fall], axis=1))
    share = (owners(tile, swept) >= 0).astype(np.float32)
    rim = along_lines(tile, swept, half, soft)
    share[rim.index] = np.maximum(share[rim.index], ramp(rim.depth, -soft, 0) ** 2)
    index = indices_of(share > 0)
    tile.shade(index, share.take(index) * np.float32(strength))


class Frames(NamedTuple):
    """For each piece: its middle, the way that its longest side runs, and its half length and half width."""

    middle: Floats
    heading: Floats
    half: Floats

    @classmethod
    def of(cls, edges: Edges, count: int) -> Self:
        legs = edges.legs
        heading = np.tile((1.0, 0.0), (count, 1))
        order = np.argsort(np.round(legs[:, 5] - legs[:, 4], 6), kind="stable")
        heading[edges.piece[order]] = legs[order, 2:4]
        way = heading[edges.piece]
        turned = np.column_stack(
            [(edges.start * way).sum(axis=1), (edges.start * way[:, ::-1] * (-1, 1)).sum(axis=1)]
        )
        low = np.full((count, 2), 1e12)
        high = -low
        np.minimum.at(low, edges.piece, turned)
        np.maximum.at(high, edges.piece, turned)
        return cls((low + high) / 2, heading, np.maximum(high - low, 0) / 2)

    def places(self, spots: Spots) -> Sequence[Reals]:
        """How far each spot is along its piece from the middle, and across it."""
        east, south, along, across = (
            np.hstack([self.heading, self.middle]).T.astype(np.float32).take(spots.piece, 1)
        )
        return spots.x * east + spots.y * south - along, spots.y * east - spots.x * south - across

    def of_spots(self, spots: Spots) -> Reals:
        """Rows of the heading's east and south, the half length and the half width."""
        return np.hstack([self.heading, self.half]).T.astype(np.float32).take(spots.piece, 1)


def piece_colours(tile: Tile, pieces: Pieces, seeds: Ints, spots: Spots) -> Reals:
    """Each piece takes one of its type's colours, by its seed."""
    choices = tile.subject.choices(pieces[0].terrain.type)
    return np.asarray(choices.take((seeds % choices.shape[1]).take(spots.piece), axis=1))
