"""The choice of theme, which the window's own colours follow."""

from functools import partial

from deadground.editor.folders import settings
from deadground.editor.shell.commands import Command
from deadground.editor.shell.workbench import Workbench
from deadground.editor.themes import ask_for_theme, saved_theme, style_for
from deadground.formats.native.themes import is_theme_file
from deadground.render.theme import theme_names
from deadground.text.words import spoken


def _choose_file(bench: Workbench) -> None:
    if name := ask_for_theme(bench):
        bench.view.set(theme=name)


def add_theme_commands(bench: Workbench) -> None:
    view = bench.view
    for name in theme_names():
        bench.add_command(
            Command(
                "View/Theme",
                spoken(name),
                partial(view.set, theme=name),
                group=1,
                checked=partial(lambda name: view.options.theme == name, name),
                interrupts=False,
            )
        )
    bench.add_command(
        Command(
            "View/Theme",
            "From a &file…",
            partial(_choose_file, bench),
            group=1,
            checked=lambda: is_theme_file(view.options.theme),
        )
    )
    view.set(theme=(styled := saved_theme()))

    def follow() -> None:
        nonlocal styled
        if styled != (styled := view.options.theme):
            style_for(view.theme)

    view.rested.connect(follow)
    bench.closed.connect(lambda: settings().setValue("theme", view.options.theme))
