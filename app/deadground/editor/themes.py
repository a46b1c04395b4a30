"""The themes on offer, which the window's own colours follow."""

from pathlib import Path

from PySide6.QtWidgets import QWidget

from deadground.editor.folders import settings
from deadground.editor.widgets.file_dialogs import file_to_open
from deadground.editor.widgets.style import use_style
from deadground.errors import MapError
from deadground.formats.native.themes import is_theme_file
from deadground.render.theme import PAINTED_THEME, Theme, load_theme, theme_names
from deadground.text.words import spoken


def saved_theme() -> str:
    name = settings().value("theme")
    return str(name) if name in (*theme_names(), *own_themes()) else PAINTED_THEME


def own_themes() -> list[str]:
    """The theme file that was last chosen, if it can still be read."""
    try:
        return [load_theme(str(settings().value("theme file", ""))).name]
    except MapError:
        return []


def ask_for_theme(parent: QWidget) -> str | None:
    """A theme file's name, which every list of themes then offers. None if it is cancelled."""
    if not (path := file_to_open(parent, "Your own theme", "Themes (*.toml)")):
        return None
    name = load_theme(str(path)).name
    settings().setValue("theme file", str(path))
    return name


def theme_title(name: str) -> str:
    return Path(name).name if is_theme_file(name) else spoken(name)


def style_for(theme: Theme) -> None:
    use_style(dark=theme.by_day.colour("map.card").lightnessF() < 0.5)
