"""The layers of the map itself, and the legend that explains them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial

import shapely
from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from deadground.analysis.planning.overlay import Overlay, Shade
from deadground.model.geometry import sector
from deadground.model.records import Point
from deadground.render.annotations import annotation_entries, paint_annotation_labels, paint_annotation_lines
from deadground.render.export.page import Layer
from deadground.render.export.staging import Staged
from deadground.render.frame import Frame
from deadground.render.overlay import marks_of, overlay_entries, paint_overlay, paint_overlay_labels
from deadground.render.swatches import LegendEntry, contact_entries, terrain_entries, unit_entries
from deadground.render.terrain import reserve_names, terrain_layers
from deadground.render.text import LabelSpace
from deadground.render.units import paint_unit_labels, paint_units, reserve_units
from deadground.rules.part import Guide

# Lettering lies over the overlay, where hatching cannot spoil it.
_LETTERING = ("levels", "names")
# A shade that covers fewer square dots than this cannot be made out.
_LEAST_SHADE = 4

Paint = Callable[[QPainter], object]


def map_layers(staged: Staged, frame: Frame, box: QRectF, part: QRectF | None = None) -> Iterator[Layer]:
    """The frame, or only `part` of it. Labels are placed on the whole, so that parts can be joined."""
    part = frame.rect if part is None else part
    left, top = frame.to_map(part.topLeft())
    near = replace(frame, left=left, top=top, width=part.width(), height=part.height())
    for name, paint, is_whole in _painters(staged, frame, near):
        yield Layer(name, partial(_shifted, paint, part) if is_whole else paint, box, is_clipped=True)


def _shifted(paint: Paint, part: QRectF, painter: QPainter) -> None:
    painter.translate(-part.topLeft())
    paint(painter)


def _painters(staged: Staged, frame: Frame, near: Frame) -> Iterator[tuple[str, Paint, bool]]:
    """Each layer's name and painter, and whether that works on the whole frame or on `near`."""
    board, theme, overlay, hidden = staged.board, staged.theme, staged.overlay, staged.hidden
    space, marks = LabelSpace(), marks_of(overlay)
    if "units" not in hidden:
        reserve_units(space, frame, board, theme, marks)
    reserve_names(space, frame, board, theme, hidden)
    terrain = dict(terrain_layers(near, board, theme, {*hidden, "surround", "edge"}))
    yield from ((name, paint, False) for name, paint in terrain.items() if name not in _LETTERING)
    yield "overlay", partial(paint_overlay, frame=near, board=board, theme=theme, overlay=overlay), False
    yield from ((name, terrain[name], False) for name in _LETTERING if name in terrain)

    def over(paint: Callable[..., object], **given: object) -> Paint:
        return partial(paint, frame=frame, theme=theme, space=space, **given)

    yield "annotations", over(paint_annotation_lines, annotations=staged.annotations), True
    if "units" not in hidden:
        yield "units", over(paint_units, board=board, marks=marks, labels=False), True
    yield "annotation-labels", over(paint_annotation_labels, annotations=staged.annotations), True
    if not hidden & {"units", "labels"}:
        yield "labels", over(paint_unit_labels, board=board, marks=marks), True
    yield "overlay-labels", over(paint_overlay_labels, board=board, overlay=overlay), True


def legend_entries(staged: Staged, frame: Frame) -> list[LegendEntry]:
    """Only what is in the picture."""
    board, theme = staged.board, staged.theme
    entries = overlay_entries(frame, theme, _within(staged.overlay, frame))
    entries += annotation_entries(frame, theme, staged.annotations)
    if "units" not in staged.hidden:
        # The ground has a "Seen" too.
        contacts = contact_entries(frame, board, theme, marks_of(staged.overlay))
        entries += [replace(entry, text="Unit seen") if entry.text == "Seen" else entry for entry in contacts]
        entries += unit_entries(frame, board, theme)
    return entries + terrain_entries(frame, board, theme, staged.hidden)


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
