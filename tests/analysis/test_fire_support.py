"""Who observes for a gun, and what a side may know of the other's lights."""

import pytest

import deadground
from deadground.analysis.knowledge.side_map import side_map
from deadground.formats.native import dgmap
from tests.boards import box, make_board

NIGHT = {"time": "01:00", "moon": "none"}
WALL = {"id": "wall", "kind": "building", "height": 20, "points": box(600, 0, 620, 2000)}
SCOUT = {"id": "scout", "name": "Scout", "side": "blue", "at": [100, 1000]}
ENEMY = {"id": "enemy", "side": "red", "at": [1000, 1000], "facing": 270, "noise": 0}


@pytest.mark.parametrize(
    ("gun", "others", "last_step"),
    [
        ({"weapon": {"kind": "mortar"}}, [900], "Indirect fire: observed by Post 900."),
        ({"tags": ["Artillery"]}, [700, 900], "Indirect fire: observed by Post 900, Post 700."),
        ({"type": "heavy-weapon", "weapon": {"kind": "gun"}}, [300], "no unit of Blue observes it"),
        ({"type": "afv", "weapon": {"kind": "gun"}}, [900], "So Scout does not see"),
    ],
)
def test_a_gun_that_does_not_see_its_target_is_told_who_does(gun, others, last_step):
    posts = [{"name": f"Post {x}", "side": "blue", "at": [x, 1100]} for x in others]
    board = make_board(terrain=[WALL], units=[SCOUT | gun, ENEMY, *posts])
    assert last_step in deadground.look(board, "scout", "enemy").steps[-1]


def blues_map(enemy=None, terrain=(), added=()):
    turns = [{"add": {"terrain": list(added)}}]
    units = [SCOUT, ENEMY | (enemy or {})]
    return side_map(make_board(conditions=NIGHT, terrain=list(terrain), units=units, turns=turns), "blue", 1)


def test_a_searchlight_is_known_with_its_bearer_and_only_while_it_is_on():
    lamp = {"searchlight": {"range": 950, "half_width": 5, "maker": "secret"}}
    known = blues_map(lamp | {"status": ["light-on"]})
    assert known.unit("contact-1").searchlight.fields() == {"range": 950, "half_width": 5}
    assert deadground.look(known, "contact-1", "scout").seen
    near = {"at": [300, 1000]}
    assert dgmap.to_text(blues_map(near | lamp)) == dgmap.to_text(blues_map(near))
    assert dgmap.to_text(blues_map(near | {"status": ["light-on"]})) == dgmap.to_text(blues_map(near))
    hidden = blues_map(lamp | {"status": ["light-on"]}, [WALL])
    assert dgmap.to_text(hidden) == dgmap.to_text(blues_map(None, [WALL]))


def test_a_flare_behind_a_wall_is_known_only_if_it_hangs_high_enough_to_be_seen():
    def flare(height):
        area = box(900, 900, 1100, 1100)
        secrets = {"id": "secret", "name": "secret", "side": "red", "lasts": 2}
        return {"kind": "light", "source": [1000, 1000], "height": height, "points": area, **secrets}

    assert dgmap.to_text(blues_map(None, [WALL], [flare(10)])) == dgmap.to_text(blues_map(None, [WALL]))
    known = blues_map(None, [WALL], [flare(100)])
    [seen] = known.terrain.flares
    assert (seen.source, seen.height, seen.lasts, seen.side) == ((1000, 1000), 100, None, None)
    assert "secret" not in dgmap.to_text(known)
