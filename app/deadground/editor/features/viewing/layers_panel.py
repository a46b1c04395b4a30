"""Shows, hides and locks each kind of terrain and each overlay."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QGridLayout, QToolButton, QWidget

from deadground.analysis.overlays.overlay import Layer
from deadground.editor.document.view_state import UNITS
from deadground.editor.shell.panel import Panel
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.icons import icon
from deadground.editor.widgets.messages import heading

_OVERLAYS: dict[Layer, str] = {
    "vision": "Vision arc",
    "dead-ground": "Dead ground",
    "sound": "Sound range",
    "sound-rings": "Sound in detail",
    "firing-arc": "Firing and turret arcs",
    "reveal": "Reveal distance",
    "dust": "Dust",
    "contacts": "Enemy badges",
    "routes": "Routes",
}
_EXTRAS = {
    "names": "Names",
    "levels": "Level numbers",
    "grid": "Grid",
    "backdrop": "Picture",
    "legend": "Legend",
    "scale": "Scale and north",
    "rulers": "Rulers",
}


class LayersPanel(Panel):
    title = "Layers"
    modes = ("Draw", "Diagram")
    map_fields = frozenset({"terrain_types", "house_rules"})

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._shows: list[tuple[QCheckBox | QToolButton, Callable[[], bool]]] = []
        self._names: dict[str, str] = {}
        self._area = self.add_scrolling(QWidget())

    def _build(self) -> None:
        self._shows.clear()
        content = QWidget()
        self._grid = QGridLayout(content)
        self._grid.setVerticalSpacing(0)
        self._add_section("Overlays", [self._overlay(layer, text) for layer, text in _OVERLAYS.items()])
        self._add_section(
            "Units and terrain", [[self._shown(*layer), self._lock(*layer)] for layer in self._names.items()]
        )
        self._add_section("Round the map", [[self._shown(*layer)] for layer in _EXTRAS.items()])
        self._grid.setRowStretch(self._grid.rowCount(), 1)
        self._area.setWidget(content)

    def _add_section(self, title: str, entries: list[list[QWidget]]) -> None:
        """Two entries to a row."""
        top, label = self._grid.rowCount(), heading(title)
        label.setContentsMargins(0, 6 * (top > 1), 0, 2)
        self._grid.addWidget(label, top, 0, 1, 4)
        for number, widgets in enumerate(entries):
            for place, widget in enumerate(widgets):
                self._grid.addWidget(
                    widget, top + 1 + number // 2, number % 2 * 2 + place, 1, 3 - len(widgets)
                )

    def _overlay(self, layer: Layer, text: str) -> list[QWidget]:
        box = QCheckBox(text)
        box.setAccessibleName(f"Show {text}")
        box.clicked.connect(lambda: self.view.switch("layers", layer, box.isChecked()))
        self._shows.append((box, lambda: layer in self.view.options.layers))
        return [box]

    def _shown(self, layer: str, text: str) -> QWidget:
        box = QCheckBox(text)
        box.setAccessibleName(f"Show {text}")
        box.clicked.connect(lambda: self.view.switch("hidden", layer, not box.isChecked()))
        self._shows.append((box, lambda: layer not in self.view.options.hidden))
        return box

    def _lock(self, layer: str, text: str) -> QWidget:
        button = QToolButton(autoRaise=True)
        button.setCheckable(True)
        button.setAccessibleName(f"Lock {text}")
        button.setToolTip(f"Lock {text.lower()} against selecting and editing")
        button.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        button.setIcon(icon("lock-open-variant-outline", when_on="lock"))
        button.clicked.connect(partial(self._set_locked, layer, button))
        self._shows.append((button, lambda: layer in self.view.options.locked))
        return button

    def _set_locked(self, layer: str, button: QToolButton) -> None:
        self.view.switch("locked", layer, button.isChecked())

    def refresh(self) -> None:
        names = {UNITS: "Units"} | {kind: each.name for kind, each in self.document.board.types.items()}
        if names != self._names:
            self._names = names
            self._build()
        for widget, is_on in self._shows:
            widget.setChecked(is_on())
