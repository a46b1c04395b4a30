"""Paints the chosen view. A drag turns the table, the wheel magnifies the eye, and a click selects."""

from collections.abc import Sequence
from dataclasses import replace

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QApplication, QWidget

from deadground.analysis.overlays.builder import pair_at
from deadground.editor.background.derived import Derived
from deadground.editor.background.sections import SettlingSection
from deadground.editor.background.timers import single_shot
from deadground.editor.shell.workbench import Workbench
from deadground.errors import MapError
from deadground.model.diagrams.annotations import Annotation
from deadground.model.diagrams.figures import TILTS, ZOOMS
from deadground.model.forces.units import Unit
from deadground.model.geometry import Bounds
from deadground.render.annotations.placement import place_annotations
from deadground.render.export.panels import first_sight_line, to_nearest_enemy
from deadground.render.perspective.drape import Drape, drape_of
from deadground.render.perspective.ground import Ground
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.layers import shows_paint
from deadground.render.views.base import PerspectiveScene, StandingView
from deadground.render.views.eye.view import EyeView
from deadground.render.views.side.view import SideView
from deadground.render.views.table import TableModel, TableView
from deadground.rules.cache import ResultCache

_DEGREES_PER_PIXEL = 0.3
_ZOOM_PER_NOTCH = 1.25
_NOTCH = 120
# It follows the plan once that has been still for this long, so as not to slow a drag there.
_PAUSE_MS = 60


class ViewPicture(QWidget):
    def __init__(self, bench: Workbench, shared: Sequence[Annotation]) -> None:
        super().__init__()
        self.setAccessibleName("View of the table")
        self.setMinimumHeight(150)
        self._bench = bench
        self._view = bench.view
        self._shared = shared
        self.shown: StandingView | None = None
        self._instead = ""
        self._cache = ResultCache()
        self._pressed: QPointF | None = None
        # The bearing and tilt while it is being turned.
        self._turned: tuple[float, float] | None = None
        self._soon = single_shot(self, _PAUSE_MS, self.refresh)
        self._section = SettlingSection(self)
        self._section.arrived.connect(self.refresh)
        self._drape: Derived[Drape] = Derived(self)
        self._drape.arrived.connect(self.refresh)
        bench.document.switched.connect(self.refresh)
        for signal in (bench.view.changed, bench.live.changed, bench.canvas.stopped):
            signal.connect(self._soon.start)

    @property
    def is_current(self) -> bool:
        return not self._soon.isActive()

    def refresh(self) -> None:
        self._soon.stop()
        self.shown = None
        if self.isVisible():
            try:
                self.shown = self._built()
            except MapError as error:
                self._instead = str(error)
            self.update()

    def _built(self) -> StandingView:
        options = self._view.options
        viewport = Viewport(0, 0, 1, self.width(), self.height())
        if options.view == "table":
            angles = self._turned or (options.bearing, options.tilt)
            return TableView(self._table_model(), viewport, *angles, fits_height=True)
        observer, target = self._ends()
        if options.view == "eye":
            if not observer:
                raise MapError("Select a unit to look from its eye, or draw the ruler (R) to a target.")
            return EyeView(self._scene(), viewport, observer, target, options.zoom)
        if not (observer and target):
            raise MapError("Select two units, or draw the ruler (R), to see the ground between them.")
        scene = self._scene(is_lit=False)
        settle = not self._view.document.is_previewing
        return SideView(scene, viewport, self._section.of(scene.context, observer, target, settle=settle))

    def _ends(self) -> Sequence[Unit | None]:
        """The ruler's, or else the selected units, or else the line that a figure would follow."""
        view = self._view
        watched = [unit.id for unit in view.watched]
        line = first_sight_line(view.board, self._annotations, watched) if len(watched) < 2 else None
        if view.options.view == "eye" and line and watched and line[0] not in watched:
            line = None
        if view.options.view == "side" and len(watched) == 1:
            line = line or to_nearest_enemy(view.board, watched)
        ends = view.options.ruler or line
        return (ends and pair_at(view.board, *ends, view.target)) or [*view.watched, None, None][:2]

    @property
    def _annotations(self) -> Sequence[Annotation]:
        view = self._view
        return () if "annotations" in view.options.hidden else (*view.board.annotations, *self._shared)

    def _scene(self, *, is_lit: bool = True) -> PerspectiveScene:
        view = self._view
        hidden = view.options.hidden
        context = view.document.context
        notes = [*self._annotations, *filter(None, [view.ruler_line])]
        return PerspectiveScene(
            context,
            view.theme if is_lit else view.theme.by_day,
            self._bench.live.overlay,
            place_annotations(context, notes, view.theme),
            hidden | ({"labels"} if "names" in hidden else set()),
            view.selection,
        )

    def _table_model(self) -> TableModel:
        """Of as much of the table as the plan shows."""
        view = self._view
        options = view.options
        window = self._bench.canvas.table_in_view or (0, 0, *view.board.size)
        # The model holds the map and the overlay, so their ids stay theirs.
        key = id(view.board), id(self._bench.live.overlay), window, self.width(), view.selection
        look = key, options.theme, options.hidden, options.ruler
        drape = self._drape_of(window)

        def build() -> TableModel:
            scene = self._scene()
            hidden = {*scene.hidden} if drape else {*scene.hidden, "paint"}
            return TableModel(replace(scene, hidden=hidden), window, self.width(), drape)

        return self._cache.get("table", (look, id(drape)), build)

    def _drape_of(self, window: Bounds) -> Drape | None:
        """A worker paints it, while the flat look stands in."""
        view = self._view
        board = view.board
        hidden = view.options.hidden
        if not shows_paint(board, view.theme, hidden):
            self._drape.clear()
            return None
        given = view.theme, hidden, window, self.width(), self.devicePixelRatioF()
        key = given, board.replace(units=(), annotations=(), figures=()), board.side_ids, board.units.shining
        if view.document.is_previewing:
            self._drape.expect(key)
        else:
            context = view.document.context
            self._drape.ask(key, lambda _: drape_of(Ground(context), *given))
        return self._drape.value

    def paintEvent(self, event: QPaintEvent) -> None:
        theme = self._view.theme
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.colour("map.surround"))
            if self.shown:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing, not self._turned)
                self.shown.paint(painter, quick=bool(self._turned))
            else:
                painter.setPen(theme.by_day.colour("map.ink"))
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, self._instead)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._soon.start()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._pressed = event.position()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        options = self._view.options
        if self._pressed is None or options.view != "table":
            return
        moved = event.position() - self._pressed
        if self._turned or moved.manhattanLength() >= QApplication.startDragDistance():
            tilt = min(max(options.tilt + moved.y() * _DEGREES_PER_PIXEL, TILTS[0]), TILTS[1])
            self._turned = round(options.bearing + moved.x() * _DEGREES_PER_PIXEL, 1) % 360, round(tilt, 1)
            self.refresh()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        turned = self._turned
        self._turned = None
        self._pressed = None
        if turned:
            self._view.set(bearing=turned[0], tilt=turned[1])
        elif self.shown and (unit := self.shown.unit_at(event.position())):
            self._view.select([unit.id])
        self.refresh()

    def wheelEvent(self, event: QWheelEvent) -> None:
        factor = _ZOOM_PER_NOTCH ** (event.angleDelta().y() / _NOTCH)
        options = self._view.options
        if options.view == "eye" and isinstance(self.shown, EyeView):
            zoom = (options.zoom or self.shown.zoom) * factor
            self._view.set(zoom=round(min(max(zoom, ZOOMS[0]), ZOOMS[1]), 3))
        elif options.view == "table":
            self._bench.canvas.zoom(factor)
