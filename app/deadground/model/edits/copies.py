"""Copying things out of a map and into one, with the groups, links and terrain types that they need."""

from collections.abc import Collection, Iterable, Mapping, Sequence

from deadground.errors import MapError
from deadground.limits import MAX_TURNS
from deadground.model.board import Board, Thing
from deadground.model.edits.naming import with_fresh_names
from deadground.model.edits.squads import is_numbered, member_name, new_group
from deadground.model.forces.units import Unit
from deadground.model.ids import IdMaker
from deadground.model.scenario.turn import Turn
from deadground.model.terrain.pieces import Piece
from deadground.text.words import same_word


def excerpt(board: Board, things: Sequence[Thing]) -> Board:
    """A map of these things alone. Its `groups` are those that are whole."""
    pieces = [thing for thing in things if isinstance(thing, Piece)]
    kinds = {piece.kind for piece in pieces}
    return Board(size=board.size, metres_per_inch=board.metres_per_inch).replace(
        terrain=pieces,
        units=[thing for thing in things if isinstance(thing, Unit)],
        groups=tuple(map(board.group, board.whole_groups(thing.id for thing in things))),
        terrain_types={kind: own for kind, own in board.terrain_types.items() if kind in kinds},
    )


def with_excerpt(board: Board, part: Board, *, are_new: bool) -> tuple[Board, list[str]]:
    """The map with an excerpt's things added, and their ids."""
    board, pieces = _with_types(board, part)
    board, units = _with_groups(board, part)
    return board.adding([*relinked(board, pieces), *units], are_new=are_new)


def relinked(board: Board, pieces: Iterable[Piece]) -> list[Piece]:
    """Linked to each other as they were, and to nothing on the map."""
    maker = IdMaker(piece.link for piece in board.terrain if piece.link)
    pieces = list(pieces)
    links = {link: maker.claim(link) for link in dict.fromkeys(piece.link for piece in pieces) if link}
    return [piece.replace(link=links[piece.link]) if piece.link else piece for piece in pieces]


def _with_types(board: Board, part: Board) -> tuple[Board, list[Piece]]:
    """The map's own type of the same id is used, unless one is a line and the other an area."""
    kinds = {}
    for kind, own in part.terrain_types.items():
        known = same_word(kind, board.terrain_types)
        if known and board.terrain_types[known].shape == own.shape:
            kinds[kind] = known
        else:
            kinds[kind] = IdMaker(board.types).claim(known or kind)
            board = board.with_types({kinds[kind]: own})
    return board, [
        piece.as_type(board.types[kinds[piece.kind]]) if piece.kind in kinds else piece
        for piece in part.terrain
    ]


def _with_groups(board: Board, part: Board) -> tuple[Board, list[Unit]]:
    """A whole group becomes a new one. Odd models rejoin theirs, if it is here and of their side."""
    whole = {group.id for group in part.groups}
    joined = {}
    for name, members in part.members.items():
        old = part.group(name)
        here = board.members.get(name, [])
        if name in whole:
            group = old
            if name in board.taken_ids | board.ids_in_game or name in part.things:
                fresh = new_group(board, old.label, members[0].side)
                group = old.replace(id=fresh.id, name=fresh.name)
            board = board.replace(groups=(*board.groups, group))
            here = []
        elif here and {unit.side for unit in (*here, *members)} == {here[0].side}:
            group = old = board.group(name)
        else:
            continue
        last = max((board.numbers[unit.id] for unit in here), default=0)
        for place, unit in enumerate(members, 1):
            number = last + place if here and board.find(unit.id) else part.numbers[unit.id]
            label = member_name(group, number) if is_numbered(unit, old) else unit.name
            own_id = f"{group.id}-m{number}" if board.find(unit.id) else unit.id
            joined[unit.id] = unit.replace(id=own_id, name=label, group=group.id)
    units = [joined.get(unit.id) or unit.replace(group=None) for unit in part.units]
    return board, with_fresh_names(units, board)


def later_turns(game: Board, turn: int, ids: Collection[str]) -> tuple[Turn, ...]:
    """What the turns after that one do to these things, as the turns of an excerpt."""
    turns = []
    alive = set(ids)
    for entry in game.turns[turn:]:
        removed = tuple(name for name in entry.remove if name in alive)
        alive.difference_update(removed)
        moves = {name: fields for name, fields in entry.moves.items() if name in alive}
        turns.append(Turn.model_construct(moves=moves, remove=removed))
    while turns and not turns[-1].ids:
        turns.pop()
    return tuple(turns)


def with_later_turns(game: Board, turn: int, later: Sequence[Turn], ids: Mapping[str, str]) -> Board:
    """The game with an excerpt's turns played after that one. `ids` are those that its things now have."""
    if not later:
        return game
    turns = [*game.turns, *[Turn()] * (turn + len(later) - len(game.turns))]
    if len(turns) > MAX_TURNS:
        raise MapError(f"its moves would need more than {MAX_TURNS} turns")
    for index, entry in enumerate(later, turn):
        own = turns[index]
        turns[index] = own.replace(
            moves=own.moves | {ids[name]: fields for name, fields in entry.moves.items() if name in ids},
            remove=(*own.remove, *(ids[name] for name in entry.remove if name in ids)),
        )
    return game.replace(turns=tuple(turns))
