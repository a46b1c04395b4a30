"""Siting with no zone, where each unit has one move."""

import math

import deadground
from tests.analysis.scenarios import area, unit
from tests.editor.driver import SHIFT, pick


def test_units_that_are_sited_within_one_move_each_keep_to_their_own(editor):
    guns = [unit("g0", "blue", 100, 300, move=100), unit("g1", "blue", 100, 1700, move=100)]
    screen = area("farm", "building", 300, 0, 350, 1000)
    editor.open(rules="true-sight", terrain=[screen], units=[*guns, unit("e", "red", 1500, 300)])
    editor.click((100, 300))
    editor.click((100, 1700), modifiers=SHIFT)
    editor.keys("Shift+P")
    editor.click((1500, 300), modifiers=SHIFT)
    editor.settle()
    best = editor.bench.toolbox.tool.placings.value[0]
    assert all(math.dist(one.at, gun["at"]) <= 101 for one, gun in zip(best.units, guns, strict=True))
    assert best.hidden == 1


def test_a_gun_that_one_move_leaves_blind_is_told_so_and_can_be_sited_anywhere(editor):
    farm = area("farm", "building", 300, 0, 350, 1000)
    units = [unit("g", "blue", 100, 300, move=100), unit("e", "red", 1500, 300)]
    editor.open(rules="true-sight", terrain=[farm], units=units).click((100, 300))
    editor.keys("Shift+P")
    editor.click((1500, 300))
    editor.settle()
    assert editor.message == "Found no sight of e from the ground within one move."
    pick(editor.bench, "Within", "The table")
    editor.settle()
    editor.keys("Return")
    assert deadground.look(editor.board, "g", "e").seen
