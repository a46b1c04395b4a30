"""One import under way, and how what it finds joins a map."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from deadground.formats.exchange.options import ImportOptions
from deadground.formats.exchange.summary import Summary
from deadground.model.board import Board, Thing
from deadground.model.geometry import Bounds
from deadground.model.records import Point
from deadground.model.setting.backdrop import Backdrop
from deadground.model.terrain.pieces import Piece
from deadground.text.lengths import Scale, format_number
from deadground.text.words import some_of

# Takes the fraction done and what is being done. It may raise, which cancels the import.
ImportProgress = Callable[[float, str], None]

# Overlays stay live up to about this many edges.
EDGE_BUDGET = 50_000
MAX_SOURCE_BYTES = 256 * 1024 * 1024
# Six feet by four at the default scale.
USUAL_TABLE: Point = (3600, 2400)
_FEWEST_INCHES = 12
_MOST_INCHES = 72


@dataclass
class Fit:
    """Learned while reading the file: the options that do not apply (`idle`), and how it was placed."""

    idle: set[str] = field(default_factory=set)
    # It was placed by the map's place on the earth, so a crop is measured on the map's table.
    is_lined_up: bool = False
    # The part that fitted the chosen table, measured as a crop is.
    frame: Bounds | None = None
    # The point that a change of bearing turns the ground about, measured likewise.
    middle: Point | None = None


@dataclass(frozen=True)
class ImportJob:
    path: Path
    into: Board | None
    options: ImportOptions
    progress: ImportProgress
    summary: Summary = field(default_factory=Summary)
    fit: Fit = field(default_factory=Fit)

    @property
    def edge_budget(self) -> int:
        """The edges left for this import. A full map still gets enough for a fair result."""
        return max(EDGE_BUDGET - (edges_of(self.into.terrain) if self.into else 0), EDGE_BUDGET // 3)

    def board(
        self, size: Point, things: Sequence[Thing] = (), backdrop: Backdrop | None = None, **when_new: Any
    ) -> Board:
        """The map being imported into, or else a new one, with these added and room for `size`."""
        if self.into is None:
            board = Board.read({"name": self.path.stem, "size": size, **when_new})
            board = board if "metres_per_inch" in when_new else self._at_scale(board)
            self.summary.made[f"map of {size_text(board.size)}"] = 1
        else:
            board = self.into
            grown = (max(board.size[0], size[0]), max(board.size[1], size[1]))
            if grown != board.size:
                board = board.replace(size=grown)
                self.summary.assume(f"The table grew to {size_text(grown, board.scale)} to hold the import.")
        self.count(things)
        if backdrop:
            self.summary.made["picture to trace over"] = 1
            if board.backdrop:
                self.summary.assume("The new picture replaces the one that the map had.")
            board = board.replace(backdrop=backdrop)
        board, ids = board.adding(things)
        units = ((thing, new) for thing, new in zip(things, ids, strict=True) if not isinstance(thing, Piece))
        if renamed := [new for thing, new in units if thing.id != new]:
            self.summary.assume(f"Units whose ids were taken got new ones: {some_of(renamed)}.")
        return board

    def _at_scale(self, board: Board) -> Board:
        """On the chosen table or at the chosen scale, or else at a scale that suits the place's size."""
        inch = self.options.scale
        if table := self.options.table:
            inch = inch or round(max(board.size[0] / table[0], board.size[1] / table[1]), 6)
            board = board.replace(size=(round(table[0] * inch, 4), round(table[1] * inch, 4)))
            self.summary.assume(f"One table inch stands for {format_number(inch, 2)} m (--scale).")
        if inch:
            return board.replace(metres_per_inch=inch, grid=2 * inch)
        # At the default scale a farmyard would be smaller than a model's base.
        if max(board.size) >= _FEWEST_INCHES * board.metres_per_inch:
            return board
        inch = board.scale.round_step(max(max(board.size) / _MOST_INCHES, 0.1))
        self.summary.assume(f"The place is small, so one table inch stands for {format_number(inch)} m.")
        return board.replace(metres_per_inch=inch, grid=2 * inch)

    def count(self, things: Iterable[Thing]) -> None:
        self.summary.made.update(thing.kind if isinstance(thing, Piece) else "unit" for thing in things)


def edges_of(pieces: Iterable[Piece]) -> int:
    return sum(len(ring) for piece in pieces for ring in piece.rings)


def size_text(size: Point, scale: Scale | None = None) -> str:
    """In the scale's unit, or else in metres."""
    scale = scale or Scale(1)
    return f"{scale.show(size[0]).partition(' ')[0]} × {scale.show(size[1])}"
