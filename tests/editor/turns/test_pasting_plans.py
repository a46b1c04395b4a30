"""A unit that is cut or copied takes its later moves with it."""

import pytest

from deadground import at_turn
from tests.boards import make_board

TURNS = [
    {"moves": {"tank": {"at": [600, 500], "facing": 90}}},
    {},
    {"moves": {"tank": {"at": [900, 500]}}},
    {"remove": ["tank"]},
]
GAME = make_board(units=[{"id": "tank", "side": "blue", "at": [300, 500]}], turns=TURNS)


def places(game):
    return [[unit.at for unit in at_turn(game, turn).units] for turn in range(len(game.turns) + 1)]


@pytest.mark.parametrize(("turn", "at"), [(0, (300, 500)), (1, (600, 500))])
def test_cut_and_paste_in_place_changes_no_turn(editor, turn, at):
    editor.open(GAME).keys(*"." * turn)
    editor.click(at)
    editor.keys("Ctrl+X", "Ctrl+Shift+V")
    assert places(editor.document.game) == places(GAME)
    editor.keys("Ctrl+Z", "Ctrl+Z")
    assert editor.document.game == GAME


def test_on_another_map_the_plan_starts_from_where_it_is_pasted(editor):
    editor.open(GAME).click((300, 500))
    editor.keys("Ctrl+C")
    editor.open().move((300, 1500))
    editor.keys("Ctrl+V")
    [(x, y)], *later = places(editor.document.game)
    assert y == pytest.approx(1500, abs=10)
    assert later == [[(x + 300, y)], [(x + 300, y)], [(x + 600, y)], []]
