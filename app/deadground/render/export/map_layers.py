"""The layers of the map itself."""

from collections.abc import Callable, Iterator
from functools import partial

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from deadground.model.terrain.layer_names import layer_name
from deadground.render.annotations.labels import paint_annotation_labels
from deadground.render.annotations.lines import paint_annotation_lines
from deadground.render.annotations.paths import MapProjection
from deadground.render.export.label_placement import FigureLabels
from deadground.render.export.page import PageLayer, Paint
from deadground.render.export.staging import StagedFigure
from deadground.render.labels.leaders import paint_leader, paint_led_names
from deadground.render.overlays.painting import paint_overlay, paint_overlay_labels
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
        self._projection = MapProjection(viewport, staged.board, staged.map_theme)
        self._labels = FigureLabels(staged, self._projection)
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
            terrain_layers(near, board, theme, {*staged.hidden, "surround", "edge"}, self._labels.lettering)
        )
        lettering = {name: ground.pop(name) for name in _LETTERING if name in ground}
        # A zone is a mark and not ground, so it is not lost in the shade.
        zone_layers = [layer_name(kind) for kind, each in board.types.items() if each.is_zone]
        zones = {name: ground.pop(name) for name in zone_layers if name in ground}
        ground["overlay"] = partial(self._paint_overlay, near, list(ground.values()))
        ground |= zones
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
        staged = self._staged
        paint_overlay(painter, viewport, staged.board, staged.map_theme, staged.overlay, staged.hidden)

    def _over_terrain(self) -> Iterator[tuple[str, Paint]]:
        staged = self._staged
        viewport = self._viewport
        theme = self._staged.map_theme

        def given(paint: Callable[..., object], **more: object) -> Paint:
            return partial(paint, viewport=viewport, theme=theme, **more)

        board = staged.board
        labels = self._labels
        if board.viewer and not staged.hidden & {"grid", "references"}:
            yield "references", given(paint_references, board=board)
        paint_lines = partial(paint_annotation_lines, projection=self._projection)
        dimensions = [path for path in labels.paths if path.placed.annotation.kind == "dimension"]
        others = [path for path in labels.paths if path.placed.annotation.kind != "dimension"]
        yield "annotations", partial(paint_lines, paths=others)
        if "units" not in staged.hidden:
            if staged.trails:
                yield "moves", given(paint_trails, board=board, trails=staged.trails)
            yield (
                "units",
                given(paint_units, board=board, marks=labels.marks, units=labels.units, labels=False),
            )
        if dimensions:
            # Over the models, which would hide the very points that are measured from.
            yield "dimensions", partial(paint_lines, paths=dimensions)
        # Under the other words, which they may have to cross.
        yield "leaders", self._paint_leaders
        yield "annotation-labels", given(paint_annotation_labels, labels=labels.annotations)
        yield "labels", self._paint_unit_labels

    def _paint_leaders(self, painter: QPainter) -> None:
        theme = self._staged.map_theme
        paint_led_names(painter, self._viewport, theme, self._labels.leaders)
        for name in self._labels.unit_names:
            if name.leader:
                paint_leader(painter, name.leader, theme.colour("map.ink"), theme.colour("map.halo"))

    def _paint_unit_labels(self, painter: QPainter) -> None:
        for name in self._labels.unit_names:
            name.paint(painter, self._projection)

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
