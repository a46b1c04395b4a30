"""A transparent image of a layer, repainted only when its inputs change."""

from collections.abc import Callable, Sequence
from functools import reduce

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QPainter, QRegion

from deadground.editor.scene.canvas import Canvas
from deadground.editor.scene.layers.layer_picture import LayerPicture
from deadground.render.primitives.pens import borrowed


class Same:
    """Equal only to a wrapper of the very same object, for values too large to compare."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Same) and other.value is self.value


class CachedPicture:
    def __init__(self, canvas: Canvas) -> None:
        self._canvas = canvas
        self._kept: tuple[object, LayerPicture, QRegion] | None = None

    def show(
        self, painter: QPainter, subject: object, paint: Callable[[QPainter], Sequence[QRectF] | None]
    ) -> None:
        """`subject` is all that the picture depends on. `paint` may say which parts it has painted."""
        viewport, ratio = self._canvas.map_viewport, self._canvas.devicePixelRatioF()
        if not self._kept or self._kept[0] != (subject, ratio):
            # The old image goes first, so that the new one can take its memory.
            self._kept = None
            picture = LayerPicture(viewport, ratio)
            with QPainter(picture.image) as on_image:
                parts = paint(on_image)
            boxes = (part.toAlignedRect() for part in ([viewport.rect] if parts is None else parts))
            self._kept = (subject, ratio), picture, reduce(QRegion.united, map(QRegion, boxes), QRegion())
        _, picture, inked = self._kept
        # Qt blends through a single rectangle far faster than through a region of several.
        for box in inked:  # type: ignore[attr-defined]
            with borrowed(painter):
                painter.setClipRect(box, Qt.ClipOperation.IntersectClip)
                picture.show(painter, viewport)
