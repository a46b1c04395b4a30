"""The table, the sides and house rules."""

import math

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel

import deadground
from deadground.editor.features.setup.house_rules_dialog import OURS
from deadground.rules.parts import PARTS
from deadground.rules.rulesets import house_rule_keys
from deadground.text.words import spoken
from tests.boards import box
from tests.editor.driver import enter_file, flush, named, pick, press_button, push, type_into
from tests.editor.test_units import shaded

WOOD = {"id": "wood", "kind": "woods", "points": box(400, 400, 800, 800)}
SQUAD = {"id": "squad", "side": "blue", "at": [1000, 1000]}


def filling(texts=(), choices=(), then="OK"):
    def answer(dialog):
        for label, text in dict(choices).items():
            pick(dialog, label, text)
        for label, text in dict(texts).items():
            type_into(dialog, label, text, enter=False)
        push(dialog, then)

    return answer


@pytest.mark.parametrize(
    ("preset", "inches"),
    [
        ("6 × 4 ft", (72, 48)),
        ("4 × 4 ft", (48, 48)),
        ("60 × 44 in", (60, 44)),
        ("120 × 80 cm", (47.244, 31.496)),
    ],
)
def test_a_new_map_asks_for_its_table_and_scale(editor, preset, inches):
    with editor.answering(filling({"Name": "Ford", "One inch stands for": "10"}, {"Table": preset})):
        editor.keys("Ctrl+N")
    assert editor.board.size == pytest.approx([10 * side for side in inches], abs=0.01)
    assert editor.bench.windowTitle() == "Ford[*] – Deadground"


def test_a_custom_table_is_typed_in_any_unit_and_a_bad_size_keeps_the_dialog_open(editor):
    def answer(dialog):
        filling({"Width": "0"})(dialog)
        assert dialog.isVisible()
        assert "Width: must be at least" in named(dialog, "Problem").text()
        filling({"Width": "8 ft", "Depth": "1000 m"}, {"Grid": "Hex", "Show lengths in": "Inches"})(dialog)

    with editor.answering(answer):
        editor.keys("Ctrl+N")
    assert (editor.board.size, editor.board.grid_style, editor.board.length_unit) == (
        (4800, 1000),
        "hex",
        "inches",
    )


@pytest.mark.parametrize(("keep", "factor"), [("Keep table size", 0.5), ("Keep ground size", 1)])
def test_changing_the_scale_asks_what_terrain_keeps(editor, keep, factor):
    editor.open(terrain=[WOOD], units=[SQUAD])
    with editor.answering(filling({"One inch stands for": "25 m"}), press_button(keep)):
        editor.keys("Ctrl+T")
    assert editor.board.size == (1000, 1000)
    assert editor.board.find("wood").bounds == tuple(side * factor for side in (400, 400, 800, 800))
    assert editor.board.unit("squad").radius == 5 * factor
    assert editor.document.history.count() == 1


def test_sides_are_named_and_coloured(editor):
    editor.open(units=[SQUAD])

    def choose_colour(dialog):
        dialog.setCurrentColor("#00ff00")
        dialog.accept()

    def answer(dialog):
        type_into(dialog, "Name of Blue", "Allies", enter=False)
        push(dialog, "Colour of Blue")
        push(dialog, "OK")

    with editor.answering(answer, choose_colour):
        editor.menu("Map", "Sides")
    assert editor.board.side("blue").fields() == {"id": "blue", "name": "Allies", "colour": "#00ff00"}


@pytest.mark.parametrize(("fate", "left"), [("Give to Red", ["red", "red"]), ("Delete", [])])
def test_a_removed_side_s_units_and_zones_go_to_another_or_are_deleted(editor, fate, left):
    editor.open(units=[SQUAD], terrain=[{**WOOD, "kind": "zone", "side": "blue"}])
    before = editor.board

    def decide(dialog):
        pick(dialog, "Its units and zones", fate)
        push(dialog, "OK")

    def answer(dialog):
        push(dialog, "Remove Blue")
        assert not named(dialog, "Remove Red").isEnabled()
        push(dialog, "OK")

    with editor.answering(answer, decide):
        editor.menu("Map", "Sides")
    assert [thing.side for thing in editor.board.things.values()] == left
    assert editor.board.side_ids == (editor.view.options.side,) == ("red",)
    editor.keys("Ctrl+Z")
    assert editor.board == before


def test_two_sides_cannot_share_a_name_in_any_case(editor):
    editor.open(units=[{**SQUAD, "side": "Blue"}])

    def answer(dialog):
        push(dialog, "Add a side")
        type_into(dialog, "Name of Green", "BLUE", enter=False)
        push(dialog, "OK")
        assert "Two sides are called Blue" in named(dialog, "Problem").text()
        push(dialog, "Remove Green")
        push(dialog, "OK")

    with editor.answering(answer):
        editor.menu("Map", "Sides")
    assert editor.board.side_ids == ("Blue", "red")


def test_a_pasted_unit_joins_the_side_with_its_id_in_another_case(editor):
    editor.open(units=[{**SQUAD, "side": "Blue"}])
    editor.keys("Ctrl+A", "Ctrl+C")
    editor.open(units=[SQUAD])
    editor.keys("Ctrl+V")
    assert [unit.side for unit in editor.board.units] == ["blue", "blue"]


def turn_to(dialog, slot):
    dialog.pages.setCurrentItem(dialog.pages.findItems(spoken(slot), Qt.MatchFlag.MatchStartsWith)[0])


def test_a_house_rule_shows_at_once_is_stored_in_the_map_and_is_undone(editor):
    editor.open(units=[SQUAD])
    editor.click((1000, 1000))

    def answer(dialog):
        type_into(dialog, "range.distance.day.clear.eye", "400")
        assert shaded(editor.settle(), "seen").area == pytest.approx(math.pi * 400**2, rel=1e-3)
        type_into(dialog, "range.begins.day", "99")
        assert "range.begins.day: must be from 0 to 24" in named(dialog, "Problem").text().lower()
        turn_to(dialog, "sound")
        pick(dialog, "sound.use", "Listening")
        push(dialog, "OK")

    with editor.answering(answer):
        editor.keys("Ctrl+R")
    assert editor.board.house_rules == {
        "range": {"distance": {"day": {"clear": {"eye": 400}}}},
        "sound": {"use": "listening"},
    }
    editor.keys("Ctrl+Z")
    assert editor.board.house_rules == {}


def test_cancel_drops_house_rules_and_reset_clears_them(editor):
    editor.open(house_rules={"relief": {"chart": "printed"}})
    with editor.answering(filling({"range.begins.day": "7"}, then="Cancel")):
        editor.keys("Ctrl+R")
    assert editor.board.house_rules == {"relief": {"chart": "printed"}}

    def reset(dialog):
        push(dialog, "Reset all")
        push(dialog, "OK")

    with editor.answering(reset):
        editor.keys("Ctrl+R")
    assert editor.board.house_rules == {}


def test_house_rules_are_saved_and_loaded_as_toml(editor, tmp_path):
    file = tmp_path / "ours.toml"
    editor.open(rules="optics", house_rules={"range": {"chart": "simple"}}, units=[SQUAD])

    def then_ok(button):
        return lambda dialog: (push(dialog, button), push(dialog, "OK"))

    with editor.answering(then_ok("Save…"), enter_file(file)):
        editor.keys("Ctrl+R")
    editor.open(units=[SQUAD])
    assert deadground.look(editor.board, "squad", (0, 0), rules=file).max_range == 3000
    with editor.answering(then_ok("Load…"), enter_file(file)):
        editor.keys("Ctrl+R")
    assert (editor.board.rules, editor.board.house_rules) == ("optics", {"range": {"chart": "simple"}})


def test_every_figure_has_an_input_and_ours_are_marked(editor):
    found = set()

    def answer(dialog):
        for slot in ("ground", "going", *PARTS):
            turn_to(dialog, slot)
            found.update(dialog.inputs)
            for part in PARTS.get(slot, ()):
                pick(dialog, f"{slot}.use", spoken(part))
                found.update(dialog.inputs)
        turn_to(dialog, "foliage")
        pick(dialog, "foliage.use", "Depth")
        flush()
        marked = [
            label.text()
            for label in dialog.findChildren(QLabel)
            if label.isVisible() and OURS in label.text()
        ]
        assert f"Built up {OURS}" in marked, marked
        assert f"Woods {OURS}" not in marked
        push(dialog, "Cancel")

    with editor.answering(answer):
        editor.keys("Ctrl+R")
    assert found == set(house_rule_keys())
