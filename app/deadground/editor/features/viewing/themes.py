"""The choice of theme, which the window's own colours follow."""

from functools import partial
from pathlib import Path

from deadground.editor.shell.commands import Command
from deadground.editor.shell.folders import settings
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.file_dialogs import file_to_open
from deadground.editor.widgets.style import use_style
from deadground.errors import MapError
from deadground.render.theme import DEFAULT_THEME, is_theme_file, load_theme, theme_names
from deadground.text.words import spoken


def saved_theme() -> str:
    name = settings().value("theme")
    return str(name) if name in (*theme_names(), *own_themes()) else DEFAULT_THEME


def own_themes() -> list[str]:
    """The theme file that was last chosen, if it can still be read."""
    try:
        return [load_theme(str(settings().value("theme file", ""))).name]
    except MapError:
        return []


def theme_title(name: str) -> str:
    return Path(name).name if is_theme_file(name) else spoken(name)


def _choose_file(bench: Workbench) -> None:
    if path := file_to_open(bench, "Your own theme", "Themes (*.toml)"):
        bench.view.set(theme=load_theme(str(path)).name)
        settings().setValue("theme file", str(path))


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
            style_for(styled)

    view.rested.connect(follow)
    bench.closed.connect(lambda: settings().setValue("theme", view.options.theme))
