"""Shows what an import will make, beside the file itself when that is being marked or framed."""

from dataclasses import replace

from PySide6.QtCore import Signal
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QGridLayout, QWidget

from deadground.editor.features.importing.cropping import Cropping
from deadground.editor.features.importing.marking import Marking
from deadground.editor.features.importing.pane import DragHandler, Pane, paint_board
from deadground.editor.features.importing.plan import MARKS_WANTED, Plan, Trial
from deadground.editor.widgets.messages import heading
from deadground.model.board import Board
from deadground.model.geometry import Bounds
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme


class ImportPreview(QWidget):
    cropped = Signal(object)
    marked = Signal(object)

    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self._theme = theme
        self.source = Pane("The file", theme)
        self.result = Pane("Preview", theme)
        self._cropping = Cropping(theme, self.cropped.emit)
        self._marking: Marking | None = None
        self._headings = heading("The file"), heading("The result")
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(0, 0, 0, 0)
        for column, pane in enumerate((self.source, self.result)):
            self._grid.addWidget(self._headings[column], 0, column)
            self._grid.addWidget(pane, 1, column)
        self._grid.setRowStretch(1, 1)
        self._split(False)

    def follow(self, plan: Plan) -> None:
        """Show the frame and marks at once, while their result is being worked out."""
        self._cropping.box = plan.options.crop
        if self._marking:
            self._marking.show(plan.marks, MARKS_WANTED[plan.scaling])
        self.source.redraw()
        self.result.redraw()

    def display(self, trial: Trial) -> None:
        plan = trial.plan
        whole = trial.whole
        made = trial.imported.board if trial.imported else None
        photo = trial.photo if plan.scaling != "size" else None
        is_in_place = not plan.adds or bool(trial.fit and trial.fit.is_lined_up)
        self._split(bool(photo or (whole and not is_in_place)))
        self.result.handler = DragHandler()
        if whole and is_in_place:
            self._offer_frame(self.result, whole, plan.options.crop, made, is_shifted=not plan.adds)
        elif made:
            self.result.display(
                (0, 0, *made.size),
                lambda painter, viewport: paint_board(painter, viewport, made, self._theme),
            )
        else:
            self.result.clear("Nothing could be imported.")
        if photo:
            self.source.handler = self._marking = self._marking or Marking(
                self._theme, photo, self.marked.emit
            )
            self.source.display(self._marking.bounds, self._marking.paint_photo)
        elif whole and not is_in_place:
            self._offer_frame(self.source, whole, plan.options.crop)
        self.follow(plan)

    def _offer_frame(
        self,
        pane: Pane,
        whole: Board,
        crop: Bounds | None,
        made: Board | None = None,
        is_shifted: bool = False,
    ) -> None:
        """Paint `whole`, with `made` inside the frame. If `is_shifted`, its origin is the frame's."""

        def paint(painter: QPainter, viewport: Viewport) -> None:
            paint_board(painter, viewport, whole, self._theme)
            if crop and made:
                painter.setClipRect(viewport.rect_of(crop))
                if is_shifted:
                    viewport = replace(viewport, left=viewport.left - crop[0], top=viewport.top - crop[1])
                paint_board(painter, viewport, made, self._theme)

        left, top, right, bottom = crop or (0, 0, 0, 0)
        width, depth = whole.size
        pane.handler = self._cropping
        pane.display((min(left, 0), min(top, 0), max(right, width), max(bottom, depth)), paint)

    def _split(self, is_split: bool) -> None:
        for widget in (self.source, *self._headings):
            widget.setVisible(is_split)
        self._grid.setColumnStretch(0, 2 * is_split)
        self._grid.setColumnStretch(1, 1)
