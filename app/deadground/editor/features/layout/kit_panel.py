"""The panel of the user's kit. What it holds is loaded and built when it is first wanted."""

from functools import cached_property
from typing import TYPE_CHECKING

from deadground.editor.shell.panel import Panel

if TYPE_CHECKING:
    from deadground.editor.features.layout.kit_palette import KitPalette


class KitPanel(Panel):
    comes_forward = False
    title = "Kit"
    place = "upper"
    modes = ("Draw",)

    @cached_property
    def kit_palette(self) -> "KitPalette":
        from deadground.editor.features.layout.kit_palette import KitPalette

        palette = KitPalette(self.bench)
        self.column.addWidget(palette)
        return palette

    def add_selection(self) -> None:
        self.bench.show_panel(self.title)
        self.kit_palette.add_selection()

    def refresh(self) -> None:
        self.kit_palette.refresh()
