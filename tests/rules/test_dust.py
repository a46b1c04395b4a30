"""The dust of heavy barrages, and of vehicles that are at neither end of a line."""

import numpy as np
import pytest
import shapely

import deadground
from deadground.model.edits.rounds import round_at
from deadground.model.forces.units import ground_point
from deadground.rules.context import RulesContext
from deadground.rules.visibility import fan_of, judge
from tests.boards import make_board

WATCHER = {"id": "watcher", "side": "blue", "at": [450, 100]}
# Its plume trails 100 m to the west.
LORRY = {"id": "lorry", "side": "red", "type": "vehicle", "at": [500, 500], "facing": 90, "movement": "fast"}


def obscured(board, target):
    return deadground.look(board, "watcher", target).obscured


def test_a_plume_obscures_a_line_between_two_other_units():
    board = make_board(units=[WATCHER, LORRY], conditions={"dusty": True})
    assert [obscured(board, (450, y)) for y in (449.9, 450.1, 900)] == [False, True, True]
    assert not obscured(board, (600, 900))
    assert not obscured(board, "lorry")
    assert "passes through a fast vehicle's dust" in " ".join(
        deadground.look(board, "watcher", (450, 900)).steps
    )
    assert not obscured(board.checked(conditions={}), (450, 900))
    assert not obscured(board.checked(house_rules={"dust": {"plumes_obscure": False}}), (450, 900))


@pytest.mark.parametrize("angle", [45, 130])
def test_the_shading_of_a_plume_agrees_with_the_ruler(angle):
    fields = {"conditions": {"dusty": True}, "house_rules": {"dust": {"plume_angle": angle}}}
    context = RulesContext(make_board(size=[1000, 1000], units=[WATCHER, LORRY], **fields))
    watcher = context.board.unit("watcher")
    fan = fan_of(context, watcher, ground_point(), draft=False)
    [band] = (band for band in fan.bands("obscured", context.parts_in("dust")) if band.value)
    points = np.random.default_rng(1).uniform(300, 700, (400, 2))
    verdicts = judge(context, watcher, [ground_point(at=tuple(at)) for at in points.tolist()], explain=False)
    shaded = shapely.contains_xy(fan.outline(band.strips).shape, *points.T)
    assert shaded.sum() > 30
    assert shaded.tolist() == [verdict.obscured for verdict in verdicts]


@pytest.mark.parametrize(
    ("name", "dusty", "expected"),
    [
        ("heavy-barrage", True, [True, True, True, False]),
        ("heavy-barrage", False, [True, False, False, False]),
        ("barrage", True, [True, False, False, False]),
    ],
)
def test_heavy_shells_leave_a_drifting_cloud_on_dusty_ground(name, dusty, expected):
    board = make_board(
        units=[WATCHER], conditions={"dusty": dusty, "wind": 180, "wind_speed": 5}, turns=[{}] * 3
    )
    board, [shells] = board.adding([round_at(board, name, (450, 500))])
    turns = [deadground.at_turn(board, turn) for turn in range(4)]
    assert [obscured(turn, (450, 900)) for turn in turns] == expected
    if expected[2]:
        assert turns[2].find(shells).shape.centroid.coords[0] == pytest.approx((450, 600))
        assert "a cloud of dust" in " ".join(deadground.look(turns[2], "watcher", (450, 900)).steps)
