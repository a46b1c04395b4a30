"""Adds the round tool, the searchlight's handle and the line of a gun's observer."""

from deadground.editor.features.support.observer_line import ObserverLine
from deadground.editor.features.support.round_tool import RoundTool
from deadground.editor.features.support.searchlight import SearchlightHandle
from deadground.editor.shell.workbench import Workbench


def install(bench: Workbench) -> None:
    bench.toolbox.add(RoundTool(bench))
    bench.selectables.append(SearchlightHandle(bench))
    ObserverLine(bench)
