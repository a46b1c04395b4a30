"""The choice of theme, which the window's own colours follow."""

from functools import partial

from deadground.editor.folders import settings
from deadground.editor.shell.commands import Command
from deadground.editor.shell.workbench import Workbench
from deadground.editor.themes import saved_theme, style_for
from deadground.editor.widgets.file_dialogs import file_to_open
from deadground.formats.native.themes import is_theme_file
from deadground.render.theme import load_theme, theme_names
from deadground.text.words import spoken


def _choose_file(bench: Workbench) -> None:
    if path := file_to_open(bench, "Your own theme", "Themes (*.toml)"):
        bench.view.set(theme=load_theme(str(path)).name)
        settings().setValue("theme file", str(path))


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
