"""Cover: hull-down, turret-down, hedges, close terrain and trenches."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Values
from deadground.model.terrain_types import Effect
from deadground.model.units import Unit
from deadground.rules.facts.barriers import is_lining, lining_gap
from deadground.rules.facts.crests import crest_margins, crest_of, is_overlooked, overlooked_within
from deadground.rules.facts.ends import Sightlines, cached_fact
from deadground.rules.facts.trenches import is_entrenched
from deadground.rules.part import Margin, Part

BEST_COVER_FIRST = ("turret-down", "hull-down", "cover", "open")


class CoverRow(NamedTuple):
    cover: str
    cause: str


@cached_fact
def row_that_applies(lines: Sightlines) -> tuple[list[CoverRow], Values]:
    """The table of cover, and by span the first row that applies."""
    target, spans = lines.target, lines.spans
    crest, overlooked, lining, foot = (
        crest_of(target),
        is_overlooked(lines),
        is_lining(lines, target),
        target.is_foot,
    )
    over_hedge = overlooked & lines.parameters.flag("cover.overlooked_at_hedges")
    table = {
        CoverRow("turret-down", "behind a crest"): crest.turret_down & ~overlooked,
        CoverRow("hull-down", "as it is turret-down but overlooked"): crest.turret_down,
        CoverRow("hull-down", "at a crest"): ~foot & crest.at_crest & ~overlooked,
        CoverRow("hull-down", "lining a hedge or wall"): ~foot & lining & ~over_hedge,
        CoverRow("cover", "at a crest"): foot & crest.at_crest & ~overlooked,
        CoverRow("cover", "lining a hedge or wall"): foot & lining,
        CoverRow("cover", "in a building"): target.here(spans.in_building),
        CoverRow("cover", "in close terrain"): target.here(spans.in_close),
        CoverRow("cover", "as it is entrenched"): is_entrenched(target),
        CoverRow("open", "as it is overlooked"): crest.at_crest | lining,
        CoverRow("open", ""): np.asarray(True),
    }
    first = np.empty(len(lines.profile), np.intp)
    for row, applies in reversed(list(enumerate(table.values()))):
        first[applies] = row
    return list(table), first


class Cover(Part):
    about = "Hull-down, turret-down and cover, unless overlooked"
    reads = ("status.dug-in", "traits.roof-sight", "storey")
    reports = ("cover", "dug_in")

    def report(self, lines: Sightlines, earlier: Mapping[str, Values]) -> Mapping[str, Values]:
        rows, row = row_that_applies(lines)
        cover = np.array([row.cover for row in rows], object)[row]
        return {"cover": cover, "dug_in": is_entrenched(lines.target) & ~is_overlooked(lines)}

    def margins(self, unit: Unit) -> Iterable[Margin]:
        yield from (
            Margin(Effect.GROUND, metres) for metres in crest_margins(unit, self.board, self.parameters)
        )
        yield Margin(Effect.BARRIER, unit.radius + lining_gap(unit, self.parameters))

    def breaks(self, lines: Sightlines) -> Iterable[Values]:
        yield overlooked_within(lines)

    def areas(self, lines: Sightlines) -> Iterable[BaseGeometry]:
        yield lines.spans.terrain_index.trenches.buffer(lines.far.unit.radius)
