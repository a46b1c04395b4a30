"""The units' items and labels. On a crowded map, only selected and watched units get their own items."""

from dataclasses import replace
from functools import partial

from PySide6.QtGui import QPainter

from deadground.editor.document.view_state import UNITS, ViewState
from deadground.editor.scene.canvas import Canvas
from deadground.editor.scene.items import ItemPool, MapItem, Z
from deadground.editor.scene.layers.crowd import MOST_AT_ONCE, CrowdItem, UnitLook, is_picked
from deadground.editor.scene.layers.furniture import Furniture
from deadground.editor.scene.live_overlay import LiveOverlay
from deadground.editor.scene.unit_room import HANDLE_ROOM, along_front, handle_places, pill_places
from deadground.model.forces.units import Unit
from deadground.model.records import Point
from deadground.render.overlays.painting import line_in_view, marks_of, paint_overlay_labels, paint_stretch
from deadground.render.primitives.pens import saved_state
from deadground.render.primitives.sprites import place
from deadground.render.primitives.tags import Tag
from deadground.render.primitives.text import Lettering
from deadground.render.primitives.viewport import Viewport
from deadground.render.units.extents import badges_reach
from deadground.render.units.painting import Mark, paint_units
from deadground.rules.cache import ResultCache
from deadground.rules.wording.positions import position_in_words, position_key

_MANY_UNITS = 30
# Units shrink while each unit has less than a square of this many pixels to itself.
_LEAST_ROOM = 100
_CROWDED_INK = 0.72


class UnitItem(MapItem):
    """One unit's model or symbol. `UnitLayer` paints its badges and label, over all the units."""

    picks = Unit
    unit: Unit
    _look: UnitLook

    def display(self, look: UnitLook, unit: Unit) -> None:
        self._look = look
        self.unit = unit
        viewport = self.map_scene.viewport
        reach = badges_reach(viewport, unit) / viewport.scale
        self.setRect(unit.at[0] - reach, unit.at[1] - reach, 2 * reach, 2 * reach)
        self.setZValue(Z.SELECTED_UNITS if look.marks.get(unit.id, Mark()).selected else Z.UNITS)

    def things_at(self, point: Point) -> list[Unit]:
        return [self.unit] if is_picked(self.map_scene.viewport, self._look.board, self.unit, point) else []

    def draw(self, painter: QPainter, viewport: Viewport) -> None:
        board, theme, marks, ink, _ = self._look
        paint_units(
            painter,
            replace(viewport, ink=ink),
            board,
            theme,
            marks,
            units=[self.unit],
            badges=False,
            labels=False,
        )


class UnitLayer:
    """Keeps the items in step with the map."""

    def __init__(self, view: ViewState, live: LiveOverlay, canvas: Canvas, furniture: Furniture) -> None:
        self._view = view
        self._live = live
        self._canvas = canvas
        self._furniture = furniture
        self._cache = ResultCache()
        self._shown: tuple[Unit | None, str] = (None, "")
        self._updated_for: object = None
        self._look: UnitLook | None = None
        self._crowd = CrowdItem(view, canvas)
        self._items = ItemPool(partial(UnitItem, canvas.map_scene, Z.UNITS))
        canvas.add_layer(Z.LINES, self._paint_under)
        canvas.add_layer(Z.UNIT_LABELS, self._paint_over)
        canvas.updating.connect(self._update)

    def _update(self) -> None:
        view = self._view
        board = view.board
        scale = self._canvas.map_viewport.scale
        key = board, scale, view.theme, view.options, view.selection, self._live.overlay
        if key == self._updated_for:
            return
        self._updated_for = key
        units = () if UNITS in view.options.hidden else tuple(board.units)
        is_crowd = len(units) > _MANY_UNITS
        is_cramped = is_crowd and board.size[0] * board.size[1] * scale**2 < len(units) * _LEAST_ROOM**2
        marks = marks_of(self._live.overlay, view.options.watched)
        self._look = UnitLook(
            board, view.theme, marks, _CROWDED_INK if is_cramped else 1, "names" not in view.options.hidden
        )
        held = {*view.selection, *view.options.watched}
        # A squad is painted as one, so that it is named once.
        squads = {unit.group for unit in map(board.units.find, held) if unit and unit.group}
        held |= {unit.id for group in squads for unit in board.members[group]}
        held = held if len(held) <= MOST_AT_ONCE else set()
        loose = [unit for unit in units if unit.id in held or not is_crowd]
        self._crowd.display(
            self._look, tuple([unit for unit in units if unit.id not in held]) if is_crowd else ()
        )
        for item, unit in zip(self._items.resized(len(loose)), loose, strict=True):
            item.display(self._look, unit)

    def position_words(self, unit: Unit) -> str:
        context = self._view.document.context
        key = (
            unit.replace(at=(0, 0)),
            position_key(context, unit),
            context.terrain_index,
            context.board.metres_per_inch,
        )
        return self._cache.get("position", key, lambda: position_in_words(context, unit))

    def _paint_under(self, painter: QPainter, viewport: Viewport) -> None:
        """The routes that the overlay has not judged. It also reserves what the units' labels must avoid."""
        view = self._view
        for card in self._furniture.cards:
            self._canvas.labels.reserve(card)
        if UNITS in view.options.hidden:
            return
        if not view.document.is_previewing:
            self._shun_handles(viewport)
        judged = self._live.overlay.routes
        for unit in view.board.units if "routes" in view.options.layers else ():
            if unit.route and unit.id not in judged:
                with saved_state(painter):
                    paint_stretch(
                        viewport, view.theme, None, painter, line_in_view(viewport, (unit.at, *unit.route))
                    )

    def _shun_handles(self, viewport: Viewport) -> None:
        view = self._view
        space = self._canvas.labels
        watched = view.watched
        if len(watched) == 1 and watched[0].id in view.selection:
            for handle in handle_places(viewport, view.board, watched[0]):
                space.shun(handle.pos, HANDLE_ROOM)
                if handle.stem is not None:
                    space.shun((handle.pos + handle.stem * 2) / 3, 1)
                    space.shun(handle.stem, 1)
        elif view.selected_group:
            for pos in along_front(viewport, view.selected_units):
                space.shun(pos, HANDLE_ROOM)

    def _paint_over(self, painter: QPainter, viewport: Viewport) -> None:
        assert self._look
        board, theme, marks, ink, has_labels = self._look
        space = self._canvas.labels
        small = replace(viewport, ink=ink)
        loose = [item.unit for item in self._items.shown]
        paint_units(
            painter, small, board, theme, marks, units=loose, models=False, labels=has_labels, placer=space
        )
        if loose and len(watched := self._view.watched) == 1:
            self._paint_position(painter, viewport, small, watched[0])
        paint_overlay_labels(painter, viewport, board, theme, self._live.overlay, space)

    def _paint_position(self, painter: QPainter, viewport: Viewport, small: Viewport, unit: Unit) -> None:
        """With no room near the unit it is left out: the inspector says the same."""
        document = self._view.document
        answered = self._live.answered_board
        # While terrain is dragged, indexing it is left to the overlay's worker, and the words wait for that.
        is_behind = document.is_previewing and answered and answered.terrain is not document.board.terrain
        words = self._shown if is_behind and self._shown[0] is unit else (unit, self.position_words(unit))
        self._shown = words
        tag = Tag(self._view.theme, Lettering(words[1]))
        size = tag.box().size()
        if box := self._canvas.labels.place(size, pill_places(small, self._view.board, unit, size)):
            place(painter, viewport, tag, box.center())
