"""What a window remembers of its last export, to offer it again."""

from collections.abc import Callable

from deadground.editor.features.figures.capture import in_view, on_screen
from deadground.editor.shell.workbench import Workbench
from deadground.model.figures import Figure
from deadground.model.geometry import Bounds


def _bare(figure: Figure) -> Figure:
    """Without what belongs to one picture and is no part of a style."""
    return figure.replace(title="", caption="", panels=())


class LastExport:
    def __init__(self, bench: Workbench) -> None:
        self._bench, self._view = bench, bench.view
        self._style = Figure(name="Picture")
        # The theme last chosen for pictures, and the screen's at the time.
        self._themes = ("", "")
        self.dragged: Bounds | None = None
        # Keyed by viewing side, so that a player cannot repeat the referee's export.
        self._again: dict[str | None, Callable[[], None]] = {}
        bench.document.replaced.connect(self._start_afresh)

    def _start_afresh(self) -> None:
        self._style, self.dragged, self._again = _bare(self._style), None, {}

    def keep_style(self, figure: Figure) -> None:
        self._style, self._themes = figure, (figure.theme, self._view.options.theme)

    def on_screen(self, frame: Bounds | None) -> Figure:
        """What the screen shows, in the last export's style."""
        # Words written for one viewer are not offered to another.
        is_own = self._style.as_side == self._view.options.as_side
        style = self._style if is_own else _bare(self._style)
        figure = on_screen(style.replace(frame=frame), self._view)
        if not (figure.units or figure.annotations):
            # Side and eye panels would have no line to follow.
            figure = figure.replace(panels=())
        return figure.replace(theme=self._themes[0]) if figure.theme == self._themes[1] else figure

    def untitled_view(self) -> Figure:
        return _bare(self.on_screen(in_view(self._bench)))

    def repeats_as(self, again: Callable[[], None]) -> None:
        self._again[self._view.options.as_side] = again
        self._bench.menus.refresh()

    def can_repeat(self) -> bool:
        return self._view.options.as_side in self._again

    def repeat(self) -> None:
        """The same picture of the map as it is now, to the same file."""
        self._again[self._view.options.as_side]()
