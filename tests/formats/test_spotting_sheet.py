"""A spotting table, as a spreadsheet copies it."""

import pytest

from deadground import MapError
from deadground.formats.spotting_sheet import (
    CellError,
    modifiers_sheet,
    pasted_cells,
    read_modifiers,
    read_rolls,
    rolls_sheet,
    whole_sheets,
)
from deadground.rules.rulesets import settings_of
from tests.boards import make_board

BOARD = make_board(length_unit="inches")
ROWS = {
    "spotting.needs.infantry.open": ("auto", 4, 7),
    "spotting.needs.infantry.woods": (5, 8),
    "spotting.needs.afv.hull-down": (3,),
}


def pasted(text):
    rolls, _ = whole_sheets(pasted_cells(text), BOARD)
    return read_rolls(rolls, BOARD, is_finished=True)


@pytest.mark.parametrize(
    ("text", "bands"),
    [
        (
            'Spotting\t\t\r\nTarget\tCover\t"0-6"""\t"6-12"""\t"12""+"\r\nInfantry\tOpen\tAuto\t4+\t7+\r\n'
            "\tIn woods\t5+\t8+\t–\r\nTanks\tHull down\t3+\t-\t\r\n",
            ('6"', '12"', "any"),
        ),
        (
            "\tUp to 6\t7 to 12\t13–24\nInfantry in the open\tA\t4\t7\n"
            "Infantry (woods)\t5\t8\tx\nAFV, hull-down\t3",
            ("6 in", "12 in", "24 in"),
        ),
        (
            "\ufeff;;15 cm;30,5 cm;2 ft\ninfantry;open;auto;4;7\ninfantry;woods;5;8;\n\nafv;hull-down;3;;\n",
            ("15 cm", "30,5 cm", "2 ft"),
        ),
    ],
)
def test_a_table_reads_as_rulebooks_and_spreadsheets_write_it(text, bands):
    found = {key.lower(): value for key, value in pasted(text).items()}
    assert found == {"spotting.bands": bands, **ROWS}


def test_a_grid_of_plain_lengths_becomes_a_row_for_each_cell():
    assert pasted('\tOpen\tWoods\nFoot\t24\t6"\nVehicle\tany\t-') == {
        "spotting.bands": (),
        "spotting.needs.Foot.open": "24 in",
        "spotting.needs.Foot.woods": '6"',
        "spotting.needs.vehicles.open": "any",
        "spotting.needs.vehicles.woods": (),
    }


@pytest.mark.parametrize(
    "text", ["7", "4\t7\n5\t8", "foot\topen\t4\t7\nfoot\tcover\t5\t8", "sniper\tcover\t4\nx\topen\t5"]
)
def test_cells_without_headings_are_not_taken_for_a_whole_table(text):
    assert whole_sheets(pasted_cells(text), BOARD) == (None, None)


def test_modifiers_come_by_their_headings_or_as_names_and_numbers():
    def fields(text):
        _, sheet = whole_sheets(pasted_cells(text), BOARD)
        return [one.to_dict() for one in read_modifiers(sheet, is_finished=True)["spotting.modifiers"]]

    assert fields("Name\tTimes\tWeather\nMurk\t×0,5\tmist or fog") == [
        {"name": "Murk", "weather": ["mist", "fog"], "times": 0.5}
    ]
    assert fields("Modifiers\nTarget moving\t+2") == [
        {"name": "Target moving", "target": "moving", "roll": 2}
    ]


def test_our_table_comes_back_from_its_sheets_unchanged():
    ours = settings_of("spotting", {})
    rolls = read_rolls(rolls_sheet(ours), BOARD, is_finished=True)
    modifiers = read_modifiers(modifiers_sheet(ours["spotting.modifiers"]), is_finished=True)
    assert {"spotting.dice": "2d6"} | rolls | modifiers == ours


@pytest.mark.parametrize(
    ("text", "cell", "message"),
    [
        ("\t\t12\t6\nfoot\topen\t4", (0, 3), 'band 2: "6 in" must be longer than "12 in"'),
        ("\t\t6\t12\nfoot\topen\t\t4", (1, 2), "foot, open, band 1: is blank"),
        ("\t\t6\nfoot\topen\t4\t5", (1, 3), "foot, open, band 2: has a roll, but there is no length"),
        ("\t\t6\t12\nfoot\topen\t4\tfive", (1, 3), 'foot, open, band 2: expected a roll such as 7, "auto"'),
        ("\t\t6\nfoot\tsoft\t4", (1, 1), 'foot, soft: unknown column "soft"'),
        ("\t\t6\nfoot\topen\t4\nFoot\topen\t5", (2, 1), "Foot, open: is given twice"),
    ],
)
def test_a_fault_names_its_cell(text, cell, message):
    with pytest.raises(CellError) as refusal:
        pasted(text)
    assert (refusal.value.row, refusal.value.column) == cell
    assert str(refusal.value).startswith(message)


@pytest.mark.parametrize("text", ["1\t" * 100, "a\n" * 1000, "x" * 10**6])
def test_too_much_is_refused(text):
    with pytest.raises(MapError, match="too"):
        pasted_cells(text)
