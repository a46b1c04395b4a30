"""The heat maps that a map offers, and all that its report shows."""

from typing import NamedTuple

from deadground.analysis.checks.heat import Heat, enemy_heat, vantage_heat, zone_heat
from deadground.analysis.checks.scenario import CheckResult
from deadground.analysis.progress import Progress, quietly, stages
from deadground.analysis.sampling.survey import Survey
from deadground.model.board import Board

_MOST_SIDES_IN_A_REPORT = 6


class HeatChoice(NamedTuple):
    """`subject` is a side's id, or for `zone` a zone's."""

    kind: str
    subject: str = ""

    def make(self, survey: Survey, progress: Progress = quietly) -> Heat:
        if self.kind == "enemies":
            return enemy_heat(survey, self.subject, progress)
        if self.kind == "vantage":
            return vantage_heat(survey, progress)
        if self.kind == "deployment":
            return zone_heat(survey, survey.zones_of(self.subject), progress)
        return zone_heat(survey, [zone for zone in survey.zones if zone.id == self.subject], progress)


class ReportData(NamedTuple):
    title: str
    checked: CheckResult
    heats: list[Heat]


def heat_choices(board: Board) -> dict[HeatChoice, str]:
    """Those that mean something on this map, with their names."""
    zones = [piece for piece in board.terrain if piece.is_zone]
    owners = [zone.side for zone in zones if zone.side]
    names = {side: board.side(side).name for side in board.side_ids}
    return {
        **{
            HeatChoice("enemies", side): f"Enemies of {names[side]}"
            for side in names
            if board.enemies_of(side)
        },
        **{
            HeatChoice("deployment", side): f"Seen from the {names[side]} deployment"
            for side in names
            if side in owners
        },
        HeatChoice("vantage"): "Best vantage points",
        **{
            HeatChoice("zone", zone.id): f"Seen from {board.label_of(zone)}"
            for zone in zones
            if not zone.side or owners.count(zone.side) > 1
        },
    }


def report_data(checked: CheckResult, file_name: str, progress: Progress = quietly) -> ReportData:
    """`file_name` is the title of a map that has no name."""
    board = checked.survey.board
    subjects = ("", *board.side_ids[:_MOST_SIDES_IN_A_REPORT])
    choices = [one for one in heat_choices(board) if one.kind != "zone" and one.subject in subjects]
    heats = [choice.make(checked.survey, stage) for choice, stage in stages(choices, progress)]
    return ReportData(board.name or file_name, checked, heats)
