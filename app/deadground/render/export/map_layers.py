"""The layers of the map itself, and the legend that explains them."""

from collections.abc import Callable, Iterator, Sequence
from copy import deepcopy
from dataclasses import replace
from functools import partial

import shapely
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from deadground.analysis.planning.overlay import Overlay, Shade
from deadground.model.geometry import sector
from deadground.model.records import Point
from deadground.render.annotations import annotation_entries, paint_annotation_labels, paint_annotation_lines
from deadground.render.export.page import Layer
from deadground.render.export.staging import Staged
from deadground.render.frame import Frame
from deadground.render.overlay import marks_of, overlay_entries, paint_overlay, paint_overlay_labels
from deadground.render.swatches import LegendEntry, contact_entries, terrain_entries, unit_entries
from deadground.render.terrain import fitted_lettering, shun_buildings, terrain_layers
from deadground.render.text import LabelSpace
from deadground.render.units import paint_unit_labels, paint_units
from deadground.rules.part import Guide

# Lettering lies over the overlay, where hatching cannot spoil it.
_LETTERING = ("levels", "names")
# A shade that covers fewer square dots than this cannot be made out.
_LEAST_SHADE = 4

Paint = Callable[[QPainter], object]


class MapLayers:
    """The map in one frame. Labels are placed on the whole of it, so that printed parts can be joined."""

    def __init__(self, staged: Staged, frame: Frame) -> None:
        self._staged, self._frame = staged, frame
        # The terrain's lettering takes the room that is left, so rehearse all that is painted after it.
        self._taken, nowhere = LabelSpace(), QImage(1, 1, QImage.Format.Format_RGB32)
        with QPainter(nowhere) as painter:
            for _, paint in self._over_terrain(self._taken):
                paint(painter)
        self._lettering = fitted_lettering(self._taken, frame, staged.board, staged.theme, staged.hidden)

    def layers(self, box: QRectF, part: QRectF | None = None) -> Iterator[Layer]:
        """The frame, or only `part` of it, set in `box`."""
        staged, frame = self._staged, self._frame
        board, theme = staged.board, staged.theme
        part = frame.rect if part is None else part
        left, top = frame.to_map(part.topLeft())
        near = replace(frame, left=left, top=top, width=part.width(), height=part.height())
        ground = dict(
            terrain_layers(near, board, theme, {*staged.hidden, "surround", "edge"}, self._lettering)
        )
        lettering = {name: ground.pop(name) for name in _LETTERING if name in ground}
        ground["overlay"] = partial(
            paint_overlay, frame=near, board=board, theme=theme, overlay=staged.overlay
        )
        over = {name: partial(_shifted, paint, part) for name, paint in self._over_terrain(LabelSpace())}
        over["overlay-labels"] = partial(_shifted, self._paint_overlay_labels, part)
        painters: dict[str, Paint] = {**ground, **lettering, **over}
        return (Layer(name, paint, box, is_clipped=True) for name, paint in painters.items())

    def _over_terrain(self, space: LabelSpace) -> Iterator[tuple[str, Paint]]:
        staged, frame = self._staged, self._frame
        board, hidden, marks = staged.board, staged.hidden, marks_of(staged.overlay)
        if "building" not in hidden:
            shun_buildings(space, frame, board)

        def given(paint: Callable[..., object], **more: object) -> Paint:
            return partial(paint, frame=frame, theme=staged.theme, space=space, **more)

        yield "annotations", given(paint_annotation_lines, annotations=staged.annotations)
        if "units" not in hidden:
            yield "units", given(paint_units, board=board, marks=marks, labels=False)
        yield "annotation-labels", given(paint_annotation_labels, annotations=staged.annotations)
        if not hidden & {"units", "labels"}:
            yield "labels", given(paint_unit_labels, board=board, marks=marks)

    def _paint_overlay_labels(self, painter: QPainter) -> None:
        staged = self._staged
        paint_overlay_labels(
            painter, self._frame, staged.board, staged.theme, staged.overlay, deepcopy(self._taken)
        )


def _shifted(paint: Paint, part: QRectF, painter: QPainter) -> None:
    painter.translate(-part.topLeft())
    paint(painter)


def legend_entries(staged: Staged, frame: Frame) -> list[LegendEntry]:
    """Only what is in the picture."""
    board, theme = staged.board, staged.theme
    entries = overlay_entries(frame, theme, _within(staged.overlay, frame))
    entries += annotation_entries(frame, theme, staged.annotations)
    if "units" not in staged.hidden:
        # The ground has a "Seen" too.
        contacts = contact_entries(frame, board, theme, marks_of(staged.overlay))
        entries += [replace(entry, text="Unit seen") if entry.text == "Seen" else entry for entry in contacts]
        entries += [] if "unit-legend" in staged.hidden else unit_entries(frame, board, theme)
    return entries + (
        [] if "terrain-legend" in staged.hidden else terrain_entries(frame, board, theme, staged.hidden)
    )


def _within(overlay: Overlay, frame: Frame) -> Overlay:
    view = shapely.box(*frame.reach(-2))

    def shows(shade: Shade) -> bool:
        if shade.style in ("sound", "faint-sound"):
            return bool(shade.region) and view.intersects(shade.region.shape.boundary)
        inside = view.intersection(shade.region.shape).area
        return (view.area - inside if shade.inverted else inside) * frame.scale**2 > _LEAST_SHADE

    def reaches(guide: Guide) -> bool:
        area = sector(guide.centre, guide.axis, guide.half_width, min(guide.radius, 1e7))
        return view.intersects(area if guide.style == "dust" else area.exterior)

    def meets(points: Sequence[Point]) -> bool:
        return view.intersects(shapely.LineString(points))

    return replace(
        overlay,
        shades=tuple(filter(shows, overlay.shades)),
        guides=tuple(filter(reaches, overlay.guides)),
        bearings=tuple(each for each in overlay.bearings if view.covers(shapely.Point(each.listener))),
        flashes=tuple(at for at in overlay.flashes if view.covers(shapely.Point(at))),
        threats=tuple(filter(meets, overlay.threats)),
        routes={
            unit: route for unit, route in overlay.routes.items() if any(meets(part.points) for part in route)
        },
    )
