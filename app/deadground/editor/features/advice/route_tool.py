"""Finds the selected unit's way to the pointer, or lets it be drawn by hand."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QSlider

from deadground.analysis.movement.forecast import Forecast, Outlook
from deadground.analysis.movement.ways import Way, judged, unjudged
from deadground.analysis.overlays.overlay import Focus, Overlay
from deadground.editor.background.derived import Derived, Job
from deadground.editor.features.advice.asking import enemy_zones, leader_watched, paint_note, zone_choices
from deadground.editor.scene.canvas import Pointer
from deadground.editor.scene.snapping import in_line
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.base import Gesture
from deadground.editor.tools.outline import OutlineTool
from deadground.editor.widgets.inputs import BarChoice
from deadground.editor.widgets.messages import caption
from deadground.errors import MapError
from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.model.geometry import as_ring, without_repeats
from deadground.model.records import Point, Ring
from deadground.render.overlays.painting import paint_overlay_labels, paint_way
from deadground.render.primitives.pens import saved_state
from deadground.render.primitives.viewport import Viewport
from deadground.rules.context import RulesContext
from deadground.text.words import capital

# The caution at each notch, from quickest to safest.
_CAUTIONS = (0, 1, 3, 10, 100)


class _Question(NamedTuple):
    board: Board
    outlook: Outlook
    avoided: str | None
    unit: Unit
    caution: float
    to: str | Point


def _found(question: _Question, job: Job) -> tuple[Forecast, Way | MapError]:
    """The way as a draft, since judging it takes longer than finding it."""
    from deadground.analysis.movement.destinations import destination_of
    from deadground.analysis.movement.routing import finder_for

    board, outlook, avoided, unit, caution, to = question
    forecast = job.cache.get(
        "forecast", question[:3], lambda: Forecast(RulesContext(board), outlook, avoided)
    )
    finder = finder_for(forecast, unit, caution, job.cache, job.progress)
    try:
        path = finder.path_to(destination_of(forecast.context, to, unit))
    except MapError as error:
        return forecast, error
    return forecast, unjudged(forecast, unit.replace(route=path[1:]))


class RouteTool(OutlineTool):
    name = "Route"
    key = "T"
    icon = "map-marker-path"
    modes = ("Plan",)
    hint = (
        "Point at where the selected unit should go, and click to keep the way that appears. "
        "To draw one yourself, drag, or Ctrl+click along it and press Enter."
    )
    options = ("route",)
    is_area = False

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.found = Derived[tuple[Forecast, Way | MapError]](bench, "Finding a way")
        self.judged = Derived[Way](bench)
        self._asked: _Question | None = None
        self._usual_focus: Focus | None = None
        # Where the click was, while its way is still being found.
        self._clicked: Point | None = None
        self._caution = QSlider(Qt.Orientation.Horizontal)
        self._caution.setMaximum(len(_CAUTIONS) - 1)
        self._caution.setPageStep(1)
        self._caution.setValue(_CAUTIONS.index(10))
        self._caution.setAccessibleName("Caution")
        self._caution.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._caution.setFixedWidth(110)
        self._caution.valueChanged.connect(lambda: self._ask())
        self._avoid = BarChoice(
            "Avoid", lambda zone: self.view.set(avoided=zone), "Also the Defenders' deployment"
        )
        self._avoid.setToolTip("Keep out of sight of the enemies on the map, and of anywhere in this zone")
        self._avoid_caption = caption("   Avoid")
        widgets = [caption("Quickest"), self._caution, caption("Safest"), self._avoid_caption, self._avoid]
        bench.options_bar.add("route", widgets)
        bench.task_bar.watch(self.found)
        self.found.arrived.connect(self._judge)
        self.judged.arrived.connect(self.canvas.redraw)
        for signal in (self.view.rested, bench.toolbox.chosen):
            signal.connect(self._refresh)

    @property
    def fewest(self) -> int:
        return 1

    @property
    def is_busy(self) -> bool:
        return self._clicked is not None or super().is_busy

    def cancel(self) -> None:
        super().cancel()
        self._clicked = None

    def undo(self) -> None:
        if self._clicked is None:
            super().undo()
        self._clicked = None

    def _forget(self) -> None:
        self.found.clear()
        self.judged.clear()

    def _refresh(self) -> None:
        is_in_hand = self.bench.toolbox.tool is self
        self._show_danger(is_in_hand)
        if not is_in_hand:
            self._forget()
            return
        board = self.view.board
        unit = leader_watched(self.view)
        zones = enemy_zones(board, unit.side) if unit else []
        self._avoid.offer(
            [(None, "The enemy"), *((name, f"Also {label}") for name, label in zone_choices(board, zones))]
        )
        self._avoid.display(self.view.options.avoided)
        for widget in (self._avoid_caption, self._avoid):
            widget.setVisible(bool(zones))
        self._ask()

    def _show_danger(self, is_wanted: bool) -> None:
        """The way makes more sense over the ground that the enemy sees."""
        focus = self.view.options.focus
        if is_wanted and self._usual_focus is None:
            self._usual_focus = focus
            self.view.set(focus="exposure")
        elif not is_wanted and (usual := self._usual_focus):
            self._usual_focus = None
            self.view.set(focus=usual if focus == "exposure" else focus)

    def hover(self, pointer: Pointer | None) -> None:
        super().hover(pointer)
        self._ask()

    def _question(self) -> _Question | None:
        unit = leader_watched(self.view)
        at = self._clicked or (self.hovering and self.hovering.at)
        if not (unit and at) or self.points or self.gesture:
            return None
        to = self.canvas.tidy(at[0]), self.canvas.tidy(at[1])
        if grid := self.document.context.grid:
            to = grid.centre(grid.cell_at(at))
        caution = _CAUTIONS[self._caution.value()]
        return _Question(
            self.document.committed, self.view.outlook, self.view.options.avoided, unit, caution, to
        )

    def _ask(self) -> None:
        if question := self._question():
            if not self.found.value or question != self._asked:
                self.judged.clear()
            self._asked = question
            self.found.ask(question, partial(_found, question), patient=True)

    def _judge(self) -> None:
        self.canvas.redraw()
        if self._clicked and self.found.state == "fresh":
            self.bench.guarded(self._keep)()
        elif answer := self.found.value:
            forecast, way = answer
            if isinstance(way, Way) and self._asked:
                unit = self._asked.unit.replace(route=way.points[1:])
                self.judged.ask(way, lambda _: judged(forecast, unit))

    def _keep(self) -> None:
        self._clicked = None
        way = self.found.value[1] if self.found.value else self.found.error
        if isinstance(way, MapError):
            raise way
        if way:
            self._commit(way.points[1:])

    def place(self, pointer: Pointer, after: Point | None = None) -> Point:
        unit = leader_watched(self.view)
        after = self.points[-1] if self.points else unit.at if unit else None
        return in_line(after, pointer.at) if pointer.shift and after else pointer.at

    def begin(self, pointer: Pointer) -> Gesture:
        under = self.canvas.units_at(pointer.at)
        leader = leader_watched(self.view)
        is_own = under and self.view.can_edit(under[0]) and (not leader or under[0].side == leader.side)
        if is_own and not self.points:
            self.view.select(self.view.picked_with(under[0]))
        if not leader_watched(self.view):
            raise MapError("select the unit first, or start its route on it")
        return super().begin(pointer)

    def _is_on_own_unit(self, at: Point) -> bool:
        return any(under.id in self.view.options.watched for under in self.canvas.units_at(at))

    def add_point(self, pointer: Pointer) -> None:
        if self.points or pointer.control:
            super().add_point(pointer)
        elif not self._is_on_own_unit(pointer.at):
            self._clicked = pointer.at
            self.found.retry()
            self._ask()
            self._judge()

    def drawn(self) -> list[Point]:
        unit = leader_watched(self.view)
        is_by_hand = self.points or self.is_dragging or (self.hovering and self.hovering.control)
        return [unit.at, *super().drawn()] if unit and is_by_hand else []

    def make(self, points: Ring) -> None:
        if grid := self.document.context.grid:
            points = without_repeats(as_ring(grid.centred(points)), closed=False)
        self._commit(points[1:] if self._is_on_own_unit(points[0]) else points)

    def _commit(self, route: Ring) -> None:
        if route and (unit := leader_watched(self.view)):
            self.view.switch("layers", "routes", True)
            board = self.document.committed.replacing([unit.replace(route=route)])
            self.view.commit("Draw route", board, self.view.options.watched)
            self.bench.show_panel("Contacts")
            self.bench.toolbox.choose_first()

    @property
    def shown(self) -> Way | MapError | None:
        """The way to the pointer, or why there is none. One that lags behind the pointer is not judged."""
        if not self._question() or self.drawn():
            return None
        return self.found.error or self.judged.value or (self.found.latest and self.found.latest[1])

    def paint(self, painter: QPainter, viewport: Viewport) -> None:
        super().paint(painter, viewport)
        shown = self.shown
        theme = self.view.theme
        if isinstance(shown, Way):
            with saved_state(painter):
                paint_way(painter, viewport, theme, shown)
                numbered = Overlay(routes={"": replace(shown, barrier=None)})
                paint_overlay_labels(painter, viewport, self.view.board, theme, numbered, self.canvas.labels)
        if shown and self.hovering:
            words = shown.in_words(self.view.board) if isinstance(shown, Way) else capital(str(shown))
            # Above or below the pointer, whichever the way does not come from.
            is_below = isinstance(shown, Way) and shown.points[-2][1] < shown.points[-1][1]
            paint_note(painter, viewport, theme, self.canvas.labels, self.hovering.at, words, 180 * is_below)
