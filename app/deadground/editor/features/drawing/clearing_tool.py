"""Cuts a clearing in an area, or a gap in a line."""

from deadground.editor.tools.outline import OutlineTool
from deadground.errors import MapError
from deadground.model.edits.shaping import cut, swapped
from deadground.model.geometry import area_within
from deadground.model.records import Ring
from deadground.model.terrain import BARRIERS, CLOSE


class ClearingTool(OutlineTool):
    name, key, icon = "Cut a clearing", "X", "content-cut"
    hint = "Draw round the part to cut from the selection, or else from the trees, hedges and walls there."

    def make(self, points: Ring) -> None:
        board, clearing = self.document.committed, area_within(points)
        usual = [
            piece
            for piece in board.terrain
            if piece.kind in (*CLOSE, *BARRIERS) and self.session.can_edit(piece)
        ]
        left = cut(self.document.selected_terrain, clearing) or cut(usual, clearing)
        if not left:
            raise MapError("there is nothing to cut there; select the piece first")
        self.document.commit("Cut a clearing", *swapped(board, left))
