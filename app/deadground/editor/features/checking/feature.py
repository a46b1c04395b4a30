"""The Check menu, and its panel."""

from functools import partial

from deadground.editor.features.checking.panel import CheckPanel
from deadground.editor.features.checking.ruler import add_ruler_requirements
from deadground.editor.features.checking.topics import TOPICS
from deadground.editor.shell.commands import Command
from deadground.editor.shell.workbench import Workbench


def install(bench: Workbench) -> None:
    panel = CheckPanel(bench)
    bench.add_panel(panel)
    for title, topic in TOPICS.items():
        command = Command(
            "Check",
            topic.command or title,
            partial(panel.open_at, title),
            icon=topic.icon,
            tip=topic.tip,
            checked=partial(panel.is_open_at, title),
        )
        bench.tool_palette.add_choice(bench.add_command(command), title, "Checks", panel.modes)
    export = partial(Command, "Check", group=3, for_referee=True)
    bench.add_commands(
        Command(
            "Edit",
            "Trim zone to hidden ground",
            partial(_trim, bench),
            group=6,
            tip="Keep only the ground that the enemy's zones cannot see",
            enabled=lambda: _is_a_zone_selected(bench),
            in_context_menu=True,
            for_referee=True,
        ),
        export("Export who sees whom…", panel.export_matrix),
        export("Write report…", panel.export_report, icon="file-pdf-box"),
    )
    add_ruler_requirements(bench)


def _is_a_zone_selected(bench: Workbench) -> bool:
    pieces = bench.view.selected_terrain
    return len(pieces) == 1 and pieces[0].is_zone and bool(pieces[0].side)


def _trim(bench: Workbench) -> None:
    from deadground.editor.features.checking.trimming import trim_zone

    trim_zone(bench, bench.view.selected_terrain[0].id)
