"""What a window remembers of its last export, to offer it again."""

from collections.abc import Callable

from deadground.editor.features.figures.capture import on_screen
from deadground.editor.shell.workbench import Workbench
from deadground.model.diagrams.figures import Figure
from deadground.model.geometry import Bounds


def _bare(figure: Figure) -> Figure:
    """Only its style: no title, caption or panels."""
    return figure.replace(title="", caption="", panels=())


class LastExport:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._view = bench.view
        self._style = Figure(name="Picture")
        # The theme last chosen for pictures, and the screen's at the time.
        self._themes = ("", "")
        self.dragged: Bounds | None = None
        # Writes the same picture of the map as it is now, to the same file.
        self.again: Callable[[], None] | None = None
        # A player is not offered the referee's words, and cannot repeat the referee's export.
        bench.document.switched.connect(self._start_afresh)

    def _start_afresh(self) -> None:
        self._style = _bare(self._style)
        self.dragged = None
        self.again = None

    def keep_style(self, figure: Figure) -> None:
        self._style = figure
        self._themes = (figure.theme, self._view.options.theme)

    def on_screen(self, frame: Bounds | None) -> Figure:
        """What the screen shows, in the last export's style."""
        figure = on_screen(self._style.replace(frame=frame), self._view)
        if not (figure.units or figure.annotations):
            # Side and eye panels would have no line to follow.
            figure = figure.replace(panels=())
        return figure.replace(theme=self._themes[0]) if figure.theme == self._themes[1] else figure

    def untitled_view(self) -> Figure:
        return _bare(self.on_screen(self._bench.canvas.table_in_view))

    def repeats_as(self, again: Callable[[], None]) -> None:
        self.again = again
        self._bench.menus.refresh()
