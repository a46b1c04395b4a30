"""The look of the window itself: a light or a dark palette, and one style sheet."""

from string import Template

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication

from deadground.bundled import RESOURCES, read_table

_FOLDER = RESOURCES / "style"
_Role = QPalette.ColorRole
_ROLES = {
    "window": (_Role.Window, _Role.Button, _Role.AlternateBase),
    "field": (_Role.Base, _Role.ToolTipBase, _Role.Light),
    "line": (_Role.Midlight,),
    "edge": (_Role.Mid, _Role.Dark, _Role.Shadow),
    "text": (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText, _Role.HighlightedText),
    "quiet": (_Role.PlaceholderText,),
    "accent": (_Role.Accent,),
    "link": (_Role.Link, _Role.LinkVisited),
    "chosen": (_Role.Highlight,),
}


def use_style(*, dark: bool) -> None:
    """Restyle every window. Asking for the style that is already in use costs nothing."""
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    colours = read_table("style/colours.toml")["dark" if dark else "light"]
    template = Template((_FOLDER / "window.qss").read_text(encoding="utf-8"))
    sheet = template.substitute(colours, folder=_FOLDER.as_posix())
    if sheet == application.styleSheet():
        return
    is_first = not application.styleSheet()
    if is_first:
        # The native styles of Windows and macOS ignore parts of a palette.
        application.setStyle("Fusion")
    # For the title bar and native dialogs.
    application.styleHints().setColorScheme(Qt.ColorScheme.Dark if dark else Qt.ColorScheme.Light)
    palette = QPalette()
    for name, roles in _ROLES.items():
        for role in roles:
            palette.setColor(role, QColor(colours[name]))
    for role in _ROLES["text"]:
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(colours["disabled"]))
    application.setPalette(palette)
    application.setStyleSheet(sheet)
    if is_first:
        # A new style brings back the system's own fonts for menus, lists and tips.
        application.setFont(application.font())
