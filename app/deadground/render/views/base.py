"""What the views share: units stand up in them, and annotations and names are laid over them."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import shapely
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from deadground.analysis.overlays.overlay import Overlay
from deadground.model.diagrams.annotations import Annotation
from deadground.model.forces.units import Unit
from deadground.model.geometry import Bounds
from deadground.model.records import Point
from deadground.render.annotations.labels import paint_annotation_labels
from deadground.render.annotations.layout import lay_out
from deadground.render.annotations.lines import paint_annotation_lines
from deadground.render.annotations.paths import AnnotationPath, MapProjection
from deadground.render.annotations.placement import PlacedAnnotation
from deadground.render.labels.leaders import lead_name, paint_led_names
from deadground.render.labels.placer import LabelPlacer
from deadground.render.primitives.pens import pen, saved_state
from deadground.render.primitives.shapes import grown, sides_of
from deadground.render.primitives.text import Lettering
from deadground.render.primitives.viewport import Viewport
from deadground.render.theme import Theme
from deadground.render.units.colours import unit_colours
from deadground.render.units.solids import Pose
from deadground.rules.context import RulesContext
from deadground.rules.verdict import Verdict

_WIDEST_NAME = 190
# Its name may be followed by its height.
_WIDEST_LANDMARK = 260
# More names than this would bury the picture.
_MOST_NAMES = 60
_MOST_NOTES = 5
# In painter units, from a model's top to the middle of its note.
_NOTE_ABOVE = 20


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
    """A unit in the picture. `height` is as if it stood up, and `note` words the `verdict` on it."""

    unit: Unit
    pose: Pose
    foot: QPointF
    height: float
    is_faded: bool = False
    note: str = ""
    verdict: Verdict | None = None

    @property
    def box(self) -> QRectF:
        return self.pose.box(self.foot, self.height)

    @property
    def top(self) -> float:
        return self.foot.y() - self.pose.top * self.height


def is_screened(verdict: Verdict) -> bool:
    """Whether something stands in the way, so that the picture must show the target behind it."""
    return verdict.reason in ("blocked", "turret-down")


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

    def models_near(self, at: Point, reach: float) -> list[QRectF]:
        boxes = (model.box for model in self.models.values())
        return [box for box in boxes if grown(box, reach).contains(QPointF(*at))]

    def outlines_near(self, at: Point, reach: float) -> list[shapely.Geometry]:
        return []

    def is_busy(self, box: QRectF) -> bool:
        return True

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

    def landmarks(self) -> Iterator[tuple[QRectF, str]]:
        """What else is named, and where it is."""
        return iter(())

    def paint_lettering(self, painter: QPainter) -> None:
        placer = LabelPlacer()
        paths = [*self.paths_of(self.subject.annotations), *self._notes()]
        self.reserve(placer)
        with saved_state(painter):
            painter.setPen(pen(self.theme.colour("overlay.selection"), 1.6))
            for model in filter(None, map(self.models.get, self.subject.selected)):
                painter.drawRoundedRect(model.box.adjusted(-3, -3, 3, 3), 4, 4)
        labels = lay_out(self, paths, placer, self._room_for_names(paths, placer))
        paint_annotation_lines(painter, self, paths)
        paint_annotation_labels(painter, self.viewport, self.theme, labels)
        # Those that fit beside their models come first, so that leaders can go round them.
        crowded = [each for each in self._names(placer) if not self._paint_beside(painter, placer, *each)]
        ink = self.theme.colour("map.ink")
        led = (
            lead_name(placer, self.viewport, box.center(), box.height() / 2, name, ink)
            for box, name in crowded
        )
        paint_led_names(painter, self.viewport, self.theme, list(filter(None, led)))

    def _name_of(self, unit: Unit) -> str:
        return (
            self.board.label_in_play(unit)
            if self.board.find(unit.id) and "labels" not in self.subject.hidden
            else ""
        )

    def _notes(self) -> Iterator[AnnotationPath]:
        """Each verdict is boxed over its model, with the model's name. The nearest few are enough."""
        noted = [model for model in self.models.values() if model.note]
        for model in noted[-_MOST_NOTES:]:
            words = ": ".join(filter(None, (self._name_of(model.unit), self.theme.reworded(model.note))))
            placed = PlacedAnnotation(
                Annotation(kind="text", points=(model.unit.at,)), (model.unit.at,), words, model.verdict
            )
            above = np.array([(model.foot.x(), max(model.box.top() - _NOTE_ABOVE, 1))])
            yield AnnotationPath(placed, above, above)

    def _names(self, placer: LabelPlacer) -> Iterator[tuple[QRectF, Lettering]]:
        """Of those in the picture, from the nearest. A group is named once."""
        room = self.viewport.rect
        models = [model for model in self.models.values() if room.contains(model.box.center())][::-1]
        named = placer.renamed | {model.unit.group or model.unit.id for model in models if model.note}
        for model in models[:_MOST_NAMES]:
            key = model.unit.group or model.unit.id
            if key not in named and (name := self._name_of(model.unit)):
                yield model.box, _name_lettering(name)
            named.add(key)
        for box, text in self.landmarks():
            yield box, Lettering(text, 11.5, italic=True).elided(_WIDEST_LANDMARK)

    def _room_for_names(self, paths: Sequence[AnnotationPath], placer: LabelPlacer) -> LabelPlacer:
        """A place for the name of each model at the end of a line, which the lines' labels would hem in."""
        kept = LabelPlacer()
        sights = [path for path in paths if path.placed.verdict and len(path.line) > 1][:_MOST_NAMES]
        lines = shapely.GeometryCollection([path.shape for path in sights])
        ends = dict.fromkeys(name for path in sights for name in path.placed.annotation.unit_ids)
        for model in filter(None, map(self.models.get, ends)):
            if not model.note and (name := self._name_of(model.unit)):
                places = self._places_beside(model.box, _name_lettering(name))
                free = (place for place in places if placer.is_free(*place))
                kept.claim(place for place in free if not shapely.dwithin(lines, shapely.box(*place), 3))
        return kept

    def _places_beside(self, box: QRectF, name: Lettering) -> Iterator[Bounds]:
        """Above or below its thing, or else to either side."""
        room = self.viewport.rect
        x = min(max(box.center().x() - name.width / 2, 1), room.width() - name.width - 1)
        above = box.top() - name.height - 1
        # A little higher clears a sight line that climbs from the model's eye.
        tops = above, above - name.height / 2, above - name.height, box.bottom() + 1
        level = box.center().y() - name.height / 2
        corners = [*((x, y) for y in tops), (box.right() + 2, level), (box.left() - name.width - 2, level)]
        places = (QRectF(*corner, name.width, name.height) for corner in corners)
        return (sides_of(place) for place in places if room.contains(place))

    def _paint_beside(self, painter: QPainter, placer: LabelPlacer, box: QRectF, name: Lettering) -> bool:
        if found := placer.claim(self._places_beside(box, name)):
            self.paint_name(painter, QPointF(*found[:2]), name)
        return found is not None


def _name_lettering(name: str) -> Lettering:
    return Lettering(name, 11.5).elided(_WIDEST_NAME)
