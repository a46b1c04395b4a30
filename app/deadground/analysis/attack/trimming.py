"""Trims a zone to the ground that the enemy's zones cannot see."""

import shapely
from shapely.geometry.base import BaseGeometry

from deadground.analysis.progress import Progress, quietly
from deadground.analysis.sampling.survey import Survey
from deadground.errors import MapError
from deadground.model.geometry import multipolygon_of, polygons_of
from deadground.model.terrain.pieces import Piece
from deadground.rules.cache import ResultCache
from deadground.rules.visibility import Party, find_line, on_table, seen_from_area, seen_regions

_FIRST_POSTS = 48
# Each further line that is found takes away all that is seen from its start.
_MOST_LINES = 80
# In table inches: how far the outline keeps from seen ground, and half the width of the narrowest part.
_MARGIN = 0.15
_NARROWEST = 0.4
# A part is dropped if it is smaller than this share of the largest.
_SCRAP = 0.03
_MOST_PARTS = 12


def trimmed_zone(survey: Survey, zone: Piece, progress: Progress = quietly) -> list[Piece]:
    """Its hidden parts, largest first, which all still have its id. It is the zone itself if none is seen."""
    label = survey.board.label_of(zone)
    if not (zone.is_zone and zone.side):
        raise MapError(f"{label} is not a deployment zone")
    if not (hostile := [other for other in survey.deployments if other.side != zone.side]):
        raise MapError(f"{label} has no enemy zone to hide from")
    context = survey.context
    enemy = survey.anywhere_in(hostile)
    stand_in = survey.stand_in
    inch = survey.board.metres_per_inch
    hidden = survey.ground_of([zone])
    if not find_line(context, enemy, Party(stand_in, hidden)):
        return [zone]
    hidden = _without(
        hidden, seen_from_area(context, enemy, stand_in, _FIRST_POSTS, within=None, draft=False), inch
    )
    for done in range(_MOST_LINES):
        progress(done / _MOST_LINES)
        if not hidden:
            raise MapError(f"the enemy's zones see all of {label}, but for scraps; add terrain between them")
        if not (line := find_line(context, enemy, Party(stand_in, hidden))):
            return zone.reshaped(hidden)
        spotter = stand_in.replace(at=line.start)
        [region] = seen_regions(context.any_facing, [spotter], stand_in, ResultCache(), draft=False)
        seen = on_table(region, survey.board.size) | shapely.Point(line.end).buffer(
            _MARGIN * inch, quad_segs=2
        )
        hidden = _without(hidden, seen, inch)
    raise MapError(f"the hidden ground of {label} is too broken up to make a zone of")


def _without(area: BaseGeometry, seen: BaseGeometry, inch: float) -> BaseGeometry:
    """What is left, with plain outlines and without the slivers in which nobody could deploy."""
    margin = _MARGIN * inch
    near = multipolygon_of(seen & area.envelope.buffer(2 * margin, join_style="mitre"))
    left = area - near.buffer(margin, join_style="mitre", mitre_limit=2).simplify(margin / 2)
    core = left.buffer(-_NARROWEST * inch, join_style="mitre")
    kept = left & core.buffer(_NARROWEST * inch * 1.001, join_style="mitre", mitre_limit=2)
    parts = sorted(polygons_of(kept.simplify(margin / 100)), key=lambda part: -part.area)[:_MOST_PARTS]
    return shapely.MultiPolygon([part for part in parts if part.area >= _SCRAP * parts[0].area])
