"""Makes a heat map, and all that a report shows."""

from typing import NamedTuple

from deadground.analysis.checks.heat import Heat, enemy_heat, vantage_heat, zone_heat
from deadground.analysis.checks.heat_choices import HeatChoice, heat_choices
from deadground.analysis.checks.scenario import CheckResult
from deadground.analysis.progress import Progress, quietly, stages
from deadground.analysis.sampling.survey import Survey

_MOST_SIDES_IN_A_REPORT = 6


def heat_of(choice: HeatChoice, survey: Survey, progress: Progress = quietly) -> Heat:
    kind, subject = choice
    if kind == "enemies":
        return enemy_heat(survey, subject, progress)
    if kind == "vantage":
        return vantage_heat(survey, progress)
    if kind == "deployment":
        return zone_heat(survey, survey.zones_of(subject), progress)
    return zone_heat(survey, [zone for zone in survey.zones if zone.id == subject], progress)


class ReportData(NamedTuple):
    title: str
    checked: CheckResult
    heats: list[Heat]


def report_data(checked: CheckResult, file_name: str, progress: Progress = quietly) -> ReportData:
    """`file_name` is the title of a map that has no name."""
    board = checked.survey.board
    subjects = ("", *board.side_ids[:_MOST_SIDES_IN_A_REPORT])
    choices = [one for one in heat_choices(board) if one.kind != "zone" and one.subject in subjects]
    heats = [heat_of(choice, checked.survey, stage) for choice, stage in stages(choices, progress)]
    return ReportData(board.name or file_name, checked, heats)
