"""The functions that scripts call."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from shapely.geometry.base import BaseGeometry

from deadground.errors import MapError, located
from deadground.formats.files import PathLike
from deadground.formats.native.dgmap import load, save
from deadground.formats.native.house_rules import named_rules
from deadground.model.board import Board
from deadground.model.units import Unit, ground_point
from deadground.rules.context import RulesContext
from deadground.rules.earshots import earshots
from deadground.rules.queries import judge
from deadground.rules.verdict import Verdict
from deadground.rules.views import Fan, View, on_table
from deadground.text.words import quoted

__all__ = ["Board", "MapError", "Verdict", "View", "earshot", "load", "look", "save", "view"]

TargetType = str | Mapping[str, Any]


def look(
    board: Board,
    observer: str,
    target: str | Sequence[float],
    rules: PathLike | None = None,
    target_type: TargetType | None = "infantry",
) -> Verdict:
    """Whether the unit `observer` sees and hears `target`: a unit's id, or a point in metres.

    `rules` is a rule set's id or a house-rules file, and defaults to the map's. A point is judged as
    `target_type`: a plain unit of that type with no radius, or a stand-in with those fields.
    """
    return look_under(RulesContext(board, named_rules(rules)), observer, target, target_type)


def look_under(
    context: RulesContext, observer: str, target: str | Sequence[float], target_type: TargetType | None
) -> Verdict:
    board = context.board
    if isinstance(target, str):
        unit = board.unit(target)
    else:
        with located("target"):
            unit = _stand_in(target_type).checked(at=_as_point(target))
    return judge(context, board.unit(observer), [unit])[0]


def view(
    board: Board,
    observer: str,
    rules: PathLike | None = None,
    target_type: TargetType | None = "infantry",
    draft: bool = False,
) -> View:
    """What the unit `observer` sees of the table. `draft` is the quicker quality used while dragging."""
    context = RulesContext(board, named_rules(rules))
    return View(Fan(context, board.unit(observer), _stand_in(target_type), draft=draft))


def earshot(board: Board, source: str, rules: PathLike | None = None) -> BaseGeometry:
    """The part of the table where the unit `source` is heard: empty if it is silent, or with no sound."""
    return on_table(earshots(RulesContext(board, named_rules(rules)), [board.unit(source)])[0], board.size)


def _stand_in(target_type: TargetType | None) -> Unit:
    with located("target_type"):
        if isinstance(target_type, Unit):
            return target_type
        if isinstance(target_type, Mapping):
            return Unit.read({"id": "the stand-in", **target_type, "at": (0, 0)})
        return ground_point().checked(type=target_type or "infantry")


def _as_point(target: object) -> list[float]:
    try:
        x, y = np.asarray(target, float).tolist()
    except (TypeError, ValueError):
        raise MapError(f"expected a unit's id or a point (x, y), not {quoted(target)}") from None
    return [x, y]
