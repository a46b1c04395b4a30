"""Shades the ground by how many of some units see it."""

from collections.abc import Sequence
from functools import partial

import shapely
from shapely.geometry.base import BaseGeometry

from deadground.analysis.overlays.overlay import Overlay, Shade
from deadground.checkpoints import with_checkpoints
from deadground.model.forces.units import Unit
from deadground.model.geometry import as_ring, multipolygon_of, polygons_of
from deadground.rules.cache import ResultCache
from deadground.rules.context import RulesContext
from deadground.rules.visibility import seen_regions
from deadground.sight import Region

# Outlines are thinned by this share of the table before they are overlaid.
_THINNING = 3e-4
# The name and the label of the ground that one sees, that two do, and that more do.
_DEPTHS = (("Seen by one", "1"), ("Seen by two", "2"), ("Seen by three or more", "3+"))
_LABELS = 6


def crossfire_overlay(
    context: RulesContext, units: Sequence[Unit], target: Unit, cache: ResultCache, *, draft: bool
) -> Overlay:
    """Each group counts as one, unless it is all there is."""
    board = context.board
    parties: dict[str, list[Unit]] = {}
    is_one_group = len({unit.group for unit in units}) == 1
    for unit in units:
        parties.setdefault(unit.id if is_one_group else unit.group or unit.id, []).append(unit)
    table = shapely.box(*board.bounds)

    def seen_by(party: list[Unit], draft: bool) -> BaseGeometry:
        regions = seen_regions(context, party, target, cache, draft=draft)
        shapes = [one.thinned(max(board.size) * _THINNING).shape for one in regions]
        return multipolygon_of(shapely.union_all(shapes) & table)

    # The ground that at least one sees, at least two, and at least three.
    at_least: list[BaseGeometry] = [shapely.Polygon()] * len(_DEPTHS)
    for name, party in with_checkpoints(parties.items()):
        key = context.key, party, target
        seen = cache.get_best(("crossfire", name), key, partial(seen_by, party), draft=draft)
        at_least = [
            multipolygon_of(so_many | multipolygon_of(fewer & seen))
            for fewer, so_many in zip([table, *at_least], at_least, strict=False)
        ]
    shades = [Shade("dead", "Seen by none", Region.of(at_least[0]), inverted=True)]
    for depth, ((name, label), area, more) in enumerate(
        zip(_DEPTHS, at_least, [*at_least[1:], shapely.Polygon()], strict=True)
    ):
        if parts := sorted(polygons_of(area - more), key=lambda part: -part.area):
            spots = as_ring(shapely.get_coordinates(shapely.point_on_surface(parts[:_LABELS])))
            region = Region.of(shapely.MultiPolygon(parts))
            shades.append(
                Shade("grade", name, region, strength=0.4 * (2 - depth), label=label, label_spots=spots)
            )
    return Overlay(f"Crossfire of {board.label_of_units(units)}", shades=tuple(shades))
