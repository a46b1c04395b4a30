"""The selected unit's searchlight: a handle to swing it, whom it finds, and who sees its bearer."""

from itertools import compress

from PySide6.QtCore import QPointF, QSizeF
from PySide6.QtGui import QPainter

from deadground.analysis.knowledge.contacts import looking_in
from deadground.editor.background.derived import Derived
from deadground.editor.scene.canvas import Pointer
from deadground.editor.scene.handles import Handle
from deadground.editor.scene.items import Z
from deadground.editor.scene.snapping import stepped
from deadground.editor.shell.base_tool import Selectable
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.base import EditDrag
from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.model.geometry import bearing_to, towards
from deadground.render.labels.placer import box_beside
from deadground.render.primitives.pens import pen
from deadground.render.primitives.shapes import disc
from deadground.render.primitives.text import draw_label, label_size
from deadground.render.primitives.viewport import Viewport
from deadground.render.units.extents import unit_box
from deadground.rules.context import RulesContext
from deadground.text.words import some_of

# In pixels: the handle lies clear of the unit's own, and within reach at any zoom.
_HANDLE_OUT = 130
_RING_GAP = 5
_LABEL_GAPS = (12, 30, 50)
_MOST_NAMED = 3


class _Swing(EditDrag):
    """A drag swings the light and puts it on. A click switches it."""

    label = "Swing searchlight"

    def __init__(self, bench: Workbench, start: Pointer) -> None:
        super().__init__(bench, start)
        self._unit = bench.view.selected_units[0]

    def edited(self, board: Board, pointer: Pointer) -> Board:
        bearing = stepped(bearing_to(self._unit.at, pointer.at), pointer)
        return board.replacing([self._unit.with_light(True).replace(turret=bearing)])

    def click(self, pointer: Pointer) -> None:
        unit = self._unit.with_light(not self._unit.is_shining)
        label = f"Switch searchlight {'on' if unit.is_shining else 'off'}"
        self.view.commit(label, self.bench.document.committed.replacing([unit]))


def _watchers(context: RulesContext, bearer: Unit) -> list[Unit]:
    return [pair.observer for pair in looking_in(context, bearer) if pair.verdict.seen]


class SearchlightHandle(Selectable):
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._view = bench.view
        self._watchers = Derived[list[Unit]](bench)
        self._watchers.arrived.connect(bench.canvas.redraw)
        bench.canvas.add_layer(Z.LINES, self._paint_rings)
        bench.canvas.add_layer(Z.VERDICT, self._paint_label)

    @property
    def _bearer(self) -> Unit | None:
        units = self._view.selected_units
        return units[0] if len(self._view.selection) == len(units) == 1 and units[0].searchlight else None

    def _handle_at(self, bearer: Unit, viewport: Viewport) -> QPointF:
        return viewport.to_view(towards(bearer.at, bearer.turret_bearing, _HANDLE_OUT / viewport.scale))

    def handles(self, viewport: Viewport) -> list[Handle]:
        if not (bearer := self._bearer):
            return []
        hint = f"Drag to swing the searchlight. Click to switch it {'off' if bearer.is_shining else 'on'}."
        stem = viewport.to_view(towards(bearer.at, bearer.turret_bearing, _HANDLE_OUT / 1.8 / viewport.scale))
        return [Handle(self._handle_at(bearer, viewport), "diamond", hint, _Swing, stem, bearer.is_shining)]

    def found(self, bearer: Unit) -> list[Unit]:
        """The enemies in its light."""
        context = self._bench.document.context
        [beam] = (beam for beam in context.lighting.beams if beam.lamp.source.id == bearer.id)
        enemies = context.board.enemies_of(bearer.side)
        return list(compress(enemies, beam.lights_units(enemies)))

    def lines(self, bearer: Unit) -> list[str]:
        context = self._bench.document.context
        board = context.board
        # Which way it points has no bearing on who sees it, so a swing asks only once.
        others = [unit for unit in board.units if unit is not bearer]
        key = board.replace(units=others), bearer.replace(turret=None)
        self._watchers.ask(key, lambda _: _watchers(context, bearer))

        def named(units: list[Unit]) -> str:
            return some_of(list(dict.fromkeys(map(board.label_in_play, units))), _MOST_NAMED) or "nobody"

        watchers = self._watchers.value
        return [
            f"Finds {named(self.found(bearer))}",
            f"Seen by {'…' if watchers is None else named(watchers)}",
        ]

    def _paint_rings(self, painter: QPainter, viewport: Viewport) -> None:
        bearer = self._bearer
        if not (bearer and bearer.is_shining):
            return
        theme = self._view.theme
        for unit in self.found(bearer):
            body = unit_box(viewport, self._view.board, unit)
            ring = disc(
                body.center().x(), body.center().y(), max(body.width(), body.height()) / 2 + _RING_GAP
            )
            painter.strokePath(ring, pen(theme.colour("map.halo"), 4.5))
            painter.strokePath(ring, pen(theme.colour("sparkles.line"), 2))

    def _paint_label(self, painter: QPainter, viewport: Viewport) -> None:
        bearer = self._bearer
        if not (bearer and bearer.is_shining):
            return
        theme = self._view.theme
        lines = self.lines(bearer)
        sizes = [label_size(viewport, line, bold=True) for line in lines]
        size = QSizeF(max(each.width() for each in sizes), sum(each.height() for each in sizes))
        handle = self._handle_at(bearer, viewport).toTuple()
        ways = [bearer.turret_bearing + turn for turn in (90, -90, 0, 135, -135)]
        boxes = (box_beside(size, handle, way, gap) for gap in _LABEL_GAPS for way in ways)
        if box := self._bench.canvas.labels.place(
            size, (one.center() for one in boxes if viewport.rect.contains(one))
        ):
            for number, line in enumerate(lines):
                at = QPointF(box.center().x(), box.top() + (number + 0.5) * sizes[0].height())
                draw_label(painter, viewport, theme, at, line, bold=True)
