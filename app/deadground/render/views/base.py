"""What the views share: units stand up in them, and annotations and names are laid over them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from deadground.analysis.overlays.overlay import Overlay
from deadground.model.forces.units import Unit
from deadground.render.annotations.labels import paint_annotation_labels
from deadground.render.annotations.layout import lay_out
from deadground.render.annotations.lines import paint_annotation_lines
from deadground.render.annotations.paths import MapProjection
from deadground.render.annotations.placement import PlacedAnnotation
from deadground.render.labels.leaders import lead_name, paint_led_names
from deadground.render.labels.placer import LabelPlacer
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.shapes import sides_of
from deadground.render.primitives.text import Lettering, draw_lettering
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme
from deadground.render.units.colours import unit_colours
from deadground.render.units.solids import Pose
from deadground.rules.context import RulesContext

_WIDEST_NAME = 190
# More names than this would bury the picture.
_MOST_NAMES = 60


@dataclass(frozen=True)
class PerspectiveScene:
    """What a view shows. `theme` is in the light of the map's time of day."""

    context: RulesContext
    theme: Theme
    overlay: Overlay = field(default_factory=Overlay)
    annotations: Sequence[PlacedAnnotation] = ()
    hidden: Collection[str] = ()
    selected: Collection[str] = ()


class Billboard(NamedTuple):
    """A unit in the picture. `note` follows its name."""

    unit: Unit
    pose: Pose
    foot: QPointF
    height: float
    is_faded: bool = False
    note: str = ""

    @property
    def box(self) -> QRectF:
        return self.pose.box(self.foot, self.height)


class StandingView(MapProjection):
    """`viewport` gives only its size. `models` are by id, from back to front."""

    models: Mapping[str, Billboard]

    def __init__(self, subject: PerspectiveScene, viewport: Viewport) -> None:
        super().__init__(viewport, subject.context.board, subject.theme)
        self.subject = subject

    def paint_scene(self, painter: QPainter, *, quick: bool = False) -> None:
        raise NotImplementedError

    def model_of(self, unit: Unit) -> Billboard:
        raise NotImplementedError

    def body(self, unit: Unit) -> QRectF:
        known = self.models.get(unit.id)
        return (known if known and known.unit == unit else self.model_of(unit)).box

    def paint_ghost(self, painter: QPainter, unit: Unit) -> None:
        self.paint_model(painter, self.model_of(unit)._replace(is_faded=True))

    def paint_model(self, painter: QPainter, model: Billboard) -> None:
        colour = self.theme.side_colour(self.board, model.unit.side)
        model.pose.paint(
            painter, model.foot, model.height, unit_colours(self.theme, colour.rgba(), model.is_faded)
        )

    def unit_at(self, pos: QPointF) -> Unit | None:
        hit = (
            model
            for model in reversed(list(self.models.values()))
            if model.box.adjusted(-4, -4, 4, 4).contains(pos)
        )
        return next((model.unit for model in hit), None)

    def paint(self, painter: QPainter, *, quick: bool = False) -> None:
        self.paint_scene(painter, quick=quick)
        self.paint_lettering(painter)

    def reserve(self, placer: LabelPlacer) -> None:
        """Take the room of whatever labels must keep off."""
        for model in self.models.values():
            placer.reserve(model.box)

    def paint_lettering(self, painter: QPainter) -> None:
        placer = LabelPlacer()
        paths = self.paths_of(self.subject.annotations)
        self.reserve(placer)
        with saved_state(painter):
            painter.setPen(pen(self.theme.colour("overlay.selection"), 1.6))
            for model in filter(None, map(self.models.get, self.subject.selected)):
                painter.drawRoundedRect(model.box.adjusted(-3, -3, 3, 3), 4, 4)
        labels = lay_out(self, paths, placer)
        paint_annotation_lines(painter, self, paths)
        paint_annotation_labels(painter, self.viewport, self.theme, labels)
        # Those that fit beside their models come first, so that leaders can go round them.
        crowded = [each for each in self._names(placer) if not self._paint_name(painter, placer, *each)]
        ink = self.theme.colour("map.ink")
        led = (
            lead_name(placer, self.viewport, model.box.center(), model.box.height() / 2, name, ink)
            for model, name in crowded
        )
        paint_led_names(painter, self.viewport, self.theme, list(filter(None, led)))

    def _names(self, placer: LabelPlacer) -> Iterator[tuple[Billboard, Lettering]]:
        """A group is named once. A note is shown even where names are not."""
        named = set(placer.renamed)
        models = sorted(self.models.values(), key=lambda model: bool(model.note))[::-1]
        for model in models[:_MOST_NAMES]:
            unit = model.unit
            key = unit.id if model.note else unit.group or unit.id
            is_named = self.board.find(unit.id) and "labels" not in self.subject.hidden and key not in named
            name = (unit.label if key == unit.id else self.board.group(key).label) if is_named else ""
            named.add(key)
            if text := ": ".join(filter(None, (name, model.note))):
                yield model, Lettering(text, 11.5).elided(_WIDEST_NAME * (1 + bool(model.note)))

    def _paint_name(self, painter: QPainter, placer: LabelPlacer, model: Billboard, name: Lettering) -> bool:
        """Above or below its model, if there is room."""
        box = model.box
        room = self.viewport.rect
        ink = self.theme.colour("map.ink")
        halo = self.theme.colour("map.halo")
        x = min(max(box.center().x() - name.width / 2, 1), room.width() - name.width - 1)
        places = (
            QRectF(x, y, name.width, name.height) for y in (box.top() - name.height - 1, box.bottom() + 1)
        )
        beside = (sides_of(place) for place in places if room.contains(place))
        if found := placer.claim(beside):
            draw_lettering(painter, self.viewport, QPointF(*found[:2]), name, ink, halo)
        return found is not None
