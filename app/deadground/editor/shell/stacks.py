"""Keeps the stacks of tabs as the user left them, while panels come and go."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from itertools import pairwise

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QDockWidget, QMainWindow, QStyle


class Stacks(QObject):
    """Qt alone forgets a stack's height when it empties, and follows a closed tab with its neighbour."""

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window)
        self._window = window
        self._places: dict[QObject, str] = {}
        # Those that have been in front, the latest last.
        self._fronts: list[QDockWidget] = []
        # The height of each stack beside the map, tabs included, by one of its docks.
        self.heights: dict[QDockWidget, int] = {}
        self._is_rearranging = False

    def add(self, dock: QDockWidget, place: str) -> None:
        self._places[dock] = place
        dock.installEventFilter(self)
        dock.visibilityChanged.connect(partial(self._note_front, dock))

    def _note_front(self, dock: QDockWidget, is_in_front: bool) -> None:
        if is_in_front:
            self._fronts = [*(other for other in self._fronts if other is not dock), dock]

    @contextmanager
    def rearranging(self) -> Iterator[None]:
        """For showing and hiding many panels. The caller chooses which end up in front."""
        self.measure()
        self._is_rearranging = True
        try:
            yield
        finally:
            self._is_rearranging = False
        self.restore()

    def measure(self) -> None:
        """Note the heights, unless there is only one stack to have them."""
        window = self._window
        if window.isVisible() and (layout := window.layout()):
            layout.activate()
        # Qt keeps a dock that is behind another outside the window.
        docks = [
            dock
            for dock in self._fronts
            if dock.isVisible()
            and not dock.isFloating()
            and dock.x() >= 0
            and window.dockWidgetArea(dock) == Qt.DockWidgetArea.RightDockWidgetArea
        ]
        if len(docks) > 1 and len({dock.x() for dock in docks}) == 1 and (centre := window.centralWidget()):
            docks.sort(key=QDockWidget.y)
            gap = window.style().pixelMetric(QStyle.PixelMetric.PM_DockWidgetSeparatorExtent, None, window)
            tops = [centre.y(), *(dock.y() + dock.height() + gap for dock in docks)]
            heights = (below - top - gap for top, below in pairwise(tops))
            self.heights = dict(zip(docks, heights, strict=True))

    def restore(self) -> None:
        if self.heights:
            self._window.resizeDocks(list(self.heights), list(self.heights.values()), Qt.Orientation.Vertical)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.Close:
            self.measure()
        elif kind in (QEvent.Type.ShowToParent, QEvent.Type.HideToParent) and not self._is_rearranging:
            self._follow(watched, has_opened=kind == QEvent.Type.ShowToParent)
        return False

    def _follow(self, dock: QObject, *, has_opened: bool) -> None:
        stack = [each for each in self._fronts if self._places[each] == self._places[dock]]
        others = [each for each in stack if each is not dock and not each.isHidden()]
        if others and not has_opened:
            others[-1].raise_()
        elif has_opened and not others and any(each in self.heights for each in stack):
            self.restore()
