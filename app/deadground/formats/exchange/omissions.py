"""Says which parts of a map an export or an import leaves out."""

from collections.abc import Collection

from deadground.formats.exchange.summary import Summary
from deadground.model.board import Board
from deadground.model.turns.timeline import at_turn
from deadground.text.words import all_of, spoken

# These say how a map is shown or measured, and hold nothing of its own.
_SETTINGS = ("name", "size", "metres_per_inch", "length_unit", "grid", "grid_style", "unit_style")
_NAMES = {"must": "requirements", "place": "place on the earth", "viewer": "viewing side"}


def one_turn(game: Board, turn: int, summary: Summary) -> Board:
    """The map on that turn alone."""
    board = at_turn(game, turn)
    why = f"the file holds only turn {turn}"
    summary.skip("turn", why, len(game.turns))
    summary.skip("unit in reserve", why, sum(unit.arrives > turn for unit in game.units))
    summary.skip("figure", why, len(game.figures) - len(board.figures))
    summary.skip("requirement", why, len(game.must) - len(board.must))
    return board


def note_omissions(board: Board, kept: Collection[str], summary: Summary, why: str) -> None:
    """Names every field that the map has set but those `kept`, so that a new field is never lost unsaid."""
    fields = board.replace(terrain=(), units=()).fields()
    names = [name for name in fields if name not in (*_SETTINGS, "terrain", "units", *kept)]
    if names:
        lost = all_of([_NAMES.get(name) or spoken(name).lower() for name in names])
        summary.assume(f"Left out, since {why}: {lost}.")
