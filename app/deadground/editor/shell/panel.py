"""The base class of the features' panels."""

from deadground.editor.shell.base_panel import BasePanel
from deadground.editor.shell.workbench import Workbench


class Panel(BasePanel):
    """Subclass this with a `title` and a `refresh`, and give one to `bench.add_panel`."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench.view)
        self.bench = bench
