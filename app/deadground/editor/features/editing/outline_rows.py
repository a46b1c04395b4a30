"""The rows of the outline: every thing, with models under their group and pieces under their ruin."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from deadground.model.board import Board, Thing
from deadground.model.terrain.pieces import Piece
from deadground.text.lengths import counted
from deadground.text.words import spoken


class OutlineRow(NamedTuple):
    """One thing, or the heading over a whole. `whole` names the group or link that it heads or lies under."""

    things: Sequence[Thing]
    whole: str | None = None
    is_heading: bool = False
    is_open: bool = False

    @property
    def key(self) -> tuple[str, bool]:
        return self.things[0].id, self.is_heading


def whole_named(thing: Thing) -> str | None:
    """Links and groups have ids of their own, which may be alike."""
    if isinstance(thing, Piece):
        return thing.link and f"link {thing.link}"
    return thing.group and f"group {thing.group}"


def described(board: Board, row: OutlineRow) -> str:
    first = row.things[0]
    if row.is_heading and isinstance(first, Piece):
        label = first.label
        what = counted(len(row.things), "piece")
    elif isinstance(first, Piece):
        label = first.label
        what = f"hill, level {first.level}" if first.is_contour else first.kind
    elif row.is_heading:
        label = board.group(first.group or "").label
        what = f"{board.side(first.side).name}, {counted(len(row.things), 'model')}"
    else:
        label = first.label
        what = f"{board.side(first.side).name}, {spoken(first.type)}"
    return f"{' '.join(label.split())}  ·  {what}"


def rows_of(board: Board, words: Sequence[str], opened: Collection[str]) -> Iterator[OutlineRow]:
    """With `words`, only what they all match, and the headings over it."""

    def matches(row: OutlineRow) -> bool:
        text = f"{described(board, row)} {row.things[0].id}".casefold()
        return all(word in text for word in words)

    wholes: dict[tuple[str | None, str | None], list[Thing]] = {}
    things: tuple[Thing, ...] = (*board.units, *board.terrain)
    for thing in things:
        whole = whole_named(thing)
        wholes.setdefault((whole, None if whole else thing.id), []).append(thing)
    for (whole, _), parts in wholes.items():
        if len(parts) == 1:
            if not words or matches(OutlineRow(parts)):
                yield OutlineRow(parts)
            continue
        heading = OutlineRow(parts, whole, True, whole in opened)
        inner = [OutlineRow([part], whole) for part in parts]
        if words and not matches(heading):
            inner = list(filter(matches, inner))
            yield from (heading._replace(is_open=True), *inner) if inner else ()
        else:
            yield from (heading, *inner) if heading.is_open else (heading,)
