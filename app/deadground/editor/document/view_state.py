"""One view's state: its selection and options. None of it is saved in the map."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from deadground.analysis.checks.heat_choices import HeatChoice
from deadground.analysis.movement.forecast import Outlook
from deadground.analysis.overlays.overlay import DEFAULT_LAYERS, Focus, Layer, Request, Spot
from deadground.editor.document.document import Document, Revision
from deadground.errors import MapError
from deadground.formats.native.kits import bundled_name
from deadground.model.board import Board, Thing
from deadground.model.diagrams.annotations import Annotation
from deadground.model.diagrams.figures import Figure, ViewKind
from deadground.model.edits.squads import Formation
from deadground.model.edits.validation import require_within_limits
from deadground.model.forces.stand_ins import usual_unit
from deadground.model.forces.units import Unit, UnitType
from deadground.model.terrain.layer_names import layer_name
from deadground.model.terrain.pieces import Piece
from deadground.model.turns.timeline import Timeline
from deadground.render.theme import DEFAULT_THEME, Theme, load_theme
from deadground.rules.cache import ResultCache
from deadground.rules.daylight import daylight

# The name that units have in `hidden` and `locked`, beside the kinds of terrain.
UNITS = "units"


@dataclass(frozen=True)
class ViewOptions:
    theme: str = DEFAULT_THEME
    # The rulers give the scale, and cover none of the table.
    hidden: frozenset[str] = frozenset({"scale"})
    locked: frozenset[str] = frozenset()
    layers: frozenset[Layer] = DEFAULT_LAYERS
    # The units that the overlay is of: the last ones selected, so that it stays while terrain is edited.
    watched: tuple[str, ...] = ()
    focus: Focus = "selection"
    # A heat map is shown in place of the units' shading.
    heat: HeatChoice | None = None
    # With None, the type that suits the map's units.
    target_type: UnitType | None = None
    stand_in: str | None = None
    quarry: Spot | None = None
    ruler: tuple[Spot, Spot] | None = None
    # The zone whose view routes keep out of, besides the enemy's.
    avoided: str | None = None
    # What is shown with the plan, and how it is turned and magnified.
    view: ViewKind = "plan"
    bearing: float = Figure.model_fields["bearing"].default
    tilt: float = Figure.model_fields["tilt"].default
    zoom: float | None = None
    snap_to: frozenset[str] = frozenset({"vertices", "edges"})
    preset: str = "Tank"
    # The one last chosen, which the next squads are placed in. With None, the one that suits the preset.
    formation: Formation | None = None
    side: str = "blue"
    # Whose deployment zone the zone tool draws; with "", an objective; with None, its place decides.
    zone_side: str | None = None


_OF_ONE_MAP = (
    "watched",
    "focus",
    "heat",
    "target_type",
    "stand_in",
    "quarry",
    "ruler",
    "avoided",
    "zone_side",
)


def layer_of(thing: Thing) -> str:
    return layer_name(thing.kind) if isinstance(thing, Piece) else UNITS


def _usual_target(board: Board) -> UnitType:
    """Infantry, or in a game without any the commonest type."""
    counts = Counter(unit.type for unit in board.units if not board.viewer or unit.side == board.viewer.side)
    return "infantry" if "infantry" in counts or not counts else counts.most_common(1)[0][0]


class _Selected:
    """What a selection's ids mean on one map. It is kept, since every command asks after each change."""

    def __init__(self, board: Board, ids: tuple[str, ...]) -> None:
        self.board = board
        self.ids = ids
        self.things = list(filter(None, map(board.find, ids)))
        self.units = [thing for thing in self.things if isinstance(thing, Unit)]
        self.terrain = [thing for thing in self.things if isinstance(thing, Piece)]


class ViewState(QObject):
    """Every edit goes through `commit` or `commit_game`, and every drag through `preview`."""

    # The map, the selection or an option changed. Also emitted on every frame of a drag.
    changed = Signal()
    # Like `changed`, but not during a gesture.
    rested = Signal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.document = document
        self.options = ViewOptions()
        self._theme = load_theme(DEFAULT_THEME)
        self._light: tuple[object, float] = None, 0
        self._usual_target: UnitType = "infantry"
        self._cache = ResultCache()
        self._selection: tuple[str, ...] = ()
        # Replaces `_selection` while this view previews an edit.
        self._preview_selection: tuple[str, ...] | None = None
        self._selected = _Selected(document.board, ())
        document.switched.connect(self._forget_units)
        document.replaced.connect(self._reset)
        document.changed.connect(self._announce)

    @property
    def selection(self) -> tuple[str, ...]:
        return self._selection if self._preview_selection is None else self._preview_selection

    @property
    def _found(self) -> _Selected:
        if self._selected.board is not self.document.board or self._selected.ids is not self.selection:
            self._selected = _Selected(self.document.board, self.selection)
        return self._selected

    @property
    def selected(self) -> list[Thing]:
        return list(self._found.things)

    @property
    def selected_units(self) -> list[Unit]:
        return list(self._found.units)

    @property
    def selected_terrain(self) -> list[Piece]:
        return list(self._found.terrain)

    @property
    def selected_group(self) -> str | None:
        """The group that is selected, whole and with nothing else."""
        selected = self.selected
        if len(selected) < 2 or not isinstance(first := selected[0], Unit):
            return None
        return first.group if {thing.id for thing in self.whole_of(first)} == set(self.selection) else None

    def whole_of(self, thing: Thing) -> list[Thing]:
        """The editable members of the squad or ruin that it belongs to."""
        return list(filter(self.can_edit, self.document.board.whole_of(thing)))

    def picked_with(self, thing: Thing) -> list[str]:
        """What a click on it takes: its whole squad or ruin, unless only a part of that is selected."""
        whole = [each.id for each in self.whole_of(thing)]
        return [thing.id] if 0 < len(set(whole).intersection(self.selection)) < len(whole) else whole

    def select(self, ids: Iterable[str]) -> None:
        """A new selection ends this view's preview, if it has one."""
        if (selection := self._selection_on(self.document.committed, ids)) != self.selection:
            self._selection = selection
            if self._preview_selection is None:
                self._announce()
            else:
                self.document.drop_preview()

    def preview(self, board: Board, select: Iterable[str] | None = None) -> None:
        """Show an edit in progress. Build each preview from `document.committed`."""
        self._preview_selection = self._selection_on(board, select)
        self.document.show_preview(board)

    def commit(
        self,
        label: str,
        board: Board,
        select: Iterable[str] | None = None,
        run: Hashable = None,
    ) -> None:
        """Make one undo step of an edit to `document.committed`, which is recorded in the turn shown.

        It also restores this view's selection. See `Document.push` for `run`.
        """
        document = self.document
        try:
            self.push(label, document.start.edited(board), select, run)
        finally:
            document.drop_preview()

    def commit_game(
        self, label: str, edit: Callable[[Board], Board], turn: int | None = None, run: Hashable = None
    ) -> None:
        """As `commit`, for an edit that is about turns, or concerns them all. `edit` is given the whole game.

        One that ignores it, and returns a map made from `document.game`, must be `for_referee`.
        """
        before = self.document.revision
        game = edit(before.game)
        require_within_limits(game, before.game)
        turn = min(before.turn if turn is None else turn, len(game.turns))
        self.push(label, Revision(game, turn, Timeline.of(game).board(turn, before.like)), run=run)

    def push(
        self, label: str, after: Revision, select: Iterable[str] | None = None, run: Hashable = None
    ) -> None:
        """As `commit`, for a revision that has been worked out already."""
        document = self.document
        before = document.revision._replace(reselect=partial(self._reselect, self._selection))
        after = after._replace(reselect=partial(self._reselect, self._selection_on(after.like, select)))
        document.push(label, before, after, run and (run, document.turn))

    def _selection_on(self, board: Board, ids: Iterable[str] | None) -> tuple[str, ...]:
        return tuple(filter(board.find, dict.fromkeys(self._selection if ids is None else ids)))

    def _reselect(self, ids: tuple[str, ...]) -> None:
        self._selection = ids
        self._preview_selection = None

    def set(self, **changes: Any) -> None:
        """One overlay shows at a time, so a focus puts any heat map away."""
        if "focus" in changes:
            changes.setdefault("heat", None)
        options = replace(self.options, **changes)
        if options != self.options:
            self.options = options
            self._announce()

    def switch(self, option: str, member: str, on: bool) -> None:
        """Add to an option that is a set, or remove from it."""
        members: frozenset[str] = getattr(self.options, option)
        self.set(**{option: members | {member} if on else members - {member}})

    def unhide(self, *layers: str) -> None:
        """Show these layers. An edit that adds to a hidden one would seem to do nothing."""
        self.set(hidden=self.options.hidden.difference(layers))

    @property
    def board(self) -> Board:
        return self.document.board

    @property
    def theme(self) -> Theme:
        """As the map is lit: darker at dusk and at night."""
        # A theme file may be moved, or saved half edited, while it is in use.
        with suppress(MapError):
            self._theme = load_theme(self.options.theme, self.board)
        # Asking for the context while terrain is dragged would index it on this thread.
        board = self.document.board
        if self._light[0] != (sky := (board.conditions, board.rules, board.house_rules)):
            self._light = sky, daylight(self.document.context).darkness
        return self._theme.in_darkness(self._light[1])

    @property
    def watched(self) -> list[Unit]:
        return [unit for name in self.options.watched if isinstance(unit := self.board.find(name), Unit)]

    @property
    def target_type(self) -> UnitType:
        return self.options.target_type or self._usual_target

    @property
    def target(self) -> Unit:
        """The unit that the overlay imagines at each point, to judge whether it would be seen there."""
        stand_in = self.board.find(self.options.stand_in) if self.options.stand_in else None
        if isinstance(stand_in, Unit):
            return stand_in
        units = self.document.committed.units
        return self._cache.get(
            "target", (units, self.target_type), lambda: usual_unit(units, self.target_type)
        )

    @property
    def request(self) -> Request:
        options = self.options
        return Request(
            () if options.heat else options.watched,
            options.focus,
            self.target,
            options.layers,
            options.quarry,
            self.outlook,
            options.avoided,
        )

    @property
    def outlook(self) -> Outlook:
        """What is planned after the turn shown, as far as the viewer knows."""
        game = self.document.game
        turn = self.document.turn
        return self._cache.get("outlook", (id(game), game, turn), lambda: Outlook.of(game, turn))

    @property
    def ruler_line(self) -> Annotation | None:
        """The ruler, as a sight line that could be pinned."""
        ruler = self.options.ruler
        line = ruler and Annotation(kind="sight", points=ruler, target=self.target.type)
        return line if line and all(map(self.board.find, line.unit_ids)) else None

    def can_edit(self, thing: Thing) -> bool:
        options = self.options
        layer = layer_of(thing)
        return not (layer in options.hidden or layer in options.locked or self.document.is_foreign(thing))

    def _forget_units(self) -> None:
        """The same id may mean another unit to another viewer, or none."""
        watched = tuple(unit.id for unit in self.watched if not self.document.is_foreign(unit))
        self.options = replace(
            self.options,
            watched=watched,
            stand_in=None,
            ruler=None,
            quarry=None,
            avoided=None,
            heat=None,
            focus="selection",
        )

    def _reset(self) -> None:
        self._reselect(())
        sides = [side for side in self.document.board.side_ids if side]
        fresh = {name: getattr(ViewOptions, name) for name in _OF_ONE_MAP}
        # The Unit tool starts with a model of the table's size.
        if self.options.preset in (ViewOptions.preset, "Trooper"):
            fresh["preset"] = "Trooper" if bundled_name(self.document.board) == "28mm" else ViewOptions.preset
        self.options = replace(self.options, **fresh, side=sides[0] if sides else ViewOptions.side)

    def _announce(self) -> None:
        document = self.document
        if not document.is_previewing:
            self._preview_selection = None
            kept = tuple(thing.id for thing in self.selected if self.can_edit(thing))
            self._selection = self._selection if kept == self._selection else kept
            self._usual_target = _usual_target(document.board)
        if units := tuple(unit.id for unit in self.selected_units):
            self.options = replace(self.options, watched=units)
        self.changed.emit()
        if not document.is_previewing:
            self.rested.emit()
