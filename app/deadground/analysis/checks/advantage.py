"""The ground that gives each side its share in a row of the fairness table."""

from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.analysis.checks.measures import Measure
from deadground.analysis.sampling.samples import Samples
from deadground.analysis.sampling.survey import Survey
from deadground.arrays import Bools
from deadground.model.geometry import as_ring
from deadground.rules.visibility import Segment

# What a row's ground is called, by the first word of its key.
_LABELS = {
    "table": "Seen by {} and not by all",
    "objective": "Seen by {} and not by all",
    "distance": "From {}'s zone",
    "safe": "Safe for {}",
    "cover": "Cover for {}",
    "high-ground": "High ground for {}",
    "half-hills": "Hills in {}'s half",
    "half-cover": "Cover in {}'s half",
}
# A disc with this radius covers a square of unit area.
_COVERING = 0.72


class Advantage(NamedTuple):
    """What one side has: ground, or for a distance the shortest line to each objective."""

    side: str
    label: str
    ground: BaseGeometry
    lines: tuple[Segment, ...] = ()


def advantages(survey: Survey, measure: Measure) -> list[Advantage]:
    """One for each side. Where the sides look at the same ground, what they all see is left out."""
    row = measure.key.partition(":")[0]
    sides = list(measure.values)
    wording = _LABELS[row].replace("{} and not by all", "{} only") if len(sides) < 3 else _LABELS[row]
    objectives = [survey.ground_of([zone]) for zone in survey.zones if zone.id in measure.objectives]
    found = []
    for side in sides:
        label = wording.format(survey.board.side(side).name)
        zones = survey.ground_of(survey.zones_of(side))
        if row == "distance":
            lines = tuple(
                Segment(*as_ring(shapely.get_coordinates(shapely.shortest_line(zones, one))))
                for one in objectives
            )
            found.append(Advantage(side, label, shapely.Polygon(), lines))
            continue
        samples, held = measure.ground[side]
        area = survey.table if row.startswith("half") else zones
        if row in ("table", "objective"):
            area = shapely.union_all(objectives) if objectives else survey.table
            if len(sides) > 1:
                held = held & ~np.all([other.held for other in measure.ground.values()], axis=0)
        found.append(Advantage(side, label, _ground_of(samples, held).intersection(area)))
    return found


def _ground_of(samples: Samples, chosen: Bools) -> BaseGeometry:
    """About as much ground as these places stand for, with a smooth edge."""
    radii = _COVERING * np.sqrt(samples.weight[chosen])
    discs = shapely.buffer(shapely.points(samples.points[chosen]), radii + samples.spacing / 2, quad_segs=4)
    return shapely.union_all(discs).buffer(-0.62 * samples.spacing, quad_segs=3)
