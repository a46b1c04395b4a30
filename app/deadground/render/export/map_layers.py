"""The layers of the map itself."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from deadground.render.annotations.labels import paint_annotation_labels
from deadground.render.annotations.layout import lay_out_plan
from deadground.render.annotations.lines import paint_annotation_lines
from deadground.render.annotations.paths import MapProjection
from deadground.render.export.label_placement import FigureLabels
from deadground.render.export.page import PageLayer, Paint
from deadground.render.export.staging import StagedFigure
from deadground.render.labels.leaders import paint_led_names
from deadground.render.overlays.painting import marks_of, paint_overlay, paint_overlay_labels
from deadground.render.overlays.references import paint_references
from deadground.render.overlays.turn_marks import paint_trail_labels, paint_trails
from deadground.render.primitives.flattening import Flattener
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.layers import LayerPainter, terrain_layers
from deadground.render.units.painting import paint_units

# Lettering lies over the overlay and the annotations' lines, which would dim it or strike it through.
_LETTERING = ("levels", "names")


class MapLayers:
    """The map in one viewport. Labels are placed on the whole of it, so that printed parts can be joined."""

    def __init__(self, staged: StagedFigure, viewport: Viewport) -> None:
        self._staged = staged
        self._viewport = viewport
        self._labels = FigureLabels(staged, viewport)
        self._projection = MapProjection(viewport, staged.board, staged.map_theme)
        self._paths = self._projection.paths_of(staged.annotations)
        self._annotation_labels = lay_out_plan(
            self._projection, self._paths, self._labels.placer, marks_of(staged.overlay), staged.hidden
        )
        self._unit_labels = [] if staged.hidden & {"units", "labels"} else self._labels.fit_unit_labels()
        self._lettering = self._labels.fit_lettering()
        self.left_out = self._labels.left_out

    def layers(self, box: QRectF, part: QRectF | None = None) -> Iterator[PageLayer]:
        """The viewport, or only `part` of it, set in `box`."""
        staged = self._staged
        viewport = self._viewport
        board = staged.board
        theme = staged.map_theme
        part = viewport.rect if part is None else part
        near = viewport.part(part)
        ground = dict(
            terrain_layers(near, board, theme, {*staged.hidden, "surround", "edge"}, self._lettering)
        )
        lettering = {name: ground.pop(name) for name in _LETTERING if name in ground}
        ground["overlay"] = partial(self._paint_overlay, near, list(ground.values()))
        over = {name: partial(_shifted, paint, part) for name, paint in self._over_terrain()}
        over["overlay-labels"] = partial(_shifted, self._paint_overlay_labels, part)
        painters: dict[str, Paint] = {**ground, "annotations": over.pop("annotations"), **lettering, **over}
        return (PageLayer(name, paint, box, is_clipped=True) for name, paint in painters.items())

    def _paint_overlay(self, viewport: Viewport, under: list[LayerPainter], painter: QPainter) -> None:
        def repaint(painter: QPainter) -> None:
            for paint in under:
                paint(painter)

        if isinstance(painter, Flattener):
            painter.ground = repaint
        paint_overlay(painter, viewport, self._staged.board, self._staged.map_theme, self._staged.overlay)

    def _over_terrain(self) -> Iterator[tuple[str, Paint]]:
        staged = self._staged
        viewport = self._viewport
        theme = self._staged.map_theme

        def given(paint: Callable[..., object], **more: object) -> Paint:
            return partial(paint, viewport=viewport, theme=theme, **more)

        board = staged.board
        marks = marks_of(staged.overlay)
        if board.viewer and not staged.hidden & {"grid", "references"}:
            yield "references", given(paint_references, board=board)
        yield (
            "annotations",
            partial(paint_annotation_lines, projection=self._projection, paths=self._paths),
        )
        if "units" not in staged.hidden:
            if staged.trails:
                yield "moves", given(paint_trails, board=board, trails=staged.trails)
            yield "units", given(paint_units, board=board, marks=marks, labels=False)
        # Under the other words, which they may have to cross.
        yield "leaders", given(paint_led_names, names=self._labels.leaders)
        yield "annotation-labels", given(paint_annotation_labels, labels=self._annotation_labels)
        yield "labels", self._paint_unit_labels

    def _paint_unit_labels(self, painter: QPainter) -> None:
        for box, name in self._unit_labels:
            self._projection.paint_name(painter, QPointF(*box[:2]), name)

    def _paint_overlay_labels(self, painter: QPainter) -> None:
        staged = self._staged
        on_map = (painter, self._viewport, staged.board, staged.map_theme)
        placer = self._labels.placer.branch()
        paint_overlay_labels(*on_map, staged.overlay, placer)
        if not staged.hidden & {"units", "labels"}:
            paint_trail_labels(*on_map, staged.trails, placer)


def _shifted(paint: Paint, part: QRectF, painter: QPainter) -> None:
    painter.translate(-part.topLeft())
    paint(painter)
