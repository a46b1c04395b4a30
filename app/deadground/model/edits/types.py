"""Adding, changing and removing a map's own terrain types."""

from collections import Counter
from collections.abc import Iterable, Mapping

from deadground.errors import MapError
from deadground.model.board import Board
from deadground.model.ids import IdMaker, id_stem
from deadground.model.terrain.layer_names import OTHER_LAYERS
from deadground.model.terrain.own_types import TypeDefinition
from deadground.model.terrain.types import TERRAIN_TYPES
from deadground.text.lengths import counted
from deadground.text.words import quoted


def require_free_name(name: str, others: Iterable[str]) -> None:
    """`others` are the names of the map's other types."""
    if not name.strip():
        raise MapError("must not be blank")
    taken = (*TERRAIN_TYPES, *(built_in.name for built_in in TERRAIN_TYPES.values()), *others)
    if name.casefold() in map(str.casefold, taken):
        raise MapError(f"{quoted(name)} is already a kind of terrain")


def kind_for(name: str, taken: Iterable[str]) -> str:
    """An id for a new type of that name."""
    stem = id_stem(name if any(map(str.isalnum, name)) else "terrain").replace("_", "-").strip("-")
    kinds = (
        kind.casefold().replace("_", "-").replace(" ", "-")
        for kind in (*TERRAIN_TYPES, *OTHER_LAYERS, *taken)
    )
    return IdMaker(kinds).claim(stem)


def require_unused(board: Board, kind: str, to: str) -> None:
    """`to` completes a sentence, such as "remove it"."""
    if count := Counter(piece.kind for piece in board.terrain)[kind]:
        name = quoted(board.types[kind].name)
        pieces = counted(count, "piece")
        raise MapError(f"the map has {pieces} of {name}; to {to}, first delete them or change their kind")


def with_own_types(board: Board, types: Mapping[str, TypeDefinition]) -> Board:
    """The map with just these types of its own. Its pieces follow their types' changes."""
    for kind, old in board.terrain_types.items():
        if kind not in types:
            require_unused(board, kind, "remove it")
        elif types[kind].shape != old.shape:
            require_unused(board, kind, f"make it {'a line' if old.shape == 'area' else 'an area'}")
    if types == board.terrain_types:
        return board
    gone = board.terrain_types.keys() - types.keys()
    figures = [
        one.replace(hide=tuple(word for word in one.hide if word not in gone)) for one in board.figures
    ]
    return board.checked(terrain_types=dict(types), figures=figures)
