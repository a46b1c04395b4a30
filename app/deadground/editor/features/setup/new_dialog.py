"""File > New: asks what is played, and sets the table up to suit."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QButtonGroup,
    QGridLayout,
    QHBoxLayout,
    QLayout,
    QRadioButton,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from deadground.editor.features.setup.table_dialog import NEW_BOARD_SIZE, TableDialog
from deadground.editor.widgets.fold import Fold
from deadground.editor.widgets.layouts import container, fill, vbox
from deadground.editor.widgets.messages import caption, heading
from deadground.model.board import Board
from deadground.rules.rulesets import rule_set, rule_set_ids


class Game(NamedTuple):
    """A kind of game, with its usual table and the unit that the Unit tool starts with."""

    about: str
    board: Board
    preset: str
    opens_house_rules: bool = False


GAMES = {
    "Tanks and battalions": Game("6 mm, across miles", Board(size=NEW_BOARD_SIZE), "Tank"),
    "15 mm companies": Game(
        "In farms and fields",
        Board(
            size=(900, 600),
            metres_per_inch=12.5,
            length_unit="inches",
            grid=75,
            # The models are 1:100, so 50 mm of a model house is one 5 m contour.
            house_rules={"ground": {"model_contour": 50}},
        ),
        "Tank",
    ),
    "28 mm squads": Game(
        "Model by model",
        Board(size=(90, 66), metres_per_inch=1.5, length_unit="inches", grid=9, rules="skirmish"),
        "Trooper",
    ),
    "Hexes": Game(
        "Painted hex by hex",
        # From the centre of 0101 to that of 3121.
        Board(size=(2598.08, 2000), grid_style="hex", rules="hexes"),
        "Tank",
    ),
    "My own rules": Game(
        "Copy in a spotting table",
        Board(size=NEW_BOARD_SIZE, rules="spotting"),
        "Tank",
        opens_house_rules=True,
    ),
}
_CARD_WIDTH = 158
_SETS_ACROSS = 2


class NewMapDialog(TableDialog):
    def __init__(self, parent: QWidget) -> None:
        self.game = next(iter(GAMES.values()))
        super().__init__(parent, "New map", self.game.board, folds=True)
        self._rules: dict[str, QRadioButton] = {}
        table = vbox(heading("The table"))
        while item := self.column.takeAt(0):
            table.addItem(item)
        self._more = Fold("More")
        sets = container(self._rule_sets())
        fill(self.column, heading("What do you play?"), self._games(), self._more, sets, 8, table)
        self._more.hold(sets)
        self._rules[self.table.rules].setChecked(True)
        if whole := self.layout():
            whole.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)

    def _games(self) -> QHBoxLayout:
        row = QHBoxLayout()
        group = QButtonGroup(self)
        for name, game in GAMES.items():
            card = QToolButton()
            card.setText(f"{name}\n{game.about}")
            card.setProperty("role", "card")
            card.setAccessibleName(name)
            card.setCheckable(True)
            card.setChecked(game is self.game)
            card.setMinimumWidth(_CARD_WIDTH)
            card.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
            card.clicked.connect(partial(self._play, game))
            group.addButton(card)
            row.addWidget(card, 1)
        return row

    def _rule_sets(self) -> QGridLayout:
        grid = QGridLayout()
        grid.setVerticalSpacing(0)
        grid.setContentsMargins(20, 0, 0, 0)
        for number, name in enumerate(rule_set_ids()):
            row, column = divmod(number, _SETS_ACROSS)
            rules = rule_set(name)
            button = self._rules[name] = QRadioButton(rules.title)
            button.setAccessibleDescription(rules.about)
            button.toggled.connect(partial(self._use_rules, name))
            grid.addWidget(button, 2 * row, column)
            grid.addWidget(about := caption(rules.about), 2 * row + 1, column, Qt.AlignmentFlag.AlignTop)
            about.setContentsMargins(21, 0, 0, 4)
        return grid

    def _play(self, game: Game) -> None:
        self.form.finish()
        self.game = game
        self.table = game.board.replace(name=self.table.name)
        self._rules[self.table.rules].setChecked(True)
        self._show()

    def _use_rules(self, name: str, is_chosen: bool) -> None:
        if is_chosen:
            self.table = self.table.replace(rules=name)
            self._more.set_note(f"{rule_set(name).title} rules")
            self._show()
