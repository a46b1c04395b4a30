from pathlib import Path

import pytest

from deadground.analysis.checks.findings import CODES, dismissing, restoring
from deadground.analysis.checks.scenario import check
from deadground.analysis.sampling.survey import Survey
from deadground.formats.native import dgmap
from deadground.rules.rulesets import rule_set_ids
from tests.analysis.scenarios import EAST, WEST, area, high_wall, line, survey_of, unit

MAPS = sorted((Path(__file__).parents[2] / "maps").glob("*.dgmap"))
PAIR = [unit("p", "blue", 100, 500), unit("q", "red", 1900, 500)]
HIDDEN = [{"observer": "p", "target": "q", "seen": False}]
HILL = area("hill", "contour", 100, 100, 500, 500)
HEDGE = line("a", "hedge", [100, 100], [500, 100])
BARN = area("barn", "building", 100, 100, 120, 120)


def terrain(*pieces):
    return {"terrain": pieces}


def squad(x):
    models = [unit("p", "blue", 100, 100, group="g"), unit("q", "blue", x, 100, group="g")]
    return {"units": models, "groups": [{"id": "g", "coherency": 50}]}


def moving(name, x):
    return {"units": [unit("p", "blue", 100, 100, move=100)], "turns": [{"moves": {name: {"at": [x, 100]}}}]}


def attack(*pieces, goal=1500):
    sides = [{"id": "blue", "role": "attacker"}, {"id": "red", "role": "defender"}]
    return {
        "sides": sides,
        **terrain(WEST, EAST, area("goal", "zone", goal - 50, 450, goal + 50, 550), *pieces),
    }


def wall_from(x, y):
    return line("b", "wall", [x, y], [x, 400])


# The code, its ids, a map that raises it and one that does not. At this scale 2 mm is 3.94 m.
ACROSS_A_RIVER = terrain(
    WEST, EAST, area("farm", "zone", 400, 400, 600, 600), area("river", "water", 900, 100, 950, 1000)
)
CASES = [
    ("unreachable", {"goal"}, attack(line("river", "river", [1000, -50], [1000, 1050])), attack()),
    ("reached-unseen", {"goal"}, attack(high_wall(1700)), attack()),
    ("attacker-first", {"goal"}, attack(goal=400), attack()),
    ("commanding-post", set(), attack(), attack(high_wall(1700))),
    ("missing-unit", {"r"}, moving("r", 200), moving("p", 200)),
    ("moved-too-far", {"p"}, moving("p", 201), moving("p", 200)),
    (
        "cannot-stand",
        {"p", "w"},
        {"units": [unit("p", "blue", 104, 50)], **terrain(area("w", "water", 0, 0, 100, 90))},
        {"units": [unit("p", "blue", 105, 50)], **terrain(area("w", "water", 0, 0, 100, 90))},
    ),
    (
        "cannot-pass",
        {"p", "w"},
        {
            "units": [unit("p", "blue", 50, 94, route=[[300, 94]])],
            **terrain(area("w", "water", 99, 0, 200, 90)),
        },
        {
            "units": [unit("p", "blue", 50, 95, route=[[300, 95]])],
            **terrain(area("w", "water", 99, 0, 200, 90)),
        },
    ),
    ("off-table", {"p"}, {"units": [unit("p", "blue", 2001, 5)]}, {"units": [unit("p", "blue", 2000, 5)]}),
    (
        "off-table",
        {"w"},
        terrain(area("w", "woods", -90, 0, -1, 90)),
        terrain(area("w", "woods", -90, 0, 9, 90)),
    ),
    (
        "must-failed",
        {"p", "q"},
        {"units": PAIR, "must": HIDDEN},
        {"units": PAIR, "must": HIDDEN, **terrain(high_wall(900))},
    ),
    ("out-of-coherency", {"q", "g"}, squad(170), squad(160)),
    (
        "outside-zone",
        {"p"},
        {"units": [unit("p", "blue", 201, 5)], **terrain(WEST)},
        {"units": [unit("p", "blue", 200, 5), PAIR[1]], **terrain(WEST)},
    ),
    ("seen-at-start", {"p", "q"}, {"units": PAIR}, {"units": PAIR, **terrain(high_wall(900))}),
    (
        "zone-exposed",
        {"west"},
        terrain(WEST, EAST, high_wall(80)),
        terrain(WEST, EAST, high_wall(120), high_wall(1880, name="other")),
    ),
    (
        "unbalanced",
        {"west", "east"},
        terrain(WEST, EAST, high_wall(800)),
        terrain(WEST, EAST, high_wall(900)),
    ),
    (
        "contours-cross",
        {"hill", "top"},
        terrain(HILL, area("top", "contour", 300, 200, 510, 400, level=2)),
        terrain(
            HILL,
            area("top", "contour", 300, 200, 500, 400, level=2),
            area("spur", "contour", 50, 50, 150, 150),
        ),
    ),
    ("gap", {"a", "b"}, terrain(HEDGE, wall_from(503.9, 100)), terrain(HEDGE, wall_from(504, 100))),
    ("gap", {"a", "b"}, terrain(HEDGE, wall_from(502, 101)), terrain(HEDGE, wall_from(500, 100))),
    ("gap", {"a", "b"}, terrain(HEDGE, wall_from(300, 102)), terrain(HEDGE, wall_from(300, 98))),
    (
        "gap",
        {"a"},
        terrain(line("a", "wall", [9, 9], [90, 9], [90, 90], [9, 11])),
        terrain(line("a", "wall", [9, 9], [10, 9], [90, 9], [90, 90], [9, 9])),
    ),
    (
        "vehicle-indoors",
        {"p", "barn"},
        {"units": [unit("p", "", 110, 110, type="afv")], **terrain(BARN)},
        {"units": [unit("p", "", 110, 110)], **terrain(BARN)},
    ),
    (
        "odd-height",
        {"w"},
        terrain(area("w", "woods", 0, 0, 90, 90, height=31)),
        terrain(area("w", "woods", 0, 0, 90, 90, height=30)),
    ),
    (
        "odd-height",
        {"s"},
        terrain(area("s", "smoke", 0, 0, 90, 90, end_height=19)),
        terrain(area("s", "smoke", 0, 0, 90, 90, height=5)),
    ),
    *(
        (code, ids, ACROSS_A_RIVER | {"checks": {name: raises}}, ACROSS_A_RIVER | {"checks": {name: clean}})
        for code, ids, name, raises, clean in (
            ("long-lane", {"west", "east"}, "longest_lane", 2000, 2300),
            ("open-objective", {"farm"}, "objective_cover", 10, 0),
            ("narrow-gap", {"east"}, "widest_base", 120, 80),
        )
    ),
    (
        "unknown-field",
        {"p"},
        {"units": [unit("p", "", 5, 5, facng=90)]},
        {"units": [unit("p", "", 5, 5, morale=9)]},
    ),
]


def found(code, fields):
    return [finding for finding in check(survey_of(**fields)).findings if finding.code == code]


@pytest.mark.parametrize(("code", "ids", "raises", "clean"), CASES, ids=[case[0] for case in CASES])
def test_each_finding_has_a_map_that_raises_it_and_one_that_does_not(code, ids, raises, clean):
    first = found(code, raises)[0]
    assert set(first.ids) == ids
    assert first.is_error == (code in ("off-table", "must-failed"))
    assert not found(code, clean)


def test_the_cases_cover_every_code():
    assert {case[0] for case in CASES} == set(CODES)


@pytest.mark.parametrize(
    ("fields", "place", "meant"),
    [
        *(
            ({"units": [unit("p", "", 5, 5, **{typed: 90})]}, typed, "facing")
            for typed in ("facng", "faccing", "facign", "facimg")
        ),
        ({"units": [unit("p", "", 5, 5, firingArc={})]}, "firingArc", "firing_arc"),
        ({"units": [unit("p", "", 5, 5, weapon={"caliber": 75})]}, "weapon.caliber", "calibre"),
        (terrain({**BARN, "hieght": 9}), "hieght", "height"),
        ({"terain": []}, "terain", "terrain"),
        ({"conditions": {"wether": "fog"}}, "conditions.wether", "weather"),
        ({"sides": [{"id": "a"}, {"id": "b", "color": "#000000"}]}, "sides[1].color", "colour"),
        ({"checks": {"stand_in": {"radus": 9}}}, "checks.stand_in.radus", "radius"),
    ],
)
def test_a_misspelt_field_is_named_with_the_one_that_was_meant(fields, place, meant):
    [finding] = found("unknown-field", fields)
    assert finding.message.endswith(f'the field "{place}" has no effect; did you mean "{meant}"?')


def test_other_tools_own_fields_raise_nothing():
    names = [
        "notes",
        "weight",
        "size",
        "uid",
        "alt",
        "rank",
        "points",
        "weapon2",
        "_facing",
        "turret_arc",
        "",
    ]
    own = {**unit("p", "", 5, 5), **dict.fromkeys(names, 1), "mine": {"facng": 1}}
    assert not found("unknown-field", {"units": [own], "game": "ours", "author": "me"})


def test_each_misspelt_field_of_the_map_is_dismissed_by_itself():
    survey = survey_of(terain=[], grd=50)
    first, second = check(survey).findings
    assert check(Survey(dismissing(survey.board, first))).findings == [second]


def test_messages_read_well_with_plural_names():
    units = [
        {**unit("g", "blue", 300, 500), "name": "Grenadiers"},
        {**unit("t", "red", 110, 110, type="afv"), "name": "Tigers"},
        {**unit("s", "red", 2100, 500), "name": "Scouts"},
    ]
    pieces = [
        WEST,
        {**BARN, "name": "Stables"},
        {**area("w", "woods", 900, 0, 990, 90, height=40), "name": "Pines"},
        {**line("a", "hedge", [600, 900], [700, 900]), "name": "Hedges"},
        {**line("b", "wall", [702, 900], [800, 900]), "name": "Walls"},
    ]
    assert {finding.message for finding in check(survey_of(units=units, terrain=pieces)).findings} >= {
        "Scouts: off the table.",
        'Grenadiers: 100 m (2") outside the Blue deployment.',
        "Scouts: seen at the start by Grenadiers.",
        "Tigers: a vehicle inside Stables.",
        "Hedges: short of Walls by 1.02 mm on the table (2 m).",
        "Pines: 40 m high; the rules give 10 to 30 m.",
    }


def test_two_ends_that_miss_each_other_are_one_gap_at_that_place():
    survey = survey_of(terrain=[HEDGE, wall_from(502, 100)])
    [gap] = check(survey).findings
    assert gap.bounds(survey.board) == (500, 100, 500, 100)
    assert "1.02 mm" in gap.message


@pytest.mark.parametrize(
    ("code", "fields", "checks"),
    [
        ("gap", terrain(HEDGE, wall_from(503, 100)), {"gap": 1}),
        ("unbalanced", terrain(WEST, EAST, high_wall(800)), {"unbalanced": 25}),
        ("zone-exposed", terrain(WEST, EAST), {"zone_exposed": 100}),
    ],
)
def test_a_threshold_can_be_eased(code, fields, checks):
    assert found(code, fields)
    assert not found(code, {**fields, "checks": checks})


def test_a_dismissed_warning_stays_dismissed_in_the_file_until_restored():
    survey = survey_of(terrain=[area(name, "woods", 0, 0, 90, 90, height=40) for name in "ab"])
    first, second = check(survey).findings
    saved = dgmap.from_text(dgmap.to_text(dismissing(survey.board, first)))
    checked = check(Survey(saved))
    assert (checked.findings, checked.dismissed) == ([second], [first])
    assert restoring(saved, first) == survey.board


def test_an_error_cannot_be_dismissed():
    dismissed = [{"code": "off-table", "ids": ["p"]}]
    assert not check(survey_of(units=[unit("p", "", -5, 5)], checks={"dismissed": dismissed})).passes


def test_progress_only_rises_and_may_cancel():
    survey = survey_of(terrain=[WEST, EAST], units=PAIR, must=HIDDEN)
    fractions = []
    check(survey, fractions.append)
    assert fractions == pytest.approx(sorted(fractions))
    assert fractions[-1] == 1

    def cancel(fraction):
        if fraction > 0.5:
            raise InterruptedError

    with pytest.raises(InterruptedError):
        check(survey, cancel)


@pytest.mark.parametrize("rules", rule_set_ids())
def test_odd_shapes_are_checked_under_any_rules(rules):
    pieces = [
        line("bow", "zone", [0, 0], [200, 200], [200, 0], [0, 200], side="blue"),
        line("sliver", "zone", [0, 0], [9, 9], [5, 5], side="green"),
        area("beyond", "zone", 2000, 0, 2100, 90, side="red"),
        area("speck", "zone", 700, 700, 700.01, 700.01),
        line("dot", "wall", [50, 50], [50, 50]),
        line("flat", "contour", [0, 0], [9, 9], [5, 5]),
    ]
    requirement = [
        {"observer": a, "target": b, "seen": True, "heard": False}
        for a, b in (("sliver", "p"), ("bow", "bow"), ("p", "beyond"))
    ]
    checked = check(survey_of(terrain=pieces, units=PAIR, must=requirement, rules=rules))
    assert [outcome.holds for outcome in checked.requirements] == [False, True, False]
    assert checked.fairness.sides == ("blue",)


@pytest.mark.parametrize("path", MAPS, ids=lambda path: path.name)
def test_every_example_map_passes(path):
    assert [finding.message for finding in check(Survey(dgmap.load(path))).findings if finding.is_error] == []
