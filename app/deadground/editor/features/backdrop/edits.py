"""Moving and resizing the picture that is being traced over."""

from functools import partial
from typing import Any

from PySide6.QtCore import QPointF

from deadground.editor.scene.canvas import Pointer
from deadground.editor.scene.handles import Handle
from deadground.editor.scene.picking import things_at
from deadground.editor.shell.base_tool import Selectable
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.base import EditDrag, Gesture, Reshape, offset
from deadground.model.board import Board
from deadground.model.records import Point
from deadground.model.setting.backdrop import Backdrop
from deadground.render.primitives.viewport import Viewport

_LEAST_SHRINK = 0.02


def with_picture(board: Board, **fields: Any) -> Board:
    return board.replace(backdrop=board.backdrop and board.backdrop.checked(**fields))


def _corner(backdrop: Backdrop, across: int, down: int) -> Point:
    return backdrop.at[0] + across * backdrop.size[0], backdrop.at[1] + down * backdrop.size[1]


class _MoveBackdrop(EditDrag):
    label = "Move picture"

    def edited(self, board: Board, pointer: Pointer) -> Board:
        assert board.backdrop
        x, y = board.backdrop.at
        across, down = offset(self.start.at, pointer.at)
        return with_picture(board, at=(self.bench.canvas.tidy(x + across), self.bench.canvas.tidy(y + down)))

    def click(self, pointer: Pointer) -> None:
        self.view.select([])


def _resizing(backdrop: Backdrop, across: int, down: int, bench: Workbench, start: Pointer) -> Gesture:
    """About the opposite corner, keeping its shape."""
    fixed = _corner(backdrop, 1 - across, 1 - down)
    diagonal = QPointF(*offset(fixed, _corner(backdrop, across, down)))

    def edit(pointer: Pointer) -> Board:
        pull = QPointF(*offset(fixed, pointer.at))
        factor = max(
            QPointF.dotProduct(pull, diagonal) / QPointF.dotProduct(diagonal, diagonal), _LEAST_SHRINK
        )
        width, depth = (round(side * factor, 3) for side in backdrop.size)
        at = round(fixed[0] - (1 - across) * width, 3), round(fixed[1] - (1 - down) * depth, 3)
        return with_picture(bench.document.committed, at=at, size=(width, depth))

    return Reshape(bench, start, edit, "Resize picture")


class UnlockedPicture(Selectable):
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench

    def _backdrop(self) -> Backdrop | None:
        backdrop = self._bench.document.board.backdrop
        is_free = backdrop and not backdrop.locked and "backdrop" not in self._bench.view.options.hidden
        return backdrop if is_free else None

    def handles(self, viewport: Viewport) -> list[Handle]:
        if not (backdrop := self._backdrop()):
            return []
        hint = "Drag to resize the picture."
        return [
            Handle(
                viewport.to_view(_corner(backdrop, *corner)),
                "square",
                hint,
                partial(_resizing, backdrop, *corner),
            )
            for corner in ((0, 0), (1, 0), (1, 1), (0, 1))
        ]

    def grab(self, pointer: Pointer) -> Gesture | None:
        bench = self._bench
        backdrop = self._backdrop()
        if not backdrop or pointer.shift or things_at(bench.canvas, pointer.at):
            return None
        x, y = offset(backdrop.at, pointer.at)
        return (
            _MoveBackdrop(bench, pointer)
            if 0 <= x <= backdrop.size[0] and 0 <= y <= backdrop.size[1]
            else None
        )
