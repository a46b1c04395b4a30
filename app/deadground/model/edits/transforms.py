"""Moving, turning, scaling and mirroring things on a map."""

import math
from collections.abc import Iterable
from typing import Any, NamedTuple, TypeVar

import numpy as np

from deadground.model.board import Board, Thing
from deadground.model.forces.units import Unit, scaled_fields
from deadground.model.geometry import Bounds, as_ring, bearing_to, towards
from deadground.model.records import Point, Ring
from deadground.model.scenario.turn import Fields, Turn
from deadground.model.setting.conditions import MAX_WIND_SPEED
from deadground.model.terrain.pieces import Piece

Moved = TypeVar("Moved", bound=Thing)

# Fine enough to keep abutting outlines together, and coarse enough to keep the file tidy.
_DECIMALS = 8


class Affine(NamedTuple):
    """Takes (x, y) to (xx * x + xy * y + dx, yx * x + yy * y + dy)."""

    xx: float = 1
    xy: float = 0
    yx: float = 0
    yy: float = 1
    dx: float = 0
    dy: float = 0

    def about(self, centre: Point) -> "Affine":
        x, y = centre
        return self._replace(dx=x - self.xx * x - self.xy * y, dy=y - self.yx * x - self.yy * y)

    def ring(self, points: Ring) -> Ring:
        x, y = np.array(points, float).reshape(-1, 2).T
        moved = np.column_stack([self.xx * x + self.xy * y + self.dx, self.yx * x + self.yy * y + self.dy])
        return as_ring(moved.round(_DECIMALS) + 0.0)

    def point(self, point: Point) -> Point:
        x, y = point
        across = self.xx * x + self.xy * y + self.dx
        down = self.yx * x + self.yy * y + self.dy
        return round(across, _DECIMALS) + 0.0, round(down, _DECIMALS) + 0.0

    def bearing(self, bearing: float) -> float:
        if self.xx == self.yy > 0 and self.xy == self.yx == 0:
            return bearing
        x, y = towards((0, 0), bearing, 1)
        return round(bearing_to((0, 0), (self.xx * x + self.xy * y, self.yx * x + self.yy * y)), 6) % 360


def shift(dx: float, dy: float) -> Affine:
    return Affine(dx=dx, dy=dy)


def turn(degrees: float, centre: Point) -> Affine:
    """Clockwise."""
    cos = math.cos(math.radians(degrees))
    sin = math.sin(math.radians(degrees))
    return Affine(cos, -sin, sin, cos).about(centre)


def stretch(across: float, down: float, centre: Point) -> Affine:
    """A factor of -1 mirrors."""
    return Affine(xx=across, yy=down).about(centre)


def transformed(thing: Moved, affine: Affine) -> Moved:
    if isinstance(thing, Piece):
        return thing.moved(affine.ring)
    assert isinstance(thing, Unit)
    arc = thing.firing_arc
    return thing.replace(
        at=affine.point(thing.at),
        facing=affine.bearing(thing.facing),
        turret=None if thing.turret is None else affine.bearing(thing.turret),
        firing_arc=arc if arc is None or arc.axis is None else arc.replace(axis=affine.bearing(arc.axis)),
        route=affine.ring(thing.route),
    )


def shifted_moves(turn: Turn, shift: Affine) -> Turn:
    """The turn with every place in its moves shifted."""

    def shifted(name: str, value: Any) -> Any:
        if name in ("at", "source") and isinstance(value, tuple):
            return shift.point(value)
        if name == "holes":
            return tuple(map(shift.ring, value))
        return shift.ring(value) if name in ("route", "via", "points") and isinstance(value, tuple) else value

    moves = {
        thing: {name: shifted(name, value) for name, value in fields.items()}
        for thing, fields in turn.moves.items()
    }
    return turn.replace(moves=moves)


def bounds_of(things: Iterable[Thing]) -> Bounds:
    """Of at least one thing."""
    lefts, tops, rights, bottoms = zip(
        *(thing.bounds if isinstance(thing, Piece) else thing.at * 2 for thing in things), strict=True
    )
    return min(lefts), min(tops), max(rights), max(bottoms)


def centre_of(things: Iterable[Thing]) -> Point:
    left, top, right, bottom = bounds_of(things)
    return (left + right) / 2, (top + bottom) / 2


def rescaled(board: Board, factor: float) -> Board:
    """The map with everything `factor` times as large on the ground. Heights and weapons' ranges stay."""
    affine = stretch(factor, factor, (0, 0))

    def grown(length: float) -> float:
        return round(length * factor, _DECIMALS)

    def grown_wind(speed: float) -> float:
        return min(grown(speed), MAX_WIND_SPEED)

    def resized(unit: Unit) -> Unit:
        base = unit.base and unit.base.scaled(factor)
        radius = base.least_width / 2 if base and unit.radius == unit.implied_radius else grown(unit.radius)
        return unit.replace(base=base, radius=radius, move=unit.move and grown(unit.move))

    def grown_thing(thing: Thing) -> Thing:
        moved = transformed(thing, affine)
        return (
            resized(moved)
            if isinstance(moved, Unit)
            else moved.replace(width=moved.width and grown(moved.width))
        )

    def grown_turn(turn: Turn) -> Turn:
        moves = {name: grown_move(fields) for name, fields in turn.moves.items()}
        conditions = dict(turn.conditions)
        if "wind_speed" in conditions:
            conditions["wind_speed"] = grown_wind(conditions["wind_speed"])
        return turn.with_added(map(grown_thing, turn.added)).replace(moves=moves, conditions=conditions)

    def grown_move(fields: Fields) -> Fields:
        fields = scaled_fields(fields, factor)
        if isinstance(fields.get("width"), int | float):
            fields["width"] = grown(fields["width"])
        if base := fields.get("base"):
            fields["base"] = base.scaled(factor)
        for name in ("via", "points"):
            if isinstance(fields.get(name), tuple):
                fields[name] = affine.ring(fields[name])
        if isinstance(fields.get("source"), tuple):
            fields["source"] = affine.point(fields["source"])
        if "holes" in fields:
            fields["holes"] = tuple(map(affine.ring, fields["holes"]))
        return fields

    backdrop = board.backdrop
    return board.replace(
        size=affine.point(board.size),
        grid=grown(board.grid),
        conditions=board.conditions.replace(wind_speed=grown_wind(board.conditions.wind_speed)),
        spot_heights=tuple(spot.replace(at=affine.point(spot.at)) for spot in board.spot_heights),
        surveys=tuple(survey.moved(affine.ring) for survey in board.surveys),
        terrain=tuple(map(grown_thing, board.terrain)),
        units=tuple(map(grown_thing, board.units)),
        contact_markers=tuple(
            one.replace(at=affine.point(one.at), first_at=one.first_at and affine.point(one.first_at))
            for one in board.contact_markers
        ),
        turns=tuple(map(grown_turn, board.turns)),
        groups=tuple(one.replace(coherency=one.coherency and grown(one.coherency)) for one in board.groups),
        checks=board.checks.replace(stand_in=scaled_fields(board.checks.stand_in, factor)),
        backdrop=backdrop
        and backdrop.replace(at=affine.point(backdrop.at), size=affine.point(backdrop.size)),
        annotations=tuple(annotation.scaled(factor) for annotation in board.annotations),
        figures=tuple(figure.scaled(factor) for figure in board.figures),
        # Its metres are no longer the earth's.
        place=board.place if factor == 1 else None,
    )
