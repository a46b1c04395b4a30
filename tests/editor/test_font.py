"""Windows and some Linux desktops give menus, lists and tips fonts of their own."""

from PySide6.QtWidgets import QMenu, QMessageBox, QToolTip, QWidget


def test_every_part_of_the_window_is_in_our_font(editor):
    window = editor.bench
    parts = [*window.findChildren(QWidget), QMenu(window), QMessageBox(window)]
    for part in parts:
        part.ensurePolished()
    assert {part.font().family() for part in parts} | {QToolTip.font().family()} == {"Source Sans Pro"}
