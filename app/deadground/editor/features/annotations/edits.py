"""How the pointer changes an annotation."""

import math
from collections.abc import Sequence

from deadground.analysis.overlays.overlay import Spot
from deadground.editor.scene.canvas import Pointer
from deadground.editor.scene.picking import spot_at
from deadground.editor.scene.snapping import in_line, snapped
from deadground.editor.shell.workbench import Workbench
from deadground.model.diagrams.annotations import Annotation
from deadground.model.edits.transforms import shift
from deadground.model.records import Point
from deadground.render.annotations.placement import ring_start

# A dragged radius goes in round steps of at least this many pixels.
_RADIUS_STEP = 4


def place_of(bench: Workbench, anchor: Spot) -> Point:
    return bench.document.committed.unit(anchor).at if isinstance(anchor, str) else anchor


def anchor_at(bench: Workbench, pointer: Pointer, kind: str, other: Spot | None = None) -> Spot:
    """The unit there, unless Ctrl is held. With Shift it is in line with the `other` end."""
    if pointer.shift and other is not None:
        return in_line(place_of(bench, other), pointer.at)
    spot = pointer.at if pointer.control else spot_at(bench.canvas, pointer.at)
    if isinstance(spot, str) and spot != other:
        return spot
    return snapped(bench.canvas, pointer, pointer.at) if kind == "dimension" else pointer.at


def with_end(bench: Workbench, annotation: Annotation, end: int, pointer: Pointer) -> Annotation:
    points = list(annotation.points)
    points[end] = anchor_at(
        bench, pointer, annotation.kind, points[end - 1 if end else 1] if points[1:] else None
    )
    return annotation.replace(points=tuple(points))


def with_radius(bench: Workbench, ring: Annotation, pointer: Pointer) -> Annotation:
    radius = math.dist(place_of(bench, ring.points[0]), pointer.at) - ring_start(bench.document.context, ring)
    step = bench.document.board.scale.round_step(
        (1 if pointer.control else _RADIUS_STEP) / bench.canvas.map_viewport.scale
    )
    return ring.replace(radius=round(max(1, round(radius / step)) * step, 6))


def with_pin(annotation: Annotation, label_at: Point, by: Point) -> Annotation:
    return annotation.replace(label_at=shift(*by).point(label_at))


def shifted(annotation: Annotation, drawn: Sequence[Point], by: Point) -> Annotation:
    """Moved as a whole; but a callout keeps pointing at the same place, and only its letter moves."""
    move = shift(*by).point
    if annotation.kind == "callout" and len(drawn) == 2:
        return annotation.replace(points=(annotation.points[0], move(drawn[1])))
    return annotation.mapped(move)
