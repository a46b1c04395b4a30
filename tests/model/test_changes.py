"""What a change says about an edit."""

from deadground.model.changes import MapChange
from tests.boards import box, make_board

BOARD = make_board(
    terrain=[{"id": name, "kind": "woods", "points": box(0, 0, 9, 9)} for name in "abc"],
    units=[{"id": "tank", "at": [5, 5]}],
)


def described(change):
    return change.sources.tolist(), [one.id for one in change.added], [one.id for one in change.removed]


def test_moving_a_unit_changes_no_terrain():
    change = MapChange(BOARD, BOARD.replacing([BOARD.unit("tank").replace(at=(6, 6))]))
    assert (bool(change.terrain), change.fields) == (False, {"units"})
    assert (change.units.removed[0].at, change.units.added[0].at) == ((5, 5), (6, 6))


def test_edited_deleted_and_new_pieces_are_told_from_the_rest():
    edited = BOARD.replacing([BOARD.find("b").replace(height=3)])
    assert described(MapChange(BOARD, edited).terrain) == ([0, -1, 2], ["b"], ["b"])
    assert described(MapChange(BOARD, BOARD.without(["a"])).terrain) == ([1, 2], [], ["a"])
    assert described(MapChange(BOARD, BOARD.adding([BOARD.find("a")])[0]).terrain) == (
        [0, 1, 2, -1],
        ["a-2"],
        [],
    )
