"""Every question about what is seen or heard. Import only from here.

The answers agree with each other under every rule set, because this package alone knows whether a line
runs between centres, cells or any parts of two bases. Each question takes a `RulesContext` first.

| About | Ask |
|---|---|
| Pairs of units | `judge`, `judge_all`, `judge_noticed`, `judge_groups` |
| Between two units | `measured_between` for the distance's ends, and `section` for the ground |
| One unit | `measured_from` for where its ranges start |
| Points | `sees`, `seen_by_any`, `seen_by_each`, `cover_at` |
| Very many points, roughly | `seen_by_many`, `seen_across_rim`, `seen_roughly`, `shares_seen` |
| Regions | `View`; for overlays, `fan_of`, `seen_regions`, `seen_from_area`, `best_rolls`, `earshots` |
| A path | `seen_along`, `spot_chance_along`; while both ends move, `glimpses` |
| Smoke that only hinders | `SmokeTrial` for the cells in which it would help |
| Anywhere in one area to anywhere in another | `find_line`, `longest_line` |

>>> from deadground.model.board import Board
>>> from deadground.rules.context import RulesContext
>>> import numpy as np, shapely
>>> barn = {"id": "barn", "kind": "building", "points": [[40, 0], [60, 0], [60, 60], [40, 60]]}
>>> scout = {"id": "scout", "at": [10, 30]}
>>> context = RulesContext(Board.read({"size": [100, 100], "terrain": [barn], "units": [scout]}))
>>> observer, target = context.board.unit("scout"), stand_in_for(context)
>>> sees(context, observer, target, np.array([[90.0, 30], [30, 90]])).tolist()
[False, True]
>>> find_line(context, Party(observer), Party(target, shapely.box(70, 0, 100, 60))) is None
True
"""

from deadground.rules.visibility.cells.marks import CellMark
from deadground.rules.visibility.cells.smoke import SmokeTrial
from deadground.rules.visibility.fans import Fan
from deadground.rules.visibility.hearing import earshots, rings_heard
from deadground.rules.visibility.moving.glimpses import Glimpse, glimpses
from deadground.rules.visibility.pairs import (
    judge,
    judge_all,
    judge_groups,
    judge_noticed,
    measured_between,
    measured_from,
    quick_observers,
)
from deadground.rules.visibility.paths import seen_along
from deadground.rules.visibility.points import (
    cover_at,
    leeway_of,
    seen_by_any,
    seen_by_each,
    sees,
    stand_in_for,
)
from deadground.rules.visibility.regions import fan_of, has_saw_teeth, on_table, seen_from_area, seen_regions
from deadground.rules.visibility.rough import seen_across_rim, seen_by_many, seen_roughly, shares_seen
from deadground.rules.visibility.search.lines import find_line, longest_line
from deadground.rules.visibility.search.parties import Party, Segment
from deadground.rules.visibility.sections import Section, Standing, section
from deadground.rules.visibility.skyline import hidden_below
from deadground.rules.visibility.spotting import best_rolls, spot_chance_along
from deadground.rules.visibility.views import View

__all__ = [
    "CellMark",
    "Fan",
    "Glimpse",
    "Party",
    "Section",
    "Segment",
    "SmokeTrial",
    "Standing",
    "View",
    "best_rolls",
    "cover_at",
    "earshots",
    "fan_of",
    "find_line",
    "glimpses",
    "has_saw_teeth",
    "hidden_below",
    "judge",
    "judge_all",
    "judge_groups",
    "judge_noticed",
    "leeway_of",
    "longest_line",
    "measured_between",
    "measured_from",
    "on_table",
    "quick_observers",
    "rings_heard",
    "section",
    "seen_across_rim",
    "seen_along",
    "seen_by_any",
    "seen_by_each",
    "seen_by_many",
    "seen_from_area",
    "seen_regions",
    "seen_roughly",
    "sees",
    "shares_seen",
    "spot_chance_along",
    "stand_in_for",
]
