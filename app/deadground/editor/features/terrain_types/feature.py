"""The commands that open the dialog of terrain types."""

from functools import partial

from deadground.editor.shell.commands import Command
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.terrain import TerrainTool


def _edit_types(bench: Workbench, *, adding: bool) -> None:
    """It opens on the type that is selected or being drawn, and a new type's tool is then picked up."""
    from deadground.editor.features.terrain_types.dialog import TerrainTypesDialog

    view = bench.view
    game = bench.document.game
    tool = bench.toolbox.tool
    in_hand = (
        [tool.kind] if isinstance(tool, TerrainTool) else [piece.kind for piece in view.selected_terrain]
    )
    kind = next((kind for kind in (*in_hand, *game.terrain_types) if kind in game.terrain_types), None)
    dialog = TerrainTypesDialog(bench, game, view.options.theme, None if adding else kind)
    if not dialog.ask():
        return
    view.commit_game("Change terrain types", lambda _: dialog.board)
    new = dialog.board.terrain_types.keys() - game.terrain_types.keys()
    for each in bench.toolbox.tools:
        if isinstance(each, TerrainTool) and each.kind in new:
            bench.toolbox.choose(each)


def install(bench: Workbench) -> None:
    tip = "Terrain of your own, with its own look and effect"
    new = Command(
        "Map",
        "New terrain type…",
        partial(_edit_types, bench, adding=True),
        icon="plus",
        tip=tip,
        group=1,
        for_referee=True,
    )
    action = bench.add_command(new)
    action.setIconText("New")
    bench.tool_palette.add_tile(action, "New terrain type", "Your own", ("Draw",))
    bench.add_command(
        Command(
            "Map",
            "Terrain t&ypes…",
            partial(_edit_types, bench, adding=False),
            tip="Change or remove the map's own terrain types",
            group=1,
            for_referee=True,
            enabled=lambda: bench.document.game.terrain_types,
        )
    )
