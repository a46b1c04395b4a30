"""Imports an army list in plain text.

The builders' styles differ in their signs, but in all a unit is a line with a cost, over the lines of its
models and equipment. Headings, the title and the total may have costs too.
"""

import re
from dataclasses import dataclass, field, replace
from pathlib import Path

from deadground.errors import MapError
from deadground.formats.exchange.job import ImportJob
from deadground.formats.files import read_bytes, read_text
from deadground.formats.roster.armies import names
from deadground.formats.roster.armies.army import Army, Choice, Models, enlist
from deadground.formats.roster.armies.details import models_of, with_kind
from deadground.formats.roster.armies.lines import NUMBER, POINTS, Line, lines_in, number_in
from deadground.formats.roster.columns import column_for
from deadground.formats.roster.encoding import text_of
from deadground.formats.roster.forces import MAX_BYTES
from deadground.model.board import Board

_MOST_LINES = 20_000
_OPENING = 32 * 1024
_DEEPEST = 4
# A title's total may be out of date, or a list cut short.
_NEARLY = 0.8
_TOTAL = re.compile(
    rf"[\W_]*(?:(?:army |list |grand )?total(?: army| list)?(?: points| pts| cost)?|army roster\b[^\[]*\["
    rf"|points(?: used| spent)?)\W*(?:[^\[\]]*?, )??(?P<cost>{NUMBER})(?! ?(?:PL|CP)|\d)",
    re.IGNORECASE,
)
# Such as "My army 1990/2000 pts".
_OF_LIMIT = re.compile(
    rf"(?P<name>.*?)[ (\[]*(?<![\d,.])(?P<cost>\d+|{NUMBER}) ?/ ?{NUMBER} ?{POINTS}[)\]]?", re.IGNORECASE
)
# One Page Rules' title, such as "++ Hive (v3.4) [GF 2000pts] ++".
_GAME_AND_TOTAL = re.compile(
    rf"\+\+ (?P<name>.+?)(?: \(v[\d.]+\))? \[[a-z:]+ (?P<cost>{NUMBER}) ?pts\].*", re.IGNORECASE
)
_SETTING = re.compile(
    r"(strike force|incursion|onslaught|combat patrol|force de frappe)$"
    r"|(enhancements?|battle size|detachments?|(points? )?limit|\w+ lore|battle formation)( ?:| - |$)",
    re.IGNORECASE,
)
_OPTIONS_HEADING = re.compile(
    r"configuration|allegiance|(core |warscroll )?battalions?|(stratagem|enhancement|(game )?option)s?",
    re.IGNORECASE,
)
# Headings that need no signs. A unit may well be called "Leader" or "Infantry".
_ROLE_HEADING = re.compile(
    r"battleline|(character|leader|behemoth|other datasheet|allied unit)s", re.IGNORECASE
)
# BattleScribe's title, such as "+++ Mine (The game) [500pts] +++".
_NAME_AND_GAME = re.compile(r"\+\+\+ (?P<name>[^(\[]+?) [(\[].*")
# One Page Rules' "2x Grunts [10]" is two units of ten, each at the cost given.
_COPIES = re.compile(r"(\d{1,2})x (.+ \[\d+\])")


@dataclass
class _Outline:
    army: Army = field(default_factory=Army)
    # Each line that is not under another, with its heading.
    entries: list[tuple[Line, str]] = field(default_factory=list)
    # The costs of detachments, which stand in for a missing total.
    subtotals: list[float] = field(default_factory=list)


def recognises(path: Path) -> bool:
    """Whether a cost comes before any row that could head a table."""
    for line in lines_in(read_text(path, MAX_BYTES)[:_OPENING]):
        if line.cost is not None:
            return True
        if _is_header(line.text):
            return False
    return False


def _is_header(text: str) -> bool:
    cells = [cell.strip(' "') for cell in re.split(r"[,;|]", text)]
    # Tabs have become spaces.
    cells = cells if cells[1:] else text.split()
    known = sum(column_for(cell) is not None for cell in cells)
    return text.casefold() in ("name", "unit") or (known > 1 and 2 * known > len(cells))


def read(job: ImportJob) -> Board:
    outline = _outline(_lines(text_of(job, read_bytes(job.path, MAX_BYTES))))
    _take_title(outline)
    army = outline.army
    army.name = army.name or job.path.stem
    if army.total is None and outline.subtotals:
        army.total = sum(outline.subtotals)
    # A line such as "Armour" has none of a heading's signs, and is known only by being no unit.
    plain_headings: dict[str, str] = {}
    for line, section in outline.entries:
        if _SETTING.match(line.name) or _OPTIONS_HEADING.fullmatch(section):
            army.choices += [Choice(line.name, line.cost)] if line.cost else []
        elif units := _units(line, plain_headings.get(section) or section):
            army.choices += units
        else:
            plain_headings[section] = line.name if names.kind_by_heading(line.name) else ""
            job.summary.skip("line", "it has no cost, so it is taken as a heading or a note")
    numbered = (
        names.split_count(one.name)[0] for line, _ in outline.entries for one in (line, *line.details)
    )
    is_terse = not any(numbered) and not any(line.rest for line, _ in outline.entries if line.cost)
    if is_terse and len(army.units) > 1 and all(unit.size == 1 for unit in army.units):
        job.summary.warnings.append("The list does not say how many models its units have, so each has one.")
    job.summary.assume("Units are infantry unless a heading, a name or their equipment says otherwise.")
    return enlist(job, army)


def _units(line: Line, section: str) -> list[Choice]:
    copies = 1
    if found := _COPIES.fullmatch(line.name):
        copies = int(found[1])
        line = replace(line, name=found[2])
    name, models = models_of(line, section)
    is_free_unit = models and (line.details or "x " in line.name)
    if line.cost is None and not is_free_unit:
        return []
    return [Choice(name, line.cost or 0, with_kind(models or [Models(name)], line, section))] * copies


def _lines(text: str) -> list[Line]:
    if len(text.splitlines()) > _MOST_LINES:
        raise MapError(f"has too many lines for an army list (the limit is {_MOST_LINES:,})")
    return lines_in(text)


def _outline(lines: list[Line]) -> _Outline:
    outline = _Outline()
    army = outline.army
    section = ""
    # The entry that is being read, and the lines under it that may yet get lines of their own.
    parents: list[Line] = []
    for line in lines:
        if total := _TOTAL.match(line.text):
            is_of_limit = "/" in line.text or line.cost is None
            army.total = number_in(total["cost"]) if is_of_limit else line.cost
        elif title := _NAME_AND_GAME.fullmatch(line.text):
            army.name = title["name"][:200]
            army.total = line.cost
        elif title := _OF_LIMIT.fullmatch(line.text) or _GAME_AND_TOTAL.fullmatch(line.text):
            army.name = army.name or title["name"][:200]
            army.total = number_in(title["cost"])
        elif line.is_marked:
            # The tournament style's "+ KEY: value" lines are not headings.
            section = section if ":" in line.text.rstrip(":") else line.name
            outline.subtotals += [line.cost] if line.cost and line.text.startswith("++") else []
        elif parents and _is_detail(line, parents[0]):
            while len(parents) > 1 and (parents[-1].depth >= line.depth or len(parents) > _DEEPEST):
                parents.pop()
            parents[-1].details.append(line)
            parents.append(line)
            continue
        elif _is_heading(line):
            section = line.name
        else:
            outline.entries.append((line, section))
            parents = [line]
            continue
        parents = []
    return outline


def _is_heading(line: Line) -> bool:
    if line.is_bulleted or line.rest or (line.cost is not None and not _ROLE_HEADING.fullmatch(line.name)):
        return False
    return line.text.isupper() or line.text.endswith(":") or bool(_ROLE_HEADING.fullmatch(line.name))


def _is_detail(line: Line, entry: Line) -> bool:
    is_deeper = line.depth > entry.depth
    if line.cost is not None:
        is_added = _SETTING.match(line.name) and line.name.casefold().startswith("enhancement")
        return entry.cost is not None and not line.is_bare and bool(is_deeper or is_added)
    return is_deeper or (entry.cost is not None and not line.follows_gap and not _is_heading(line))


def _take_title(outline: _Outline) -> None:
    """The first line with a cost may be the army's name and total, and the next the size of the game."""
    priced = [(line, section) for line, section in outline.entries if line.cost is not None]
    if len(priced) < 2:
        return
    (first, section), (second, its_section), *others = priced
    if first.is_bare or _is_one_unit(first) or names.says(section, "roles"):
        return
    cost = first.cost or 0
    is_last_unheaded = not its_section and bool(others) and others[0][1] != ""
    is_limit = is_last_unheaded and (second.cost or 0) >= cost and not _is_one_unit(second)
    units = [one for one in priced[1 + is_limit :] if not _SETTING.match(one[0].name)]
    spent = sum(line.cost or 0 for line, _ in units)
    is_over_headings = not section and bool(units) and units[0][1] != ""
    is_set_apart = second.follows_gap or bool(first.details)
    is_about_the_sum = is_set_apart and len(units) > 1 and cost >= _NEARLY * spent
    is_the_sum = cost == spent and first.name != second.name
    if is_over_headings or is_the_sum or is_about_the_sum or _SETTING.match(second.name):
        outline.army.name = outline.army.name or first.name
        outline.army.total = cost if outline.army.total is None else outline.army.total
        dropped = [first, second] if is_limit else [first]
        outline.entries = [one for one in outline.entries if all(one[0] is not line for line in dropped)]


def _is_one_unit(line: Line) -> bool:
    is_equipped = bool(line.rest) or any(one.is_bulleted for one in line.details)
    return is_equipped or re.match(r"\d+ ?[x×] |.*\[\d+\]$", line.name) is not None
