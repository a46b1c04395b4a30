"""Entering a spotting table in the window, and playing with it."""

import numpy as np
import pytest
import shapely
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import deadground
from deadground.analysis.overlays.builder import overlay_of
from deadground.analysis.overlays.overlay import Request
from deadground.bundled import MAPS
from deadground.rules.context import RulesContext
from deadground.rules.visibility import judge
from tests.editor.driver import CTRL, LEFT, flush, named, pick, push, type_into

UNITS = [
    {"id": "post", "side": "blue", "at": [1000, 1000]},
    {"id": "scout", "side": "red", "at": [1300, 1000]},
]
COPIED = (
    "Target\tCover\t0-200 m\t200-400 m\nFoot\tOpen\t3+\t6+\n\tCover\t5+\t-\n\n"
    "Name\tTarget\tRoll\nRunning\tfast\t+1\n"
)


def type_cells(sheet, row, column, *texts):
    """Click a cell, and type these along its row."""
    flush()
    QTest.mouseClick(sheet.viewport(), LEFT, pos=sheet.visualRect(sheet.model().index(row, column)).center())
    for text in texts:
        for letter in text:
            QTest.keyClick(sheet.window().focusWidget(), letter)
        QTest.keyClick(sheet.window().focusWidget(), Qt.Key.Key_Tab)
        flush()


def grades(editor):
    return [shade.label for shade in editor.settle().shades if shade.style == "grade"]


def test_a_table_is_pasted_and_typed_in_and_the_map_follows(editor):
    editor.open(rules="true-sight", units=UNITS).click((1000, 1000))

    def answer(dialog):
        dialog.pages.setCurrentItem(dialog.pages.findItems("Spotting", Qt.MatchFlag.MatchExactly)[0])
        pick(dialog, "spotting.use", "Table")
        assert grades(editor) == ["Auto", "4+", "7+", "10+"]
        QApplication.clipboard().setText(COPIED)
        push(dialog, "Paste a table")
        type_into(dialog, "Dice", "D6")
        assert grades(editor) == ["3+", "6+"]
        assert "vehicle, afv" in named(dialog, "Gaps in the table").text()
        type_cells(named(dialog, "Rolls needed"), 3, 0, "vehicles", "open", "1 km")
        type_cells(named(dialog, "Modifiers"), 1, 0, "Alert", "", "foot", "", "", "2")
        assert grades(editor) == ["Auto", "4+"]
        push(dialog, "OK")

    with editor.answering(answer):
        editor.keys("Ctrl+R")
    assert editor.board.house_rules["spotting"] == {
        "use": "table",
        "dice": "d6",
        "bands": ["200 m", "400 m"],
        "needs": {"Foot": {"open": [3, 6], "cover": [5]}, "vehicles": {"open": "1 km"}},
        "modifiers": [
            {"name": "Running", "target": "fast", "roll": 1},
            {"name": "Alert", "observer": "foot", "roll": 2},
        ],
    }
    assert editor.document.history.count() == 1


def test_a_wrong_cell_is_named_and_kept_and_holds_the_window_open(editor):
    editor.open(rules="spotting", units=UNITS)

    def answer(dialog):
        sheet = named(dialog, "Rolls needed")
        type_cells(sheet, 0, 3, "50")
        push(dialog, "OK")
        assert named(dialog, "Problem").text().startswith('Band 2: "50 m" must be longer than "100 m"')
        assert sheet.item(0, 3).text() == "50"
        sheet.setFocus()
        sheet.setCurrentCell(0, 3)
        QApplication.clipboard().setText("300\n")
        QTest.keyClick(sheet, Qt.Key.Key_V, CTRL)
        push(dialog, "OK")

    with editor.answering(answer):
        editor.keys("Ctrl+R")
    assert deadground.look(editor.board, "post", "scout").spot_needs == 4


def test_on_a_table_in_inches_the_starting_bands_are_in_inches(editor):
    men = [UNITS[0] | {"at": [10, 10]}, UNITS[1] | {"at": [40, 10]}]
    editor.open(rules="skirmish", size=[90, 60], metres_per_inch=1.5, length_unit="inches", units=men)

    def choose(dialog):
        pages = named(dialog, "Parts of the rules")
        pages.setCurrentItem(*pages.findItems("Spotting", Qt.MatchFlag.MatchExactly))
        pick(dialog, "spotting.use", "Table")
        push(dialog, "OK")

    with editor.answering(choose):
        editor.keys("Ctrl+R")
    # 20 inches is in the third band.
    assert deadground.look(editor.board, "post", "scout").spot_needs == 7


def test_a_squad_s_contacts_give_the_roll(editor):
    squad = [UNITS[1] | {"id": f"m{n}", "at": [1300, 1000 + 30 * n], "group": "g"} for n in range(2)]
    editor.open(rules="spotting", units=[UNITS[0], *squad]).click((1000, 1000))
    tree = named(editor.panel("Contacts"), "Contacts list")
    editor.settle()
    assert tree.topLevelItem(0).child(0).text(1) == "2 of 2 on 7+"


def test_my_own_rules_go_straight_to_the_table(editor):
    def choose(dialog):
        push(dialog, "My own rules")
        push(dialog, "OK")

    with editor.answering(choose, lambda dialog: (named(dialog, "Rolls needed"), push(dialog, "OK"))):
        editor.keys("Ctrl+N")
    assert (editor.board.rules, editor.board.house_rules) == ("spotting", {})


def test_the_dice_are_put_away_when_a_map_with_no_table_opens(editor):
    editor.open(rules="spotting", units=UNITS).menu("Turns", "Spotting dice")
    dice = editor.bench.panels["Spotting dice"]
    editor.open(rules="spotting", units=UNITS)
    assert dice.isVisible()
    editor.open(rules="true-sight", units=UNITS)
    assert not dice.isVisible()


def test_the_referee_types_or_rolls_the_dice_and_a_side_sees_what_it_spotted(editor):
    editor.open(rules="spotting", units=UNITS).keys("Ctrl+.")
    editor.menu("Turns", "Spotting dice")
    editor.activate()
    editor.settle()
    table = named(editor.bench, "Spotting rolls")
    assert [table.item(0, column).text() for column in range(3)] == [
        "Blue: post",
        "Red: scout",
        "7+ on 2D6: 58%",
    ]
    type_cells(table, 0, 3, "13")
    assert "2D6 cannot show" in editor.message
    type_cells(table, 0, 3, "7")
    editor.settle()
    push(editor.bench, "Roll the rest")
    rolls = editor.document.game.turns[0].rolls
    assert (rolls["blue"], list(rolls["red"])) == ({"scout": 7}, ["post"])
    editor.document.view_as("blue")
    editor.settle()
    assert (len(editor.board.units), table.rowCount()) == (2, 0)
    editor.keys(",")
    editor.settle()
    assert len(editor.board.units) == 1


@pytest.mark.parametrize(
    ("observers", "house_rules"),
    [
        (["post"], {}),
        (["post"], {"measure.use": "cells"}),
        (["post", "car"], {}),
        (["post"], {"ends.use": "any-part", "measure.use": "bases"}),
    ],
)
def test_the_shade_of_each_place_is_the_roll_that_the_ruler_gives(observers, house_rules):
    context = RulesContext(deadground.load(MAPS / "gibbet-heath.dgmap").replace(house_rules=house_rules))
    target = context.board.unit("patrol")
    points = np.random.default_rng(2).uniform((0, 0), (1500, 1200), (300, 2))
    shaded = np.full(len(points), "", object)
    for shade in overlay_of(context, Request(tuple(observers), target=target)).shades:
        if shade.style == "grade":
            shaded[shapely.contains_xy(shade.region.shape, *points.T)] = shade.label
    placed = [target.replace(at=tuple(at)) for at in points.tolist()]
    verdicts = [judge(context, context.board.unit(name), placed, explain=False) for name in observers]
    best = (max(each, key=lambda verdict: verdict.spot_chance) for each in zip(*verdicts, strict=True))
    ruled = [f"{one.spot_needs}+" if one.spot_needs else "Auto" * one.seen for one in best]
    assert len(set(ruled)) > 4
    assert np.mean(shaded != ruled) <= 0.02
