"""All that a report shows, worked out before any of it is drawn."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from deadground.analysis.check import Checked
from deadground.analysis.heat import Heat, enemy_heat, vantage_heat, zone_heat
from deadground.analysis.progress import Progress, quietly, stages
from deadground.analysis.survey import Survey

_MOST_SIDES = 6


class Dossier(NamedTuple):
    title: str
    checked: Checked
    heats: list[Heat]


def heat_choices(survey: Survey) -> dict[str, Callable[[Progress], Heat]]:
    """The heat maps that mean something on this map, each under a key that an edit does not change."""
    board, sides = survey.board, survey.board.side_ids[:_MOST_SIDES]
    return {
        **{f"enemies:{side}": partial(enemy_heat, survey, side) for side in sides if board.enemies_of(side)},
        **{
            f"zone:{side}": partial(zone_heat, survey, zones)
            for side in sides
            if (zones := survey.zones_of(side))
        },
        "vantage": partial(vantage_heat, survey),
    }


def dossier(checked: Checked, file_name: str, progress: Progress = quietly) -> Dossier:
    """`file_name` is the title of a map that has no name."""
    heats = [make(stage) for make, stage in stages(list(heat_choices(checked.survey).values()), progress)]
    return Dossier(checked.survey.board.name or file_name, checked, heats)
