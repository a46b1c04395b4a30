"""The fields for the organiser's limits, which Generate, Balance and the check share."""

from functools import partial

from deadground.editor.widgets.form import Field, plain_field
from deadground.errors import MapError
from deadground.model.board import Board
from deadground.model.scenario.checks import USUAL_EXPOSED, Checks
from deadground.text.lengths import Scale


def _hidden(checks: Checks) -> float | None:
    return None if checks.zone_exposed is None else 100 - checks.zone_exposed


def _hiding(checks: Checks, percentage: float | None) -> Checks:
    if percentage is not None and not 0 <= percentage <= 100:
        raise MapError("must be from 0 to 100")
    return checks.hiding(percentage)


def limit_fields(board: Board) -> list[Field]:
    """Of the map's `checks`. Lengths are on the table."""
    on_table = Scale(board.metres_per_inch, board.scale.table_unit)
    length = partial(plain_field, kind="length", default="any", scale=on_table)
    return [
        Field("Limits", "heading"),
        length("longest_lane", "Longest lane", tip="The longest clear line between the zones"),
        Field(
            "Zone hidden (%)",
            "number",
            _hidden,
            _hiding,
            default="any",
            tip="The least share of each zone that no enemy zone sees."
            f" With no limit, the check still warns under {100 - USUAL_EXPOSED:g}%",
        ),
        plain_field(
            "objective_cover",
            "Objective cover (%)",
            "number",
            default="any",
            tip="The least share of each objective that is in cover or hidden",
        ),
        length("widest_base", "Widest base", tip="Gaps must let it reach each objective and enemy zone"),
    ]
