"""Panels keep their size and their order while others come and go."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QTabBar

from deadground.editor.window import new_window
from tests.editor.driver import LEFT, Driver, flush


@pytest.fixture
def large(editor):
    editor.bench.resize(1600, 1000)
    flush()
    return editor


def in_front(editor):
    flush()
    return {title for title, panel in editor.bench.panels.items() if panel.is_on_top}


def height(editor, title="Weather"):
    flush()
    return editor.bench.docks[title].height()


def click_tab(editor, title):
    flush()
    for bar in editor.bench.findChildren(QTabBar):
        for index in range(bar.count()):
            if bar.isVisible() and bar.tabText(index) == title:
                QTest.mouseClick(bar, LEFT, pos=bar.tabRect(index).center())
    assert title in in_front(editor)


def drag_divider(editor, down):
    dock = editor.bench.docks["Inspector"]
    start = QPoint(dock.geometry().center().x(), dock.geometry().bottom() + 1)
    QTest.mousePress(editor.bench, LEFT, pos=start)
    QTest.mouseMove(editor.bench, start + QPoint(0, down))
    QTest.qWait(20)
    QTest.mouseRelease(editor.bench, LEFT, pos=start + QPoint(0, down))


@pytest.mark.parametrize("tour", [["F7"], ["F7", "F5"], ["F8", "F7", "F8"]])
def test_the_panels_keep_the_height_that_they_were_given(large, tour):
    usual = height(large)
    drag_divider(large, -100)
    assert height(large) == usual + 100
    size = large.canvas.size()
    for _ in range(3):
        large.keys(*tour, "F6")
        assert (height(large), large.canvas.size()) == (usual + 100, size)
    large.keys("F7")
    large.menu("View", "Panels", "Reset the layout")
    large.keys("F6")
    assert height(large) == pytest.approx(usual, abs=20)


def test_a_stack_that_was_closed_returns_at_its_height(large):
    before = height(large)
    for title in ("Contacts", "Weather", "Weather", "Contacts"):
        large.menu("View", "Panels", title)
    assert height(large, "Contacts") == before


def test_closing_in_check_mode_keeps_the_heights_for_next_time(large, qtbot):
    before = height(large)
    large.keys("F7")
    large.bench.close()
    again = Driver(qtbot, new_window())
    again.bench.showNormal()
    again.bench.resize(1600, 1000)
    assert height(again) == pytest.approx(before, abs=20)


@pytest.mark.parametrize(
    ("mode", "front"), [("F5", "Inspector"), ("F5", "Kit"), ("F7", "Inspector"), ("F7", "Briefing")]
)
def test_putting_the_ruler_away_returns_to_the_panel_that_was_in_front(editor, mode, front):
    editor.keys(mode)
    click_tab(editor, front)
    editor.canvas.setFocus()
    editor.keys("R")
    editor.drag((300, 300), (900, 700))
    assert "Sight line" in in_front(editor)
    editor.keys("Escape")
    assert front in in_front(editor)


def test_check_mode_opens_on_the_inspector_and_the_whole_table(editor):
    editor.keys("F7")
    editor.settle()
    assert in_front(editor) == {"Inspector", "Scenario check"}
    assert editor.canvas.map_viewport.rect.contains(editor.pixel(editor.board.size))
