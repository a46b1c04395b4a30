"""Adds annotations to a window."""

from collections.abc import Sequence

from deadground.editor.features.annotations.controller import AnnotationController
from deadground.editor.features.annotations.panel import AnnotationPanel
from deadground.editor.features.annotations.tools import ANNOTATION_TOOLS
from deadground.editor.shell.commands import Command
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.buttons import panel_button
from deadground.model.diagrams.annotations import Annotation


def install(bench: Workbench, fixed: Sequence[Annotation] | None = None) -> AnnotationController:
    controller = AnnotationController(bench, fixed)
    view = bench.view
    for tool in ANNOTATION_TOOLS:
        bench.toolbox.add(tool(controller))
    bench.add_panel(AnnotationPanel(controller))

    def pin() -> None:
        if line := view.ruler_line:
            view.set(ruler=None)
            bench.toolbox.choose_first()
            controller.add(line, "Pin sight line")

    def attached() -> tuple[Annotation, ...]:
        board = bench.document.committed
        return tuple(each for each in board.annotations if all(map(board.find, each.unit_ids)))

    def tidy() -> None:
        view.commit("Remove annotations", bench.document.committed.replace(annotations=attached()))

    def is_shown() -> bool:
        return "annotations" not in view.options.hidden

    pin_action = bench.add_command(
        Command(
            "Diagram",
            "&Pin the sight line",
            pin,
            icon="pin-outline",
            group=2,
            enabled=lambda: view.options.ruler,
            for_referee=True,
        )
    )
    bench.add_commands(
        Command(
            "Diagram",
            "Show the map's &annotations",
            lambda: view.switch("hidden", "annotations", is_shown()),
            group=2,
            checked=is_shown,
        ),
        Command(
            "Diagram",
            "Remove annotations of &deleted units",
            tidy,
            group=2,
            enabled=lambda: len(attached()) < len(bench.document.committed.annotations),
        ),
    )
    pin_button = panel_button("Pin", pin_action.trigger, "Keep this line on the map")
    bench.panels["Sight line"].add_button(pin_button)
    bench.document.switched.connect(lambda: pin_button.setVisible(bench.document.side is None))
    return controller
