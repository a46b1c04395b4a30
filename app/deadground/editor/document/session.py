"""How the open map is being looked at and worked on: all that is not saved in it."""

from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

from PySide6.QtCore import QObject, Signal

from deadground.analysis.contacts import knowing_only, known_to, yet_to_look
from deadground.analysis.overlays.cache import OverlayCache
from deadground.analysis.overlays.overlay import LAYERS, Focus, Layer, Request, Spot
from deadground.editor.document.document import Document
from deadground.model.board import Board, Thing
from deadground.model.changes import MapChange
from deadground.model.terrain import Piece
from deadground.model.units import Unit, UnitType, ground_point
from deadground.render.theme import DEFAULT_THEME, Theme, load_theme
from deadground.rules.context import RulesContext

Shape = Literal["outline", "rectangle", "ellipse"]
# The name that units have in `hidden` and `locked`, beside the kinds of terrain.
UNITS = "units"


@dataclass(frozen=True)
class ViewOptions:
    theme: str = DEFAULT_THEME
    hidden: frozenset[str] = frozenset()
    locked: frozenset[str] = frozenset()
    layers: frozenset[Layer] = frozenset(LAYERS)
    # The units that the overlay is of: the last ones selected, so that it stays while terrain is edited.
    watched: tuple[str, ...] = ()
    focus: Focus = "selection"
    target_type: UnitType = "infantry"
    stand_in: str | None = None
    quarry: Spot | None = None
    as_side: str | None = None
    ruler: tuple[Spot, Spot] | None = None
    shape: Shape = "outline"
    line_shape: Shape = "outline"
    snap_to: frozenset[str] = frozenset({"vertices", "edges"})
    preset: str = "Tank"
    side: str = "blue"
    # Whose deployment zone the zone tool draws; with None, an objective.
    zone_side: str | None = None


_OF_ONE_MAP = ("watched", "focus", "stand_in", "quarry", "as_side", "ruler", "zone_side")
# With more of a side's units than this to look out afresh, the window does not wait for them.
_MOST_LOOKING_AT_ONCE = 12


class _Known(NamedTuple):
    whole: Board
    side: str
    board: Board
    is_exact: bool
    is_from_drag: bool


def layer_of(thing: Thing) -> str:
    return thing.kind if isinstance(thing, Piece) else UNITS


class Session(QObject):
    """Whatever shows units to the user reads `board` here, which leaves out what `as_side` does not know."""

    # Anything at all, on every frame of a drag too.
    changed = Signal()
    # Anything at all, but not in the middle of a gesture.
    rested = Signal()

    def __init__(self, document: Document, parent: QObject) -> None:
        super().__init__(parent)
        self.document = document
        self.options = ViewOptions()
        self.cache = OverlayCache()
        self._known: _Known | None = None
        self._context: RulesContext | None = None
        document.replaced.connect(self._start_afresh)
        document.changed.connect(self._announce)

    def set(self, **changes: Any) -> None:
        options = replace(self.options, **changes)
        if options != self.options:
            self.options = options
            self._announce()

    def switch(self, option: str, member: str, on: bool) -> None:
        """Add to an option that is a set, or remove from it."""
        members: frozenset[str] = getattr(self.options, option)
        self.set(**{option: members | {member} if on else members - {member}})

    @property
    def board(self) -> Board:
        """Never waits long: while a large side's knowledge is worked out, it may lack known enemies."""
        whole, side, known = self.document.board, self.options.as_side, self._known
        if side is None:
            return whole
        if known and known.whole is whole and known.side == side and not self._has_outlived_drag(known):
            return known.board
        is_exact = yet_to_look(self.context, side, self.cache) <= _MOST_LOOKING_AT_ONCE
        # Enemies stay put through a drag, rather than vanish on every frame.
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
        return self.document.board if side is None else known_to(self.context, side, self.cache)

    @property
    def is_catching_up(self) -> bool:
        """Whether `board` may lack enemies that the viewing side knows of."""
        return self.board is not self.document.board and self._known is not None and not self._known.is_exact

    def catch_up(self) -> None:
        """Show the known enemies, if background work has now found them."""
        if self.is_catching_up and not yet_to_look(self.context, self.options.as_side or "", self.cache):
            self._known = None
            self._announce()

    @property
    def context(self) -> RulesContext:
        """The whole map under its own rules."""
        if not self._context:
            self._context = RulesContext(self.document.board)
        elif self._context.board is not self.document.board:
            self._context = self._context.after(MapChange(self._context.board, self.document.board))
        return self._context

    @property
    def theme(self) -> Theme:
        return load_theme(self.options.theme)

    @property
    def watched(self) -> list[Unit]:
        return [unit for name in self.options.watched if isinstance(unit := self.board.find(name), Unit)]

    @property
    def target(self) -> Unit:
        """What the ground is judged as."""
        stand_in = self.board.find(self.options.stand_in) if self.options.stand_in else None
        return stand_in if isinstance(stand_in, Unit) else ground_point(self.options.target_type)

    @property
    def request(self) -> Request:
        options = self.options
        return Request(
            options.watched, options.focus, self.target, options.layers, options.quarry, options.as_side
        )

    def can_edit(self, thing: Thing) -> bool:
        options = self.options
        is_foreign = isinstance(thing, Unit) and options.as_side not in (None, thing.side)
        return not (is_foreign or layer_of(thing) in options.hidden or layer_of(thing) in options.locked)

    def _start_afresh(self) -> None:
        sides = [side for side in self.document.board.side_ids if side]
        fresh = {name: getattr(ViewOptions, name) for name in _OF_ONE_MAP}
        if self.options.as_side is not None:
            fresh["hidden"] = self.options.hidden - {"annotations"}
        self.options = replace(self.options, **fresh, side=sides[0] if sides else ViewOptions.side)

    def _announce(self) -> None:
        document = self.document
        selected = document.selected
        if not document.is_previewing and not all(map(self.can_edit, selected)):
            document.select(thing.id for thing in selected if self.can_edit(thing))
            return
        if units := tuple(thing.id for thing in selected if isinstance(thing, Unit)):
            self.options = replace(self.options, watched=units)
        self.changed.emit()
        if not document.is_previewing:
            self.rested.emit()
