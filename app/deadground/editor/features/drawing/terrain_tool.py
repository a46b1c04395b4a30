"""Draws terrain: one tool for each kind."""

from PySide6.QtGui import QColor, QIcon

from deadground.editor.document.view_state import Shape
from deadground.editor.scene.swatch_icon import swatch_icon
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.outline import OutlineTool
from deadground.errors import MapError
from deadground.model.edits.shaping import next_level, repaired
from deadground.model.records import Ring
from deadground.model.terrain import Piece
from deadground.model.terrain_types import TerrainType

_LONGEST_LABEL = 10
_HOW = (
    "Click to add points, or drag to draw {}. "
    "Enter or a double-click finishes, Backspace drops a point, Escape cancels."
)


class TerrainTool(OutlineTool):
    modes = ("Draw",)

    def __init__(self, bench: Workbench, terrain_type: TerrainType) -> None:
        super().__init__(bench)
        self.type, self.kind, self.is_area = terrain_type, terrain_type.kind, not terrain_type.is_line
        self.name, self.key, self.group = terrain_type.name, terrain_type.key, terrain_type.group
        self.label = self.name.removesuffix(" area") if len(self.name) > _LONGEST_LABEL else self.name
        self.options = ("zone", *self.options) if terrain_type.is_zone else self.options
        self.hint = _HOW.format("a rectangle" if terrain_type.drawn_as == "rectangle" else "freehand")

    @property
    def shape(self) -> Shape:
        chosen = super().shape
        return self.type.drawn_as if chosen == "outline" else chosen

    def picture(self) -> QIcon:
        return swatch_icon(self.view, self.type)

    def tint(self) -> QColor:
        return self.view.theme.terrain_colour(self.view.board.types[self.kind])

    def make(self, points: Ring) -> None:
        board = self.document.committed
        pieces = repaired(Piece(id=f"{self.kind}-1", kind=self.kind, points=points))
        if not pieces:
            raise MapError("that outline encloses no ground")
        if self.type.is_zone:
            pieces = [piece.replace(side=self.view.options.zone_side) for piece in pieces]
        if self.type.is_contour:
            pieces = [piece.replace(level=next_level(board, piece)) for piece in pieces]
        # Drawing on a hidden layer would look like drawing nothing.
        self.view.switch("hidden", self.kind, False)
        self.view.commit(f"Draw {self.kind}", *board.adding(pieces))


def add_terrain_tools(bench: Workbench) -> None:
    """Keep one tool for each of the map's types, its own included."""
    tools: dict[str, TerrainTool] = {}

    def follow_types() -> None:
        types, active = bench.document.committed.types, bench.toolbox.tool
        for kind in [kind for kind, tool in tools.items() if tool.type != types.get(kind)]:
            bench.toolbox.remove(tools.pop(kind))
        for kind, terrain_type in types.items():
            if kind not in tools:
                tools[kind] = TerrainTool(bench, terrain_type)
                bench.toolbox.add(tools[kind])
                if isinstance(active, TerrainTool) and active.kind == kind:
                    bench.toolbox.choose(tools[kind])

    bench.document.committed_changed.connect(follow_types)
    follow_types()
