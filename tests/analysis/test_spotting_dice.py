"""What a side knows goes by the dice that are kept in each turn."""

import random

import pytest

import deadground
from deadground.analysis.knowledge.dice import attempts_on, with_dice_rolled
from deadground.analysis.knowledge.log import ContactLog
from deadground.analysis.knowledge.reports import report_text
from deadground.analysis.knowledge.side_map import own_game, side_map
from deadground.formats.native import dgmap
from tests.boards import make_board
from tests.games import POST, WALL

TABLE = {"use": "table", "dice": "2d6", "bands": [100, 600, 1200], "needs": {"any": ["auto", 7, 11]}}
NEAR = [550, 1050]
MIDDLE = [900, 1300]
FAR = [1400, 1500]
HIDDEN = [1000, 600]


def game(*turns, start=HIDDEN, others=(), **fields):
    """Each turn is where the scout goes, and what Blue rolls for it."""
    scout = {"id": "scout", "side": "red", "at": start, "noise": 0, **fields}
    entries = [
        {"moves": {"scout": {"at": at}}, "rolls": {"blue": {"scout": roll} if roll else {}}}
        if at
        else {"remove": ["scout"]}
        for at, roll in turns
    ]
    units = [POST, scout, *others]
    return make_board(
        rules="signature", house_rules={"spotting": TABLE}, terrain=[WALL], units=units, turns=entries
    )


def known(board):
    return [len(side_map(board, "blue", turn).enemies_of("blue")) for turn in range(len(board.turns) + 1)]


def test_a_unit_is_known_once_a_roll_succeeds_and_while_it_stays_in_sight():
    board = game((MIDDLE, None), (MIDDLE, 6), (MIDDLE, 7), (FAR, 2), (HIDDEN, 12), (FAR, None))
    assert known(board) == [0, 0, 0, 1, 1, 0, 0]


def test_what_is_automatic_needs_no_roll():
    assert known(game((FAR, None), start=NEAR)) == [1, 1]
    assert known(game(start=MIDDLE)) == [0]


def test_an_enemy_that_was_not_spotted_leaves_no_trace():
    def all_that_blue_gets(board):
        return [
            dgmap.to_text(own_game(board, "blue")),
            *(dgmap.to_text(side_map(board, "blue", turn)) for turn in range(4)),
            *(report_text(ContactLog(board), "blue", turn) for turn in range(4)),
        ]

    missed = game((HIDDEN, None), (FAR, 10), (None, None), start=NEAR)
    away = game((HIDDEN, None), (HIDDEN, None), (HIDDEN, None), start=NEAR)
    assert all_that_blue_gets(missed) == all_that_blue_gets(away)


def test_an_enemy_that_was_not_spotted_may_still_be_heard():
    board = side_map(game((MIDDLE, 2), noise=12), "blue", 1)
    assert ([marker.kind for marker in board.contact_markers], board.enemies_of("blue")) == (["sound"], ())


def test_a_side_s_saved_map_keeps_what_it_spotted():
    saved = dgmap.from_text(dgmap.to_text(side_map(game((MIDDLE, 9)), "blue", 1)))
    assert known(saved) == [1]


def test_a_group_has_one_roll_by_the_best_placed_observer_and_typed_rolls_are_kept():
    others = [{"id": "mate", "side": "red", "group": "patrol", "at": FAR, "noise": 0}]
    board = game((MIDDLE, None), others=others, group="patrol")
    attempts = attempts_on(ContactLog(board), 1)
    assert [(one.side, one.enemy, one.needs, one.rolled) for one in attempts] == [
        ("blue", "patrol", 7, None),
        ("red", "post", 7, None),
    ]
    typed = board.replace(turns=(board.turns[0].with_roll("blue", "patrol", 8),))
    rolled = with_dice_rolled(typed, 1, attempts_on(ContactLog(typed), 1), random.Random(1))
    assert rolled.turns[0].rolls["blue"] == {"patrol": 8}
    assert 2 <= rolled.turns[0].rolls["red"]["post"] <= 12
    assert known(dgmap.from_text(dgmap.to_text(rolled))) == [0, 1]


def test_a_roll_follows_a_renamed_unit_and_goes_with_a_deleted_one():
    board = game((MIDDLE, 9))
    assert known(board.renaming("scout", "spy")) == [0, 1]
    assert board.turns[0].without({"scout"}).rolls_of("blue") == {}


def test_a_route_gives_the_chance_of_being_spotted_on_any_of_its_turns():
    walker = {"id": "walker", "side": "red", "at": [1500, 1100], "move": 300}
    board = make_board(rules="true-sight", house_rules={"spotting": TABLE}, units=[POST, walker])
    # The first turn ends 707 m from the post, in the band of 11+, and the second 412 m away, in that of 7+.
    way = deadground.route(board, "walker", (900, 1100), caution=0)
    assert way.spot_chance == pytest.approx(1 - (33 / 36) * (15 / 36))
    assert way.in_words(board).endswith("to Post: 62% chance of being spotted")
    assert deadground.route(board, "walker", (520, 1050), caution=0).spot_chance == 1


def test_the_roll_is_at_the_best_odds_on_the_way_and_the_unit_then_stays_spotted():
    def passing(via, roll):
        board = game((FAR, roll), start=FAR)
        entry = board.turns[0].checked(moves={"scout": {"at": FAR, "via": [via]}})
        return board.replace(turns=(entry,))

    assert attempts_on(ContactLog(passing(MIDDLE, None)), 1)[0].needs == 7
    assert [known(passing(MIDDLE, roll)) for roll in (6, 7)] == [[0, 0], [0, 1]]
    assert not side_map(passing(MIDDLE, 6), "blue", 1).contact_markers
    assert known(passing(NEAR, None)) == [0, 1]
    assert attempts_on(ContactLog(passing(NEAR, None)), 1) == []


def test_a_figure_with_a_table_of_its_own_shows_a_side_only_what_needs_no_roll():
    board = game(start=MIDDLE)
    assert not side_map(board.replace(house_rules={}), "blue", 0, board=board).enemies_of("blue")
