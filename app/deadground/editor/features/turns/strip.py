"""The turn strip under the map."""

from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolButton, QWidget

from deadground.editor.features.turns.controller import Turns
from deadground.editor.features.turns.players import Players
from deadground.editor.features.turns.scrubber import Scrubber
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.buttons import action_button, flat_button
from deadground.editor.widgets.inputs import TextInput
from deadground.editor.widgets.layouts import fill, hbox
from deadground.editor.widgets.messages import plain_label
from deadground.model.turns.timeline import turn_title

_IN_MENU = ("Insert a turn after this one", "Remove this turn", "Name this turn")
_STEPS = ("Previous turn", "Play the turns", "Next turn")
_NAME_WIDTHS = (70, 170)


class TurnStrip(QWidget):
    """On a map with no turns it only offers the first, in Plan mode. Otherwise it is in every mode.

    Install the commands of the Turns menu before calling `fill`.
    """

    def __init__(self, bench: Workbench, turns: Turns, players: Players) -> None:
        super().__init__()
        self._bench = bench
        self._document = bench.document
        self._turns = turns
        self._players = players
        self.setAccessibleName("Turn strip")
        self.scrubber = Scrubber(self._title_of)
        self._clock = plain_label()
        self.name = TextInput()
        self._buttons: dict[str, QToolButton] = {}
        self.scrubber.valueChanged.connect(turns.show)
        self.scrubber.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.scrubber.customContextMenuRequested.connect(self._offer_menu)
        self._clock.setAccessibleName("Time of this turn")
        self.name.setAccessibleName("Name of this turn")
        self.name.setMinimumWidth(_NAME_WIDTHS[0])
        self.name.setMaximumWidth(_NAME_WIDTHS[1])
        self.name.edited.connect(lambda text: bench.guarded(lambda: turns.rename(text))())
        # The turns must not shift under the pointer as one with no name goes by.
        keeps_room = self.name.sizePolicy()
        keeps_room.setRetainSizeWhenHidden(True)
        self.name.setSizePolicy(keeps_room)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def fill(self) -> None:
        row = hbox(*map(self._button, _STEPS), (self.scrubber, 100), margins=(4, 3, 6, 1), spacing=3)
        fill(row, self._button("Add a turn", "Add a turn"), 6, self._clock, 3, (self.name, 30))
        self.setLayout(row)
        row.addStretch(1)
        row.addWidget(self._routes_button())
        row.addWidget(self._button("Spotting dice", "Roll to spot"))
        for command in ("Reserves", "First contact", "Contact report", "Release to the players"):
            row.addWidget(self._button(command, "Release" * command.startswith("Release")))
        for signal in (self._bench.view.rested, self._bench.modes.changed, self._players.changed):
            signal.connect(self._refresh)
        self._refresh()

    def _button(self, command: str, text: str = "") -> QToolButton:
        self._buttons[command] = action_button(self._bench.commands[command], command, text)
        return self._buttons[command]

    def _routes_button(self) -> QToolButton:
        """Unlike the command, it also takes unselected units, since the last one routed is still selected."""
        name = "Turn routes into moves"
        tip = "A move a turn along every route that has no moves yet"
        picture = self._bench.commands[name].icon()
        button = self._buttons[name] = flat_button(
            name, picture, self._bench.guarded(self._follow_routes), tip
        )
        button.setText("Routes into moves")
        button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        return button

    def _follow_routes(self) -> None:
        self._bench.interrupt()
        self._turns.follow_routes(self._turns.with_idle_routes)

    def _title_of(self, turn: int) -> str:
        return turn_title(self._document.game, turn)

    def _offer_menu(self, at: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions([self._bench.commands[name] for name in _IN_MENU])
        menu.popup(self.scrubber.mapToGlobal(at))

    def _refresh(self) -> None:
        document = self._document
        buttons = self._buttons
        released = self._players.released
        turn = document.turn
        last = document.last_turn
        reserves = len(self._turns.reserves)
        self.setVisible(bool(last or released or reserves) or self._bench.modes.shows(["Plan"]))
        with QSignalBlocker(self.scrubber):
            self.scrubber.setRange(0, last)
            self.scrubber.setValue(turn)
        self.scrubber.fit()
        self.scrubber.released = released.turn if released else None
        self.scrubber.update()
        self._clock.setText(document.committed.conditions.time)
        has_name = bool(turn and document.side is None)
        self.name.display(document.game.turns[turn - 1].name if has_name else "", "Name this turn")
        self.name.setVisible(has_name)
        for widget in (self.scrubber, self._clock, *(buttons[name] for name in (*_STEPS, "Contact report"))):
            widget.setVisible(bool(last))
        styles = Qt.ToolButtonStyle
        buttons["Add a turn"].setToolButtonStyle(
            styles.ToolButtonIconOnly if last else styles.ToolButtonTextBesideIcon
        )
        buttons["Turn routes into moves"].setVisible(bool(self._turns.with_idle_routes))
        buttons["Spotting dice"].setVisible(
            bool(turn and document.side is None and document.context.spotting)
        )
        buttons["First contact"].setVisible(bool(last) and document.side is None)
        buttons["Reserves"].defaultAction().setIconText(f"{reserves} to come")
        buttons["Reserves"].setToolButtonStyle(styles.ToolButtonTextBesideIcon)
        buttons["Reserves"].setVisible(bool(reserves))
        buttons["Release to the players"].setVisible(released is not None)
