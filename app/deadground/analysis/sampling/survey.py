"""A map under one rule set, ready to have its ground judged with the designer's stand-in."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from deadground.analysis.progress import Progress, quietly
from deadground.analysis.sampling.samples import Samples, Shapes, rim, sample
from deadground.arrays import Bools, Floats
from deadground.caching import cached_property
from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.model.geometry import multipolygon_of, polygons_of
from deadground.model.records import Point
from deadground.model.terrain.pieces import Piece
from deadground.model.terrain.types import Effect
from deadground.model.turns.timeline import Timeline
from deadground.rules.context import RulesContext
from deadground.rules.rulesets import Rules
from deadground.rules.visibility import Party, seen_by_many, stand_in_for
from deadground.text.lengths import Scale
from deadground.text.words import spoken

_EDGED = Effect.GROUND | Effect.BUILDING | Effect.BARRIER | Effect.TRENCH
_NARROWEST_STRIP = 0.1


class Survey:
    """`rules` defaults to the map's. `board` is the `game` as it is on that turn."""

    def __init__(self, board: Board, rules: Rules = None, turn: int = 0) -> None:
        self.game = board
        self.turn = turn
        self.board = board = Timeline.of(board).board(turn)
        self.rules = rules
        self.context = RulesContext(board, rules)
        self.stand_in = stand_in_for(self.context)
        self.table = shapely.box(*board.bounds)

    def on_turn(self, turn: int | None) -> "Survey":
        return self if turn in (None, self.turn) else Survey(self.game, self.rules, turn or 0)

    def under(self, conditions: Mapping[str, Any], rules: Rules = None) -> "Survey":
        """The same map with some conditions, or the rules, changed."""
        if not conditions and rules is None:
            return self
        board = self.board.replace(conditions=self.board.conditions.replace(**conditions))
        return Survey(board, self.rules if rules is None else rules)

    @cached_property
    def zones(self) -> tuple[Piece, ...]:
        """Deployment zones and objectives that have some ground on the table."""
        zones = (piece for piece in self.board.terrain if piece.is_zone)
        return tuple(zone for zone in zones if not self.ground_of([zone]).is_empty)

    @cached_property
    def deployments(self) -> list[Piece]:
        return [zone for zone in self.zones if zone.side]

    @cached_property
    def objectives(self) -> list[Piece]:
        return [zone for zone in self.zones if not zone.side]

    def zones_of(self, side: str) -> list[Piece]:
        return [zone for zone in self.deployments if zone.side == side]

    def ground_of(self, zones: Iterable[Piece]) -> BaseGeometry:
        """What these zones hold of the table."""
        area = shapely.union_all([zone.shape for zone in zones]).intersection(self.table)
        return multipolygon_of(area)

    @cached_property
    def _edges(self) -> Shapes:
        """Where troops line up. Overlapping woods of a kind are one wood, with no edge inside it."""
        close = defaultdict(list)
        for piece in self.board.terrain:
            if piece.type.is_close:
                close[piece.kind].append(piece.shape)
        merged = [polygon for shapes in close.values() for polygon in polygons_of(shapely.union_all(shapes))]
        rings = [ring.coords for ring in shapely.get_rings(np.array(merged, object))]
        paths = [path for piece in self.board.terrain if piece.type.effects & _EDGED for path in piece.paths]
        return np.array([shapely.LineString(line) for line in (*paths, *rings)], object)

    def sample(self, area: BaseGeometry, count: int, in_strips: int, *, hug: float = 1) -> Samples:
        """With `hug` under 1, the strips' places lie that much nearer their edges."""
        width = max(self.stand_in.radius * hug, _NARROWEST_STRIP)
        return sample(area, self._edges, width, count, in_strips=in_strips)

    def posts(self, area: BaseGeometry, count: int) -> Floats:
        """About `count` places to look from: on an area's outline, along its edges and all over it."""
        inside = self.sample(area, max(1, count // 4), max(2, count // 2), hug=0.2)
        return np.concatenate([rim(area, max(4, count // 4)), inside.points[::-1]])

    def stand_in_at(self, point: Floats) -> Unit:
        return self.stand_in.replace(at=(float(point[0]), float(point[1])))

    def seen_from(self, posts: Iterable[Floats], points: Floats, progress: Progress = quietly) -> Bools:
        """Where a stand-in at any of the posts sees another."""
        observers = [self.stand_in_at(post) for post in posts]
        return seen_by_many(self.context.any_facing, observers, self.stand_in, points, progress)

    def anywhere_in(self, zones: Iterable[Piece]) -> Party:
        return Party(self.stand_in, self.ground_of(zones))

    def place_words(self, point: Point) -> str:
        """Its coordinates in the map's unit, or the name of its cell where the grid is the board."""
        scale = self.context.scale
        if grid := self.context.grid:
            return grid.name(grid.cell_at(point))
        if scale.unit == "metres":
            return f"({point[0]:.0f}, {point[1]:.0f})"
        return f"({scale.show(point[0])}, {scale.show(point[1])})"

    @property
    def stand_in_words(self) -> str:
        """Such as "Infantry, radius 5 m"."""
        unit = self.stand_in
        words = [unit.name or spoken(unit.type), f"radius {self.board.scale.show(unit.radius)}"]
        return ", ".join([*words, *unit.status, *unit.traits])


def conditions_in_words(conditions: Mapping[str, Any], scale: Scale) -> str:
    """Such as "time 23:00, weather fog"."""

    def one(name: str, value: object) -> str:
        if value is None or isinstance(value, bool):
            return name if value else f"not {name}" if name == "dusty" else f"no {name}"
        if name == "wind_speed" and isinstance(value, int | float):
            return f"wind speed {scale.show(value)} a minute"
        return f"{name} {value:g}°" if name == "wind" else f"{name} {value}"

    return ", ".join(one(name, value) for name, value in conditions.items())
