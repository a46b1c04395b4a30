"""One picture, described once for every format."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from deadground.analysis.progress import Progress, quietly, tracked
from deadground.render.fonts import lettered_in, noting_text
from deadground.render.primitives.pens import saved_state
from deadground.render.theme import Theme

MM_PER_INCH = 25.4
POINTS_PER_INCH = 72
# The size of a unit's label, in dots.
_LABEL = 12


def dot_for(label_pt: float) -> float:
    """The millimetres in a dot where labels are that many points."""
    return label_pt / _LABEL * MM_PER_INCH / POINTS_PER_INCH


Paint = Callable[[QPainter], object]


class PageLayer(NamedTuple):
    """`paint` works from the top-left corner of `box`, and is cut off at its edges if `is_clipped`."""

    name: str
    paint: Paint
    box: QRectF
    is_clipped: bool = False


@dataclass(frozen=True)
class Page:
    """Sizes are dots, which are painter units at ink 1; each is `dot_mm` on paper.

    `layers` is a function, so that a page that is only measured never places its labels.
    """

    width: float
    height: float
    dot_mm: float
    background: QColor | None
    layers: Callable[[], Iterable[PageLayer]]
    title: str = ""
    # The labels that found no room.
    left_out: Callable[[], Sequence[str]] = tuple
    # The text beyond ASCII that painting it has drawn: see `noting_text`.
    written: dict[str, str] = field(default_factory=dict, compare=False)
    # Its font, and whether it goes to a PDF or a printer without transparency.
    font: str | None = None
    is_flat: bool = False

    @property
    def size_mm(self) -> tuple[float, float]:
        return self.width * self.dot_mm, self.height * self.dot_mm

    def paint(self, painter: QPainter, progress: Progress = quietly) -> None:
        """Everything but the background."""
        with lettered_in(self.font):
            layers = list(self.layers())
        for layer in tracked(layers, progress):
            with saved_state(painter), noting_text(self.written), lettered_in(self.font):
                if layer.is_clipped:
                    painter.setClipRect(layer.box, Qt.ClipOperation.IntersectClip)
                painter.translate(layer.box.topLeft())
                layer.paint(painter)

    def styled(self, theme: Theme) -> Self:
        return replace(self, font=theme.font, is_flat=theme.monochrome)

    def mounted(self, width: float, height: float, at: QPointF) -> Self:
        """The same picture with its corner at `at` on a larger page."""

        def layers() -> Iterable[PageLayer]:
            return (layer._replace(box=layer.box.translated(at)) for layer in self.layers())

        return replace(self, width=width, height=height, layers=layers)
