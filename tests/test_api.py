import copy
import math
import pickle
import subprocess
import sys

import pytest

import deadground
from deadground.bundled import MAPS
from tests.boards import make_board

BOARD = make_board(units=[{"id": "scout", "at": [100, 100]}])


def test_using_the_api_loads_no_qt():
    script = (
        "import sys, deadground as d; board = d.load(sys.argv[1]); d.look(board, 'panther', 't34');"
        "d.view(board, 'panther').seen; d.earshot(board, 'panther');"
        "print([name for name in sys.modules if name.startswith(('PySide', 'shiboken', 'qt'))])"
    )
    assert subprocess.check_output([sys.executable, "-c", script, MAPS / "mill-ridge.dgmap"]).strip() == b"[]"


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        ("look", ("scuot", (0, 0)), 'did you mean "scout"'),
        ("look", ("scout", "tank"), 'no unit "tank"'),
        ("look", ("scout", (1, 2, 3)), "target: expected a unit's id or a point"),
        ("look", ("scout", None), "target: expected a unit's id or a point"),
        ("look", ("scout", (math.nan, 0)), "target: .*finite"),
        ("look", ("scout", (0, 0), "chess"), 'unknown rule set "chess"'),
        ("look", ("scout", (0, 0), "absent.toml"), "absent.toml: no such file"),
        ("view", ("scout", None, "boat"), 'target_type: .*"boat"'),
        ("view", ("scout", None, {"radius": -1}), "target_type: radius: must be at least 0"),
        ("view", ("tank",), 'no unit "tank"'),
        ("earshot", ("tank",), 'no unit "tank"'),
    ],
)
def test_a_bad_argument_raises_a_map_error_that_names_it(function, arguments, message):
    with pytest.raises(deadground.MapError, match=message):
        getattr(deadground, function)(BOARD, *arguments)


def test_a_file_that_cannot_be_read_or_written_raises_a_map_error(tmp_path):
    with pytest.raises(deadground.MapError, match=r"absent\.dgmap: no such file"):
        deadground.load(tmp_path / "absent.dgmap")
    with pytest.raises(deadground.MapError, match="its folder does not exist"):
        deadground.save(BOARD, tmp_path / "absent" / "map.dgmap")


def test_every_public_name_is_listed_and_importable_before_any_is_used():
    script = (
        "import deadground; listed = dir(deadground); from deadground import *;"
        "print(*[name for name in deadground.__all__ if name in listed and callable(globals()[name])])"
    )
    names = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert (
        names.strip() == "Board MapError Verdict View at_turn earshot load look route save screen site view"
    )


def test_an_unknown_name_is_an_attribute_error():
    with pytest.raises(AttributeError, match="'deadground' has no attribute 'load_under'"):
        _ = deadground.load_under


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def test_maps_verdicts_and_views_can_be_copied_and_pickled(duplicate):
    verdict = deadground.look(BOARD, "scout", (100, 50))
    view = deadground.view(BOARD, "scout", draft=True)
    assert duplicate(BOARD).unit("scout") == BOARD.unit("scout")
    assert duplicate(verdict).to_dict() == verdict.to_dict()
    assert duplicate(view).seen.equals(view.seen)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: deadground.look("m.dgmap", "scout", (0, 0)), r"board: expected a map from deadground\.load"),
        (lambda: deadground.view("m.dgmap", "scout"), "board: expected a map"),
        (lambda: deadground.earshot(None, "scout"), "board: expected a map"),
        (lambda: deadground.save("m.dgmap", BOARD), "the map first"),
        (lambda: deadground.save(BOARD, None), "path: expected a file's name"),
        (lambda: deadground.load(BOARD), "path: expected a file's name"),
        (lambda: deadground.look(BOARD, (0, 0), "scout"), "observer: expected a unit's id"),
        (lambda: deadground.look(BOARD, "scout", (0, 0), rules=3), "rules: expected"),
        (lambda: deadground.view(BOARD, "scout", target_type=["afv"]), "target_type: "),
        (lambda: deadground.view(BOARD, "scout", draft=True).contains([1, 2], [1, 2, 3]), "xs and ys"),
        (lambda: deadground.view(BOARD, "scout", draft=True).contains("here", "there"), "xs and ys"),
        (lambda: BOARD.unit(0), "no unit 0"),
        (lambda: BOARD.replacing("scout"), "expected units or pieces"),
        (lambda: BOARD.replacing({"id": "scout"}), "expected units or pieces"),
        (lambda: BOARD.replacing(None), "expected units or pieces"),
    ],
)
def test_a_call_with_the_wrong_kind_of_argument_raises_a_map_error(call, message):
    with pytest.raises(deadground.MapError, match=message):
        call()


def test_one_unit_serves_for_a_list_of_one_or_for_its_id():
    moved = BOARD.unit("scout").checked(at=(100, 130))
    assert BOARD.replacing(moved).unit("scout").at == (100, 130)
    assert deadground.look(BOARD, moved, (100, 50)).distance == pytest.approx(80, abs=moved.radius)


def test_a_change_that_does_nothing_is_warned_of_at_the_caller_s_line():
    with pytest.warns(UserWarning, match='"facng" has no effect; did you mean "facing"') as misspelt:
        stranger = BOARD.unit("scout").checked(id="stranger", facng=270)
    with pytest.warns(UserWarning, match='nothing was replaced by "stranger"') as unknown:
        assert BOARD.replacing([stranger]) == BOARD
    assert misspelt[0].filename == unknown[0].filename == __file__
