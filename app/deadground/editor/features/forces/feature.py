"""The tools that place units, and the commands for groups and floors."""

from functools import partial

from deadground.editor.document.view_state import ViewState
from deadground.editor.features.forces.coherency import CoherencyLayer
from deadground.editor.features.forces.footing import FootingLayer
from deadground.editor.features.forces.own_presets import add_preset_commands
from deadground.editor.features.forces.squad_tool import SquadTool
from deadground.editor.features.forces.unit_options import UnitOptions
from deadground.editor.features.forces.unit_tool import UnitTool
from deadground.editor.shell.commands import Command
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.formations import formation_icon, reform
from deadground.errors import MapError
from deadground.model.edits.copies import relinked
from deadground.model.edits.squads import FORMATIONS, grouped, ungrouped
from deadground.rules.going.floors import Floors
from deadground.text.words import spoken


def _group(bench: Workbench) -> None:
    """Models become a squad, and terrain becomes one piece of scenery."""
    view = bench.view
    board = bench.document.committed
    units = view.selected_units
    pieces = view.selected_terrain
    if len(pieces) > 1:
        link = next((piece.link for piece in pieces if piece.link), pieces[0].id)
        rest = board.without([piece.id for piece in pieces])
        board = board.replacing(relinked(rest, (piece.replace(link=link) for piece in pieces)))
    view.commit("Group", grouped(board, units) if len(units) > 1 else board)


def _ungroup(view: ViewState) -> None:
    board = view.document.committed.replacing(piece.replace(link=None) for piece in view.selected_terrain)
    view.commit("Ungroup", ungrouped(board, view.selected_units))


def _climb(bench: Workbench, way: int) -> None:
    board = bench.document.committed
    units = bench.view.selected_units
    floors = Floors(board)
    climbers = [new for unit in units if (new := floors.climbed(unit, way)) is not unit]
    floor = f"floor {'above' if way > 0 else 'below'}"
    if not climbers:
        raise MapError(f"there is no {floor} {units[0].label if len(units) == 1 else 'these models'}")
    bench.view.commit(f"Climb {'up' if way > 0 else 'down'}", board.replacing(climbers))
    if len(climbers) < len(units):
        bench.say(f"{len(climbers)} of {len(units)} climbed. The rest have no {floor} them.")


def install(bench: Workbench) -> None:
    view = bench.view
    UnitOptions(bench)
    bench.toolbox.add(UnitTool(bench))
    bench.toolbox.add(SquadTool(bench))
    add_preset_commands(bench)
    command = partial(Command, group=3, in_context_menu=True)
    bench.add_commands(
        command(
            "Edit",
            "&Group",
            partial(_group, bench),
            ["Ctrl+G"],
            "group",
            "Makes models a squad, or pieces of terrain one piece of scenery",
            enabled=lambda: (
                (len(view.selected_units) > 1 and not view.selected_group) or len(view.selected_terrain) > 1
            ),
        ),
        command(
            "Edit",
            "Ungroup",
            partial(_ungroup, view),
            ["Ctrl+Shift+G"],
            "ungroup",
            enabled=lambda: (
                any(unit.group for unit in view.selected_units)
                or any(piece.link for piece in view.selected_terrain)
            ),
        ),
    )
    for formation in FORMATIONS:
        action = bench.add_command(
            command(
                "Plan/Formation",
                f"Form {spoken(formation).lower()}",
                partial(reform, bench, formation),
                group=1,
                enabled=lambda: len(view.selected_units) > 1,
            )
        )
        action.setIcon(formation_icon(formation))
    for text, way, key, icon in (("up", 1, "PgUp", "stairs-up"), ("down", -1, "PgDown", "stairs-down")):
        bench.add_command(
            command(
                "Plan",
                f"Climb {text} a floor",
                partial(_climb, bench, way),
                [key],
                icon,
                group=1,
                enabled=lambda: view.selected_units and bench.document.committed.terrain.platforms,
            )
        )
    CoherencyLayer(bench)
    FootingLayer(bench)
