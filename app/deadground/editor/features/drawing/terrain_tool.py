"""Draws terrain: one tool for each kind."""

from PySide6.QtGui import QColor

from deadground.editor.document.session import Shape
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.outline import OutlineTool
from deadground.errors import MapError
from deadground.model.edits.shaping import next_level, repaired
from deadground.model.records import Ring
from deadground.model.terrain import LINES, Kind, Piece
from deadground.text.words import spoken

# In the order of the toolbox: each kind's key and icon.
KIND_TOOLS: dict[Kind, tuple[str, str]] = {
    "contour": ("C", "image-filter-hdr"),
    "woods": ("W", "tree"),
    "forest": ("F", "pine-tree"),
    "jungle": ("J", "palm-tree"),
    "hedge": ("H", "grass"),
    "bocage": ("Shift+H", "sprout"),
    "building": ("B", "home"),
    "built-up": ("Shift+B", "home-group"),
    "wall": ("L", "wall"),
    "trench": ("Shift+L", "square-wave"),
    "smoke": ("S", "weather-cloudy"),
    "barrage": ("Shift+S", "creation"),
    "road": ("D", "road-variant"),
    "field": ("E", "barley"),
    "river": ("I", "waves"),
    "water": ("Shift+I", "water"),
    "light": ("G", "flare"),
    "zone": ("Z", "flag-outline"),
}
_HOW = (
    "Click to add points, or drag to draw {}. "
    "Enter or a double-click finishes, Backspace drops a point, Escape cancels."
)


class TerrainTool(OutlineTool):
    group = 1

    def __init__(self, bench: Workbench, kind: Kind) -> None:
        super().__init__(bench)
        self.kind, self.is_area = kind, kind not in LINES
        self.name, (self.key, self.icon) = spoken(kind), KIND_TOOLS[kind]
        self.options = ("zone", *self.options) if kind == "zone" else self.options
        self.hint = _HOW.format("a rectangle" if kind == "building" else "freehand")

    @property
    def shape(self) -> Shape:
        chosen = super().shape
        return "rectangle" if self.kind == "building" and chosen == "outline" else chosen

    def tint(self) -> QColor:
        return self.session.theme.terrain_colour(self.kind)

    def make(self, points: Ring) -> None:
        board = self.document.committed
        pieces = repaired(Piece(id=f"{self.kind}-1", kind=self.kind, points=points))
        if not pieces:
            raise MapError("that outline encloses no ground")
        if self.kind == "zone":
            pieces = [piece.replace(side=self.session.options.zone_side) for piece in pieces]
        if self.kind == "contour":
            pieces = [piece.replace(level=next_level(board, piece)) for piece in pieces]
        # Drawing on a hidden layer would look like drawing nothing.
        self.session.switch("hidden", self.kind, False)
        self.document.commit(f"Draw {self.kind}", *board.adding(pieces))
