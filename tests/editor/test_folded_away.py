"""What the main job does not need is out of sight until it applies, or is asked for."""

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from deadground.editor.window import new_window
from tests.boards import box
from tests.editor.driver import Driver, flush, named, pick, push, type_into

HOUSES = [{"kind": "building", "points": box(x, 400, x + 200, 600)} for x in (400, 1000)]


def shown(parent):
    flush()
    return {widget.accessibleName() for widget in parent.findChildren(QWidget) if widget.isVisible()}


def test_layers_offers_only_what_the_map_has(editor):
    layers = editor.panel("Layers")
    assert not shown(layers) & {"Show Grid", "Show Picture", "Show Level numbers"}
    editor.keys("C")
    editor.drag((300, 300), (900, 900))
    push(editor.bench, "Snap to grid")
    assert shown(layers) >= {"Show Grid", "Show Level numbers"}


def test_an_overlay_has_a_switch_only_where_it_could_show_something(editor):
    palette = editor.bench.tool_palette
    rare = {"Sound in detail", "Reveal distance"}
    pick(editor.bench, "Rule set", "Combined")
    assert not shown(palette) & {"Dust", *rare}
    push(editor.panel("Weather"), "Dusty ground")
    assert "Dust" in shown(palette)
    push(palette, "More overlays")
    push(palette, "Reveal distance")
    assert rare <= shown(palette) and "reveal" in editor.view.options.layers
    pick(editor.bench, "Rule set", "True sight")
    assert not shown(palette) & {"Sound range", "Dust", "More overlays", *rare}


def test_the_moon_is_folded_away_by_day(editor):
    pick(editor.bench, "Rule set", "Combined")
    editor.activate()
    weather = editor.panel("Weather")
    assert "Moon" not in shown(weather)
    type_into(weather, "Time", "23:00")
    assert "Moon" in shown(weather)
    type_into(weather, "Time", "12:00", enter=False)
    assert "Moon" not in shown(weather)
    assert QApplication.focusWidget() is named(weather, "Weather")


def test_size_and_position_is_shut_until_opened_and_then_stays_open(editor, qtbot):
    measures = {"Model, in mm", "Width", "Angle", "From the left"}
    inspector = editor.open(terrain=HOUSES).panel("Inspector")
    editor.click((500, 500))
    assert "Storeys" in shown(inspector) and not shown(inspector) & measures
    push(inspector, "Size and position")
    editor.click((800, 900), (1100, 500))
    assert shown(inspector) >= measures
    another = Driver(qtbot, new_window()).open(terrain=HOUSES)
    another.click((500, 500))
    assert shown(another.panel("Inspector")) >= measures


def test_a_new_map_asks_for_measurements_only_for_a_custom_table(editor):
    def answer(dialog):
        assert not shown(dialog) & {"Width", "One inch stands for", "Grid"}
        pick(dialog, "Table", "Custom")
        QTest.keyClicks(dialog.focusWidget(), "8 ft")
        push(dialog, "OK")

    with editor.answering(answer):
        editor.keys("Ctrl+N")
    assert editor.board.size == (4800, 2400)
