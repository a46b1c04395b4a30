"""Adds, names, colours and removes sides, and gives them roles."""

from functools import partial

from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QColorDialog, QLineEdit, QPushButton, QVBoxLayout, QWidget

from deadground.editor.document.sides import members_of, with_every_side, without_side
from deadground.editor.widgets.dialog import Dialog
from deadground.editor.widgets.inputs import ChoiceBox
from deadground.editor.widgets.layouts import STRETCH, container, fill, hbox
from deadground.editor.widgets.messages import ErrorLabel, plain_label
from deadground.limits import MAX_TEXT
from deadground.model.board import Board
from deadground.model.forces.sides import Side
from deadground.model.forces.units import Unit
from deadground.model.ids import IdMaker
from deadground.render.theme import DEFAULT_THEME, load_theme
from deadground.text.lengths import counted

_NEW_SIDES = ("blue", "red", "green", "purple", "yellow", "grey")
_ROLES = ((None, "No role"), ("attacker", "Attacker"), ("defender", "Defender"))


class _ReassignDialog(Dialog):
    """`successor` is the side that takes over the units and zones of one that is removed, or None."""

    def __init__(self, parent: QWidget, board: Board, side: str) -> None:
        super().__init__(parent, "Remove a side")
        self.setMinimumWidth(360)
        members = members_of(board, side)
        units = sum(isinstance(thing, Unit) for thing in members)
        counts = ((units, "unit"), (len(members) - units, "zone"))
        owned = " and ".join(counted(*count) for count in counts if count[0])
        others = [
            (other.id, f"Give to {board.side(other.id).name}") for other in board.sides if other.id != side
        ]
        self.successor: str | None = others[0][0]
        choice = ChoiceBox("Its units and zones", partial(setattr, self, "successor"))
        choice.offer([*others, (None, "Delete")])
        choice.display(self.successor)
        fill(self.column, plain_label(f"This side has {owned}.", wraps=True), choice)


class SidesDialog(Dialog):
    """`board` is the map as edited, with every side declared."""

    def __init__(self, parent: QWidget, board: Board) -> None:
        super().__init__(parent, "Sides")
        self.setMinimumWidth(520)
        self.board = with_every_side(board)
        self._rows = QVBoxLayout()
        self._error_label = ErrorLabel()
        self._buttons: dict[str, tuple[QPushButton, QPushButton]] = {}
        fill(self.column, self._rows, self._error_label, STRETCH)
        for side in self.board.sides:
            self._add_row(side)
        self._refresh()
        self.add_button("Add a side", self._add)

    def _add_row(self, side: Side) -> None:
        usual = self.board.replace(sides=()).side(side.id).name
        name = QLineEdit(side.name, placeholderText=usual, maxLength=MAX_TEXT)
        name.setAccessibleName(f"Name of {usual}")
        name.textEdited.connect(lambda text: self._change(side.id, name=text.strip()))
        role = ChoiceBox(f"Role of {usual}", lambda role: self._change(side.id, role=role))
        role.offer(_ROLES)
        role.display(side.role)
        colour = QPushButton("Colour…", autoDefault=False)
        remove = QPushButton("Remove", autoDefault=False)
        row = container(hbox(name, role, colour, remove, margins=0))
        colour.setAccessibleName(f"Colour of {usual}")
        colour.clicked.connect(partial(self._pick_colour, side.id))
        remove.setAccessibleName(f"Remove {usual}")
        remove.clicked.connect(partial(self._remove, side.id, row))
        self._rows.addWidget(row)
        self._buttons[side.id] = colour, remove

    def _refresh(self) -> None:
        self._error_label.say(None)
        for side, (colour, remove) in self._buttons.items():
            swatch = QPixmap(32, 32)
            swatch.fill(self._colour(side))
            colour.setIcon(QIcon(swatch))
            remove.setEnabled(len(self._buttons) > 1)

    def _colour(self, side: str) -> QColor:
        return load_theme(DEFAULT_THEME).side_colour(self.board, side)

    def _add(self) -> None:
        taken = [word.casefold() for side in self.board.sides for word in (side.id, side.name)]
        side = Side(
            id=next((name for name in _NEW_SIDES if name not in taken), IdMaker(taken).claim("side-1"))
        )
        self.board = self.board.replace(sides=(*self.board.sides, side))
        self._add_row(side)
        self._refresh()

    def _change(self, side: str, **changes: str | None) -> None:
        sides = (each.replace(**changes) if each.id == side else each for each in self.board.sides)
        self.board = self.board.replace(sides=tuple(sides))
        self._refresh()

    def _pick_colour(self, side: str) -> None:
        colour = QColorDialog.getColor(self._colour(side), self, "Colour")
        if colour.isValid():
            self._change(side, colour=colour.name())

    def _remove(self, side: str, row: QWidget) -> None:
        successor = None
        if members_of(self.board, side):
            dialog = _ReassignDialog(self, self.board, side)
            if not dialog.ask():
                return
            successor = dialog.successor
        self.board = without_side(self.board, side, successor)
        del self._buttons[side]
        row.hide()
        row.deleteLater()
        self._refresh()

    def accept(self) -> None:
        names = [self.board.side(side.id).name for side in self.board.sides]
        folded = [name.casefold() for name in names]
        if twice := next((name for name in names if folded.count(name.casefold()) > 1), None):
            self._error_label.say(f"Two sides are called {twice}. Rename one, or remove one to join them.")
        else:
            super().accept()
