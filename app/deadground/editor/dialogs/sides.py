"""Names and colours of the sides."""

from functools import partial

from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QColorDialog, QGridLayout, QLineEdit, QPushButton, QWidget

from deadground.editor.dialogs.base import Dialog
from deadground.editor.panels.fields import side_choices
from deadground.model.board import Board, IdMaker
from deadground.model.limits import MAX_TEXT
from deadground.model.sides import Side
from deadground.render.theme import DEFAULT_THEME, load_theme

_NEW_SIDES = ("blue", "red", "green", "purple", "yellow", "grey")


class SidesDialog(Dialog):
    def __init__(self, parent: QWidget, board: Board) -> None:
        super().__init__(parent, "Sides")
        self.setMinimumWidth(360)
        self._board = board
        self.sides: list[Side] = []
        self._grid = QGridLayout()
        self.column.addLayout(self._grid)
        self.column.addStretch()
        declared = {side.id: side for side in board.sides}
        for name, _ in side_choices(board):
            self._add(declared.get(name) or Side(id=name))
        self.add_button("Add a side").clicked.connect(self._add_new)

    def _add_new(self) -> None:
        taken = [side.id for side in self.sides]
        self._add(
            Side(id=next((name for name in _NEW_SIDES if name not in taken), IdMaker(taken).claim("side-1")))
        )

    def _add(self, side: Side) -> None:
        row, usual = len(self.sides), self._board.but(sides=()).side(side.id).name
        self.sides.append(side)
        name = QLineEdit(side.name, placeholderText=usual, maxLength=MAX_TEXT)
        name.setAccessibleName(f"Name of {usual}")
        name.textEdited.connect(partial(self._rename, row))
        colour = QPushButton("Colour…", autoDefault=False)
        colour.setAccessibleName(f"Colour of {usual}")
        colour.clicked.connect(partial(self._pick, row, colour))
        self._show_colour(row, colour)
        self._grid.addWidget(name, row, 0)
        self._grid.addWidget(colour, row, 1)

    def _colour(self, row: int) -> QColor:
        return load_theme(DEFAULT_THEME).side_colour(
            self._board.but(sides=tuple(self.sides)), self.sides[row].id
        )

    def _show_colour(self, row: int, button: QPushButton) -> None:
        swatch = QPixmap(32, 32)
        swatch.fill(self._colour(row))
        button.setIcon(QIcon(swatch))

    def _rename(self, row: int, name: str) -> None:
        self.sides[row] = self.sides[row].but(name=name.strip())

    def _pick(self, row: int, button: QPushButton) -> None:
        colour = QColorDialog.getColor(self._colour(row), self, "Colour")
        if colour.isValid():
            self.sides[row] = self.sides[row].but(colour=colour.name())
            self._show_colour(row, button)
