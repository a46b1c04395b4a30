"""The tools, and the bar of their options."""

from deadground.editor.panels.options_bar import OptionsBar
from deadground.editor.tools.clearing import ClearingTool
from deadground.editor.tools.positions import PositionsTool
from deadground.editor.tools.route import RouteTool
from deadground.editor.tools.ruler import RulerTool
from deadground.editor.tools.select import SelectTool
from deadground.editor.tools.terrain import KIND_TOOLS, TerrainTool
from deadground.editor.tools.unit import UnitTool
from deadground.editor.workbench import Workbench

_TOOLS = (SelectTool, UnitTool, RulerTool, RouteTool, PositionsTool, ClearingTool)


def install(bench: Workbench) -> None:
    for tool in _TOOLS:
        bench.toolbox.add(tool(bench))
    for kind in KIND_TOOLS:
        bench.toolbox.add(TerrainTool(bench, kind))
    bench.add_above_map(OptionsBar(bench))
    bench.toolbox.choose_first()
