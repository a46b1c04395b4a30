"""Cover: hull-down, turret-down, hedges, close terrain and trenches."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

import numpy as np
from shapely.geometry.base import BaseGeometry

from deadground.model.terrain import BARRIERS
from deadground.model.units import Unit
from deadground.rules.facts.barriers import is_lining, lining_gap
from deadground.rules.facts.crests import crest_margins, crest_of, is_overlooked, overlooked_within
from deadground.rules.facts.ends import Sightlines, remembered
from deadground.rules.facts.trenches import is_entrenched
from deadground.rules.part import Look, Margin, Part
from deadground.sight.arrays import Values

BEST_COVER_FIRST = ("turret-down", "hull-down", "cover", "open")


class _Row(NamedTuple):
    cover: str
    cause: str


@remembered
def _row_that_applies(lines: Sightlines) -> tuple[list[_Row], Values]:
    """The table of cover, and by span the first row that applies."""
    target, spans = lines.target, lines.spans
    crest, overlooked, lining, foot = (
        crest_of(target),
        is_overlooked(lines),
        is_lining(lines, target),
        target.is_foot,
    )
    over_hedge = overlooked & lines.figures.flag("cover.overlooked_at_hedges")
    table = {
        _Row("turret-down", "behind a crest"): crest.turret_down & ~overlooked,
        _Row("hull-down", "as it is turret-down but overlooked"): crest.turret_down,
        _Row("hull-down", "at a crest"): ~foot & crest.at_crest & ~overlooked,
        _Row("hull-down", "lining a hedge or wall"): ~foot & lining & ~over_hedge,
        _Row("cover", "at a crest"): foot & crest.at_crest & ~overlooked,
        _Row("cover", "lining a hedge or wall"): foot & lining,
        _Row("cover", "in a building"): target.here(spans.in_building),
        _Row("cover", "in close terrain"): target.here(spans.in_close),
        _Row("cover", "as it is entrenched"): is_entrenched(target),
        _Row("open", "as it is overlooked"): crest.at_crest | lining,
        _Row("open", ""): np.asarray(True),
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
        rows, row = _row_that_applies(lines)
        cover = np.array([row.cover for row in rows], object)[row]
        return {"cover": cover, "dug_in": is_entrenched(lines.target) & ~is_overlooked(lines)}

    def margins(self, unit: Unit) -> Iterable[Margin]:
        yield from (Margin(("contour",), metres) for metres in crest_margins(unit, self.board, self.figures))
        yield Margin(BARRIERS, unit.radius + lining_gap(unit, self.figures))

    def breaks(self, lines: Sightlines) -> Iterable[Values]:
        yield overlooked_within(lines)

    def areas(self, lines: Sightlines) -> Iterable[BaseGeometry]:
        yield lines.spans.land.trenches.buffer(lines.far.unit.radius)

    def explain(self, look: Look) -> Iterable[str]:
        if look.seen:
            rows, row = _row_that_applies(look.lines)
            cover, cause = rows[look.of(row)]
            state = {"open": "in the open", "cover": "in cover"}.get(cover, cover)
            yield f"Cover: {look.target.label} is {state}{', ' if cause else ''}{cause}."
            if look.of(is_entrenched(look.lines.target)) and not look.fields["dug_in"]:
                yield f"{look.observer.label} overlooks it, so it does not count as dug in."
