"""Images of layers, kept from one frame to the next."""

import math
import time
from collections.abc import Callable, Sequence
from functools import partial, reduce
from typing import Self, TypeVar

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QImage, QPainter, QRegion

from deadground.editor.background.derived import Derived
from deadground.editor.scene.canvas import Canvas
from deadground.render.primitives.viewport import Viewport

Picture = TypeVar("Picture", bound="LayerPicture")

# A picture that takes longer than this to paint is stretched, not painted, while the view moves.
QUICK_SECONDS = 0.03


class LayerPicture:
    """It starts transparent, or else filled with `ground`. A worker may make one."""

    def __init__(self, viewport: Viewport, ratio: float, ground: QColor | None = None) -> None:
        self.viewport = viewport
        self.seconds = 0.0
        # The parts that hold any ink, if that is little of it.
        self._inked: list[QRectF] | None = None
        pixels = QImage.Format.Format_ARGB32_Premultiplied if ground is None else QImage.Format.Format_RGB32
        self.image = QImage(math.ceil(viewport.width * ratio), math.ceil(viewport.height * ratio), pixels)
        self.image.setDevicePixelRatio(ratio)
        self.image.fill(0 if ground is None else ground)

    def painted(self, paint: Callable[[QPainter], Sequence[QRectF] | None]) -> Self:
        """`paint` may return the parts that it has painted, and then only those are ever shown."""
        started = time.thread_time()
        with QPainter(self.image) as painter:
            parts = paint(painter)
        if parts is not None:
            region = reduce(QRegion.united, (QRegion(part.toAlignedRect()) for part in parts), QRegion())
            self._inked = [QRectF(box) for box in region]  # type: ignore[attr-defined]
        self.seconds = time.thread_time() - started
        return self

    def show(self, painter: QPainter, viewport: Viewport) -> None:
        """For another viewport than its own, it is stretched to lie where it belongs on the map."""
        ratio = self.image.devicePixelRatio()
        if viewport == self.viewport and self._inked is not None and ratio.is_integer():
            for box in self._inked:
                painter.drawImage(
                    box.topLeft(), self.image, QRectF(box.topLeft() * ratio, box.size() * ratio)
                )
            return
        if viewport == self.viewport:
            painter.drawImage(QPointF(), self.image)
            return
        place = viewport.rect_of(self.viewport.bounds)
        shown = place.intersected(viewport.rect)
        if not shown.isEmpty():
            per_pixel = self.image.width() / place.width()
            source = QRectF((shown.topLeft() - place.topLeft()) * per_pixel, shown.size() * per_pixel)
            painter.drawImage(shown, self.image, source)


class CachedLayer(Derived[Picture]):
    """A layer's picture, made again only when its key changes. The last one stands in while that takes."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._canvas = canvas
        self.arrived.connect(canvas.redraw)

    def key_for(self, key: object) -> object:
        return self._canvas.map_viewport, self._canvas.devicePixelRatioF(), key

    def picture(
        self, key: object, make: Callable[[Viewport, float], Picture], *, is_large: bool = False
    ) -> Picture | None:
        """`make(viewport, pixel ratio)` runs at once, or on a worker if the layer `is_large`."""
        canvas = self._canvas
        if canvas.is_moving and self.latest and (is_large or self.latest.seconds > QUICK_SECONDS):
            self.expect(self.key_for(key))
        else:
            work = partial(make, canvas.map_viewport, canvas.devicePixelRatioF())
            self.ask(self.key_for(key), lambda _: work(), at_once=not is_large, patient=True)
        return self.latest


class PaintedLayer(CachedLayer[LayerPicture]):
    """For a layer that needs nothing but its image."""

    def show(
        self,
        painter: QPainter,
        key: object,
        paint: Callable[[QPainter, Viewport], Sequence[QRectF] | None],
        *,
        is_large: bool = False,
    ) -> None:
        def make(viewport: Viewport, ratio: float) -> LayerPicture:
            return LayerPicture(viewport, ratio).painted(lambda on_image: paint(on_image, viewport))

        if picture := self.picture(key, make, is_large=is_large):
            picture.show(painter, self._canvas.map_viewport)
