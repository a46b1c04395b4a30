"""Reads the manual's pages, for the tests that hold them to the code."""

import json
import re
import shlex
import shutil
from pathlib import Path

README = Path(__file__).resolve().parents[1] / "README.md"
DOCS = README.parent / "docs"
PAGES = sorted(DOCS.rglob("*.md"))


def text_of(page):
    return page.read_text(encoding="utf-8")


def tables(page):
    """Each table, as a list of rows that map its headings to cells."""
    for block in re.findall(r"(?:^\|.*\n)+", text_of(page), re.MULTILINE):
        head, _, *rows = (
            [cell.strip(" ") for cell in line[1:-1].replace("`", "").replace("−", "-").split("|")]
            for line in block.splitlines()
        )
        yield [dict(zip(head, row, strict=True)) for row in rows]


def rows_under(page, *headings):
    """The rows of every table whose headings begin with these."""
    rows = [row for table in tables(page) for row in table if tuple(row)[: len(headings)] == headings]
    assert rows, f"{page.name} has no table of {headings}"
    return rows


def code_blocks(page, language):
    return re.findall(f"```{language}\n(.*?)```", text_of(page), re.DOTALL)


def commands_on(page):
    """The arguments of each `deadground` command in the page's examples."""
    lines = re.findall("^deadground (.*)", "".join(code_blocks(page, "sh")), re.MULTILINE)
    # One example map stands for all, since the examples have tests of their own.
    return [shlex.split(line.partition(" > ")[0].replace("*", "night-r*"), comments=True) for line in lines]


def write_example_files():
    """Makes the current folder like the project's, with the files that the manual supposes its reader has."""
    shutil.copytree(README.parent / "maps", "maps")
    Path("ambush.dgmap").write_text(code_blocks(DOCS / "map-format.md", "json")[0])
    Path("club.toml").write_text(code_blocks(DOCS / "house-rules.md", "toml")[0])
    Path("blue.txt").write_text(code_blocks(DOCS / "by-message.md", "text")[0])
    Path("forces.csv").write_text(code_blocks(DOCS / "importing.md", "csv")[0])
    book = json.loads(text_of(README.parent / "maps" / "mill-ridge.dgmap"))
    for block in code_blocks(DOCS / "diagrams.md", "json"):
        book |= json.loads(f"{{{block}}}")
    Path("book.dgmap").write_text(json.dumps(book))
    Path("village.osm").write_text(
        '<osm version="0.6"><node id="1" lat="53.5" lon="10.5"/><node id="2" lat="53.51" lon="10.52"/>'
        '<way id="1"><nd ref="1"/><nd ref="2"/><tag k="barrier" v="hedge"/></way></osm>'
    )
    # An SRTM tile that falls a metre a row, from north to south.
    Path("N53E010.hgt").write_bytes(b"".join((1300 - row).to_bytes(2) * 1201 for row in range(1201)))
