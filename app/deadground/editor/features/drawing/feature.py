"""The tools that draw terrain, and the bar of their options."""

from deadground.editor.features.drawing.clearing_tool import ClearingTool
from deadground.editor.features.drawing.ruin_tool import RuinTool
from deadground.editor.features.drawing.tool_options import ToolOptions
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.terrain import TerrainTool
from deadground.model.edits.ruins import FOOTPRINT
from deadground.rules.rulesets import played_grid


def install(bench: Workbench) -> None:
    ToolOptions(bench)
    bench.toolbox.add(ClearingTool(bench))
    _add_terrain_tools(bench)


def _add_terrain_tools(bench: Workbench) -> None:
    """Keep one tool for each of the map's types, its own included."""
    tools: dict[str, TerrainTool] = {}

    def follow_types() -> None:
        types = bench.document.committed.types
        active = bench.toolbox.tool
        for kind in [kind for kind, tool in tools.items() if tool.type != types.get(kind)]:
            bench.toolbox.remove(tools.pop(kind))
        for kind, terrain_type in types.items():
            if kind not in tools:
                tools[kind] = (RuinTool if kind == FOOTPRINT else TerrainTool)(bench, terrain_type)
                bench.toolbox.add(tools[kind])
                if isinstance(active, TerrainTool) and active.kind == kind:
                    bench.toolbox.choose(tools[kind])
        has_cells = played_grid(bench.document.committed) is not None
        for tool in tools.values():
            tool.suit_board(has_cells=has_cells)

    bench.document.committed_changed.connect(follow_types)
    follow_types()
