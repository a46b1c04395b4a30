"""The players' windows, and what the referee has released to them."""

from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, Signal

from deadground.editor.shell.workbench import Workbench
from deadground.model.board import Board

if TYPE_CHECKING:
    from deadground.editor.features.turns.player_window import PlayerWindow


class Release(NamedTuple):
    """The game as it was when it was released, up to `turn`."""

    game: Board
    turn: int


class Players(QObject):
    """The windows follow the referee back through the turns, and forward as far as the one released."""

    changed = Signal()

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._bench = bench
        self._document = bench.document
        self.windows: dict[str, PlayerWindow] = {}
        self.released: Release | None = None
        bench.document.replaced.connect(self.close_all)
        bench.closed.connect(self.close_all)
        bench.view.rested.connect(self._follow)

    @property
    def are_behind(self) -> bool:
        """Whether the referee's map has anything that is not yet released."""
        if (released := self.released) is None:
            return False
        game = self._document.whole_game
        # Orders in hand show in no player's window.
        is_same = (
            game is released.game
            or game.replace(pending_orders=released.game.pending_orders) == released.game
        )
        return self._document.turn > released.turn or not is_same

    def open(self, side: str) -> None:
        """The first window to open is given the game as it is now."""
        from deadground.editor.features.turns.player_window import PlayerWindow

        if side not in self.windows:
            self.released = self.released or Release(self._document.whole_game, self._document.turn)
            window = self.windows[side] = PlayerWindow(side, self._document.committed.side(side).name)
            window.closed.connect(partial(self._forget, side))
            window.show_beside(self._bench, len(self.windows))
            self._follow()
            self._announce()
        self.windows[side].raise_()

    def release(self) -> None:
        self.released = Release(self._document.whole_game, self._document.turn)
        self._follow()
        self._announce()
        self._bench.say("Released. The players' windows now show this turn.")

    def _follow(self) -> None:
        if released := self.released:
            for window in self.windows.values():
                window.view.set(theme=self._bench.view.options.theme)
                window.show_game(released.game, min(self._document.turn, released.turn))

    def _forget(self, side: str) -> None:
        self.windows.pop(side, None)
        if not self.windows:
            self.released = None
        self._announce()

    def _announce(self) -> None:
        self._bench.menus.refresh()
        self.changed.emit()

    def close_all(self) -> None:
        for window in list(self.windows.values()):
            window.close()
