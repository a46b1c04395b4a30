"""Marks on a photo: two points a known distance apart, or the table's four corners."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPolygonF

from deadground.editor.features.importing.pane import Drag, DragHandler
from deadground.model.geometry import Bounds
from deadground.model.records import Point
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.text import draw_label
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme

# In the pane's pixels.
_MARK_RADIUS = 9
_LOUPE_RADIUS = 58
_LOUPE_POWER = 5


class Marking(DragHandler):
    """A click adds a mark until there are `wanted`, and any can be dragged. They are in photo pixels."""

    def __init__(
        self,
        theme: Theme,
        photo: tuple[bytes, tuple[int, int]],
        chosen: Callable[[tuple[Point, ...]], None],
    ) -> None:
        self.marks: list[Point] = []
        self.wanted = 0
        self.bounds: Bounds = (0, 0, *photo[1])
        self._image = QImage.fromData(photo[0])
        self._theme = theme
        self._chosen = chosen
        self._held: int | None = None

    def show(self, marks: tuple[Point, ...], wanted: int) -> None:
        if self._held is None:
            self.marks = list(marks)
            self.wanted = wanted

    def _mark_at(self, viewport: Viewport, pos: QPointF) -> int | None:
        gaps = [(viewport.to_view(mark) - pos).manhattanLength() for mark in self.marks]
        return gaps.index(min(gaps)) if gaps and min(gaps) <= 1.6 * _MARK_RADIUS else None

    def cursor(self, viewport: Viewport, pos: QPointF) -> Qt.CursorShape:
        if self._mark_at(viewport, pos) is not None or len(self.marks) < self.wanted:
            return Qt.CursorShape.CrossCursor
        return super().cursor(viewport, pos)

    def grab(self, viewport: Viewport, pos: QPointF) -> Drag | None:
        index = self._mark_at(viewport, pos)
        if index is None:
            if len(self.marks) >= self.wanted:
                return None
            index = len(self.marks)
            self.marks.append(viewport.to_map(pos))
        self._held = index
        grip = viewport.to_view(self.marks[index]) - pos

        def drag(pos: QPointF) -> None:
            self.marks[index] = viewport.to_map(pos + grip)

        return drag

    def release(self) -> None:
        self._held = None
        self._chosen(tuple(self.marks))

    def paint_photo(self, painter: QPainter, viewport: Viewport) -> None:
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(viewport.rect_of(self.bounds), self._image)

    def paint(self, painter: QPainter, viewport: Viewport, pointer: QPointF | None) -> None:
        points = [viewport.to_view(mark) for mark in self.marks]
        path = QPainterPath()
        path.addPolygon(QPolygonF(points + points[:1] if len(points) == 4 else points))
        for point in points:
            path.addEllipse(point, _MARK_RADIUS, _MARK_RADIUS)
        self._stroke(painter, path)
        for number, point in enumerate(points, start=1):
            text = "Top left" if number == 1 and self.wanted == 4 else str(number)
            draw_label(painter, viewport, self._theme, point - QPointF(0, 22), text, bold=True)
        if self._held is not None:
            self._paint_loupe(painter, viewport, points[self._held])
        elif pointer is not None and len(points) < self.wanted:
            self._paint_loupe(painter, viewport, pointer)

    def _stroke(self, painter: QPainter, path: QPainterPath) -> None:
        painter.strokePath(path, pen(self._theme.colour("map.halo"), 3.4))
        painter.strokePath(path, pen(self._theme.colour("overlay.selection"), 1.5))

    def _paint_loupe(self, painter: QPainter, viewport: Viewport, at: QPointF) -> None:
        reach = _LOUPE_RADIUS + 14
        centre = at + QPointF(
            reach if at.x() + 2 * reach < viewport.width else -reach, -reach if at.y() > 2 * reach else reach
        )
        glass = QPainterPath()
        glass.addEllipse(centre, _LOUPE_RADIUS, _LOUPE_RADIUS)
        photo = viewport.rect_of(self.bounds)
        with saved_state(painter):
            painter.setClipPath(glass)
            painter.fillPath(glass, self._theme.colour("map.surround"))
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            corner = centre + (photo.topLeft() - at) * _LOUPE_POWER
            painter.drawImage(QRectF(corner, photo.size() * _LOUPE_POWER), self._image)
        for arm in (QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1), QPointF(0, -1)):
            glass.moveTo(centre + arm * 5)
            glass.lineTo(centre + arm * 18)
        self._stroke(painter, glass)
