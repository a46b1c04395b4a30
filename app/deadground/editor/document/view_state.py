"""One view's state: its selection, viewing side and options. None of it is saved in the map."""

from collections import Counter
from collections.abc import Hashable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from deadground.analysis.contacts import knowing_only, known_to, yet_to_look
from deadground.analysis.overlays.cache import OverlayCache
from deadground.analysis.overlays.overlay import DEFAULT_LAYERS, Focus, Layer, Request, Spot
from deadground.editor.document.document import Document, Revision
from deadground.errors import MapError
from deadground.formats.native.kits import bundled_name
from deadground.model.board import Board, Thing
from deadground.model.edits.validation import require_within_limits
from deadground.model.figures import Figure, ViewKind
from deadground.model.terrain import Piece
from deadground.model.turns.recording import played, recorded
from deadground.model.turns.timeline import Timeline
from deadground.model.units import Unit, UnitType, ground_point
from deadground.render.theme import DEFAULT_THEME, Theme, load_theme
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
    # With None, the type that suits the map's units.
    target_type: UnitType | None = None
    stand_in: str | None = None
    quarry: Spot | None = None
    as_side: str | None = None
    ruler: tuple[Spot, Spot] | None = None
    # What is shown with the plan, and how it is turned and magnified.
    view: ViewKind = "plan"
    bearing: float = Figure.model_fields["bearing"].default
    tilt: float = Figure.model_fields["tilt"].default
    zoom: float = 1
    snap_to: frozenset[str] = frozenset({"vertices", "edges"})
    preset: str = "Tank"
    side: str = "blue"
    # Whose deployment zone the zone tool draws; with "", an objective; with None, its place decides.
    zone_side: str | None = None


_OF_ONE_MAP = ("watched", "focus", "target_type", "stand_in", "quarry", "as_side", "ruler", "zone_side")
# If more of a side's units than this need their sight recomputed, that is left to a worker.
_MOST_LOOKING_AT_ONCE = 12


class _Known(NamedTuple):
    whole: Board
    side: str
    board: Board
    is_exact: bool
    is_from_drag: bool


def layer_of(thing: Thing) -> str:
    return thing.kind if isinstance(thing, Piece) else UNITS


def _usual_target(board: Board, side: str | None) -> UnitType:
    """Infantry, or in a game without any the commonest type. A side's hidden enemies must not count."""
    counts = Counter(unit.type for unit in board.units if side in (None, unit.side))
    return "infantry" if "infantry" in counts or not counts else counts.most_common(1)[0][0]


class ViewState(QObject):
    """Whatever shows units to the user reads `board` here, which omits enemies unknown to `as_side`."""

    # The map, the selection or an option changed. Also emitted on every frame of a drag.
    changed = Signal()
    # Like `changed`, but not during a gesture.
    rested = Signal()
    # To another map or viewing side, for which no earlier picture may stand in.
    switched = Signal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.document = document
        self.options = ViewOptions()
        self._theme = load_theme(DEFAULT_THEME)
        self._light: tuple[object, float] = None, 0
        self.cache = OverlayCache()
        self._known: _Known | None = None
        self._usual_target: UnitType = "infantry"
        self._selection: tuple[str, ...] = ()
        # Replaces `_selection` while this view previews an edit.
        self._preview_selection: tuple[str, ...] | None = None
        self._selected: tuple[Board, tuple[str, ...], list[Thing]] = (document.board, (), [])
        document.replaced.connect(self.switched)
        document.replaced.connect(self._reset)
        document.changed.connect(self._announce)

    @property
    def selection(self) -> tuple[str, ...]:
        return self._selection if self._preview_selection is None else self._preview_selection

    @property
    def selected(self) -> list[Thing]:
        board, ids = self.document.board, self.selection
        if self._selected[0] is not board or self._selected[1] is not ids:
            self._selected = board, ids, list(filter(None, map(board.find, ids)))
        return list(self._selected[2])

    @property
    def selected_units(self) -> list[Unit]:
        return [thing for thing in self.selected if isinstance(thing, Unit)]

    @property
    def selected_terrain(self) -> list[Piece]:
        return [thing for thing in self.selected if isinstance(thing, Piece)]

    @property
    def selected_group(self) -> str | None:
        """The group that is selected, whole and with nothing else."""
        selected = self.selected
        if len(selected) < 2 or not isinstance(first := selected[0], Unit):
            return None
        return first.group if {thing.id for thing in self.whole_of(first)} == set(self.selection) else None

    def whole_of(self, thing: Thing) -> list[Thing]:
        """What can be edited of its squad or its ruin."""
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
        self, label: str, board: Board, select: Iterable[str] | None = None, run: Hashable = None
    ) -> None:
        """Make one undo step of an edit to `document.committed`, which is recorded in the turn shown.

        It also restores this view's selection. See `Document.push` for `run`.
        """
        document = self.document
        try:
            require_within_limits(board, document.committed)
            board = played(document.game, document.turn, document.committed, board)
            game = recorded(document.game, document.turn, document.committed, board)
            self._push(label, Revision(game, document.turn, board), select, run)
        finally:
            document.drop_preview()

    def commit_game(self, label: str, game: Board, turn: int | None = None, run: Hashable = None) -> None:
        """As `commit`, for an edit to `document.game`: one that is about turns, or concerns them all."""
        document = self.document
        require_within_limits(game, document.game)
        turn = min(document.turn if turn is None else turn, len(game.turns))
        self._push(label, Revision(game, turn, Timeline.of(game).board(turn, document.committed)), None, run)

    def _push(self, label: str, after: Revision, select: Iterable[str] | None, run: Hashable) -> None:
        document = self.document
        before = Revision(
            document.game, document.turn, document.committed, partial(self._reselect, self._selection)
        )
        after = after._replace(reselect=partial(self._reselect, self._selection_on(after.like, select)))
        document.push(label, before, after, run and (run, document.turn))

    def _selection_on(self, board: Board, ids: Iterable[str] | None) -> tuple[str, ...]:
        return tuple(filter(board.find, dict.fromkeys(self._selection if ids is None else ids)))

    def _reselect(self, ids: tuple[str, ...]) -> None:
        self._selection, self._preview_selection = ids, None

    def set(self, **changes: Any) -> None:
        options = replace(self.options, **changes)
        if options != self.options:
            if options.as_side != self.options.as_side:
                self.switched.emit()
            self.options = options
            self._announce()

    def switch(self, option: str, member: str, on: bool) -> None:
        """Add to an option that is a set, or remove from it."""
        members: frozenset[str] = getattr(self.options, option)
        self.set(**{option: members | {member} if on else members - {member}})

    def unhide(self, *layers: str) -> None:
        """For an edit that adds to them, which would otherwise seem to do nothing."""
        self.set(hidden=self.options.hidden.difference(layers))

    @property
    def board(self) -> Board:
        """The map as `as_side` knows it. It may lack known enemies while a worker finds them."""
        whole, side, known = self.document.board, self.options.as_side, self._known
        if side is None:
            return whole
        if known and known.whole is whole and known.side == side and not self._has_outlived_drag(known):
            return known.board
        is_exact = yet_to_look(self.document.context, side, self.cache) <= _MOST_LOOKING_AT_ONCE
        # Keep the enemies already shown during a drag, or they would flicker.
        is_from_drag = bool(not is_exact and self.document.is_previewing and known and known.side == side)
        shown = {unit.id for unit in known.board.units} if known and is_from_drag else set()
        board = self.exact_board() if is_exact else knowing_only(whole, side, shown)
        self._known = _Known(whole, side, board.with_sides_of(whole), is_exact, is_from_drag)
        return self._known.board

    def _has_outlived_drag(self, known: _Known) -> bool:
        return known.is_from_drag and not self.document.is_previewing

    def exact_board(self) -> Board:
        """`board` with every known enemy, however long that takes: for what is saved or exported."""
        side = self.options.as_side
        return self.document.board if side is None else known_to(self.document.context, side, self.cache)

    @property
    def is_catching_up(self) -> bool:
        """Whether `board` may lack enemies that the viewing side knows of."""
        return self.board is not self.document.board and self._known is not None and not self._known.is_exact

    def catch_up(self) -> None:
        """Show the known enemies, if background work has now found them."""
        if self.is_catching_up and not yet_to_look(
            self.document.context, self.options.as_side or "", self.cache
        ):
            self._known = None
            self._announce()

    @property
    def theme(self) -> Theme:
        """As the map is lit: darker at dusk and at night."""
        # A theme file may be moved, or saved half edited, while it is in use.
        with suppress(MapError):
            self._theme = load_theme(self.options.theme)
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
        """What the ground is judged as."""
        stand_in = self.board.find(self.options.stand_in) if self.options.stand_in else None
        return stand_in if isinstance(stand_in, Unit) else ground_point(self.target_type)

    @property
    def request(self) -> Request:
        options, turn = self.options, self.document.turn
        past = self.document.timeline if turn and options.as_side is not None else None
        return Request(
            options.watched,
            options.focus,
            self.target,
            options.layers,
            options.quarry,
            options.as_side,
            turn,
            past,
        )

    def can_edit(self, thing: Thing) -> bool:
        options = self.options
        is_foreign = isinstance(thing, Unit) and options.as_side not in (None, thing.side)
        return not (is_foreign or layer_of(thing) in options.hidden or layer_of(thing) in options.locked)

    def _reset(self) -> None:
        self._reselect(())
        sides = [side for side in self.document.board.side_ids if side]
        fresh = {name: getattr(ViewOptions, name) for name in _OF_ONE_MAP}
        if self.options.as_side is not None:
            fresh["hidden"] = self.options.hidden - {"annotations"}
        # The Unit tool starts with a model of the table's size.
        if self.options.preset in (ViewOptions.preset, "Trooper"):
            fresh["preset"] = "Trooper" if bundled_name(self.document.board) == "28mm" else ViewOptions.preset
        self.options = replace(self.options, **fresh, side=sides[0] if sides else ViewOptions.side)

    def _announce(self) -> None:
        document = self.document
        if not document.is_previewing:
            self._preview_selection = None
            self._selection = tuple(thing.id for thing in self.selected if self.can_edit(thing))
            self._usual_target = _usual_target(document.board, self.options.as_side)
        if units := tuple(unit.id for unit in self.selected_units):
            self.options = replace(self.options, watched=units)
        self.changed.emit()
        if not document.is_previewing:
            self.rested.emit()
