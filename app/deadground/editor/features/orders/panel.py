"""Each side's written orders for the next turn, their faults, and the button that plays them."""

import random
from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

from PySide6.QtGui import QPainter

from deadground.analysis.movement.trails import Trail, trails_on
from deadground.analysis.orders.reading import Fault, has_side_heading, read_orders
from deadground.analysis.orders.resolving import Resolved, resolved, with_last_turn_rolled
from deadground.editor.background.derived import Derived
from deadground.editor.document.sides import side_names
from deadground.editor.features.orders.ghosts import paint_last_turn
from deadground.editor.features.orders.sending import write_for_every_side
from deadground.editor.features.orders.side_box import SideBox
from deadground.editor.scene.items import Z
from deadground.editor.shell.panel import Panel
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.buttons import panel_button
from deadground.editor.widgets.layouts import fill, hbox
from deadground.editor.widgets.messages import caption, sentence
from deadground.errors import MapError, located
from deadground.formats.files import read_text
from deadground.limits import MAX_ORDER_BYTES
from deadground.model.board import Board
from deadground.model.turns.schedule import with_message
from deadground.model.turns.timeline import Timeline
from deadground.render.overlays.references import paint_references
from deadground.render.primitives.viewport import Viewport

_LEAST_HEIGHT = 180


class _Preview(NamedTuple):
    """The turn that the orders give, as far as they can be read. `faults` are by side."""

    turn: Resolved
    trails: list[Trail]
    faults: dict[str, list[Fault]]


def _preview(game: Board, texts: Mapping[str, str]) -> _Preview:
    read = {side: read_orders(game, text, side) for side, text in texts.items()}
    orders = [order for each in read.values() for order in each.orders]
    turn = resolved(game, orders)
    number = len(turn.game.turns)
    trails = trails_on(turn.game, number, Timeline.of(turn.game).board(number))
    return _Preview(turn, trails, {side: each.faults for side, each in read.items()})


class OrdersPanel(Panel):
    title = "Orders"
    place = "under"
    modes = ("Plan",)
    starts_open = False

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._preview = Derived[_Preview](self)
        self._preview.arrived.connect(self._fill)
        self._names: dict[str, str] = {}
        self.boxes: dict[str, SideBox] = {}
        # The game before the last turn resolved, and each side's orders and word, in case that is undone.
        self._played: tuple[Board, dict[str, tuple[str, str]]] | None = None
        self._sides = hbox(margins=0, spacing=10)
        self.note = caption(wraps=True)
        self.resolve = panel_button("Resolve the turn", bench.guarded(self._resolve))
        self.send = panel_button(
            "Write files…", bench.guarded(lambda: write_for_every_side(bench)), "For every side"
        )
        self._area = self.add_scrolling(hbox((self._sides, 1), margins=6))
        self._area.setMinimumHeight(_LEAST_HEIGHT)
        fill(self.column, hbox((self.note, 1), self.resolve, self.send, margins=(6, 0, 6, 6)))
        bench.canvas.add_layer(Z.LINES, self._paint)
        self.document.switched.connect(self._hide_from_sides)
        self.document.replaced.connect(self._clear)

    def _hide_from_sides(self) -> None:
        is_referee = self.document.side is None
        self._area.setVisible(is_referee)
        self.note.setVisible(is_referee)
        self.send.setEnabled(is_referee)
        self.resolve.setEnabled(False)

    def _restore(self, typed: Mapping[str, tuple[str, str]]) -> None:
        self._played = None
        for side, (orders, word) in typed.items():
            self.boxes[side].orders.setPlainText(orders)
            self.boxes[side].word.setText(word)

    def _clear(self) -> None:
        self._played = None
        for box in self.boxes.values():
            box.orders.clear()
            box.word.clear()

    def set_on_top(self, is_on_top: bool) -> None:
        super().set_on_top(is_on_top)
        self.bench.canvas.redraw()

    def _offer_boxes(self) -> None:
        """One for each side. What has been typed stays while its side does."""
        names = side_names(self.document.timeline.board(self.document.last_turn))
        if names == self._names:
            return
        self._names = names
        old = self.boxes
        self.boxes = {side: SideBox(name) for side, name in names.items()}
        for side, box in self.boxes.items():
            if side in old:
                box.orders.setPlainText(old[side].orders.toPlainText())
                box.word.setText(old[side].word.text())
            box.changed.connect(self._follow_typing)
            self._sides.addWidget(box, 1)
        for box in old.values():
            box.hide()
            box.deleteLater()

    def _follow_typing(self) -> None:
        """Orders are given on the last turn, so that is where their ghosts show."""
        if self.document.side is None and any(box.orders.toPlainText() for box in self.boxes.values()):
            self.document.show_turn(self.document.last_turn)
        self.catch_up()

    def refresh(self) -> None:
        if self.document.side is not None:
            return
        self._offer_boxes()
        game = self.document.game
        if self._played and self._played[0] is game:
            self._restore(self._played[1])
        texts = {side: box.orders.toPlainText() for side, box in self.boxes.items()}
        self.resolve.setText(f"Resolve turn {len(game.turns) + 1}")
        self._preview.ask((game, texts), lambda _: _preview(game, texts))
        self._fill()

    def _fill(self) -> None:
        preview = self._preview.value
        self.resolve.setEnabled(bool(preview and not any(preview.faults.values())))
        if preview:
            for side, box in self.boxes.items():
                box.show_faults(preview.faults[side])
            self.note.setText(" ".join(preview.turn.notes))
        elif self._preview.error:
            self.note.setText(sentence(self._preview.error))
        self.bench.canvas.redraw()

    def _paint(self, painter: QPainter, viewport: Viewport) -> None:
        preview = self._preview.value
        if self.is_on_top and self.document.side is None:
            paint_references(painter, viewport, self.view.board, self.view.theme)
        if self.is_on_top and preview and len(preview.turn.game.turns) == self.document.turn + 1:
            paint_last_turn(painter, viewport, preview.turn.game, preview.trails, self.view.theme)

    def _resolve(self) -> None:
        if not (preview := self._preview.value):
            return
        game = preview.turn.game
        turn = len(game.turns)
        for side, box in self.boxes.items():
            game = with_message(game, turn, side, box.word.text())
        before = self.document.game
        typed = {side: (box.orders.toPlainText(), box.word.text()) for side, box in self.boxes.items()}
        self.view.commit_game("Resolve turn", lambda _: with_last_turn_rolled(game, random.Random()), turn)
        self._clear()
        self._played = before, typed
        self.bench.say(" ".join((f"Turn {turn} is played.", *preview.turn.notes)))

    def take_file(self, path: Path) -> bool:
        """A text with a side's heading goes into that side's box."""
        if self.document.side is not None or path.suffix.lower() not in (".txt", ".md"):
            return False
        with located(path):
            text = read_text(path)
            if not has_side_heading(text[:MAX_ORDER_BYTES]):
                return False
            side, _, faults = read_orders(self.document.game, text)
            if side is None:
                raise MapError(str(faults[0]))
        self.bench.show_panel(self.title)
        self._offer_boxes()
        self.boxes[side].orders.setPlainText(text)
        return True
