"""From a real place to a table that can be weighed."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.editor.checking.test_checking import cells, start
from tests.editor.driver import LEFT, flush, named, push
from tests.editor.importing.hands import importing, two_woods
from tests.formats.exchange.sources import area, geojson, square


def village(folder):
    houses = (
        area({"building": "yes"}, square(x, y, 9)) for x in range(0, 240, 20) for y in range(0, 200, 20)
    )
    return geojson(folder, *houses, area({"natural": "wood"}, square(800, 800, 200)))


def test_a_large_place_is_offered_as_a_buildable_table_which_enter_accepts(editor, tmp_path):
    def press_enter(dialog):
        editor.settle()
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_Return)

    importing(editor.open(), village(tmp_path))
    assert editor.banners == ["This place has 121 pieces. To play it on a table, reduce it to a few dozen."]
    with editor.answering(press_enter):
        push(editor.bench, "Make buildable…")
    assert sorted(piece.kind for piece in editor.board.terrain) == ["built-up", "woods"]
    assert not editor.banners


def test_the_offer_goes_when_the_import_is_undone(editor, tmp_path):
    importing(editor.open(), village(tmp_path))
    assert editor.banners
    editor.keys("Ctrl+Z")
    flush()
    assert not editor.board.terrain and not editor.banners


def test_a_small_place_is_left_as_it_is(editor, tmp_path):
    importing(editor.open(), two_woods(tmp_path))
    assert len(editor.board.terrain) == 2 and not editor.banners


def test_rare_options_are_folded_away_until_the_import_is_refused(editor, tmp_path):
    shown = []

    def look(dialog):
        shown.append([dialog.form.inputs[name].isVisible() for name in ("Table", "Coordinates")])

    for members in ({}, {"crs": {"type": "name", "properties": {"name": "nonsense"}}}):
        importing(editor.open(), two_woods(tmp_path, **members), look, button="Cancel")
    assert shown == [[True, False], [True, True]]


@pytest.mark.parametrize(("page", "table"), [("Fairness", "Fairness"), ("Balance", "Before and after")])
def test_standard_zones_are_added_where_they_are_missed(editor, page, table):
    panel = start(editor, page, units=[])
    button = named(panel, "Add zones")
    menu = button.menu()
    menu.popup(button.mapToGlobal(button.rect().bottomLeft()))
    [short_edges] = [action for action in menu.actions() if action.text() == "Short edges"]
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(short_edges).center())
    editor.settle()
    assert {zone.side: zone.bounds for zone in editor.board.terrain} == {
        "blue": pytest.approx((0, 0, 500, 1000), abs=1e-6),
        "red": pytest.approx((1500, 0, 2000, 1000), abs=1e-6),
    }
    assert cells(panel, table)[0][:3] == ["Table seen", "100%", "100%"]
    assert not button.isVisible()
    editor.keys("Ctrl+Z")
    editor.settle()
    assert not editor.board.terrain and button.isVisible()
