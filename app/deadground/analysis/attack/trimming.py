"""Trims a zone to the ground that the enemy's zones cannot see."""

from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.analysis.progress import Progress, quietly, tracked
from deadground.analysis.sampling.samples import rim
from deadground.analysis.sampling.survey import Survey
from deadground.checkpoints import with_checkpoints
from deadground.errors import MapError
from deadground.model.geometry import as_ring, multipolygon_of, polygons_of
from deadground.model.records import Point, Ring
from deadground.model.terrain.pieces import Piece
from deadground.rules.visibility import Party, fan_of, find_line, seen_from_area
from deadground.sight import union_of

_FIRST_POSTS = 48
# Then places round what is left look back for anyone who sees them.
_RIM_PLACES = 24
# Last comes the search that a requirement makes, until it finds no line. Only that last one is slow.
_MOST_SEARCHES = 60
_MOST_MARGINS = 3
# In table inches: how far the outline keeps from seen ground, and half the width of the narrowest part.
_MARGIN = 0.15
_NARROWEST = 0.4
# A part is dropped if it is smaller than this share of the largest.
_SCRAP = 0.03
_MOST_PARTS = 12


class Trimmed(NamedTuple):
    """A zone's hidden `parts`, largest first, which all still have its id.

    Unless it `is_sure`, the last search still found a line, so a sliver may yet be seen.
    """

    parts: list[Piece]
    is_sure: bool


def trimmed_zone(survey: Survey, zone: Piece, progress: Progress = quietly) -> Trimmed:
    """A zone of which nothing is seen stays as it is."""
    label = survey.board.label_of(zone)
    if not (zone.is_zone and zone.side):
        raise MapError(f"{label} is not a deployment zone")
    if not (hostile := [other for other in survey.deployments if other.side != zone.side]):
        raise MapError(f"{label} has no enemy zone to hide from")
    enemy = survey.ground_of(hostile)
    hidden = survey.ground_of([zone])
    inch = survey.board.metres_per_inch
    watching = Party(survey.stand_in, enemy)
    if not find_line(survey.context, watching, Party(survey.stand_in, hidden)):
        return Trimmed([zone], is_sure=True)
    seen = seen_from_area(survey.context, watching, survey.stand_in, _FIRST_POSTS, within=None, draft=False)
    hidden = _without(hidden, seen, inch)
    hidden = _swept(survey, hidden, enemy)
    line = None
    for done in tracked(range(_MOST_SEARCHES), progress):
        if not (hidden and (line := find_line(survey.context, watching, Party(survey.stand_in, hidden)))):
            break
        spotters = (line.start, *_outermost(_view(survey, line.end, reverse=True) & enemy, line.end, inch))
        seen = shapely.union_all(
            [shapely.Point(line.end).buffer(inch / 100), *(_view(survey, at) for at in spotters)]
        )
        # Each time it keeps further off, so that an edge that is seen obliquely does not creep for ever.
        further = min(done, _MOST_MARGINS) * _MARGIN * inch
        hidden = _without(hidden, seen.buffer(further, quad_segs=1), inch)
    if not hidden:
        raise MapError(f"the enemy's zones see all of {label}, but for scraps; add terrain between them")
    return Trimmed(zone.reshaped(hidden), is_sure=line is None)


def _view(survey: Survey, at: Point, *, draft: bool = False, reverse: bool = False) -> BaseGeometry:
    """What a stand-in there sees, or with `reverse` where it is seen from."""
    unit = survey.stand_in.replace(at=at)
    return union_of(
        fan_of(survey.context.any_facing, unit, survey.stand_in, draft=draft, reverse=reverse).seen
    )


def _swept(survey: Survey, hidden: BaseGeometry, enemy: BaseGeometry) -> BaseGeometry:
    """Without all that is seen from the enemy's ground that sees a place on its outline."""
    inch = survey.board.metres_per_inch
    for at in with_checkpoints(as_ring(rim(hidden, _RIM_PLACES))):
        if hidden.distance(shapely.Point(at)) < _MARGIN * inch / 10:
            for spotter in _outermost(_view(survey, at, draft=True, reverse=True) & enemy, at, inch):
                hidden = _without(hidden, _view(survey, spotter), inch)
    return hidden


def _outermost(ground: BaseGeometry, at: Point, inch: float) -> Ring:
    """Its places furthest to the left and right as seen from `at`. They see furthest round what hides it."""
    corners = shapely.get_coordinates(ground.buffer(-_MARGIN * inch / 100, join_style="bevel"))
    if not len(corners):
        return ()
    offsets = (corners - at) @ (1, 1j)
    angles = np.angle(offsets * offsets.mean().conjugate())
    return as_ring(corners[[angles.argmin(), angles.argmax()]])


def _without(area: BaseGeometry, seen: BaseGeometry, inch: float) -> BaseGeometry:
    """What is left, with plain outlines and without the slivers in which nobody could deploy."""
    margin = _MARGIN * inch
    if not area:
        return area
    near = multipolygon_of(seen & area.envelope.buffer(2 * margin, join_style="mitre"))
    left = area - near.buffer(margin, join_style="mitre", mitre_limit=2).simplify(margin / 2)
    core = left.buffer(-_NARROWEST * inch, join_style="mitre")
    kept = left & core.buffer(_NARROWEST * inch * 1.001, join_style="mitre", mitre_limit=2)
    parts = sorted(polygons_of(kept.simplify(margin / 100)), key=lambda part: -part.area)[:_MOST_PARTS]
    return shapely.MultiPolygon([part for part in parts if part.area >= _SCRAP * parts[0].area])
