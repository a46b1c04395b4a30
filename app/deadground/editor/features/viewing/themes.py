"""The choice of theme, which the window's own colours follow."""

from functools import partial

from deadground.editor.shell.commands import Command
from deadground.editor.shell.folders import settings
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.style import use_style
from deadground.render.theme import DEFAULT_THEME, load_theme, theme_names
from deadground.text.words import spoken


def saved_theme() -> str:
    name = settings().value("theme")
    return str(name) if name in theme_names() else DEFAULT_THEME


def style_for(theme: str) -> None:
    use_style(dark=load_theme(theme).colour("map.card").lightnessF() < 0.5)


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
    view.set(theme=(styled := saved_theme()))

    def follow() -> None:
        nonlocal styled
        if styled != (styled := view.options.theme):
            style_for(styled)

    view.rested.connect(follow)
    bench.closed.connect(lambda: settings().setValue("theme", view.options.theme))
