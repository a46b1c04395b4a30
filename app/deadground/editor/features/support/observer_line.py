"""Where the ruler runs from a gun to what it does not see, shows who observes for it."""

from PySide6.QtGui import QPainter

from deadground.analysis.artillery import is_artillery, observers_in_words, observers_of
from deadground.analysis.matrix import Pair
from deadground.analysis.overlays.builder import pair_at
from deadground.editor.background.derived import Derived
from deadground.editor.scene.items import Z
from deadground.editor.shell.workbench import Workbench
from deadground.model.forces.units import Unit
from deadground.render.labels.placer import places_beside
from deadground.render.overlays.painting import line_in_view
from deadground.render.primitives.pens import pen
from deadground.render.primitives.text import draw_label, label_size
from deadground.render.primitives.viewport import Viewport
from deadground.text.words import capital


class ObserverLine:
    def __init__(self, bench: Workbench) -> None:
        self._bench = bench
        self._view = bench.view
        self._observers = Derived[list[Pair]](bench)
        self._observers.arrived.connect(bench.canvas.redraw)
        bench.canvas.add_layer(Z.LINES, self._paint_line)
        bench.canvas.add_layer(Z.VERDICT, self._paint_label)

    def _gun_and_target(self) -> tuple[Unit, Unit] | None:
        ruler = self._view.options.ruler
        if not ruler or not isinstance(ruler[0], str) or self._bench.document.is_previewing:
            return None
        ends = pair_at(self._view.board, *ruler, self._view.target)
        is_friend = ends and isinstance(ruler[1], str) and ends[0].side == ends[1].side
        return ends if ends and is_artillery(ends[0]) and not is_friend else None

    def _observed(self) -> tuple[Unit, Unit, list[Pair]] | None:
        """The gun, its target and those who see that, once they are known and unless the gun is one."""
        if not (ends := self._gun_and_target()):
            return None
        gun, target = ends
        context = self._bench.document.context
        self._observers.ask(
            (context.board, ends), lambda _: observers_of(context, gun.side, [target]).get(target.id, [])
        )
        pairs = self._observers.value
        return None if pairs is None or any(one.observer.id == gun.id for one in pairs) else (*ends, pairs)

    def _paint_line(self, painter: QPainter, viewport: Viewport) -> None:
        if (observed := self._observed()) and (pairs := observed[2]):
            theme = self._view.theme
            path = line_in_view(viewport, (pairs[0].observer.at, pairs[0].target.at))
            painter.strokePath(path, pen(theme.colour("map.halo"), 4, flat=True))
            painter.strokePath(path, pen(theme.colour("overlay.firing_arc"), 1.8, flat=True, dashes=(6, 2)))

    def _paint_label(self, painter: QPainter, viewport: Viewport) -> None:
        if not (observed := self._observed()):
            return
        gun, target, pairs = observed
        ends = pairs[0].observer if pairs else gun, target
        text = capital(observers_in_words(self._bench.document.context, gun.side, pairs))
        size = label_size(viewport, text, bold=True)
        places = places_beside([viewport.to_view(end.at).toTuple() for end in ends], size, (7, 26))
        if box := self._bench.canvas.labels.place(size, places):
            draw_label(painter, viewport, self._view.theme, box.center(), text, bold=True)
