"""Each side's written orders for the next turn, their faults, and the button that plays them."""

import random
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtGui import QPainter

from deadground.analysis.knowledge.log import ContactLog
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
from deadground.model.scenario.pending_orders import Pending
from deadground.model.turns.schedule import with_message, with_pending
from deadground.model.turns.timeline import Timeline
from deadground.render.overlays.references import paint_references
from deadground.render.primitives.viewport import Viewport

_LEAST_HEIGHT = 180


class _Preview(NamedTuple):
    """The turn that the orders give, as far as they can be read. `faults` are by side."""

    turn: Resolved
    trails: list[Trail]
    faults: dict[str, list[Fault]]


def _preview(log: ContactLog, texts: Mapping[str, str]) -> _Preview:
    game = log.game
    read = {side: read_orders(game, text, side, log) for side, text in texts.items()}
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
        # The turn last resolved, and its notes, which stay while the referee judges the firing.
        self._played: tuple[int, list[str]] | None = None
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
        self.document.replaced.connect(self._forget_played)

    def _hide_from_sides(self) -> None:
        for widget in (self._area, self.resolve, self.send):
            widget.setVisible(self.document.side is None)
        self.note.setText("" if self.document.side is None else "The orders are the referee's.")
        self.resolve.setEnabled(False)

    def _forget_played(self) -> None:
        self._played = None

    def open(self) -> None:
        """Orders are given on the last turn, so that is where their ghosts show."""
        self.document.show_turn(self.document.last_turn)
        self.bench.show_panel(self.title)

    def set_on_top(self, is_on_top: bool) -> None:
        super().set_on_top(is_on_top)
        self.bench.canvas.redraw()

    def _offer_boxes(self) -> None:
        names = side_names(self.document.timeline.board(self.document.last_turn))
        if names == self._names:
            return
        self._names = names
        for box in self.boxes.values():
            box.hide()
            box.deleteLater()
        self.boxes = {side: SideBox(name) for side, name in names.items()}
        for side, box in self.boxes.items():
            box.edited.connect(self.bench.guarded(partial(self._follow_typing, side)))
            self.bench.finishing_typing.connect(box.finish)
            self._sides.addWidget(box, 1)

    def _follow_typing(self, side: str) -> None:
        self._keep(side, self.boxes[side].typed)

    def _keep(self, side: str, pending: Pending) -> None:
        """In the game, so that they are saved, recovered and undone with it."""
        edit = partial(with_pending, side=side, pending=pending)
        self.view.commit_game("Write orders", edit, self.document.last_turn, run=("orders", side))

    def refresh(self) -> None:
        if self.document.side is not None:
            return
        self._offer_boxes()
        game = self.document.game
        pending = {side: game.pending_orders.get(side, Pending()) for side in self.boxes}
        for side, box in self.boxes.items():
            box.display(pending[side])
        texts = {side: one.text for side, one in pending.items()}
        self.resolve.setText(f"Resolve turn {len(game.turns) + 1}")
        game = game.replace(pending_orders={}) if game.pending_orders else game
        self._preview.ask((game, texts), lambda job: _preview(ContactLog(game, job.cache), texts))
        self._fill()

    def _fill(self) -> None:
        preview = self._preview.value
        self.resolve.setEnabled(bool(preview and not any(preview.faults.values())))
        if preview:
            for side, box in self.boxes.items():
                box.show_faults(preview.faults[side])
            self.note.setText(self._of_last_turn() or " ".join(preview.turn.notes))
        elif self._preview.error:
            self.note.setText(sentence(self._preview.error))
        self.bench.canvas.redraw()

    def _of_last_turn(self) -> str:
        """Until orders for the next come in."""
        turn, notes = self._played or (0, [])
        is_news = notes and turn == self.document.last_turn and not self.document.game.pending_orders
        return " ".join((f"Turn {turn}:", *notes)) if is_news else ""

    def _paint(self, painter: QPainter, viewport: Viewport) -> None:
        preview = self._preview.value
        if self.is_on_top and self.document.side is None:
            paint_references(painter, viewport, self.view.board, self.view.theme)
        if self.is_on_top and preview and len(preview.turn.game.turns) == self.document.turn + 1:
            paint_last_turn(painter, viewport, preview.turn.game, preview.trails, self.view.theme)

    def _resolve(self) -> None:
        self.bench.finish_typing()
        if not (preview := self._preview.value):
            return
        game = preview.turn.game
        turn = len(game.turns)
        for side, pending in self.document.game.pending_orders.items():
            game = with_message(game, turn, side, pending.message)
        self._played = turn, preview.turn.notes
        self.view.commit_game("Resolve turn", lambda _: with_last_turn_rolled(game, random.Random()), turn)
        self.bench.say(f"Turn {turn} is played. Delete its losses, and then write the files.")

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
            pending = self.document.game.pending_orders.get(side, Pending())
            self._keep(side, pending.checked(text=text))
        self.open()
        return True
