import numpy as np
import pytest

from deadground.errors import MapError
from deadground.render.export.sheets.layouts import pages_for
from deadground.render.export.sheets.pack import pack_pages
from deadground.render.export.sheets.paper import PAPERS
from deadground.render.export.writers.pdf import pdf_of
from deadground.render.export.writers.png import image_of
from tests.boards import box
from tests.render.export.exports import groups, pdf_sizes, pixels, staged, yard

pytestmark = pytest.mark.usefixtures("qapp")


def sheets(layout, paper="a4", board=None, **figure):
    return pages_for(staged(board, **figure), layout, PAPERS[paper])


def at_two_pixels_a_millimetre(sheet):
    return pixels(image_of(sheet, tuple(round(2 * mm) for mm in sheet.size_mm)))[:, :, :3]


def test_one_page_turns_the_paper_to_suit_the_frame():
    assert pdf_sizes(pdf_of(sheets("page"))) == [(842, 595)]
    assert pdf_sizes(pdf_of(sheets("page", "letter", frame=[0, 0, 200, 500]))) == [(612, 792)]


def test_one_page_keeps_inside_the_margins():
    picture = at_two_pixels_a_millimetre(sheets("page", frame=[0, 0, 100, 500], caption="Tall")[0])
    rows = np.flatnonzero((picture < 250).any(axis=(1, 2)))
    assert rows[0] >= 24 and 500 < rows[-1] <= len(picture) - 24


def test_tiles_are_at_the_table_s_true_scale():
    # The table is 20 by 10 inches, and an upright sheet holds 186 by 273 mm.
    tiles = sheets("tiles")
    assert pdf_sizes(pdf_of(tiles)) == [(595, 842)] * 3
    # The barn lies from 6 to 7 inches, after a margin of 12 mm.
    row = at_two_pixels_a_millimetre(tiles[0])[2 * (12 + 115)]
    roof = np.flatnonzero(row[:, 0] - row[:, 2] > 40)
    assert roof[[0, -1]] / 2 == pytest.approx([12 + 152.4, 12 + 177.8], abs=1)


def test_neighbouring_tiles_overlap_and_carry_the_same_marks():
    first, second = (at_two_pixels_a_millimetre(tile) for tile in sheets("tiles", units=["scout"])[:2])
    shared = first[30:520, 2 * 188 + 1 : 2 * 198 - 1], second[30:520, 2 * 12 + 1 : 2 * 22 - 1]
    assert np.abs(shared[0] - shared[1]).mean() < 1
    assert shared[0][: 2 * 30].min() < 160


def test_a_table_that_needs_too_many_sheets_is_refused():
    with pytest.raises(MapError, match="the limit is 400"):
        sheets("tiles", board=yard(metres_per_inch=1))


def test_the_set_up_sheet_measures_from_every_edge():
    [sheet] = sheets("setup")
    found = groups(sheet)
    rows = [found["pieces"][first : first + 7] for first in range(0, len(found["pieces"]), 7)]
    rows = [row for number, row in enumerate(rows) if not number or row[0] != "No."]
    assert rows[1] == ["1", "Building", '6"', '13"', '4"', '4"', '1" × 2"']
    assert rows[5] == ["5", "sentry (Red)", '8"', '12"', '1.2"', '8.8"', "facing 270°"]
    assert found["annotation-labels"] == ["1", "2", "3", "4", "5"]


def test_the_layout_card_gives_two_corners_of_a_piece_and_an_objective_s_centre():
    terrain = [
        {"kind": "building", "points": box(300, 200, 375, 300)},
        {"kind": "zone", "name": "Well", "points": box(100, 100, 200, 300)},
    ]
    [card] = sheets("card", board=yard(terrain=terrain))
    cells = groups(card)["pieces"]
    assert cells[4:8] == ["1", "Well (objective)", "3, 4", "(centre)"]
    assert cells[12:] == ["2", "Building", "6, 4", "7.5, 6"]


def test_the_fullest_layout_card_is_still_one_page():
    crates = [{"kind": "obstacle", "points": box(9 * n, 100, 9 * n + 5, 105)} for n in range(106)]
    assert len(sheets("card", board=yard(terrain=crates[:105]))) == 1
    with pytest.raises(MapError, match="at most 105 pieces"):
        sheets("card", board=yard(terrain=crates))


def test_the_set_up_list_calls_terrain_what_the_window_does():
    terrain = [{"kind": kind, "points": box(0, 0, 90, 90)} for kind in ("obstacle", "t1")]
    board = yard(terrain_types={"t1": {"name": "Maize"}}, terrain=terrain, units=[])
    [sheet] = sheets("setup", board=board)
    assert [name for name in groups(sheet)["pieces"][1::7] if name != "Piece"] == ["Container", "Maize"]


def test_a_long_set_up_list_runs_on_without_losing_a_piece():
    units = [{"id": f"u{number}", "at": [10 * number, 100]} for number in range(90)]
    pages = sheets("setup", board=yard(terrain=[], units=units))
    numbers = [number for each in pages for number in groups(each)["pieces"][::7] if number.isdigit()]
    assert len(pages) > 1 and numbers == [str(number) for number in range(1, 91)]


def test_the_set_up_sheet_gives_the_size_of_a_slanting_piece_along_its_own_sides():
    belt = {"kind": "woods", "points": [[100, 100], [500, 400], [470, 440], [70, 140]]}
    copse = {"kind": "woods", "points": box(600, 100, 800, 300)}
    found = groups(sheets("setup", board=yard(terrain=[belt, copse], units=[]))[0])
    assert '10" × 1"' in found["pieces"]
    assert '2 × Woods (4 × 4" to 10 × 1").' in found["you-need"]


def test_a_pack_s_legend_leaves_no_terrain_out():
    kinds = ("woods", "forest", "building", "water", "field", "orchard", "rubble", "built-up")
    terrain = [{"kind": kind, "points": box(100 * n, 0, 100 * n + 80, 80)} for n, kind in enumerate(kinds)]
    board = yard(terrain=terrain)
    words = [word for some in groups(pack_pages(board, "blue", PAPERS["a4"])[-1]).values() for word in some]
    assert {piece.type.name for piece in board.terrain} <= set(words)
