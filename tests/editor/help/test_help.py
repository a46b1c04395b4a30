import re
from importlib.metadata import Distribution, distribution, version

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPalette, QTextCursor, QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from deadground.bundled import MANUAL
from deadground.editor.features.help.libraries import Library
from deadground.editor.features.help.manual import Manual
from deadground.editor.features.help.typesetting import blocks_of, runs_of
from deadground.editor.shell.commands import Command
from tests.editor.driver import LEFT, flush, named, push, type_into


@pytest.fixture
def manual(editor):
    editor.keys("F1")
    flush()
    return manuals()[0]


def manuals():
    return [window for window in QApplication.topLevelWidgets() if isinstance(window, Manual)]


def turn_to(manual, row):
    item = manual.contents.item(row) if isinstance(row, int) else entry(manual, row)
    manual.contents.scrollToItem(item)
    QTest.mouseClick(manual.contents.viewport(), LEFT, pos=manual.contents.visualItemRect(item).center())
    flush()


def entry(manual, title):
    return manual.contents.findItems(title, Qt.MatchFlag.MatchEndsWith)[0]


def runs(manual):
    return [run for block in blocks_of(manual.reader.document()) for run in runs_of(block)]


def click_link(manual, address):
    """Returns how far the page had been scrolled to reach it."""
    reader = manual.reader
    cursor = next(cursor for cursor, style in runs(manual) if style.anchorHref() == address)
    cursor.setPosition(cursor.selectionStart() + 2)
    reader.setTextCursor(cursor)
    reader.ensureCursorVisible()
    scrolled = reader.verticalScrollBar().value()
    QTest.mouseClick(reader.viewport(), LEFT, pos=reader.cursorRect(cursor).center())
    flush()
    return scrolled


def heading_height(manual, text):
    block = next(
        block
        for block in blocks_of(manual.reader.document())
        if block.text() == text and block.blockFormat().headingLevel()
    )
    return manual.reader.cursorRect(QTextCursor(block)).top()


def rows_of(tree):
    groups = [tree.topLevelItem(row) for row in range(tree.topLevelItemCount())]
    rows = [group.child(row) for group in groups for row in range(group.childCount())]
    return {row.text(0): row.text(1) for row in rows}


def test_f1_opens_one_manual_that_keeps_its_place(editor, manual):
    assert manual.isVisible()
    assert manual.reader.toPlainText().startswith("A first map")
    turn_to(manual, "Diagrams")
    manual.close()
    editor.menu("Help", "Manual")
    assert manuals() == [manual]
    assert manual.isVisible()
    assert manual.reader.toPlainText().startswith("Diagrams")


def test_the_manual_closes_with_its_window(editor, manual):
    editor.bench.close()
    flush()
    assert manuals() == []


def test_every_page_is_listed_and_fits_the_window_with_its_pictures(manual):
    manual.resize(900, 600)
    reader = manual.reader
    shown = set()
    for row in range(manual.contents.count()):
        turn_to(manual, row)
        shown.add(reader.page)
        assert reader.horizontalScrollBar().maximum() == 0, reader.page.name
        names = [style.toImageFormat().name() for _, style in runs(manual) if style.isImageFormat()]
        assert names == re.findall(r"!\[.*?\]\((.*?)\)", reader.page.read_text(encoding="utf-8"))
        for name in names:
            assert reader.document().resource(QTextDocument.ResourceType.ImageResource, name).width() > 100
    assert shown == {page.resolve() for page in MANUAL.rglob("*.md")}


def test_a_link_leads_to_its_heading_and_back_returns_to_the_same_place(manual):
    turn_to(manual, "The rules")
    scrolled = click_link(manual, "contours.md#cover")
    assert scrolled > 0
    assert manual.reader.page.name == "contours.md"
    assert 0 <= heading_height(manual, "Cover") < 30
    assert "contours" in manual.contents.currentItem().text().lower()
    push(manual, "Back")
    flush()
    assert (manual.reader.page.name, manual.reader.verticalScrollBar().value()) == ("README.md", scrolled)


def test_a_link_within_a_page_scrolls_to_its_heading(manual):
    turn_to(manual, "Importing and exporting")
    click_link(manual, "#hills")
    assert 0 <= heading_height(manual, "Hills") < 30


def test_search_goes_on_to_other_pages_and_says_when_it_finds_nothing(manual):
    type_into(manual, "Search the manual", "PROTANOPIA")
    assert manual.reader.page.name == "diagrams.md"
    assert manual.reader.textCursor().selectedText() == "protanopia"
    type_into(manual, "Search the manual", "xyzzy")
    assert named(manual, "Nothing found").isVisible()


def test_links_and_code_stay_readable_when_the_desktop_turns_dark(manual):
    turn_to(manual, "The rules")
    dark = QPalette(QColor("#303030"))
    dark.setColor(QPalette.ColorRole.Base, QColor("#202020"))
    dark.setColor(QPalette.ColorRole.Text, QColor("#eeeeee"))
    manual.reader.setPalette(dark)
    links = [style.foreground().color().lightness() for _, style in runs(manual) if style.isAnchor()]
    grounds = [block.blockFormat().background() for block in blocks_of(manual.reader.document())]
    assert min(links) > 150
    assert max(ground.color().lightness() for ground in grounds if ground.isOpaque()) < 70


def test_the_shortcuts_follow_from_the_commands_and_can_be_searched(editor):
    editor.bench.add_command(Command("Plan", "&Sound the retreat…", print, ["Ctrl+F9"]))

    def read(dialog):
        rows = rows_of(dialog.tree)
        assert (rows["Woods"], rows["Sound the retreat"]) == ("W", "Ctrl+F9")
        assert rows["Quit"] == "Ctrl+Q"
        assert rows["Select what lies beneath"] == "Alt-click"
        assert {command.name for command, action in editor.bench.menus.commands if action.shortcuts()} <= {
            *rows
        }
        type_into(dialog, "Search the shortcuts", "retreat", enter=False)
        assert list(rows_of(dialog.tree)) == ["Sound the retreat"]
        push(dialog, "Close")

    with editor.answering(read):
        editor.menu("Help", "Shortcuts")


def test_no_key_belongs_to_two_commands(editor):
    keys = [key.toString() for _, action in editor.bench.menus.commands for key in action.shortcuts()]
    assert [key for key in keys if keys.count(key) > 1] == []


def test_the_notices_leave_out_qt_s_commercial_licence_and_give_those_of_the_icon_fonts(tmp_path):
    folder = tmp_path / "qt-6.dist-info"
    folder.mkdir()
    (folder / "METADATA").write_text("Name: qt\nVersion: 6\nLicense: LGPL-3.0-only OR GPL-3.0-only\n")
    (folder / "LicenseRef-Qt-Commercial.txt").write_text("Licensees holding valid commercial licences")
    (folder / "RECORD").write_text("qt-6.dist-info/LicenseRef-Qt-Commercial.txt,,\n")
    notice = Library(Distribution.at(folder)).notice()
    assert "Lesser General Public" in notice
    assert "commercial" not in notice
    fonts = Library(distribution("qtawesome")).notice()
    assert all(name in fonts for name in ("SIL Open Font License", "Apache License", "Creative Commons"))


def test_about_gives_the_version_and_the_licence_of_each_library(editor):
    def read(dialog):
        assert dialog.title.text() == f"Deadground {version('deadground')}"
        items = map(dialog.list.topLevelItem, range(dialog.list.topLevelItemCount()))
        rows = {item.text(0).lower(): item for item in items}
        assert "LGPL" in rows["shiboken6"].text(2)
        assert "pytest" not in rows
        dialog.list.scrollToItem(rows["shapely"])
        QTest.mouseClick(
            dialog.list.viewport(), LEFT, pos=dialog.list.visualItemRect(rows["shapely"]).center()
        )
        assert "Redistribution and use in source and binary forms" in dialog.notice.toPlainText()
        push(dialog, "Close")

    with editor.answering(read):
        editor.menu("Help", "About Deadground")
