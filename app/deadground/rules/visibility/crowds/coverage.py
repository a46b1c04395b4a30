"""The ground that any of many observers sees. Joining their outlines would take far longer than this.

Places on a grid are tried against one observer after another, and dropped once seen. The grid is then made
finer, but only along the edge of what is seen.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import shapely

from deadground.arrays import Bools
from deadground.checkpoints import checkpoint
from deadground.model.forces.units import Unit
from deadground.model.geometry import polygons_of, traced_area
from deadground.rules.context import RulesContext
from deadground.rules.visibility.crowds.spokes import Singles, Spokes, spokes_of
from deadground.rules.visibility.judging import is_any_part

# Fewer observers than this have their exact outlines joined.
_FEWEST = 13


class _Quality(NamedTuple):
    rays: int
    cells: int


_DRAFT = _Quality(192, 100_000)
_SETTLED = _Quality(2048, 300_000)
_FINE = _Quality(4096, 1_200_000)
# Terrain with more points than this casts many more, and narrower, shadows.
_INTRICATE = 8000


def _quality(context: RulesContext, draft: bool) -> _Quality:
    return _DRAFT if draft else _FINE if len(context.terrain_index.edges().x) > _INTRICATE else _SETTLED


def is_crowd(context: RulesContext, observers: Sequence[Unit]) -> bool:
    return len(observers) >= _FEWEST and not is_any_part(context)


def crowd_spokes(
    context: RulesContext, observers: Sequence[Unit], target: Unit, *, draft: bool
) -> list[Spokes]:
    return spokes_of(context, observers, target, _quality(context, draft).rays)


def _seen_by_any(spokes: Sequence[Spokes], xs: Singles, ys: Singles) -> Bools:
    seen = np.ones(len(xs), bool)
    left = np.arange(len(xs))
    for one in spokes:
        x = xs - np.float32(one.origin[0])
        y = ys - np.float32(one.origin[1])
        unseen = np.flatnonzero(~one.hold(one.ray_to(x, y), np.sqrt(x * x + y * y)))
        left = left[unseen]
        xs = xs[unseen]
        ys = ys[unseen]
    seen[left] = False
    return seen


def covered(context: RulesContext, spokes: Sequence[Spokes], *, draft: bool) -> shapely.MultiPolygon:
    # Few maps need it, and it would slow every start.
    import contourpy

    quality = _quality(context, draft)
    width, height = context.board.size
    spokes = sorted(spokes, key=lambda one: -float(np.sum(one.seen.high**2 - one.seen.low**2)))
    across = min(max(round(math.sqrt(quality.cells * width / height)), 2), quality.cells // 2)
    seen = np.zeros((quality.cells // across, across), bool)
    doubtful = ~seen
    for is_finer in (False, True):
        checkpoint()
        if is_finer:
            doubtful = _halved(_on_edge(seen))
            seen = _halved(seen)
        cell = np.array([width / seen.shape[1], height / seen.shape[0]])
        places = np.flatnonzero(doubtful)
        rows, columns = np.divmod(places, seen.shape[1])
        xs, ys = (
            ((each + 0.5) * size).astype(np.float32) for each, size in zip((columns, rows), cell, strict=True)
        )
        seen.ravel()[places] = _seen_by_any(spokes, xs, ys)
    # Unseen cells all round close the outlines at the table's edge.
    tracer = contourpy.contour_generator(z=np.pad(seen, 1), fill_type="OuterOffset", corner_mask=False)
    outlines, offsets, *_ = tracer.filled(0.5, 2)
    area = traced_area([(outline - 0.5) * cell for outline in outlines], offsets)  # type: ignore[operator]
    smooth = shapely.simplify(area, 0.6 * cell.min(), preserve_topology=False)
    return shapely.MultiPolygon(
        polygons_of(shapely.make_valid(smooth, method="structure", keep_collapsed=False))
    )


def _halved(cells: Bools) -> Bools:
    return cells.repeat(2, axis=0).repeat(2, axis=1)


def _on_edge(seen: Bools) -> Bools:
    edge = np.zeros_like(seen)
    across = seen[:, 1:] != seen[:, :-1]
    down = seen[1:] != seen[:-1]
    edge[:, 1:] |= across
    edge[:, :-1] |= across
    edge[1:] |= down
    edge[:-1] |= down
    return edge
