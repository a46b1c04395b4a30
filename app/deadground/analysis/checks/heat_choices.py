"""The heat maps that a map offers."""

from typing import NamedTuple

from deadground.model.board import Board


class HeatChoice(NamedTuple):
    """`subject` is a side's id, or for `zone` a zone's."""

    kind: str
    subject: str = ""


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
