"""The functions that scripts call."""

import os
import threading
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any

import shapely
from shapely.geometry.base import BaseGeometry

from deadground.analysis.artillery import with_observers
from deadground.analysis.movement.forecast import Forecast
from deadground.analysis.movement.halts import leader_of
from deadground.analysis.movement.ways import Way
from deadground.errors import MapError, located
from deadground.formats.files import PathLike
from deadground.formats.native import dgmap
from deadground.formats.native.house_rules import load_under, named_rules
from deadground.model.board import Board
from deadground.model.edits.rounds import usual_width
from deadground.model.forces.units import Unit, ground_point
from deadground.model.places import id_or_point
from deadground.model.turns import timeline
from deadground.rules.cache import ResultCache
from deadground.rules.context import RulesContext
from deadground.rules.rulesets import Rules
from deadground.rules.verdict import Verdict
from deadground.rules.visibility import View, earshots, judge, judge_groups, on_table
from deadground.text.words import quoted

__all__ = [
    "Board",
    "MapError",
    "Verdict",
    "View",
    "at_turn",
    "earshot",
    "load",
    "look",
    "route",
    "save",
    "screen",
    "site",
    "view",
]

TargetType = str | Mapping[str, Any]


class _Searches(threading.local):
    """Each thread's last search for a way, which its next one may reuse."""

    def __init__(self) -> None:
        self.cache = ResultCache()


_SEARCHES = _Searches()


def load(path: PathLike, rules: PathLike | None = None) -> Board:
    """Read a map file. Give `rules` if the map's terrain has kinds that a house-rules file defines."""
    return load_under(_path(path), _rules(rules))


def save(board: Board, path: PathLike) -> None:
    """Write a map file. If that fails it raises `MapError`, and any old file is left whole."""
    if isinstance(path, Board):
        raise MapError("save takes the map first, and then the path")
    dgmap.save(_board(board), _path(path))


def at_turn(board: Board, turn: int) -> Board:
    """The map as it is on that turn, with no turns of its own. Turn 0 is the map as it stands."""
    return timeline.at_turn(_board(board), turn)


def look(
    board: Board,
    observer: str,
    target: str | Sequence[float],
    rules: PathLike | None = None,
    target_type: TargetType | None = "infantry",
) -> Verdict:
    """Whether `observer` sees and hears `target`. Each is a unit's or a group's id.

    `target` may be a point or a cell's name.
    `rules` is a rule set's id or a house-rules file, and defaults to the map's. A point is judged as
    `target_type`: a plain unit of that type with no radius, or a stand-in with those fields.
    """
    context = RulesContext(_board(board), _rules(rules))
    board = context.board
    with located("target"):
        place = target if isinstance(target, Unit) else id_or_point(board, target)
        stand_ins = [_stand_in(target_type).checked(at=place)] if isinstance(place, tuple) else []
    targets = stand_ins or _units(board, place, "target")
    observers = _units(board, observer, "observer")
    if any(isinstance(name, str) and not board.units.find(name) for name in (observer, place)):
        return judge_groups(context, observers, targets).verdict
    return with_observers(context, observers[0], targets[0], judge(context, observers[0], targets)[0])


def view(
    board: Board,
    observer: str,
    rules: PathLike | None = None,
    target_type: TargetType | None = "infantry",
    draft: bool = False,
) -> View:
    """What a unit or a group sees of the table. `draft` is the quicker quality used while dragging."""
    context = RulesContext(_board(board), _rules(rules))
    return View(context, _units(context.board, observer, "observer"), _stand_in(target_type), draft=draft)


def earshot(board: Board, source: str, rules: PathLike | None = None) -> BaseGeometry:
    """The part of the table where a unit or a group is heard: empty if it is silent, or with no sound."""
    context = RulesContext(_board(board), _rules(rules))
    sources = _units(context.board, source, "source")
    heard = [on_table(earshots(context, [unit])[0], board.size) for unit in sources]
    return heard[0] if len(heard) == 1 else shapely.union_all(heard)


def route(
    board: Board, unit: str, to: str | Sequence[float], rules: PathLike | None = None, caution: float = 10
) -> Way:
    """The way with the least `cost + caution * exposed`, to a place, a unit or a zone.

    Asking again about the same unit on the same map is far quicker. If there is no way, it raises `MapError`.
    """
    from deadground.analysis.movement.routing import best_way

    forecast = Forecast.of(_board(board), _rules(rules))
    now = forecast.context.board
    with located("to"):
        place = id_or_point(now, to)
    return best_way(
        forecast, leader_of(_units(now, unit, "unit")), place, _number(caution, "caution"), _SEARCHES.cache
    )


def site(
    board: Board,
    units: str | Iterable[str],
    within: str,
    watch: str | Iterable[str] | None = None,
    hidden_from: str | Iterable[str] | None = None,
    rules: PathLike | None = None,
) -> Board:
    """The map with these units or groups in the zone `within`: hidden first, then watching, then in cover."""
    from deadground.analysis.advice.siting import placings, siting_question

    context = RulesContext(_board(board), _rules(rules))
    question = siting_question(
        context, _ids(units, "units"), within, _ids(watch, "watch"), _ids(hidden_from, "hidden_from")
    )
    return board.replacing(placings(question)[0].units)


def screen(
    board: Board, unit: str, rounds: int = 2, width: float | None = None, rules: PathLike | None = None
) -> Board:
    """The map with up to `rounds` clouds of smoke where they best hide the unit's route.

    `width` is in metres, and defaults to 2" on the table.
    """
    from deadground.analysis.advice.screening import best_screen, with_clouds

    forecast = Forecast.of(_board(board), _rules(rules))
    if _number(rounds, "rounds") % 1:
        raise MapError(f"rounds: expected a whole number, not {quoted(rounds)}")
    width = usual_width(board, "smoke") if width is None else _number(width, "width")
    leader = leader_of(_units(forecast.context.board, unit, "unit"))
    return with_clouds(board, 0, best_screen(forecast, leader, int(rounds), width).clouds)


def _number(number: object, role: str) -> float:
    if isinstance(number, bool) or not isinstance(number, Real):
        raise MapError(f"{role}: expected a number, not {quoted(number)}")
    try:
        return float(number)
    except OverflowError:
        raise MapError(f"{role}: {quoted(number)} is too large") from None


def _ids(ids: object, role: str) -> list[object]:
    """One id may stand for a list of one."""
    if isinstance(ids, str):
        return [ids]
    if not isinstance(ids, Iterable | None):
        raise MapError(f"{role}: expected a list of ids, not {quoted(ids)}")
    return [] if ids is None else list(ids)


def _board(board: object) -> Board:
    if not isinstance(board, Board):
        raise MapError(f"board: expected a map from deadground.load(), not {quoted(board)}")
    return board


def _path(path: object) -> PathLike:
    if not isinstance(path, str | os.PathLike):
        raise MapError(f"path: expected a file's name, not {quoted(path)}")
    return path


def _rules(rules: object) -> Rules:
    if not isinstance(rules, str | os.PathLike | None):
        raise MapError(f"rules: expected a rule set's id or a file's name, not {quoted(rules)}")
    return named_rules(rules)


def _units(board: Board, named: object, role: str) -> list[Unit]:
    """A `Unit` itself is taken as it is, where it stands."""
    if isinstance(named, Unit):
        return [named]
    if not isinstance(named, str):
        raise MapError(f"{role}: expected a unit's id, not {quoted(named)}")
    return board.units_named(named)


def _stand_in(target_type: TargetType | None) -> Unit:
    with located("target_type"):
        if isinstance(target_type, Unit):
            return target_type
        if isinstance(target_type, Mapping):
            return Unit.read({"id": "the stand-in", **target_type, "at": (0, 0)})
        return ground_point().checked(type=target_type or "infantry")
