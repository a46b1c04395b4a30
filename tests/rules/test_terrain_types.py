"""What each field of a terrain type does to a line."""

import pytest

import deadground
from tests.boards import box
from tests.rules.skirmishes import model, table

BOTH_ENDS = pytest.mark.parametrize("rules", ["skirmish", "true-sight", "combined"])
STRIP = box(8, 0, 16, 24)


def reason(terrain, a, b, rules="skirmish", **fields):
    units = [
        model("a", a, 12, facing=90) | fields.pop("a_is", {}),
        model("b", b, 12) | fields.pop("b_is", {}),
    ]
    return deadground.look(table(terrain, units, rules=rules, **fields), "a", "b").reason


@BOTH_ENDS
def test_a_ruin_is_seen_into_and_out_of_but_never_across(rules):
    ruin = [{"kind": "ruin", "points": STRIP}]
    assert [reason(ruin, *xs, rules) for xs in ((2, 15), (9, 22), (2, 22))] == ["clear", "clear", "blocked"]
    assert reason(ruin, 2, 22, rules, a_is={"elevation": 500}) == "blocked"


def test_a_toe_in_a_ruin_counts_under_any_part_ends_only():
    ruin = [{"kind": "ruin", "points": STRIP}]
    assert [reason(ruin, 2, 16.3, rules) for rules in ("skirmish", "true-sight")] == ["clear", "blocked"]


def test_only_a_model_wholly_inside_sees_out_of_a_strict_ruin():
    types = {"keep": {"sight": "in-out", "any_height": True, "see_out": "wholly"}}
    keep = [{"kind": "keep", "points": STRIP}]
    assert [reason(keep, x, 22, terrain_types=types) for x in (8.2, 8.6)] == ["blocked", "clear"]
    assert reason(keep, 22, 8.2, terrain_types=types) == "clear"


@BOTH_ENDS
def test_linked_pieces_count_as_one(rules):
    halves = [{"kind": "ruin", "points": box(x, 0, x + 3, 24)} for x in (8, 13)]
    assert reason(halves, 2, 15, rules) == "blocked"
    assert reason([half | {"link": "hall"} for half in halves], 2, 15, rules) == "clear"


@BOTH_ENDS
def test_terrain_may_hide_only_some_and_be_ignored_by_others(rules):
    screen = {"sight": "solid", "height": 9, "only_hides": ["infantry", "small"], "ignored_by": ["thermal"]}

    def through(**units):
        return reason(
            [{"kind": "screen", "points": STRIP}], 2, 22, rules, terrain_types={"screen": screen}, **units
        )

    assert through() == through(b_is={"type": "afv", "tags": ["small"]}) == "blocked"
    assert through(b_is={"type": "afv"}) == through(a_is={"tags": ["thermal"]}) == "clear"


@pytest.mark.parametrize("metres_per_inch", [1, 2.5])
def test_a_depth_in_table_inches_serves_every_scale(metres_per_inch):
    fields = {
        "metres_per_inch": metres_per_inch,
        "terrain_types": {"maize": {"sight": "depth", "depth": "2 in", "height": 3}},
    }
    maize = [{"kind": "maize", "points": STRIP}]
    limit = 8 + 2 * metres_per_inch
    assert [reason(maize, 2, limit + past, "true-sight", **fields) for past in (-0.1, 0.1)] == [
        "clear",
        "foliage",
    ]


@pytest.mark.parametrize(
    ("gap", "status", "expected"),
    [
        (14.9, [], "clear"),
        (15.1, [], "camouflage"),
        (15.1, ["fired"], "clear"),
        (11.9, ["gone-to-ground"], "clear"),
        (12.1, ["gone-to-ground"], "camouflage"),
    ],
)
def test_quiet_foot_in_a_ruin_is_detected_only_from_near_by(gap, status, expected):
    ruin = [{"kind": "ruin", "points": box(14, 0, 24, 24)}]
    detection = {"hiding": {"use": "detection"}}
    assert reason(ruin, 19 - gap, 20, house_rules=detection, b_is={"status": status}) == expected
    assert reason(ruin, 19 - gap, 20, house_rules=detection, b_is={"type": "afv"}) == "clear"
