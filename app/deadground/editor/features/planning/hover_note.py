"""Says why the point under the pointer is seen or not."""

import math
from collections.abc import Sequence
from itertools import product

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

from deadground.analysis.overlays.builder import unit_at, units_shaded_for
from deadground.editor.background.derived import Derived
from deadground.editor.background.timers import single_shot
from deadground.editor.scene.layers.furniture import RULER_WIDTH
from deadground.editor.scene.picking import spot_at
from deadground.editor.shell.workbench import Workbench
from deadground.model.forces.units import Unit
from deadground.render.primitives.text import map_font
from deadground.rules.context import RulesContext
from deadground.rules.verdict import in_brief
from deadground.rules.visibility import judge

_REST_MS = 40
_WIDEST = 520
_INSET = RULER_WIDTH + 10


def _answer(context: RulesContext, observers: Sequence[Unit], targets: Sequence[Unit]) -> str:
    """For the nearest pair in sight, or else the nearest of all."""
    pairs = sorted(product(observers, targets), key=lambda pair: math.dist(pair[0].at, pair[1].at))
    observer, target = next(
        (pair for pair in pairs if judge(context, pair[0], pair[1:], explain=False)[0].seen), pairs[0]
    )
    return in_brief(judge(context, observer, [target])[0])


def _explained(context: RulesContext, observers: Sequence[Unit], target: Unit) -> str:
    """Over an enemy, it also says whether he sees them. A unit that is only imagined there says so."""
    lines = [_answer(context, observers, [target])]
    real = context.board.units.find(target.id)
    if real == target and target.side != observers[0].side:
        lines.append(_answer(context, [target], observers))
    elif real and real.at != target.at:
        lines.insert(0, f"If {real.label} stood here:")
    return "\n".join(line.removeprefix("Yes. ").removeprefix("No. ") for line in lines)


class HoverNote(QLabel):
    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench.canvas, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setAccessibleName("Under the pointer")
        self._bench = bench
        self._words = Derived[str](self)
        self._words.arrived.connect(self._show)
        bench.document.switched.connect(self.hide)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setStyleSheet(
            "background: rgba(40, 38, 34, 225); color: #fdfbf3; border-radius: 4px; padding: 4px 7px"
        )
        self.setFont(map_font(bench.canvas.map_viewport, 12))
        self.hide()
        self._timer = single_shot(self, _REST_MS, self._ask)
        for signal in (bench.canvas.moved, bench.canvas.pointer_left, bench.view.changed):
            signal.connect(self._soon)

    def _forget(self) -> None:
        self._words.clear()
        self.hide()

    def _soon(self) -> None:
        if not self._timer.isActive():
            self._timer.start()

    def _question(self) -> tuple[list[Unit], Unit | None]:
        """Who looks, and at what, with the pointer where it is."""
        view = self._bench.view
        toolbox = self._bench.toolbox
        pointer = toolbox.pointer
        board = view.board
        focus = view.options.focus
        if (
            not pointer
            or view.options.heat
            or toolbox.tool.has_notes
            or toolbox.tool.is_busy
            or focus in ("positions", "threat", "danger", "crossfire")
        ):
            return [], None
        if not all(0 <= at <= side for at, side in zip(pointer.at, board.size, strict=True)):
            return [], None
        spot = spot_at(self._bench.canvas, pointer.at)
        if focus != "exposure" or not view.watched:
            return units_shaded_for(board, view.request), unit_at(board, spot, view.target)
        unit = view.watched[0]
        enemies = list(board.enemies_of(unit.side))
        if isinstance(spot, str):
            # On its own symbol it is judged where it stands, and it cannot stand on another's.
            return enemies, unit if spot == unit.id else None
        return enemies, unit.replace(at=spot)

    def _ask(self) -> None:
        observers, target = self._question()
        if not observers or not target or target in observers:
            self._forget()
            return
        board = self._bench.view.board
        self._words.ask(
            (board, observers, target), lambda _: _explained(RulesContext(board), observers, target)
        )

    def _show(self) -> None:
        if not (text := self._words.value):
            return
        self.setText(text)
        longest = max(self.fontMetrics().horizontalAdvance(line) for line in text.splitlines())
        width = min(longest + 30, _WIDEST, self._bench.canvas.width() - 90)
        self.resize(width, self.heightForWidth(width))
        self.move(_INSET, _INSET)
        pointer = self._bench.toolbox.pointer
        if pointer and self.geometry().adjusted(0, 0, _INSET, _INSET).contains(pointer.pos.toPoint()):
            self.move(
                self._bench.canvas.width() - width - _INSET,
                self._bench.canvas.height() - self.height() - _INSET,
            )
        self.show()
