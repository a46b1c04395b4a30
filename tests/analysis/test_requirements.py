import pytest

from deadground.analysis.checks.requirements import check_requirements
from deadground.analysis.sampling.survey import conditions_in_words
from deadground.errors import MapError
from deadground.formats.native import dgmap
from deadground.text.lengths import Scale
from tests.analysis.scenarios import EAST, WEST, area, high_wall, line, survey_of, unit
from tests.boards import make_board

P = unit("p", "blue", 100, 500)
Q = unit("q", "red", 1900, 500)
ENDS = [("p", "q"), ("p", "east"), ("west", "q"), ("west", "east")]


def outcome(observer, target, terrain=(), units=(P, Q), rules="true-sight", **requirement):
    requirement = [{"observer": observer, "target": target, **requirement}]
    return check_requirements(
        survey_of(terrain=[WEST, EAST, *terrain], units=units, rules=rules, must=requirement)
    )[0]


@pytest.mark.parametrize("ends", ENDS)
@pytest.mark.parametrize("wanted", [True, False])
def test_either_end_may_be_a_unit_or_a_zone(ends, wanted):
    assert outcome(*ends, seen=wanted).holds == wanted
    assert outcome(*ends, [high_wall(1000)], seen=wanted).holds != wanted


@pytest.mark.parametrize("ends", ENDS[1:])
def test_a_chink_in_a_wall_is_found(ends):
    found = outcome(*ends, [high_wall(1000, bottom=613), high_wall(1000, top=613.2, name="rest")], seen=False)
    (x0, y0), (x1, y1) = found.line
    assert not found.holds
    assert 613 <= y0 + (y1 - y0) * (1000 - x0) / (x1 - x0) <= 613.2


@pytest.mark.parametrize("y", [137, 421, 866])
def test_a_tiny_knoll_among_many_hedges_is_looked_from(y):
    hedges = [line(f"h{x}", "hedge", [x, 0], [x, 1000]) for x in range(5, 200, 10)]
    knoll = area("knoll", "contour", 68, y, 70, y + 2, level=20)
    assert outcome("west", "east", [high_wall(1000), *hedges], seen=False).holds
    found = outcome("west", "east", [high_wall(1000), *hedges, knoll], seen=False)
    assert not found.holds
    assert found.line.start == pytest.approx((69, y + 1), abs=2)


def test_a_zone_behind_a_hedge_is_seen_where_troops_would_line_it():
    terrain = [area("field", "zone", 1001, 0, 1400, 1000), line("hedge", "hedge", [1000, -10], [1000, 1010])]
    found = outcome("p", "field", terrain, seen=False)
    assert not found.holds
    assert 1001 <= found.line.end[0] <= 1005


def test_a_unit_keeps_its_arc():
    units = [{**P, "type": "vehicle", "facing": 270}, Q]
    assert outcome("p", "east", units=units, rules="contours", seen=False).holds


def test_a_requirement_may_carry_its_own_conditions():
    assert outcome("p", "q", rules="combined", seen=False, conditions={"weather": "Fog"}).holds
    assert not outcome("p", "q", rules="combined", seen=False).holds


def test_its_conditions_change_only_what_they_name_even_to_a_default():
    requirement = {"observer": "p", "target": "q", "seen": True, "conditions": {"weather": "clear"}}
    fields = {"units": [P, Q], "rules": "combined", "must": [requirement]}
    by_day = survey_of(**fields, conditions={"weather": "fog"})
    assert check_requirements(by_day)[0].holds
    assert dgmap.from_text(dgmap.to_text(by_day.board)).must[0].conditions == {"weather": "clear"}
    assert not check_requirements(survey_of(**fields, conditions={"weather": "fog", "time": "23:00"}))[
        0
    ].holds


@pytest.mark.parametrize(
    ("observer", "noise", "heard"),
    [("p", 13, True), ("p", 12, False), ("west", 12, True), ("west", 11.9, False)],
)
def test_heard_works_as_seen_does(observer, noise, heard):
    # Noise cubed: 2197, 1728 and 1685 m, against 1800 m to the unit and 1700 m to its zone.
    found = outcome(observer, "q", units=[P, {**Q, "noise": noise}], rules="signature", heard=True)
    assert found.holds == heard


def test_a_zone_is_heard_if_the_stand_in_would_be():
    fields = {
        "terrain": [EAST],
        "units": [P],
        "rules": "signature",
        "must": [{"observer": "p", "target": "east", "heard": True}],
    }
    assert check_requirements(survey_of(**fields, checks={"stand_in": {"noise": 12}}))[0].holds
    assert "silent" in check_requirements(survey_of(**fields))[0].faults[0]


def test_a_failure_gives_the_rule_that_decides_it():
    assert "Blocked" in outcome("p", "q", [high_wall(1000)], seen=True).faults[0]


@pytest.mark.parametrize("name", ["gone", "wall"])
def test_a_requirement_that_names_no_unit_or_zone_fails_and_says_so(name):
    assert outcome("p", name, [high_wall(1000)], seen=False).faults == (
        f'There is no unit or zone "{name}".',
    )


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"must": [{"observer": "p", "target": "q"}]}, r'must\[0\]: needs "seen" or "heard"'),
        (
            {"must": [{"observer": "p", "target": "q", "seen": "no"}]},
            r"must\[0\].seen: expected true or false",
        ),
        (
            {"must": [{"observer": "p", "target": "q", "seen": True, "conditions": {"wether": "fog"}}]},
            'did you mean "weather"',
        ),
        ({"checks": {"stand_in": "tank"}}, "checks.stand_in: type: unknown word"),
        ({"checks": {"unbalanced": 120}}, "checks.unbalanced: must be at most 100"),
    ],
)
def test_a_bad_entry_is_refused_by_name(fields, message):
    with pytest.raises(MapError, match=message):
        make_board(**fields)


def test_requirements_and_dismissals_follow_a_new_id():
    dismissed = [{"code": "seen-at-start", "ids": ["q", "p"]}]
    board = make_board(must=[{"observer": "p", "target": "q", "seen": True}], checks={"dismissed": dismissed})
    assert board.must[0].renaming("q", "r").fields() == {"observer": "p", "target": "r", "seen": True}
    assert board.checks.renaming("q", "r").dismissed[0].ids == ("r", "p")


def squad(name, side, x, *ys):
    return [unit(f"{name}{number}", side, x, y, group=name) for number, y in enumerate(ys, 1)]


@pytest.mark.parametrize("ends", [("a", "b"), ("a", "east"), ("west", "b")])
def test_a_group_sees_and_is_seen_through_any_one_member(ends):
    units = [*squad("a", "blue", 900, 100, 200, 900), *squad("b", "red", 1100, 100, 200, 900)]
    assert outcome(*ends, [high_wall(1000, bottom=880)], units, seen=True).holds
    assert outcome(*ends, [high_wall(1000)], units, seen=False).holds


def test_a_failed_requirement_names_the_members_of_its_groups():
    units = [*squad("a", "blue", 900, 100, 900), *squad("b", "red", 1100, 100, 900)]
    assert outcome("a", "b", [high_wall(1000, bottom=880)], units, seen=False).faults == (
        'b2 is seen by a2, 200 m (4") away.',
    )
    [fault] = outcome("a", "b", [high_wall(1000)], units, seen=True).faults
    assert fault.startswith("No model is seen. From a1 to b1: ")


@pytest.mark.parametrize("ends", [("p", "q"), ("p", "pad"), ("pad", "p"), ("post", "pad")])
def test_under_skirmish_a_sliver_of_base_past_a_wall_counts(ends):
    """Every centre lies at x < 20.2 and the wall runs to 20.5. A base reaches 0.63 further."""
    zones = [area("post", "zone", 19, 9, 20.2, 11), area("pad", "zone", 19, 29, 20.2, 31)]

    def holds(wall_end, rules):
        survey = survey_of(
            size=[40, 40],
            metres_per_inch=1,
            rules=rules,
            terrain=[*zones, line("wall", "wall", [0, 20], [wall_end, 20], height=9)],
            units=[unit("p", "blue", 20, 10, radius=0.63), unit("q", "red", 20, 30, radius=0.63)],
            must=[{"observer": ends[0], "target": ends[1], "seen": False}],
        )
        return check_requirements(survey)[0].holds

    assert not holds(20.5, "skirmish")
    assert holds(21, "skirmish")
    assert holds(20.5, "true-sight")


def test_each_condition_is_named_with_its_own_unit():
    conditions = {"wind": 270.0, "wind_speed": 30.0, "weather": "fog", "dusty": False}
    assert (
        conditions_in_words(conditions, Scale(50))
        == "wind 270°, wind speed 30 m a minute, weather fog, not dusty"
    )
