"""Rows and columns of widgets, declared in the order in which they appear."""

from typing import Final, Literal, TypeVar

from PySide6.QtWidgets import QBoxLayout, QFrame, QHBoxLayout, QLayout, QScrollArea, QVBoxLayout, QWidget

# Empty room that grows.
STRETCH: Final = "stretch"

# A widget or a layout, alone or with its stretch factor; a gap in pixels; or `STRETCH`.
Item = QWidget | QLayout | tuple[QWidget | QLayout, int] | int | Literal["stretch"]
# In pixels: all round, or left, top, right and bottom. With None, the style's own.
Margins = int | tuple[int, int, int, int] | None
Box = TypeVar("Box", bound=QBoxLayout)


def fill(box: Box, *items: Item, margins: Margins = None, spacing: int | None = None) -> Box:
    if margins is not None:
        box.setContentsMargins(*(margins,) * 4 if isinstance(margins, int) else margins)
    if spacing is not None:
        box.setSpacing(spacing)
    for item in items:
        part, stretch = item if isinstance(item, tuple) else (item, 0)
        if isinstance(part, QWidget):
            box.addWidget(part, stretch)
        elif isinstance(part, QLayout):
            box.addLayout(part, stretch)
        elif isinstance(part, int):
            box.addSpacing(part)
        else:
            box.addStretch()
    return box


def hbox(*items: Item, margins: Margins = None, spacing: int | None = None) -> QHBoxLayout:
    return fill(QHBoxLayout(), *items, margins=margins, spacing=spacing)


def vbox(*items: Item, margins: Margins = None, spacing: int | None = None) -> QVBoxLayout:
    return fill(QVBoxLayout(), *items, margins=margins, spacing=spacing)


def container(layout: QLayout) -> QWidget:
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scroll_area(layout: QLayout | None = None) -> QScrollArea:
    """It has no frame, so it looks like part of what holds it."""
    area = QScrollArea(widgetResizable=True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    if layout is not None:
        area.setWidget(container(layout))
    return area
