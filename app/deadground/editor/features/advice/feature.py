"""Adds the advisers to the Plan palette."""

from deadground.editor.features.advice.deployment import DeploymentCount
from deadground.editor.features.advice.route_tool import RouteTool
from deadground.editor.features.advice.screen_tool import ScreenTool
from deadground.editor.features.advice.site_tool import SiteTool
from deadground.editor.features.advice.waypoints import Waypoints
from deadground.editor.shell.workbench import Workbench


def add_routes(bench: Workbench) -> None:
    bench.toolbox.add(RouteTool(bench))
    bench.selectables.append(Waypoints(bench))


def install(bench: Workbench) -> None:
    add_routes(bench)
    for tool in (SiteTool, ScreenTool):
        bench.toolbox.add(tool(bench))
    DeploymentCount(bench)
