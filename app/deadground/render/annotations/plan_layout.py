"""What a plan keeps clear before its annotations' labels are placed."""

import itertools
from collections.abc import Collection, Iterator, Mapping, Sequence

import shapely
from PySide6.QtCore import QRectF

from deadground.model.forces.units import Unit
from deadground.render.annotations.layout import lay_out
from deadground.render.annotations.paths import MOST_SEARCHED, AnnotationPath, MapProjection
from deadground.render.annotations.places import Label
from deadground.render.labels.placer import LabelPlacer
from deadground.render.primitives.shapes import grown, sides_of
from deadground.render.terrain.layers import shun_landmarks
from deadground.render.terrain.zone_marks import objective_marks
from deadground.render.units.painting import Mark, label_places, reserve_units

# In painter units.
_ROUND_NAME = 4
_OFF_LINES = 4
# A name on two rows is narrower by about this share.
_SHORTER_BROKEN = 0.3


def lay_out_plan(
    plan: MapProjection,
    paths: Sequence[AnnotationPath],
    placer: LabelPlacer,
    marks: Mapping[str, Mark],
    hidden: Collection[str],
    units: Sequence[Unit] | None = None,
) -> list[Label]:
    """The editor and the export both call this before they place any other label, and so agree."""
    shun_landmarks(placer, plan.viewport, plan.board, hidden)
    kept = objective_marks(plan.viewport, plan.board, hidden)
    if "units" not in hidden:
        reserve_units(placer, plan.viewport, plan.board, plan.theme, marks, units)
        if "labels" not in hidden and len(paths) <= MOST_SEARCHED:
            for box in _room_for_names(plan, paths, placer, marks):
                kept.reserve(grown(box, _ROUND_NAME))
    return lay_out(plan, paths, placer, kept)


def _room_for_names(
    plan: MapProjection, paths: Sequence[AnnotationPath], placer: LabelPlacer, marks: Mapping[str, Mark]
) -> Iterator[QRectF]:
    """A place for the name of each unit at the end of a line, which the lines' labels would hem in."""
    annotations = [path.placed.annotation for path in paths]
    ends = dict.fromkeys(name for each in annotations for name in each.unit_ids)
    renamed = {each.unit_ids[0] for each in annotations if each.kind == "name"}
    things = (plan.board.find(name) for name in ends if name not in renamed)
    units = [unit for unit in things if isinstance(unit, Unit) and not unit.group]
    lines = shapely.GeometryCollection([path.shape for path in paths])

    def is_clear(box: QRectF) -> bool:
        sides = sides_of(box)
        is_free = plan.viewport.rect.contains(grown(box, _OFF_LINES)) and placer.is_free(*sides)
        return is_free and not shapely.dwithin(lines, shapely.box(*sides), _OFF_LINES)

    for places in label_places(plan.viewport, plan.board, plan.theme, marks, units):
        yield from itertools.islice(filter(is_clear, [*places, *_on_two_rows(places)]), 1)


def _on_two_rows(places: Sequence[QRectF]) -> Iterator[QRectF]:
    """The first four places are below, after, before and above the unit."""
    below, after, before, above = places[:4]
    less = _SHORTER_BROKEN * below.width()
    row = below.height()
    yield below.adjusted(less / 2, 0, -less / 2, row)
    yield after.adjusted(0, -row / 2, -less, row / 2)
    yield before.adjusted(less, -row / 2, 0, row / 2)
    yield above.adjusted(less / 2, -row, -less / 2, 0)
    # Slid along, off a line or in from the picture's edge.
    for way in (less, -less):
        yield below.adjusted(less / 2, 0, -less / 2, row).translated(way / 2, 0)
