"""The tools, and the bar of their options."""

from deadground.editor.features.drawing.clearing_tool import ClearingTool
from deadground.editor.features.drawing.own_presets import add_preset_commands
from deadground.editor.features.drawing.terrain_tool import add_terrain_tools
from deadground.editor.features.drawing.tool_options import ToolOptions
from deadground.editor.features.drawing.unit_tool import UnitTool
from deadground.editor.features.miniatures.ruin_tool import RuinTool
from deadground.editor.features.miniatures.squad_tool import SquadTool
from deadground.editor.features.planning.positions_tool import PositionsTool
from deadground.editor.features.planning.route_tool import RouteTool
from deadground.editor.features.planning.ruler_tool import RulerTool
from deadground.editor.shell.workbench import Workbench
from deadground.editor.tools.select import SelectTool
from deadground.model.edits.ruins import FOOTPRINT

_TOOLS = (SelectTool, UnitTool, SquadTool, RulerTool, RouteTool, PositionsTool, ClearingTool)


def install(bench: Workbench) -> None:
    ToolOptions(bench)
    for tool in _TOOLS:
        bench.toolbox.add(tool(bench))
    add_terrain_tools(bench, {FOOTPRINT: RuinTool})
    bench.toolbox.choose_first()
    add_preset_commands(bench)
