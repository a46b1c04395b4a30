"""Cuts a clearing in an area, or a gap in a line."""

from deadground.editor.tools.outline import OutlineTool
from deadground.errors import MapError
from deadground.model.edits.shaping import cut, swapped
from deadground.model.geometry import area_within
from deadground.model.records import Ring


class ClearingTool(OutlineTool):
    name = "Cut a clearing"
    key = "X"
    icon = "content-cut"
    label = "Cut"
    modes = ("Draw",)
    hint = "Draw round the part to cut from the selection, or else from the trees, hedges and walls there."

    def make(self, points: Ring) -> None:
        board = self.document.committed
        clearing = area_within(points)
        usual = [
            piece
            for piece in board.terrain
            if (piece.type.is_close or piece.type.is_barrier) and self.view.can_edit(piece)
        ]
        left = cut(self.view.selected_terrain, clearing) or cut(usual, clearing)
        if not left:
            raise MapError("there is nothing to cut there; select the piece first")
        self.view.commit("Cut a clearing", *swapped(board, left))
