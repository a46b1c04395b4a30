"""Zoom, pan, and the window's manners."""

import re
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QPointF, QSize, Qt
from PySide6.QtGui import QColor, QNativeGestureEvent, QPointingDevice, QScreen
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QLineEdit,
    QTabBar,
    QTableView,
    QToolBar,
)

from deadground import load
from deadground.editor.features.files.examples import FIRST_EXAMPLE
from deadground.editor.scene.layers.furniture import RULER_WIDTH
from deadground.editor.widgets import icons, messages
from deadground.editor.window import new_window
from tests.boards import box
from tests.editor.driver import MIDDLE, flush, named, pick


def test_the_wheel_zooms_about_the_pointer_and_a_key_fits_the_table(editor):
    before = editor.canvas.map_viewport
    pixel = editor.pixel((400, 1500))
    editor.wheel(pixel, 5)
    assert editor.canvas.map_viewport.scale == pytest.approx(before.scale * 1.25**5)
    assert (editor.pixel((400, 1500)) - pixel).manhattanLength() <= 1
    assert (editor.canvas.mapFromScene(400, 1500) - pixel.toPoint()).manhattanLength() <= 2
    editor.keys("Ctrl+0")
    assert editor.canvas.map_viewport == before


def test_the_fitted_table_s_corner_is_not_under_the_scale_bar(editor):
    editor.open(size=[3000, 1800], terrain=[{"kind": "water", "points": box(0, 1500, 900, 1800)}])
    for x in (60, 200, 400):
        colour = editor.colour_at((x, 1785))
        assert colour.blue() > colour.red() + 30


def test_the_middle_button_space_and_a_trackpad_all_pan(editor):
    start = QPointF(300, 300)
    origin = editor.pixel((0, 0))
    editor.drag(start, start + QPointF(40, 10), button=MIDDLE)
    QTest.keyPress(editor.canvas, Qt.Key.Key_Space)
    editor.drag(start, start + QPointF(5, 20))
    QTest.keyRelease(editor.canvas, Qt.Key.Key_Space)
    editor.wheel(start, pixels=(-15, 30))
    assert (editor.pixel((0, 0)) - origin).toPoint().toTuple() == (30, 60)


def test_a_pinch_zooms(editor):
    before = editor.canvas.map_viewport.scale
    at = QPointF(300, 300)
    kind = Qt.NativeGestureType.ZoomNativeGesture
    device = QPointingDevice.primaryPointingDevice()
    QApplication.sendEvent(
        editor.canvas.viewport(), QNativeGestureEvent(kind, device, 2, at, at, at, 0.5, QPointF())
    )
    assert editor.canvas.map_viewport.scale == pytest.approx(1.5 * before)


def test_zoom_stops_at_its_limits_and_still_paints(editor):
    editor.open(terrain=[{"kind": "woods", "points": box(900, 900, 1100, 1100)}], units=[{"at": [950, 950]}])
    editor.click((950, 950))
    editor.settle()
    whole = editor.canvas.map_viewport.scale
    for notches, limit in ((60, 2000), (-120, 0.2)):
        editor.wheel((1000, 1000), notches)
        assert editor.canvas.map_viewport.scale == pytest.approx(whole * limit)
        editor.qtbot.waitUntil(lambda: not editor.canvas.is_moving)
        assert editor.colour_at((1000, 1000)).isValid()


def test_the_dark_theme_darkens_the_map(editor):
    editor.menu("View", "Theme", "Dark")
    assert editor.colour_at((1000, 1000)).lightness() < 80


def test_the_panels_and_their_icons_follow_the_theme(editor):
    def lightness():
        flush()
        panel = editor.bench.grab().toImage().pixelColor(1360, 300)
        image = editor.bench.commands["Select"].icon().pixmap(24, 24).toImage()
        ink = max((image.pixelColor(x, 12) for x in range(24)), key=QColor.alpha)
        return panel.lightness() > 128, ink.lightness() > 128

    for theme, is_light in (("Dark", False), ("Print", True)):
        editor.menu("View", "Theme", theme)
        assert lightness() == (is_light, not is_light)


@pytest.mark.parametrize("mode", ["F5", "F6"])
def test_the_table_covers_half_of_a_laptop_s_window(editor, mode):
    editor.open(load(FIRST_EXAMPLE))
    editor.keys(mode)
    editor.settle()
    table = editor.canvas.map_viewport.rect_of(editor.canvas.extent)
    assert editor.bench.size().toTuple() == (1366, 768)
    assert editor.canvas.map_viewport.rect.adjusted(RULER_WIDTH, RULER_WIDTH, 0, 0).contains(table)
    assert table.width() * table.height() >= 1366 * 768 / 2


def test_scrolling_can_be_made_to_zoom_or_pan_whatever_the_device(editor):
    def zooms(**how):
        before = editor.canvas.map_viewport.scale
        editor.wheel((1000, 1000), 1, **how)
        return editor.canvas.map_viewport.scale != before

    assert (zooms(), zooms(pixels=(0, 20))) == (True, False)
    editor.menu("View", "Scrolling", "Always pans")
    assert (zooms(), zooms(pixels=(0, 20))) == (False, False)
    editor.menu("View", "Scrolling", "Always zooms")
    assert new_window().commands["Always zooms"].isChecked()
    assert (zooms(), zooms(pixels=(0, 20))) == (True, True)


def test_hints_name_the_keys_of_a_mac_there(editor, monkeypatch):
    monkeypatch.setattr(messages, "sys", SimpleNamespace(platform="darwin"))
    for tool in editor.bench.toolbox.tools:
        editor.bench.toolbox.choose(tool)
        assert not {"Ctrl", "Alt"} & set(re.findall(r"\w+", editor.bench.hint.text()))
    editor.keys("U")
    assert editor.bench.hint.text().endswith("unless you hold ⌘.")


def test_the_window_fits_a_small_screen_with_its_ruler_open(editor):
    editor.keys("R")
    editor.drag((100, 100), (900, 900))
    flush()
    assert editor.bench.minimumSizeHint().height() <= 700
    assert editor.bench.size().toTuple() == (1366, 768)
    assert editor.canvas.height() >= 280
    for bar in editor.bench.findChildren(QToolBar):
        assert bar.sizeHint().width() <= bar.width()


def test_every_control_has_a_name_and_every_tool_a_picture_and_a_hint(editor):
    editor.open(units=[{"at": [100, 100], "type": "afv"}])
    editor.keys("Ctrl+A")
    for title in editor.bench.panels:
        editor.panel(title)
        for kind in (QLineEdit, QComboBox, QAbstractButton):
            for widget in editor.bench.findChildren(kind):
                is_qt_s = widget.objectName().startswith("qt_") or isinstance(
                    widget.parent(), QTabBar | QLineEdit | QTableView
                )
                if widget.isVisible() and not is_qt_s:
                    assert widget.accessibleName() or (kind is QAbstractButton and widget.text()), widget
    assert all(tool.hint and not tool.picture().isNull() for tool in editor.bench.toolbox.tools)


def test_no_two_commands_share_a_shortcut(editor):
    keys = [key.toString() for action in editor.bench.actions() for key in action.shortcuts()]
    assert len(keys) == len(set(keys)), [key for key in keys if keys.count(key) > 1]


def test_the_layout_and_theme_are_remembered(editor):
    editor.keys("F5")
    editor.menu("View", "Panels", "Outline")
    editor.menu("View", "Theme", "Print")
    editor.bench.close()
    again = new_window()
    again.modes.choose("Draw")
    assert again.docks["Outline"].isHidden()
    assert not again.docks["Layers"].isHidden()
    assert again.view.options.theme == "print"


def test_an_icon_is_drawn_from_the_icon_font(qapp):
    image = icons.icon("tank").pixmap(32, 32).toImage()
    assert any(image.pixelColor(x, 16).alpha() for x in range(32))


def test_the_ruler_s_panel_opens_without_moving_the_map(editor):
    editor.keys("R")
    before = editor.canvas.map_viewport
    editor.drag((300, 300), (900, 700))
    editor.settle()
    assert editor.bench.panels["Sight line"].is_on_top
    assert editor.canvas.map_viewport == before


def test_in_a_short_window_a_panel_under_the_map_takes_the_legend_s_place(editor):
    editor.bench.showNormal()
    editor.bench.resize(1366, 740)
    editor.panel("Scenario check")
    editor.settle()
    assert not editor.bench.legend.isVisible()
    assert editor.canvas.height() > 390
    editor.bench.docks["Scenario check"].close()
    assert editor.bench.legend.isVisible()


def test_the_toolbar_s_boxes_show_every_standing_choice_whole_on_a_small_screen(editor):
    for name in ("Rule set", "Target", "Show", "View as"):
        box = named(editor.bench, name)
        for text in [box.itemText(row) for row in range(box.count())]:
            pick(editor.bench, name, text)
            assert box.shown_text == text


def test_in_a_narrow_window_the_toolbar_s_boxes_shrink_and_stay_in_sight(editor):
    editor.bench.resize(960, 700)
    editor.keys("3")
    editor.settle()
    assert named(editor.bench, "View as").isVisible()
    assert named(editor.bench, "Show").shown_text.endswith("…")
    assert not named(editor.bench, "Show").grab().isNull()


@pytest.mark.parametrize(
    "path",
    [
        ("Diagram", "Export a picture"),
        ("Help", "About Deadground"),
        ("Help", "Shortcuts"),
        ("Map", "House rules"),
    ],
)
def test_a_dialog_s_buttons_are_on_a_small_screen(editor, monkeypatch, path):
    def measure(dialog):
        assert dialog.width() <= 1024
        assert dialog.height() <= 600 - 30
        dialog.reject()

    monkeypatch.setattr(QScreen, "availableSize", lambda _: QSize(1024, 600))
    with editor.answering(measure):
        editor.menu(*path)
