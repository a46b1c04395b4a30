import re

import pytest

from deadground.errors import MapError
from deadground.model.terrain.types import TERRAIN_TYPES
from deadground.render.theme import load_theme, side_rank, theme_names
from tests.boards import make_board


def keys_of(theme):
    sections = {name: keys for name, keys in theme.table.items() if isinstance(keys, dict)}
    return {f"{section}.{key}" for section, keys in sections.items() for key in keys}


def test_an_unknown_theme_is_refused_with_the_nearest_name():
    with pytest.raises(MapError, match='did you mean "print"'):
        load_theme("prnt")


@pytest.mark.parametrize("name", theme_names())
def test_every_theme_has_every_key(name):
    paints = ("paint.", "ground.", "grounds.", "on_snow.")
    assert {key for key in keys_of(load_theme(name)) if not key.startswith(paints)} == keys_of(
        load_theme("colour")
    )
    assert all(load_theme(name).terrain_colour(each).alpha() == 255 for each in TERRAIN_TYPES.values())


def test_the_print_theme_holds_only_greys():
    colours = re.findall("#(..)(..)(..)", str(load_theme("print").table))
    assert colours
    assert all(red == green == blue for red, green, blue in colours)


def test_alpha_comes_last():
    theme = load_theme("colour")
    written = theme.table["overlay"]["dead"]
    assert theme.colour("overlay.dead").name() == written[:7]
    assert theme.colour("overlay.dead").alpha() == int(written[7:], 16)


def test_a_side_takes_its_own_colour_then_its_name_then_a_free_one():
    board = make_board(sides=[{"id": "allies"}, {"id": "Blue"}, {"id": "red", "colour": "#123456"}])
    allies, blue, red = (load_theme("colour").side_colour(board, side) for side in board.side_ids)
    assert red.name() == "#123456"
    assert blue.blue() > 2 * blue.red()
    assert allies not in (blue, red)


@pytest.mark.parametrize("ids", [["red"], ["red", "blue"], ["grey", "red", "blue", "green"], ["Red", "red"]])
def test_each_side_has_a_frame_of_its_own_and_red_has_the_second(ids):
    board = make_board(sides=[{"id": side} for side in ids])
    assert len({side_rank(board, side) for side in ids}) == len(ids)
    assert side_rank(board, "red") == 1
