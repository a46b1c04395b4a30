"""A verdict's steps are true, complete and in the map's unit."""

import itertools
import re
from pathlib import Path

import pytest

import deadground
from deadground.bundled import MAPS
from deadground.formats.native import dgmap
from deadground.rules.context import RulesContext
from deadground.rules.visibility.pairs import deciding_line
from deadground.rules.wording.positions import position_in_words
from tests.boards import box, make_board
from tests.rules.battlefields import RULE_SETS, battlefield
from tests.rules.oracle.line import BARRIERS, CLOSE, Line, height_of

FAULTS = Path(__file__).with_name("faults")


def looked(name, target="b"):
    return deadground.look(deadground.load(FAULTS / f"{name}.dgmap"), "a", target)


def test_a_ridge_is_blamed_before_the_bare_ground_in_front_of_it():
    board = deadground.load(FAULTS / "ridge-and-valley.dgmap")
    assert board.find(looked("ridge-and-valley").blocker).level > 0


def test_two_units_see_each_other_over_the_low_growth_that_they_share():
    assert looked("low-scrub").seen


def test_peering_over_a_wall_is_stated():
    verdict = looked("peering")
    assert verdict.seen
    assert any("touches it" in step for step in verdict.steps)
    assert not any("nothing stands above" in step for step in verdict.steps)


def above(board, start, end, eye, aim):
    """The pieces that plainly stand above a straight line, with no rule's exceptions."""
    line = Line(board, start, end)

    def is_above(top, along):
        return top > eye + (aim - eye) * along / line.length + 1e-3

    for span in line.spans:
        for along in (span.start, span.end):
            for piece in span.spot.of(*CLOSE, "building", "smoke"):
                if is_above(
                    span.spot.ground + height_of(piece, line.point(along), board.conditions.wind), along
                ):
                    yield piece
            if span.spot.contour and is_above(span.spot.ground, along):
                yield span.spot.contour
    yield from (one.piece for one in line.crossings_of(*BARRIERS) if is_above(line.top_of(one), one.along))


@pytest.mark.parametrize("rules", [*RULE_SETS, "skirmish"])
def test_whatever_stands_above_a_line_that_passes_is_named_with_its_exception(rules):
    excused = 0
    for seed in range(5):
        fields = battlefield(f"{rules} {seed}") | {"rules": rules, "conditions": {}}
        fields["terrain"] = [piece | {"name": f"Piece{n}x"} for n, piece in enumerate(fields["terrain"])]
        board = dgmap.from_fields(fields)
        context = RulesContext(board)
        for one, other in itertools.combinations(board.units, 2):
            if not (verdict := deadground.look(board, one.id, other.id)).seen:
                continue
            judged = deciding_line(context, one, other)
            text = " ".join(verdict.steps)
            ends = verdict.to_dict().get("line") or (one.at, other.at)
            for piece in above(board, *map(tuple, ends), *context.relief.heights(judged)):
                excused += 1
                assert "nothing stands above" not in text
                assert "only grazes" not in text, (seed, one.id, other.id, text)
                is_named = piece.name in text or "and more" in text
                assert is_named or "no terrain blocks sight" in text, (seed, one.id, other.id, piece.id)
    assert excused


@pytest.mark.parametrize("rules", [*RULE_SETS, "skirmish"])
def test_on_a_map_in_inches_no_step_is_in_metres(rules):
    board = dgmap.from_fields(battlefield(rules) | {"rules": rules, "length_unit": "inches"})
    for one, other in itertools.permutations(board.units[:7], 2):
        verdict = deadground.look(board, one.id, other.id)
        assert not [step for step in verdict.steps if re.search(r"\d (k?m|metres)\b(?! rangefinder)", step)]


@pytest.mark.parametrize(
    ("name", "words"), [("Scouts", "Scouts do not see"), ("Panther", "Panther does not see")]
)
def test_verbs_agree_with_names(name, words):
    barn = {"id": "barn", "kind": "building", "points": box(190, 0, 210, 200)}
    units = [{"id": "a", "name": name, "at": [100, 100], "facing": 90}, {"id": "b", "at": [300, 100]}]
    assert words in deadground.look(make_board(terrain=[barn], units=units), "a", "b").steps[-1]


def test_a_low_obstacle_is_not_rounded_down_to_the_line_that_it_blocks():
    crate = {"kind": "obstacle", "height": 0.2, "points": box(90, 0, 110, 200)}
    by_levels = {"relief": {"low_area": 0}}
    board = make_board(house_rules=by_levels, terrain=[crate], units=[{"id": "a", "at": [10, 100]}])
    assert "rises to level 0.04," in " ".join(deadground.look(board, "a", (300, 100)).steps)


def test_a_vehicle_lines_a_wall_only_under_rules_that_have_lining():
    wall = {"kind": "wall", "points": [[120, 0], [120, 200]]}
    board = make_board(terrain=[wall], units=[{"id": "a", "type": "afv", "at": [100, 100]}])
    lining = {
        rules
        for rules in (*RULE_SETS, "skirmish")
        if "lining" in position_in_words(RulesContext(board, rules), board.units[0])
    }
    assert lining == {"combined", "contours"}


def test_nothing_in_foundry_quarter_is_said_to_line_a_wall():
    context = RulesContext(deadground.load(MAPS / "foundry-quarter.dgmap"))
    assert not [unit.id for unit in context.board.units if "lining" in position_in_words(context, unit)]
