"""Keeps the map still while the check's panel is open under it in a short window."""

from PySide6.QtCore import QPointF

from deadground.editor.shell.workbench import Workbench


class ViewHold:
    """Stops the table being refitted to a space that is too small for its labels."""

    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._held: tuple[float, float, float] | None = None

    @property
    def _view(self) -> tuple[float, float, float]:
        viewport = self._bench.canvas.map_viewport
        return viewport.left, viewport.top, viewport.scale

    def hold(self) -> None:
        """Call this before the panel opens."""
        canvas, (width, height) = self._bench.canvas, self._bench.document.board.size
        left, top, right, bottom = canvas.map_viewport.bounds
        if self._bench.is_short and left <= 0 and top <= 0 and right >= width and bottom >= height:
            # A view that has been panned is no longer fitted to the window.
            canvas.pan(QPointF())
            self._held = self._view

    def release(self) -> None:
        """Show the whole table again, unless the view has since been moved."""
        if self._held == self._view:
            self._bench.canvas.fit()
        self._held = None
