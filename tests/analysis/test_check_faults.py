"""Maps on which `check` once said something untrue."""

import re
from pathlib import Path

import pytest

from deadground.analysis.checks.fairness import fairness_rows
from deadground.analysis.checks.scenario import check
from deadground.analysis.sampling.survey import Survey
from deadground.formats.native import dgmap
from tests.analysis.scenarios import EAST, WEST, area, line, survey_of, unit

FIXTURES = Path(__file__).with_name("fixtures")


def messages(survey, code):
    return [finding.message for finding in check(survey).findings if finding.code == code]


def test_a_mirrored_table_is_not_unbalanced():
    assert messages(Survey(dgmap.load(FIXTURES / "mirrored.dgmap")), "unbalanced") == []


def test_an_objective_one_inch_from_a_side_is_unbalanced():
    board = dgmap.load(FIXTURES / "lopsided.dgmap").replace(length_unit="inches")
    assert messages(Survey(board), "unbalanced") == [
        'Distance to Farm: a difference of 42.4" (Blue 0.8", Red 43.2").'
    ]


@pytest.mark.parametrize(("length_unit", "mark"), [("inches", '"'), ("centimetres", " cm")])
def test_every_length_is_given_in_the_maps_unit(length_unit, mark):
    hedges = [line("a", "hedge", [900, 0], [900, 300]), line("b", "hedge", [900, 302], [900, 400])]
    survey = survey_of(
        length_unit=length_unit,
        terrain=[WEST, EAST, *hedges, area("farm", "zone", 250, 450, 350, 550)],
        units=[unit("p", "blue", 500, 500), unit("q", "red", 1900, 500)],
        must=[{"observer": "west", "target": "east", "seen": False}],
    )
    checked = check(survey)
    with_lengths = [
        one.message for one in checked.findings if one.code not in ("seen-at-start", "zone-exposed")
    ]
    assert len(with_lengths) == 4
    assert all(mark in message for message in with_lengths)
    cells = [cell for row in fairness_rows(survey, checked.fairness) for cell in row]
    text = " ".join([*with_lengths, *cells, survey.stand_in_words])
    # Ground metres may follow in brackets.
    assert not re.findall(r"\d m\b(?!\))|\(\d+, \d+\)", text)


def test_a_model_that_strays_from_its_squad_is_found():
    def squad(last):
        places = (10, 12, last)
        models = [unit(f"m{x}", "blue", x, 10, radius=0.5, group="alpha") for x in places]
        fields = {"size": [60, 44], "metres_per_inch": 1, "length_unit": "inches", "rules": "skirmish"}
        return survey_of(**fields, units=models, groups={"alpha": "Alpha"})

    assert messages(squad(15), "out-of-coherency") == []
    assert messages(squad(16), "out-of-coherency") == ['m16: 3" from the rest of Alpha; the limit is 2".']
