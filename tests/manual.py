"""Reads the manual's pages, for the tests that hold them to the code."""

import re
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
