"""Makes, changes and removes a map's own terrain types."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from deadground.editor.features.terrain_types.fields import NEW_TYPE, type_fields
from deadground.editor.features.terrain_types.picture import TrialPicture
from deadground.editor.features.terrain_types.trial import observers_for, trial_board
from deadground.editor.widgets.dialog import Dialog
from deadground.editor.widgets.form import Form
from deadground.editor.widgets.icons import painted_icon
from deadground.editor.widgets.inputs import ChoiceBox, TextInput
from deadground.editor.widgets.layouts import STRETCH, hbox, vbox
from deadground.editor.widgets.messages import caption
from deadground.errors import MapError
from deadground.limits import MAX_TERRAIN_TYPES
from deadground.model.board import Board
from deadground.model.edits.naming import free_name
from deadground.model.edits.types import kind_for, require_free_name, require_unused, with_own_types
from deadground.model.terrain.own_types import TypeDefinition
from deadground.model.terrain.types import TerrainType
from deadground.render.terrain.swatches import paint_swatch
from deadground.render.theme import load_theme
from deadground.rules.rulesets import rule_set
from deadground.text.words import spoken


class TerrainTypesDialog(Dialog):
    """It opens on the type of that `kind`, or with None on a new one. `board` is the map as it was left."""

    previews = True

    def __init__(self, parent: QWidget, board: Board, theme: str, kind: str | None) -> None:
        super().__init__(parent, "Terrain types")
        self.open_at_size(QSize(1000, 520))
        self.board = board
        self._theme = load_theme(theme, board)
        self._observer = "infantry"
        # Each type's id and definition. A new one has no id until the dialog is accepted.
        self._types: list[tuple[str | None, TypeDefinition]] = list(board.terrain_types.items())
        self.list = QListWidget()
        self.form = Form(self._apply)
        self.picture = TrialPicture(self._theme)
        self.list.setAccessibleName("This map's types")
        self.list.setIconSize(QSize(34, 18))
        self.list.setFixedWidth(160)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.form.setFixedWidth(340)
        self.observer = ChoiceBox("Observer", self._observe, letters=12)
        self.note = caption(wraps=True)
        looking = hbox(caption("Observer"), self.observer, STRETCH)
        trial = vbox(looking, (self.picture, 1), self.note)
        self.column.addLayout(hbox(self.list, vbox(self.form, STRETCH), (trial, 1), spacing=12), 1)
        add_new = partial(self._attempt, partial(self._add, NEW_TYPE, "New terrain"))
        self.add_button("New", add_new)
        self._of_one = (
            self.add_button("Duplicate", partial(self._attempt, self._duplicate)),
            self.add_button("Remove", partial(self._attempt, self._remove)),
        )
        self.list.currentRowChanged.connect(self._show)
        self._fill(0 if kind is None else list(board.terrain_types).index(kind))
        if kind is None:
            add_new()

    @property
    def _current(self) -> TypeDefinition:
        return self._types[self.list.currentRow()][1]

    @property
    def _names(self) -> list[str]:
        return [own.name or kind or "" for kind, own in self._types]

    def _swatch(self, terrain_type: TerrainType) -> QIcon:
        theme = self._theme
        return painted_icon(
            lambda painter, box: paint_swatch(painter, box, terrain_type, theme), lambda: None
        )

    def _fill(self, row: int) -> None:
        with QSignalBlocker(self.list):
            self.list.clear()
            for name, (_, own) in zip(self._names, self._types, strict=True):
                self.list.addItem(QListWidgetItem(self._swatch(own.as_type("")), name))
            self.list.setCurrentRow(min(row, len(self._types) - 1))
        self._show()

    def _show(self) -> None:
        for widget in (*self._of_one, self.observer):
            widget.setEnabled(bool(self._types))
        if not self._types:
            self.form.display([], [], self.board.scale)
            self.picture.hide()
            return
        own = self._current
        colour = partial(self._theme.terrain_colour, own.as_type(""))
        self.form.display(list(type_fields(own, self.board, colour)), [own], self.board.scale)
        if isinstance(patterns := self.form.inputs["Pattern"], ChoiceBox):
            patterns.setIconSize(QSize(34, 18))
            for row, (pattern, _) in enumerate(patterns.choices):
                patterns.setItemIcon(row, self._swatch(own.replace(pattern=pattern).as_type("")))
        observers = observers_for(own)
        self._observer = self._observer if self._observer in observers else observers[0]
        self.observer.offer([(word, spoken(word)) for word in observers])
        self.observer.display(self._observer)
        self.picture.display(trial_board(own, self.board, self._observer))
        self.picture.show()
        self.note.setText(
            f"Under the map's rules, {rule_set(self.board.rules).title}. Foot in the shade is hidden."
        )

    def _observe(self, word: str) -> None:
        self._observer = word
        self._show()

    def _apply(self, own: TypeDefinition) -> None:
        row = self.list.currentRow()
        kind, old = self._types[row]
        if own.name != old.name:
            require_free_name(own.name, self._names[:row] + self._names[row + 1 :])
        if kind and own.shape != old.shape:
            require_unused(self.board, kind, "change its shape")
        self._types[row] = kind, own
        self._fill(row)

    def _attempt(self, change: Callable[[], None]) -> None:
        try:
            self.form.finish()
            change()
        except MapError as error:
            self.form.error_label.say(error)

    def _add(self, own: TypeDefinition, name: str) -> None:
        if len(self._types) >= MAX_TERRAIN_TYPES:
            raise MapError(f"a map can have at most {MAX_TERRAIN_TYPES} terrain types of its own")
        self._types.append((None, own.replace(name=free_name(name, self._names))))
        self._fill(len(self._types))
        if isinstance(box := self.form.inputs["Name"], TextInput):
            box.setFocus()
            box.selectAll()

    def _duplicate(self) -> None:
        self._add(self._current, self._names[self.list.currentRow()])

    def _remove(self) -> None:
        row = self.list.currentRow()
        if kind := self._types[row][0]:
            require_unused(self.board, kind, "remove it")
        del self._types[row]
        self._fill(row)

    def accept(self) -> None:
        if not self.form.finish() and self.form.error_label.isVisible():
            return
        types = {kind: own for kind, own in self._types if kind}
        for kind, own in self._types:
            if kind is None:
                types[kind_for(own.name, (*types, *self.board.terrain_types))] = own
        try:
            self.board = with_own_types(self.board, types)
        except MapError as error:
            self.form.error_label.say(error)
        else:
            super().accept()
