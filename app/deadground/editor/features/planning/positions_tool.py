"""Chooses the enemy or spot to find firing positions against."""

from deadground.editor.scene.canvas import Pointer
from deadground.editor.scene.picking import spot_at
from deadground.editor.tools.base import Tool
from deadground.errors import MapError


class PositionsTool(Tool):
    name = "Find positions"
    key = "P"
    icon = "crosshairs"
    label = "Positions"
    modes = ("Plan",)
    hint = (
        "Click an enemy or a spot, to shade where the selected unit would see it while hull-down or in cover."
    )

    def press(self, pointer: Pointer) -> None:
        watched = self.view.watched
        spot = spot_at(self.canvas, pointer.at)
        under = self.view.board.units.find(spot) if isinstance(spot, str) else None
        if under and self.view.can_edit(under) and (not watched or under.side == watched[0].side):
            self.view.select([under.id])
        elif not watched:
            raise MapError(
                "select the unit that needs a position, then click the enemy or spot that it must see"
            )
        else:
            self.view.set(focus="positions", quarry=spot)
            self.bench.toolbox.choose_first()
