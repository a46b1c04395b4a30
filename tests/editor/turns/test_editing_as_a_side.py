"""A side edits its own, and cannot harm or learn of the rest."""

import pytest
from PySide6.QtWidgets import QApplication

from deadground.analysis.knowledge.side_map import side_map
from deadground.formats.native import dgmap
from deadground.model.edits.copies import excerpt
from tests.boards import box, make_board
from tests.editor.driver import CTRL, pick, push
from tests.games import POST, WALL

SQUAD = [{"id": f"m{x}", "side": "red", "group": "hq", "at": [x, 300], "noise": 0} for x in (1500, 1550)]
ZONE = {"id": "camp", "kind": "zone", "side": "red", "points": box(1700, 1500, 1900, 1900)}
TURNS = [{"moves": {"m1500": {"at": [1500, 400]}}}]
GAME = make_board(
    rules="signature", terrain=[WALL, ZONE], units=[POST, *SQUAD], turns=TURNS, figures=[{"name": "Figure 1"}]
)


@pytest.fixture
def blue(editor):
    pick(editor.open(GAME).bench, "View as", "Blue")
    return editor


def saved(editor):
    return dgmap.from_text(dgmap.to_text(editor.document.whole_game))


def test_what_is_pasted_takes_no_hidden_id_and_moves_no_hidden_unit(blue):
    ours = [unit | {"side": "blue", "at": [unit["at"][0] - 1400, 300]} for unit in SQUAD]
    other = make_board(units=ours, groups=[{"id": "hq"}], turns=[{"moves": {"m1500": {"at": [9, 9]}}}])
    QApplication.clipboard().setText(dgmap.to_text(other))
    blue.keys("Ctrl+Shift+V")
    game = saved(blue)
    assert game.members["hq"] == GAME.members["hq"]
    first, _ = blue.view.selection
    assert {name: move["at"] for name, move in game.turns[0].moves.items()} == {
        "m1500": (1500, 400),
        first: (9, 9),
    }


def test_units_with_no_side_or_mirrored_are_its_own(blue):
    stray = make_board(units=[{"at": [100, 100]}])
    QApplication.clipboard().setText(dgmap.to_text(excerpt(stray, stray.units)))
    blue.keys("Ctrl+Shift+V")
    blue.menu("Edit", "Copy across the table", "Mirror top to bottom")
    assert [unit.side for unit in saved(blue).units].count("blue") == 3


def test_it_cannot_take_another_side_s_zone_or_give_away_a_unit(blue):
    blue.click((1800, 1700))
    blue.keys("Del")
    blue.click((500, 1000))
    pick(blue.panel("Inspector"), "Side", "Red")
    assert saved(blue) == GAME


def test_it_cannot_undo_the_referee_s_work_or_paste_the_referee_s_copy(editor):
    editor.open(GAME).drag((1500, 300), (1500, 200), modifiers=CTRL)
    editor.keys("Ctrl+C")
    moved = editor.document.whole_game
    pick(editor.bench, "View as", "Blue")
    editor.click((500, 1000))
    editor.keys("Left", "Ctrl+Z", "Ctrl+Z")
    assert (editor.document.whole_game, QApplication.clipboard().text()) == (moved, "")
    pick(editor.bench, "View as", "Referee")
    editor.keys("Ctrl+Z")
    assert editor.document.whole_game == GAME


def test_its_smoke_is_selected_when_drawn_and_secret_from_the_enemy(blue):
    blue.bench.commands["Smoke"].trigger()
    blue.click((100, 100), (200, 100), (200, 200))
    blue.keys("Return")
    [smoke] = blue.view.selected
    assert (smoke.kind, smoke.side) == ("smoke", "blue")
    assert "smoke" not in dgmap.to_text(side_map(saved(blue), "red"))


def test_its_figures_are_named_apart_and_the_tools_for_notes_are_the_referee_s(blue):
    push(blue.panel("Figures"), "New")
    assert [figure.name for figure in saved(blue).figures] == ["Figure 1", "Blue figure 1"]
    assert not blue.bench.commands["Callout"].isEnabled()


def test_its_map_names_no_other_figure_and_holds_none_of_a_later_turn():
    figures = [
        {"name": "Trap"},
        {"name": "Ours", "as_side": "blue", "panels": ["Trap", "view:plan"]},
        {"name": "Later", "as_side": "blue", "turn": 1},
    ]
    known = side_map(GAME.checked(figures=figures), "blue")
    assert [(figure.name, figure.panels) for figure in known.figures] == [("Ours", ("view:plan",))]


def test_a_contact_s_id_is_not_that_of_a_group():
    board = make_board(units=[POST | {"group": "contact-1"}, {"side": "red", "at": [600, 1000]}])
    assert len(dgmap.from_text(dgmap.to_text(side_map(board, "blue"))).units) == 2
