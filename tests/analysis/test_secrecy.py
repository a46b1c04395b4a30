"""Nothing that is written for a side changes with what it cannot know."""

import re
from pathlib import Path

import pytest

import deadground
from deadground.analysis.knowledge.side_map import side_map
from deadground.cli import main
from deadground.formats.native import dgmap
from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.render.export.sheets.pack import pack_pages
from deadground.render.export.sheets.paper import PAPERS
from deadground.render.export.writers.svg import svg_of
from tests.twins import PUBLIC_OF_ENEMY, PUBLIC_OF_MAP, SECRETS_OF_ENEMY, SECRETS_OF_MAP, twin

pytestmark = pytest.mark.usefixtures("qapp")

FAULTS = Path(__file__).with_name("faults")


def written_for_blue(board, folder):
    """The bytes of every output, by name."""
    deadground.save(board, path := folder / "game.dgmap")
    turns = range(len(board.turns) + 1)
    found = {f"map {turn}": dgmap.to_text(side_map(board, "blue", turn)).encode() for turn in turns}
    found["pack"] = b"".join(map(svg_of, pack_pages(board, "blue", PAPERS["a4"])))
    commands = {
        "report.txt": ["report"],
        "report.gif": ["report"],
        "page.html": ["report", "--theme", "colour"],
        "table.svg": ["render", "--view", "table", "--turn", str(turns[-1])],
        **{f"{turn}.svg": ["render", "--focus", "side", "--turn", str(turn)] for turn in turns},
    }
    for name, (command, *options) in commands.items():
        assert main([command, str(path), "--as-side", "blue", "-o", str(folder / name), *options]) == 0
        found[name] = (folder / name).read_bytes()
    return found


@pytest.fixture(scope="module")
def plain(qapp, tmp_path_factory):
    return written_for_blue(twin(), tmp_path_factory.mktemp("plain"))


def test_every_field_is_either_public_or_changed_by_the_twins():
    assert Board.model_fields.keys() - PUBLIC_OF_MAP - SECRETS_OF_MAP.keys() == set()
    # A picture is stored apart from its unit.
    assert Unit.model_fields.keys() - PUBLIC_OF_ENEMY - SECRETS_OF_ENEMY.keys() == {"picture"}


@pytest.mark.parametrize("seed", range(4))
def test_every_output_is_the_same_for_a_twin_game(plain, seed, tmp_path):
    assert b"contact-1" in plain["map 1"]
    found = written_for_blue(twin(seed), tmp_path)
    assert [name for name in plain if found[name] != plain[name]] == []


@pytest.mark.parametrize("seed", range(4, 40))
def test_a_side_s_map_is_the_same_for_many_more_twins(seed):
    assert twin(seed) != twin()
    for turn in range(4):
        assert side_map(twin(seed), "blue", turn) == side_map(twin(), "blue", turn)


@pytest.mark.parametrize(
    ("name", "secrets"),
    [
        ("note-on-ambush", ["gun waits", "Hidden gun"]),
        ("counted-ids", ["unit-6", "unit-7", "Picket", "Ambush"]),
        ("unseen-smoke", ["Tiger", '"smoke"', "Smoke"]),
        ("group-note", ["behind the barn", "Rifles"]),
        ("seen-stats", ["carries the plans", '"move"', '"skill"']),
        ("third-side", ["artisans"]),
    ],
)
def test_a_game_that_once_leaked_gives_nothing_away(name, secrets, tmp_path):
    found = written_for_blue(deadground.load(FAULTS / f"{name}.dgmap"), tmp_path)
    # Every page's order form offers a round of smoke, and gives the moves of the side's own units.
    found["page.html"] = re.sub(rb'"rounds":\{.*?\}|"isInGroup":\w+,"move"', b"", found["page.html"])
    assert [(output, word) for output in found for word in secrets if word.encode() in found[output]] == []


def test_a_reserve_whose_field_is_typed_with_a_capital_stays_off_the_table():
    board = deadground.load(FAULTS / "field-case.dgmap")
    assert board.unit("r1").arrives == 2
    assert [unit.id for unit in side_map(board, "blue").units] == ["b1"]
