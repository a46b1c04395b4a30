"""A kit at a map's scale: placing its models, making new entries, and counting what a map needs of it."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.analysis.layout.inches import corners_of
from deadground.arrays import Floats
from deadground.caching import cached_property
from deadground.errors import MapError
from deadground.model.board import Board
from deadground.model.edits.naming import free_name
from deadground.model.edits.transforms import Affine, centre_of, transformed
from deadground.model.ids import IdMaker
from deadground.model.records import Point
from deadground.model.terrain.kits import Kit, KitEntry, KitPart
from deadground.model.terrain.pieces import Piece, largest_of
from deadground.model.terrain.widths import is_thoroughfare, width_of
from deadground.text.lengths import format_number

# A piece is taken for a kit's if two measures of its size are each within this share, or this many inches.
_LIKE_SHARE = 0.15
_LIKE_INCHES = 0.2
# A run of hedge or road may be this much of a section longer than its sections.
_STRETCH = 0.2


def is_physical(piece: Piece) -> bool:
    """Whether it is scenery, unlike a zone or what hangs in the air."""
    return not (piece.is_zone or piece.type.is_passing)


def footprint(piece: Piece) -> BaseGeometry:
    """The ground that it takes up, with a road's or river's width."""
    width = width_of(piece) if piece.is_line else 0
    return piece.shape.buffer(width / 2, quad_segs=2, cap_style="flat") if width else piece.shape


class Extents(NamedTuple):
    """Of the smallest rectangle round a shape. `degrees` is clockwise from the x axis to its length."""

    length: float
    breadth: float
    degrees: float
    centre: Point


def extents(shape: BaseGeometry) -> Extents:
    box = shapely.oriented_envelope(shape)
    corners = shapely.get_coordinates(box)
    sides = sorted(np.diff(corners[:3], axis=0).tolist(), key=lambda side: -math.hypot(*side)) or [[0, 0]]
    breadth = math.hypot(*sides[1]) if len(sides) > 1 else 0
    degrees = math.degrees(math.atan2(sides[0][1], sides[0][0]))
    return Extents(math.hypot(*sides[0]), breadth, degrees, (box.centroid.x, box.centroid.y))


def placing(at: Point | Floats, degrees: float) -> Affine:
    """Turns clockwise about the origin, and then moves the origin to `at`."""
    cos = math.cos(math.radians(degrees))
    sin = math.sin(math.radians(degrees))
    return Affine(cos, -sin, sin, cos, float(at[0]), float(at[1]))


class KitModel:
    """A kit's entry in ground metres, centred on the origin. `main` is its largest part."""

    def __init__(self, kit: Kit, entry: KitEntry, inch: float) -> None:
        self.name = entry.name
        self.count = entry.count
        pieces = kit.pieces_of(entry, inch)
        x, y = centre_of(pieces)
        self.pieces = [transformed(piece, Affine(dx=-x, dy=-y)) for piece in pieces]
        self.main = largest_of(self.pieces)
        self.is_section = len(pieces) == 1 and self.main.is_line
        self.is_way = is_thoroughfare(self.main)
        # Whether troops can stand in it for cover.
        self.is_cover = self.main.type.cover and self.main.type.sight != "solid" and not self.is_section
        # The corner that is laid on whole inches.
        self.corner = corners_of(self.main, inch)[0]

    @cached_property
    def footprint(self) -> BaseGeometry:
        return shapely.union_all([footprint(piece) for piece in self.pieces])

    @cached_property
    def solid(self) -> BaseGeometry:
        """The part of its footprint where no objective's marker can lie."""
        solid = (
            one
            for one in self.pieces
            if one.is_line or one.type.sight == "solid" or one.type.pattern == "water"
        )
        return shapely.union_all([footprint(piece) for piece in solid])

    @cached_property
    def size(self) -> tuple[float, float]:
        """Along x and y."""
        left, top, right, bottom = self.footprint.bounds
        return right - left, bottom - top

    def placed(self, affine: Affine) -> list[Piece]:
        return [transformed(piece, affine) for piece in self.pieces]

    def sections_for(self, length: float) -> int:
        return max(1, math.ceil(length / self.main.shape.length - _STRETCH))


def models_of(kit: Kit, inch: float) -> list[KitModel]:
    return [KitModel(kit, entry, inch) for entry in kit.pieces]


def stamped(board: Board, kit: Kit, models: Iterable[Sequence[Piece]]) -> tuple[Board, list[str]]:
    """The map with these placed models added, and their ids. It keeps the kit, for its set-up sheet."""
    links = IdMaker(piece.link for piece in board.terrain if piece.link)
    pieces = []
    for model in models:
        own = {link: links.claim(link) for link in dict.fromkeys(piece.link for piece in model) if link}
        pieces += [piece.replace(id=f"{piece.kind}-1", link=own.get(piece.link or "")) for piece in model]
    wanted = {piece.kind for piece in pieces} - board.terrain_types.keys()
    board, ids = board.replace(kit=kit).adding(pieces)
    return board.with_types({kind: one for kind, one in kit.terrain_types.items() if kind in wanted}), ids


def with_entry(kit: Kit, board: Board, pieces: Sequence[Piece], name: str) -> Kit:
    """The kit with one more entry, made of these pieces of the map."""
    pieces = [piece for piece in pieces if not piece.is_zone]
    if not pieces:
        raise MapError("select some terrain to add to the kit")
    inch = board.metres_per_inch
    centre = centre_of(pieces)
    parts = []
    for piece in pieces:
        outer, *holes = (((ring - centre) / inch).round(3).tolist() for ring in piece.arrays)
        kept = {name: getattr(piece, name) for name in ("kind", "level", "height", "storeys", "link")}
        width = max(0.01, round(piece.width / inch, 3)) if piece.width else None
        parts.append(KitPart.read({**kept, "points": outer, "holes": holes, "width": width}))
    free = free_name(name, {entry.name for entry in kit.pieces})
    own = {piece.kind: board.terrain_types[piece.kind] for piece in pieces if piece.own_type}
    entry = KitEntry.read({"name": free, "parts": parts})
    return kit.checked(pieces=(*kit.pieces, entry), terrain_types=kit.terrain_types | own)


class StockItem(NamedTuple):
    """So many of one thing. `owned` is None where there is no kit to count against."""

    name: str
    size: str
    number: int
    owned: int | None

    @property
    def lacking(self) -> int:
        return 0 if self.owned is None else max(0, self.number - self.owned)

    def text(self, number: int | None = None) -> str:
        size = f" ({self.size})" if self.size else ""
        return f"{number or self.number} × {self.name}{size}"


class Match(NamedTuple):
    """Pieces of a map that `number` of a model would build. With no model, nothing in the kit would."""

    model: KitModel | None
    pieces: list[Piece]
    number: int = 1


def _size_however_turned(piece: Piece) -> Floats:
    """Not the smallest rectangle round it: an L has two, and rounding would choose between them."""
    across = 2 * float(shapely.minimum_bounding_radius(piece.shape))
    return np.array([across, piece.shape.area / across if piece.shape.area else piece.shape.length])


def matches(board: Board, models: Sequence[KitModel], pieces: Iterable[Piece] | None = None) -> list[Match]:
    """Goes by kind and size, so it serves a map that was drawn by hand too."""
    table = shapely.box(0, 0, *board.size)
    chosen = board.terrain if pieces is None else pieces
    left = {piece.id: piece for piece in chosen if is_physical(piece) and piece.shape.intersects(table)}
    known = (*left.values(), *(part for model in models for part in model.pieces))
    sizes = {id(piece): _size_however_turned(piece) for piece in known}
    slack = _LIKE_INCHES * board.metres_per_inch
    used = Counter[str]()
    found = []

    def misfit(piece: Piece, part: Piece) -> float:
        """Up to 1 if they are alike."""
        if piece.kind != part.kind:
            return math.inf
        allowed = np.maximum(_LIKE_SHARE * sizes[id(part)], slack)
        return float((np.abs(sizes[id(piece)] - sizes[id(part)]) / allowed).max())

    def built_with(model: KitModel, main: Piece) -> list[Piece]:
        parts = {main.id: main}
        for part in (part for part in model.pieces if part is not model.main):
            reach = part.shape.distance(model.main.shape) + slack
            alike = (one for one in left.values() if one.id not in parts and misfit(one, part) <= 1)
            if (
                near := next((one for one in alike if one.shape.distance(main.shape) <= reach), None)
            ) is None:
                return []
            parts[near.id] = near
        return list(parts.values())

    for piece in sorted(left.values(), key=lambda piece: (-piece.shape.area, -piece.shape.length)):
        if piece.id not in left:
            continue
        alike = [model for model in models if not model.is_section and misfit(piece, model.main) <= 1]
        alike.sort(key=lambda one: (-len(one.pieces), used[one.name] >= one.count, misfit(piece, one.main)))
        sections = [model for model in models if model.is_section and model.main.kind == piece.kind]
        match = next((Match(one, parts) for one in alike if (parts := built_with(one, piece))), None)
        if match is None and sections:
            match = _run_of(piece, piece.shape.intersection(table).length, sections, used)
        found.append(match := match or Match(None, [piece]))
        used[match.model.name if match.model else ""] += match.number
        for part in match.pieces:
            del left[part.id]
    return found


def _run_of(piece: Piece, length: float, sections: list[KitModel], used: Counter[str]) -> Match:
    def waste(model: KitModel) -> tuple[bool, float, int]:
        number = model.sections_for(length)
        return (
            used[model.name] + number > model.count,
            round(abs(number * model.main.shape.length - length), 3),
            number,
        )

    best = min(sections, key=waste)
    return Match(best, [piece], best.sections_for(length))


def needs_of(board: Board, found: Sequence[Match], *, has_kit: bool) -> list[StockItem]:
    """What to fetch to build these: the kit's own pieces first, then those that it has nothing like."""
    numbers = Counter[KitModel]()
    for model, _, number in found:
        if model:
            numbers[model] += number
    listed = [
        StockItem(model.name, size_text(board, model.main), number, model.count)
        for model, number in numbers.items()
    ]
    others: dict[str, list[Piece]] = {}
    for match in found:
        if match.model is None:
            others.setdefault(_called(match.pieces[0]), []).append(match.pieces[0])
    owned = 0 if has_kit else None
    return listed + [
        StockItem(name, _sizes_text(board, alike), len(alike), owned)
        for name, alike in sorted(others.items())
    ]


def _sizes_text(board: Board, alike: Sequence[Piece]) -> str:
    """Lines are added up, and areas given from the shortest to the longest."""
    if len(alike) > 1 and alike[0].is_line:
        return (
            f"{board.scale.show(sum(piece.shape.length for piece in alike), board.scale.table_unit)} in all"
        )
    by_length = sorted(alike, key=lambda piece: extents(piece.shape).length)
    smallest = size_text(board, by_length[0])
    largest = size_text(board, by_length[-1])
    return largest if largest == smallest else f"{smallest} to {largest}"


def _called(piece: Piece) -> str:
    return ("Hollow" if piece.level < 0 else "Hill tier") if piece.is_contour else piece.type.name


def size_text(board: Board, piece: Piece) -> str:
    """Such as `6 × 4"`, on the table."""
    unit = board.scale.table_unit
    if piece.is_line:
        return board.scale.show(piece.shape.length, unit)
    length, breadth, *_ = extents(piece.shape)
    return f"{format_number(length / board.scale.metres_per(unit))} × {board.scale.show(breadth, unit)}"
