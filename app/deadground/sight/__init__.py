"""The ray kernel. It cuts rays into spans at the edges of terrain, and knows no rule.

Import only from here. There are three steps.

**1. Cast.** `Edges` holds outlines as flat arrays, each piece known by its number. A `Viewpoint` sorts them
round one origin, and `cast` cuts `Rays` at them. The `Profile` that results has one entry for each span, ray
by ray and outward: `ray`, `start` and `end` have shape (spans,), and `first` and `last` have shape (rays,).

>>> import numpy as np
>>> wood = np.array([[10.0, -5], [20, -5], [20, 5], [10, 5], [10, -5]])
>>> viewpoint = Viewpoint(Edges.of([(0, [wood])], is_area=np.array([True])), origin=(0, 0))
>>> north_and_east = Rays(angle=np.radians([0, 90]), reach=np.array([30.0, 30.0]))
>>> profile = cast(viewpoint, north_and_east)
>>> profile.ray.tolist(), profile.start.round().tolist(), profile.end.round().tolist()
([0, 1, 1, 1], [0.0, 0.0, 10.0, 20.0], [30.0, 10.0, 20.0, 30.0])
>>> profile.passages.piece.tolist(), profile.passages.first.tolist()
([0], [2])

`cast_fans` and `cast_segments` make one profile from many origins. Call any of them through `in_batches`,
which bounds the memory that crowded terrain takes. Over sloping ground, `Surface.under` cuts a profile again
at each edge of a `Mesh` or a `Lattice`, so that the ground is straight along every span.

**2. Judge.** A rule answers with an `Interval`: for each span, the distances at which a unit there passes.
Its two arrays have shape (spans,), or shape () where one value holds for all. `Strips` is the ground that
passes. Here sight reaches 4 m into the wood:

>>> in_wood = profile.held_by(profile.passages)
>>> depth = LinearFunction(profile.sum_before(in_wood * 10.0) - in_wood * profile.start, rate=in_wood * 1.0)
>>> strips = Strips.of(profile, depth.at_most(4))
>>> strips.ray.tolist(), strips.high.round().tolist()
([0, 1], [30.0, 14.0])

**3. Trace.** `sweep` chooses the rays of a whole fan and has them judged in batches, and `trace` joins the
strips into a `Region`: closed rings, with `points` of shape (n, 2).

>>> disc = sweep(viewpoint, (100, 100), 8, lambda rays: {"all": Strips.whole(rays)}, main="all", draft=True)
>>> round(trace([disc["all"]], origin=(0, 0))[0].shape.area)  # A quarter of it lies on the table.
50

For very many origins, `sweep_many` chooses the rays and `scanned_union` joins the regions.
"""

from deadground.sight.batches import in_batches, require_modest
from deadground.sight.casting import Cutter, cast, cast_fans, cast_segments
from deadground.sight.cells import (
    Crossed,
    borders_along,
    cells_between,
    cells_stepped,
    region_of_cells,
    shares_within,
)
from deadground.sight.crossings import Crossings, Rays, meet
from deadground.sight.edges import Edges, Viewpoint
from deadground.sight.fans import DRAFT_RAYS, even_angles, sweep, to_table_edge
from deadground.sight.intervals import ALWAYS, Interval, LinearFunction, beyond, either, only, within
from deadground.sight.lattice import Lattice
from deadground.sight.many_fans import Fineness, sweep_many
from deadground.sight.mesh import Mesh, edges_of
from deadground.sight.outlines import trace
from deadground.sight.profile import Passages, Profile, Runs
from deadground.sight.regions import NOWHERE, Region, union_of
from deadground.sight.scanlines import scanned_union
from deadground.sight.strips import Strips
from deadground.sight.surface import Surface

__all__ = [
    "ALWAYS",
    "DRAFT_RAYS",
    "NOWHERE",
    "Crossed",
    "Crossings",
    "Cutter",
    "Edges",
    "Fineness",
    "Interval",
    "Lattice",
    "LinearFunction",
    "Mesh",
    "Passages",
    "Profile",
    "Rays",
    "Region",
    "Runs",
    "Strips",
    "Surface",
    "Viewpoint",
    "beyond",
    "borders_along",
    "cast",
    "cast_fans",
    "cast_segments",
    "cells_between",
    "cells_stepped",
    "edges_of",
    "either",
    "even_angles",
    "in_batches",
    "meet",
    "only",
    "region_of_cells",
    "require_modest",
    "scanned_union",
    "shares_within",
    "sweep",
    "sweep_many",
    "to_table_edge",
    "trace",
    "union_of",
    "within",
]
