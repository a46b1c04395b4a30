"""A side's id means the same in any letter case."""

from deadground.model.board import Board, Thing
from deadground.model.scenario.turn import Turn
from deadground.model.thing_list import Member


def with_one_spelling(board: Board) -> Board:
    """Each side spelled as `sides` lists it, or else as it first appears. Listed spellings stay apart."""
    listed = [side.id for side in board.sides]
    spellings = {_folded(side): side for side in reversed(listed)}

    def meant(side: str) -> str:
        return side if side in listed else spellings.setdefault(_folded(side), side)

    def respelled(thing: Member) -> Member:
        return (
            thing.replace(side=meant(thing.side)) if thing.side and meant(thing.side) != thing.side else thing
        )

    def by_side(texts: dict[str, str]) -> dict[str, str]:
        joined: dict[str, str] = {}
        for side, text in texts.items():
            joined[meant(side)] = "\n".join(filter(None, (joined.get(meant(side)), text)))
        return joined

    def respelled_turn(turn: Turn) -> Turn:
        moves = {
            name: fields | {"side": meant(fields["side"])} if fields.get("side") else fields
            for name, fields in turn.moves.items()
        }
        added: list[Thing] = [*map(respelled, turn.add.terrain), *map(respelled, turn.add.units)]
        return turn.with_added(added).replace(moves=moves, messages=by_side(turn.messages))

    board = board.replace(
        units=map(respelled, board.units),
        terrain=map(respelled, board.terrain),
        turns=tuple(map(respelled_turn, board.turns)),
    )
    return board.replace(briefing=board.briefing.replace(sides=by_side(board.briefing.sides)))


def _folded(side: str) -> str:
    return side.strip().casefold()
