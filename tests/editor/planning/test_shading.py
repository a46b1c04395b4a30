"""What the overlay shows, by rule set, focus and target."""

import math

import pytest

from deadground.analysis.overlays.overlay import LAYERS
from tests.boards import box
from tests.editor.driver import SHIFT, named, pick
from tests.editor.planning.scene import EAST, WALL, WEST
from tests.editor.test_units import holds, is_out_of_sight, shaded


def test_switching_the_rules_redraws_with_that_set_s_overlay_and_can_be_undone(editor):
    editor.open(metres_per_inch=10, units=[WEST | {"at": [1000, 1000]}])
    editor.click((1000, 1000))
    pick(editor.bench, "Rule set", "Fog of war")
    rings = {
        shade.label: shade.region.shape.area for shade in editor.settle().shades if shade.style == "grade"
    }
    assert rings == pytest.approx(
        {f"{120 - 20 * n}%": math.pi * 100**2 * (2 * n - 1) for n in (1, 2, 3, 4)}, rel=1e-3
    )
    pick(editor.bench, "Rule set", "WarStrike")
    brackets = {
        shade.label: shade.region.shape.area for shade in editor.settle().shades if shade.style == "grade"
    }
    assert list(brackets) == ["4+", "5+", "6+", "6+6"]
    assert brackets["5+"] == pytest.approx(math.pi * (480**2 - 240**2), rel=1e-3)
    editor.keys("Ctrl+Z", "Ctrl+Z")
    assert named(editor.bench, "Rule set").currentText() == "Combined"


def test_closed_armour_shows_its_arcs_blind_spots_and_the_dust_behind_it(editor):
    tank = WEST | {"type": "afv", "turret": 90, "status": ["closed-up"], "movement": "fast"}
    editor.open(
        conditions={"dusty": True},
        units=[tank],
        terrain=[{"kind": "barrage", "points": box(900, 900, 1000, 1100)}],
    )
    editor.click((500, 1000))
    # Only those on foot can hide in a blind spot.
    pick(editor.bench, "Target", "Any infantry")
    assert not {guide.style for guide in editor.settle().guides} - {"range"}
    editor.view.set(layers=frozenset(LAYERS))
    overlay = editor.settle()
    assert shaded(overlay, "dead").area == pytest.approx(math.pi * (50**2 + 10**2) / 4, rel=0.01)
    assert {"arc", "turret", "firing", "reveal", "dust", "sound"} <= {guide.style for guide in overlay.guides}
    assert holds(overlay, "dust", (1500, 950))
    assert not holds(overlay, "dust", (500, 300))


def test_unseen_ground_is_dead_whatever_hides_it_unless_it_is_out_of_arc_or_range(editor):
    woods = {"kind": "woods", "points": box(600, 200, 1000, 700)}
    editor.open(
        conditions={"time": "20:00"},
        size=[2600, 2000],
        terrain=[WALL, woods],
        units=[WEST | {"type": "vehicle", "facing": 90}],
    )
    editor.click((500, 1000))
    overlay = editor.settle()
    for point, style in {(1300, 1000): "dead", (800, 400): "dead", (900, 1500): "seen"}.items():
        assert [other for other in ("dead", "seen") if holds(overlay, other, point)] == [style]
    assert [is_out_of_sight(overlay, at) for at in ((900, 1500), (200, 1000), (2300, 1000))] == [
        False,
        True,
        True,
    ]
    assert "Out of arc or range" in editor.bench.legend.accessibleDescription()


def test_a_stand_in_is_seen_lining_a_hedge_where_a_point_is_not(editor):
    hedge = {"kind": "hedge", "points": [[1000, 0], [1000, 2000]]}
    editor.open(terrain=[hedge], units=[WEST, EAST | {"radius": 20}])
    editor.click((500, 1000))
    assert not holds(editor.settle(), "seen", (1010, 1000))
    pick(editor.bench, "Target", "east")
    assert holds(editor.settle(), "seen", (1010, 1000))


def test_the_overlay_is_of_one_unit_the_selection_or_the_whole_side(editor):
    others = [WEST | {"id": "north", "at": [500, 200]}, WEST | {"id": "far", "at": [1800, 1000]}]
    editor.open(terrain=[WALL], units=[WEST, *others])
    editor.click((500, 1000))
    assert not holds(editor.settle(), "seen", (1800, 1000))
    editor.click((500, 200), modifiers=SHIFT)
    assert holds(editor.settle(), "seen", (1800, 990))
    assert not holds(editor.settle(), "seen", (1050, 1100))
    editor.keys("2")
    assert holds(editor.settle(), "seen", (1050, 1100))


def test_where_the_enemy_can_see_me_uses_the_unit_as_its_own_stand_in(editor):
    editor.open(
        terrain=[WALL],
        units=[WEST, EAST, WEST | {"id": "hider", "at": [200, 200], "status": ["camouflaged"]}],
    )
    editor.click((500, 1000))
    pick(editor.bench, "Show", "Where the enemy can see it")
    overlay = editor.settle()
    assert (
        holds(overlay, "exposed", (500, 200)),
        holds(overlay, "exposed", (500, 1000)),
        overlay.threats,
    ) == (True, False, ())
    editor.drag((500, 1000), (500, 1700))
    assert editor.settle().threats == (((1500, 1000), (500, 1700)),)
    editor.click((200, 200))
    assert shaded(editor.settle(), "exposed").area == pytest.approx(math.pi * 10**2, rel=0.01)


def test_find_positions_shades_where_the_unit_would_see_the_enemy_from_cover(editor):
    hill = {"kind": "contour", "level": 1, "points": box(600, 500, 800, 1500)}
    editor.open(terrain=[hill], units=[WEST | {"type": "afv", "radius": 20, "at": [200, 200]}, EAST])
    editor.click((200, 200))
    editor.keys("P")
    editor.click((1500, 1000))
    overlay = editor.settle()
    assert [holds(overlay, "hull-down", (x, 1000)) for x in (570, 590, 700, 790, 810)] == [
        False,
        True,
        False,
        True,
        False,
    ]
    assert not holds(overlay, "seen", (570, 1000))


def test_firing_positions_are_against_the_nearest_enemy_of_whoever_is_selected(editor):
    editor.open(units=[WEST, EAST | {"id": "far", "at": [1900, 300]}, EAST]).click(WEST["at"])
    editor.keys("4")
    assert editor.settle().quarry == (1500, 1000)
    editor.click(EAST["at"])
    assert editor.settle().quarry == (500, 1000)
    editor.keys("P")
    editor.click((1900, 300))
    assert (editor.settle().title, editor.settle().quarry) == ("Positions for far", (500, 1000))


def target_shown(editor):
    return named(editor.bench, "Target").currentText(), editor.view.request.target.type


def test_the_target_is_armour_in_a_game_of_tanks_until_another_is_chosen(editor):
    assert target_shown(editor) == ("Any infantry", "infantry")
    editor.keys("U")
    editor.click((500, 500), (1500, 500))
    editor.keys("V")
    assert target_shown(editor) == ("Any armour", "afv")
    pick(editor.bench, "Target", "Any infantry")
    editor.drag((500, 500), (500, 900))
    assert target_shown(editor) == ("Any infantry", "infantry")
    editor.open(units=[WEST | {"type": "afv"}])
    assert target_shown(editor) == ("Any armour", "afv")


def test_the_target_does_not_tell_a_side_of_hidden_infantry(editor):
    editor.open(terrain=[WALL], units=[WEST | {"type": "afv"}, EAST])
    assert target_shown(editor) == ("Any infantry", "infantry")
    pick(editor.bench, "View as", "Blue")
    assert target_shown(editor) == ("Any armour", "afv")
