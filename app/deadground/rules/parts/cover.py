"""Cover: hull-down, turret-down, hedges, close terrain and trenches."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

import numpy as np
from shapely.geometry.base import BaseGeometry

from deadground.arrays import Values, pick
from deadground.model.forces.units import Unit
from deadground.model.terrain.types import Effect
from deadground.rules.facts.barriers import is_lining, lining_gap
from deadground.rules.facts.crests import crest_margins, crest_of, is_overlooked, overlooked_within
from deadground.rules.facts.ends import End, Footing, Sightlines, cached_fact
from deadground.rules.facts.hull_down import is_half_hidden
from deadground.rules.facts.selective import affects_observer, affects_target
from deadground.rules.facts.trenches import is_entrenched
from deadground.rules.part import JudgedLine, Margin, Part

BEST_COVER_FIRST = ("turret-down", "hull-down", "cover", "open")
HALF_HIDDEN = "with the lower half behind the ground"


class CoverRow(NamedTuple):
    cover: str
    cause: str


@cached_fact
def is_in_cover_terrain(end: End) -> Values:
    if not end.footings:
        return end.here(end.spans.inside(Effect.COVER))
    observer = end.other.unit

    def is_covered(footing: Footing) -> bool:
        return any(
            affects_target(footing.unit, one) and affects_observer(observer, one) for one in footing.covering
        )

    return pick(end.footings.by_ray(is_covered), end.profile.ray)


@cached_fact
def row_that_applies(lines: Sightlines) -> tuple[list[CoverRow], Values]:
    """The table of cover, and by span the first row that applies."""
    target = lines.target
    spans = lines.spans
    crest = crest_of(target)
    overlooked = is_overlooked(lines)
    lining = is_lining(lines, target)
    foot = target.is_foot
    sheltered = is_in_cover_terrain(target)
    over_hedge = overlooked & lines.parameters.flag("cover.overlooked_at_hedges")
    table = {
        CoverRow("turret-down", "behind a crest"): crest.turret_down & ~overlooked,
        CoverRow("hull-down", "as it is turret-down but overlooked"): crest.turret_down,
        CoverRow("hull-down", "at a crest"): ~foot & crest.at_crest & ~overlooked,
        CoverRow("hull-down", HALF_HIDDEN): ~foot & is_half_hidden(lines),
        CoverRow("hull-down", "lining a hedge or wall"): ~foot & lining & ~over_hedge,
        CoverRow("cover", HALF_HIDDEN): foot & is_half_hidden(lines),
        CoverRow("cover", "at a crest"): foot & crest.at_crest & ~overlooked,
        CoverRow("cover", "lining a hedge or wall"): foot & lining,
        CoverRow("cover", "in a building"): target.here(spans.in_building) & sheltered,
        CoverRow("cover", "in close terrain"): target.here(spans.in_close) & sheltered,
        CoverRow("cover", "in terrain that gives cover"): sheltered,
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
        yield Margin(Effect.BARRIER | Effect.COVER, unit.radius + lining_gap(unit, self.parameters))

    def breaks(self, lines: Sightlines) -> Iterable[Values]:
        yield overlooked_within(lines) + lines.shortening

    def areas(self, lines: Sightlines) -> Iterable[BaseGeometry]:
        yield lines.spans.terrain_index.trenches.buffer(lines.far.unit.radius)


class VisibilityCover(Part):
    about = "Cover for a model in terrain that gives it, or one that is only partly visible"
    reports = ("cover",)

    def report(self, lines: Sightlines, earlier: Mapping[str, Values]) -> Mapping[str, Values]:
        cover = np.array(["open", "cover"], object)[is_in_cover_terrain(lines.target).astype(int), ...]
        return {
            "cover": np.where(is_half_hidden(lines), earlier["cover"], cover)
            if earlier.get("cover") is not None
            else cover
        }

    def conclude(self, judged: JudgedLine) -> Mapping[str, Any]:
        is_partly_seen = judged.seen and judged.fields.get("fully_visible") is False
        return {"cover": "cover"} if is_partly_seen and judged.fields["cover"] == "open" else {}
