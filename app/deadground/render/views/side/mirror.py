"""A side view is laid out with its observer on the left, and may then be turned about to match a plan."""

from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QTransform

from deadground.render.views.base import Billboard


class Mirror(NamedTuple):
    """Swaps `left` and `right` if it `is_on`. The same call leads from the layout to the picture and back."""

    left: float
    right: float
    is_on: bool

    @property
    def transform(self) -> QTransform:
        return QTransform(-1, 0, 0, 1, self.left + self.right, 0) if self.is_on else QTransform()

    def x(self, x: float) -> float:
        return self.left + self.right - x if self.is_on else x

    def point(self, at: QPointF) -> QPointF:
        return QPointF(self.x(at.x()), at.y())

    def box(self, box: QRectF) -> QRectF:
        return self.transform.mapRect(box)

    def model(self, model: Billboard) -> Billboard:
        if not self.is_on:
            return model
        pose = model.pose._replace(hull=-model.pose.hull % 360, turret=-model.pose.turret % 360)
        return model._replace(pose=pose, foot=self.point(model.foot))
