"""The handles that turn and wheel a squad."""

import math
from functools import partial

from deadground.editor.scene.canvas import Pointer
from deadground.editor.scene.handles import Handle
from deadground.editor.scene.snapping import faced
from deadground.editor.scene.unit_room import group_frame
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.moving import Transform
from deadground.model.edits.squads import heading_of
from deadground.model.edits.transforms import Affine, turn
from deadground.model.forces.units import Unit
from deadground.model.geometry import bearing_to, towards
from deadground.model.records import Point
from deadground.render.primitives.viewport import Viewport

# In pixels: how far ahead of the others the round handle lies.
_STEM = 22


class Wheel(Transform):
    label = "Wheel"

    def __init__(self, bench: Workbench, start: Pointer, pivot: Point) -> None:
        super().__init__(bench, start)
        self._pivot = pivot
        self._models = bench.view.selected_units
        self._heading = heading_of(self._models)

    def affine(self, pointer: Pointer) -> Affine:
        swung = bearing_to(self._pivot, pointer.at) - bearing_to(self._pivot, self.start.at)
        heading = faced(self.view, self._heading + swung, pointer)
        affine = turn(heading - self._heading, self._pivot)
        furthest = max(math.dist(affine.point(unit.at), unit.at) for unit in self._models)
        self.readout = f"{heading:g}°, outer model moves {self.view.board.scale.show(furthest)}"
        return affine


def group_handles(models: list[Unit], viewport: Viewport) -> list[Handle]:
    """A handle ahead turns the group on the spot. One at each front corner wheels it on the other corner."""
    frame = group_frame(viewport, models)
    steps = "Shift turns in steps of 15°."
    return [
        Handle(
            viewport.to_view(towards(frame.nose, frame.heading, _STEM / viewport.scale)),
            "round",
            f"Drag to turn the group on the spot. {steps}",
            partial(Wheel, pivot=frame.centre),
            viewport.to_view(frame.nose),
        ),
        *(
            Handle(
                viewport.to_view(end),
                "diamond",
                f"Drag to wheel the group on its other flank. {steps}",
                partial(Wheel, pivot=flank),
                viewport.to_view(frame.nose),
            )
            for end, flank in zip(frame.ends, frame.flanks, strict=True)
        ),
    ]
