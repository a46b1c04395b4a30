"""The window's four modes. Each shows only the tools, options and panels of one job."""

from collections.abc import Collection
from typing import Literal, NamedTuple

from PySide6.QtCore import QObject, Signal

Mode = Literal["Draw", "Plan", "Check", "Diagram"]


class ModeEntry(NamedTuple):
    key: str
    icon: str
    tip: str


MODES: dict[Mode, ModeEntry] = {
    "Draw": ModeEntry("F5", "pencil-outline", "Lay out the terrain"),
    "Plan": ModeEntry("F6", "eye-outline", "Place units and see what they see"),
    "Check": ModeEntry("F7", "scale-balance", "Find out whether the map is fair"),
    "Diagram": ModeEntry("F8", "image-outline", "Annotate the map and make pictures of it"),
}
EVERY_MODE: tuple[Mode, ...] = tuple(MODES)


class ModeSwitch(QObject):
    """A window that never chooses a mode shows everything that it has."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.current: Mode | None = None

    def choose(self, mode: Mode) -> None:
        if mode != self.current:
            self.current = mode
            self.changed.emit()

    def shows(self, modes: Collection[Mode]) -> bool:
        return bool(modes) if self.current is None else self.current in modes

    def reach(self, modes: tuple[Mode, ...]) -> None:
        """Change to the first of these modes, unless one of them is showing."""
        if modes and not self.shows(modes):
            self.choose(modes[0])
