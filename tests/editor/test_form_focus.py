"""The keyboard keeps its place in a form whose fields come and go."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.editor.driver import flush, named, push, type_into


def focused():
    flush()
    return QApplication.focusWidget().accessibleName()


def press(key):
    QTest.keyClick(QApplication.focusWidget(), key)
    flush()


def inspecting_a_unit(editor):
    editor.open(units=[{"id": "a", "at": [500, 1000]}]).click((500, 1000))
    return editor.panel("Inspector")


def test_arrow_keys_go_on_through_a_choice_that_changes_the_fields(editor):
    inspector = inspecting_a_unit(editor)
    named(inspector, "Type").setFocus()
    editor.keys("End")
    assert "Turret" in inspector.form.inputs
    assert focused() == "Type"
    editor.keys("Up")
    assert editor.board.unit("a").type == "vehicle"
    editor.keys("Tab")
    assert focused() == "Facing"


def test_tab_reaches_the_next_field_after_typing_that_changes_the_fields(editor):
    inspector = inspecting_a_unit(editor)
    type_into(inspector, "Base", "32", enter=False)
    assert "Radius" not in inspector.form.inputs
    assert focused() == "Move"


def test_enter_gives_the_keys_to_the_map_after_typing_that_changes_the_fields(editor):
    type_into(inspecting_a_unit(editor), "Base", "32")
    flush()
    assert editor.canvas.hasFocus()


def test_a_form_that_lacks_the_keyboard_does_not_take_it(editor):
    inspector = inspecting_a_unit(editor)
    named(inspector, "Name").setFocus()
    editor.click((1500, 300), (500, 1000))
    flush()
    assert editor.canvas.hasFocus()


def test_the_choice_of_a_rule_s_part_keeps_the_keyboard(editor):
    def answer(dialog):
        named(dialog, "range.use").setFocus()
        press(Qt.Key.Key_End)
        assert "range.use" in dialog.rules.overrides
        assert focused() == "range.use"
        push(dialog, "Cancel")

    with editor.answering(answer):
        editor.keys("Ctrl+R")


def test_a_terrain_type_s_effect_is_chosen_by_keys_alone(editor):
    def answer(dialog):
        flush()
        assert focused() == "Name"
        named(dialog, "On sight").setFocus()
        for _ in range(2):
            press(Qt.Key.Key_Up)
        assert focused() == "On sight"
        push(dialog, "OK")

    with editor.answering(answer):
        editor.menu("Map", "New terrain type")
    assert [own.sight for own in editor.board.terrain_types.values()] == ["solid"]
