"""The manual's links lead somewhere, its examples run, and its tables say what the code does."""

import doctest
import inspect
import json
import re
import shlex
from pathlib import Path
from typing import get_args

import pytest

import deadground
from deadground import limits
from deadground.analysis.matrix import MAX_PAIRS
from deadground.cli import main
from deadground.editor.features.help.typesetting import anchor_of
from deadground.formats.native import dgmap, house_rules
from deadground.model.diagrams.annotations import MAX_ANNOTATIONS
from deadground.model.diagrams.figures import MAX_FIGURES
from deadground.model.forces import pictures, units
from deadground.model.scenario.checks import MAX_REQUIREMENTS
from deadground.model.setting import conditions
from deadground.model.terrain import pieces as terrain
from deadground.model.terrain.types import TERRAIN_TYPES
from tests.manual import (
    DOCS,
    PAGES,
    README,
    code_blocks,
    commands_on,
    rows_under,
    text_of,
    write_example_files,
)

FORMAT = DOCS / "map-format.md"
WITH_COMMANDS = [page for page in PAGES if commands_on(page)]


def name_of(page):
    return page.relative_to(README.parent).as_posix()


@pytest.fixture
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_example_files()


def status_of(words):
    try:
        return main(words)
    except SystemExit as stop:
        return stop.code


@pytest.mark.parametrize("page", [README, *PAGES], ids=name_of)
def test_every_link_leads_to_a_file_and_heading_that_ship(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = (page.parent / path).resolve() if path else page
        assert target.is_file(), path
        assert page == README or target.is_relative_to(DOCS), f"{path} is not in the editor's manual"
        if anchor:
            assert anchor in map(anchor_of, re.findall("^#+ (.*)", text_of(target), re.M)), anchor


def test_the_readme_lists_every_page():
    listed = {re.search(r"\(docs/(.*)\)", row["Page"])[1] for row in rows_under(README, "Page")}
    assert listed == {page.name for page in DOCS.glob("*.md")} | {"rules/README.md"}


@pytest.mark.parametrize("page", WITH_COMMANDS, ids=name_of)
def test_the_commands_on_a_page_run_and_write_their_files(page, project, qapp, capsys):
    for words in commands_on(page):
        line = shlex.join(words)
        assert status_of(words) == 0, (line, capsys.readouterr().err)
        assert capsys.readouterr().out or "-o" in words, line
        for option in {"-o", "--report"} & set(words):
            assert Path(words[words.index(option) + 1]).exists(), line


def test_the_command_line_prints_what_its_page_quotes(project, capsys):
    first, second = code_blocks(DOCS / "command-line.md", "console")
    for block, status in ((first, 0), (second, 2)):
        command, printed = block.split("\n", 1)
        assert main(command.split()[2:]) == status
        assert "".join(capsys.readouterr()) == printed


def test_the_python_examples_give_what_they_show(project):
    text = "\n".join(code_blocks(DOCS / "python.md", "pycon"))
    results = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, "python.md", None, 0))
    assert results.attempted
    assert not results.failed


def test_the_python_page_gives_every_public_name_with_its_arguments():
    def shown(name):
        thing = getattr(deadground, name)
        if inspect.isclass(thing):
            return name
        arguments = inspect.signature(thing).parameters.values()
        return f"{name}({', '.join(str(each.replace(annotation=each.empty)) for each in arguments)})"

    assert {row["Name"] for row in rows_under(DOCS / "python.md", "Name")} == {
        *map(shown, deadground.__all__)
    }


@pytest.mark.parametrize(
    ("heading", "record"),
    [
        ("The map", deadground.Board),
        ("Conditions", conditions.Conditions),
        ("Terrain", terrain.Piece),
        ("Units", units.Unit),
    ],
)
def test_the_map_file_page_gives_every_field_and_its_default(heading, record):
    section = text_of(FORMAT).split(f"## {heading}\n")[1].split("\n## ")[0].replace("`", "")
    rows = re.findall(r"^\| ([a-z_, ]+) \| (.*?) \|", section, re.M)
    defaults = {name: default for names, default in rows for name in names.split(", ")}
    assert set(defaults) - {"format", "version", "pictures"} == {
        name for name, field in record.model_fields.items() if not field.exclude
    }
    for name, field in record.model_fields.items():
        if isinstance(field.default, str | int | float) and field.default != "":
            assert defaults[name] == json.dumps(field.default).strip('"'), name


def test_the_map_file_page_lists_every_word_that_a_field_takes():
    lists = [
        *(conditions.Weather, conditions.Moon, conditions.Season, units.UnitType),
        *(units.Instrument, units.Trait, units.Status, units.Movement, units.WeaponKind),
    ]
    assert [word for words in lists for word in get_args(words) if f"`{word}`" not in text_of(FORMAT)] == []
    assert [kind for kind in TERRAIN_TYPES if f"`{kind}`" not in text_of(FORMAT)] == []


def test_the_checking_page_shows_fields_that_a_map_takes():
    fields = json.loads("{" + ",".join(code_blocks(DOCS / "checking.md", "json")) + "}")
    board = dgmap.from_fields(json.loads(code_blocks(FORMAT, "json")[0]) | fields)
    assert (board.checks.zone_exposed, len(board.must)) == (60, 2)


def test_the_limits_page_gives_the_limits_in_force():
    shown = {
        row["What"]: int(row["Most"].split()[0].replace(",", ""))
        for row in rows_under(DOCS / "limits.md", "What", "Most")
    }
    assert shown == {
        "A map file, with its picture": limits.MAX_FILE_BYTES / 2**20,
        "A house-rules file": house_rules.MAX_BYTES / 2**10,
        "A spotting table": limits.MAX_BANDS,
        "Nesting in either": limits.MAX_NESTING,
        "Points in a map": limits.MAX_POINTS,
        "Pieces of terrain": limits.MAX_PIECES,
        "Units": limits.MAX_UNITS,
        "A coordinate or a length": limits.MAX_COORDINATE,
        "A height": limits.MAX_HEIGHT,
        "A contour's level, up or down": limits.MAX_LEVEL,
        "A name or other text": limits.MAX_TEXT,
        "A unit's own picture": pictures.MAX_PICTURE_BYTES / 2**20,
        "A unit's PNG, as stored": pictures.MAX_PICTURE_SIDE,
        "Elements in a unit's SVG, counting each use": pictures.MAX_PICTURE_SHAPES,
        "Models in a group": limits.MAX_GROUP,
        "Terrain types of a map's own": limits.MAX_TERRAIN_TYPES,
        "Flares and searchlights that shine at once": limits.MAX_LIGHTS,
        "Cells of a grid that is the board": limits.MAX_CELLS,
        "Spot heights": limits.MAX_SPOT_HEIGHTS,
        "Surveys": limits.MAX_SURVEYS,
        "Heights in a survey": limits.MAX_SURVEYED_HEIGHTS,
        "Turns": limits.MAX_TURNS,
        "Points of a move": limits.MAX_VIA,
        "Units on a web page, over all its turns": limits.MAX_PAGE_UNITS,
        "Lines of orders": limits.MAX_ORDER_LINES,
        "Times that one outline crosses itself": limits.MAX_SELF_CROSSINGS,
        "Requirements": MAX_REQUIREMENTS,
        "Annotations": MAX_ANNOTATIONS,
        "Figures": MAX_FIGURES,
        "Pairs in a matrix": MAX_PAIRS,
    }
