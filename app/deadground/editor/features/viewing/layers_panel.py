"""Shows, hides and locks each kind of terrain, and shows or hides what is round the map."""

from collections.abc import Callable

from PySide6.QtWidgets import QCheckBox, QGridLayout, QSizePolicy, QToolButton, QWidget

from deadground.editor.document.view_state import UNITS
from deadground.editor.shell.panel import Panel
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.buttons import flat_button
from deadground.editor.widgets.icons import icon
from deadground.editor.widgets.messages import heading, menu_text, plain_tip
from deadground.model.terrain.layer_names import layer_name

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
    map_fields = frozenset({"terrain_types", "house_rules", "terrain", "grid_style", "backdrop"})

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._shows: list[tuple[QCheckBox | QToolButton, Callable[[], bool]]] = []
        self._names: dict[str, str] = {}
        self._extras: dict[str, str] = {}
        self._area = self.add_scrolling()

    def _build(self) -> None:
        self._shows.clear()
        content = QWidget()
        self._grid = QGridLayout(content)
        self._grid.setSpacing(0)
        for column in (0, 2):
            self._grid.setColumnStretch(column, 1)
        # A gap, so that a lock is plainly its own layer's.
        self._grid.setColumnMinimumWidth(1, 40)
        self._add_section("Round the map", [[self._shown(*layer)] for layer in self._extras.items()])
        self._add_section(
            "Units and terrain", [[self._shown(*layer), self._lock(*layer)] for layer in self._names.items()]
        )
        self._grid.setRowStretch(self._grid.rowCount(), 1)
        self._area.setWidget(content)

    def _add_section(self, title: str, entries: list[list[QWidget]]) -> None:
        """Two entries to a row."""
        top = self._grid.rowCount()
        label = heading(title)
        label.setContentsMargins(0, 6 * (top > 1), 0, 2)
        self._grid.addWidget(label, top, 0, 1, 4)
        for number, widgets in enumerate(entries):
            for place, widget in enumerate(widgets):
                self._grid.addWidget(
                    widget, top + 1 + number // 2, number % 2 * 2 + place, 1, 3 - len(widgets)
                )

    def _shown(self, layer: str, text: str) -> QWidget:
        box = QCheckBox(menu_text(text))
        box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        box.setAccessibleName(f"Show {text}")
        box.clicked.connect(lambda: self.view.switch("hidden", layer, not box.isChecked()))
        self._shows.append((box, lambda: layer not in self.view.options.hidden))
        return box

    def _lock(self, layer: str, text: str) -> QWidget:
        button: QToolButton = flat_button(
            f"Lock {text}",
            icon("lock-open-variant-outline", when_on="lock"),
            lambda: self.view.switch("locked", layer, button.isChecked()),
            plain_tip(f"Lock {text.lower()} against selecting and editing"),
        )
        button.setCheckable(True)
        self._shows.append((button, lambda: layer in self.view.options.locked))
        return button

    def refresh(self) -> None:
        board = self.document.board
        options = self.view.options
        # Only the kinds on the map, and any that the user has to be able to switch back.
        kinds = {layer_name(piece.kind) for piece in board.terrain} | options.hidden | options.locked
        types = {layer_name(kind): each for kind, each in board.types.items() if layer_name(kind) in kinds}
        names = {UNITS: "Units"} | {layer: each.name for layer, each in types.items()}
        has = {
            "grid": board.grid_style != "none",
            "backdrop": board.backdrop is not None,
            "levels": any(each.is_contour for each in types.values()),
        }
        extras = {layer: text for layer, text in _EXTRAS.items() if has.get(layer, True)}
        if (names, extras) != (self._names, self._extras):
            self._names = names
            self._extras = extras
            self._build()
        for widget, is_on in self._shows:
            widget.setChecked(is_on())
