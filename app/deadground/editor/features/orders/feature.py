"""The Orders panel, and the commands for playing by message."""

from functools import partial

from deadground.editor.features.orders.panel import OrdersPanel
from deadground.editor.features.orders.sending import write_for_every_side
from deadground.editor.shell.commands import Command
from deadground.editor.shell.workbench import Workbench


def install(bench: Workbench) -> None:
    panel = OrdersPanel(bench)
    bench.add_panel(panel)
    bench.drop_handlers.append(panel.take_file)
    command = partial(Command, for_referee=True, enabled=lambda: bench.document.game.units)
    bench.add_commands(
        command(
            "Turns",
            "&Written orders",
            panel.open,
            group=3,
            icon="email-open-outline",
            tip="Paste each side's orders, and play them as the next turn",
        ),
        command(
            "Turns/Save as",
            "Every side's files…",
            partial(write_for_every_side, bench),
            group=1,
            icon="email-fast-outline",
            tip="A page, a picture and a text for each side, up to the turn shown",
        ),
    )
