import pytest

from deadground.analysis.forces import formations_of
from deadground.render.export.sheets.pack import pack_pages
from deadground.render.export.sheets.paper import PAPERS
from deadground.render.export.writers.pdf import pdf_of
from tests.analysis.scenarios import area, line, unit
from tests.boards import make_board
from tests.render.export.exports import groups, pdf_sizes

pytestmark = pytest.mark.usefixtures("qapp")

GAME = make_board(
    size=[3600, 2400],
    sides=[{"id": "blue", "role": "attacker"}, {"id": "red", "goes_first": True}],
    briefing={"turns": 8},
    terrain=[
        area("west", "zone", 0, 0, 450, 2400, side="blue"),
        area("east", "zone", 2500, 700, 3300, 2400, side="red"),
    ],
    units=[
        unit("tanks", "blue", 30, 1000, arrives=3) | {"name": "Tanks"},
        unit("gun", "red", 3000, 2380, arrives=5) | {"name": "Gun"},
    ],
)


def words(page):
    return [word for some in groups(page).values() for word in some]


def test_a_side_reads_the_game_s_length_and_who_goes_first_and_then_has_a_page_of_map():
    pages = pack_pages(GAME, "blue", PAPERS["a4"])
    assert pdf_sizes(pdf_of(pages)) == [(595, 842), (842, 595)]
    text = " ".join(words(pages[0]))
    assert "Attacker You Defender Red Length 8 turns Goes first The enemy" in text
    assert 'Enters at the left edge, 20" from the top.' in text


def test_the_map_dimensions_the_zones_and_shows_only_the_reader_s_reserves():
    blue = groups(pack_pages(GAME, "blue", PAPERS["a4"])[1])
    assert sorted(blue["annotation-labels"]) == ['16"', '34"', '6"', '9"', "Turn 3: Tanks"]
    assert "references" not in blue
    referee = [word for page in pack_pages(GAME, None, PAPERS["a4"]) for word in words(page)]
    assert {"Turn 3: Tanks", "Turn 5: Gun", "Each square of the grid is one foot on the table."} <= set(
        referee
    )


def test_a_crowded_set_up_plan_numbers_the_barn_and_not_the_hedges_or_zones():
    hedges = [line(f"h{n}", "hedge", [600 + 30 * n, 100], [600 + 30 * n, 400]) for n in range(45)]
    board = make_board(
        **GAME.fields()
        | {"terrain": [*GAME.fields()["terrain"], *hedges, area("b", "building", 900, 900, 990, 990)]}
    )
    sheet = groups(pack_pages(board, None, PAPERS["a4"])[-1])
    assert sheet["annotation-labels"] == ["1"]
    assert "45 × Hedge" in " ".join(sheet["you-need"])


@pytest.mark.parametrize(
    ("names", "make_up"),
    [
        (["Cromwell #1", "Cromwell #2"], "2 × Cromwell (AFV)"),
        (["Cromwell 1", "Cromwell 2", "Firefly"], "2 × Cromwell (AFV)\n1 × Firefly (AFV)"),
        (["Hotchkiss 39", "Hotchkiss 39"], "2 × Hotchkiss 39 (AFV)"),
        (["Troop #1", ""], "2 × AFV"),
    ],
)
def test_grouped_units_keep_their_names(names, make_up):
    units = [
        unit(f"u{n}", "blue", 9, 9, type="afv", group="Troop") | {"name": name}
        for n, name in enumerate(names)
    ]
    assert formations_of(make_board(units=units), "blue")[0].make_up == make_up


def test_a_square_table_with_little_to_say_shares_the_briefing_s_page(qapp):
    board = make_board(sides=[{"id": "blue"}])
    assert pdf_sizes(pdf_of(pack_pages(board, "blue", PAPERS["a4"]))) == [(595, 842)]
