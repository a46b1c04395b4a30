"""The scenario pack: a PDF for each side with only what that side knows, and one for the referee."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple, get_args

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor

from deadground.analysis.checks.requirements import requirement_in_words
from deadground.analysis.forces import Formation, formations_of, points_text
from deadground.analysis.knowledge.side_map import own_game, side_map
from deadground.analysis.progress import Progress, between, quietly, tracked
from deadground.analysis.sampling.survey import Survey
from deadground.formats.file_names import is_device
from deadground.model.board import Board, Thing
from deadground.model.diagrams.figures import Figure
from deadground.model.forces.sides import Role
from deadground.model.geometry import covers_xy
from deadground.model.ids import IdMaker
from deadground.model.turns.timeline import turn_title
from deadground.render.export.output import Resolution, left_out_in_words, write_pages
from deadground.render.export.page import Page
from deadground.render.export.sheets.flow import BODY, MARGIN, Cell, Flow, row_height
from deadground.render.export.sheets.pack_map import entry_in_words, with_foot_grid, write_map
from deadground.render.export.sheets.paper import Millimetres
from deadground.render.export.sheets.report import particulars
from deadground.render.export.sheets.setup_sheet import objectives_of, write_setup
from deadground.render.export.snapshot import ensure_application
from deadground.render.export.staging import stage
from deadground.render.primitives.text import Lettering, wrapped
from deadground.render.theme import DEFAULT_THEME, load_theme
from deadground.render.units.painting import paint_symbol
from deadground.rules.rulesets import played_grid
from deadground.text.lengths import counted
from deadground.text.words import spoken

_REFEREE = "referee"
# In points.
_PROSE = 10
_BAND_PADDING = 10
_SYMBOL = 26
_SYMBOL_ZOOM = 0.5
_MOST_TITLE_LINES = 3
_LONGEST_STEM = 60
_MOST_NUMBERS = 40
# Shading would hide the terrain that the players have come to read.
_LAYERS = ("sound", "contacts", "routes")


class Pack(NamedTuple):
    """The files written, the referee's first, and any warning about them."""

    paths: list[Path]
    warning: str


def write_pack(board: Board, folder: Path, paper: Millimetres, progress: Progress = quietly) -> Pack:
    """No file is touched until every one has been drawn."""
    ensure_application()
    readers = list(pack_files(board).items())
    files = {
        folder / name: pack_pages(board, side, paper)
        for side, name in tracked(readers, between(progress, 0, 0.3))
    }
    write_pages(files, Resolution(), between(progress, 0.3, 1), folder)
    return Pack(list(files), left_out_in_words([page for pages in files.values() for page in pages]))


def pack_files(board: Board) -> dict[str | None, str]:
    """Each side's file is named by its id, made safe and unlike the others. None stands for the referee."""
    names: dict[str | None, str] = {None: f"{_REFEREE}.pdf"}
    taken = IdMaker([_REFEREE])
    for side in filter(None, board.side_ids):
        stem = re.sub(r"[^\w .-]+", "-", side)[:_LONGEST_STEM].strip(" .-") or "side"
        stem = f"side-{stem}" if is_device(stem) else stem
        free = taken.claim(stem.casefold())
        names[side] = f"{stem if free == stem.casefold() else free}.pdf"
    return names


def pack_pages(game: Board, side: str | None, paper: Millimetres) -> list[Page]:
    """For that side, or with None for the referee."""
    if side is None:
        return _pages(game, game, None, game.first_side, paper)
    return _pages(side_map(game, side), own_game(game, side), side, game.first_side, paper)


def _pages(
    board: Board, forces: Board, side: str | None, first: str | None, paper: Millimetres
) -> list[Page]:
    theme = load_theme(DEFAULT_THEME)
    briefing = board.briefing
    title = board.name or "Scenario"
    reader = "the referee" if side is None else board.side(side).name
    flow = Flow(paper, theme, " · ".join((title, f"For {reader} only", *board.attribution)))
    flow.accent = flow.ink if side is None else theme.legible(theme.side_colour(board, side))
    staged = stage(board, Figure(name="pack", full_legend=True, layers=_LAYERS))

    _write_band(flow, title, f"Briefing for {reader}")
    flow.paragraph(Lettering(particulars(Survey(staged.board)), BODY), flow.faint)
    _write_table(flow, "The game", (0.2, 0.8), list(_game_rows(forces, side, first)))
    _write_prose(flow, "Situation", briefing.situation)
    if side is not None:
        _write_prose(flow, "Your orders", briefing.sides.get(side, ""))
    _write_objectives(flow, board)
    _write_prose(flow, "Victory conditions", briefing.victory)
    _write_prose(flow, "Special rules", briefing.special_rules)
    if side is None:
        _write_for_the_referee(flow, board)
    else:
        _write_forces(flow, forces, side, "")
    reserves = [one for each in forces.side_ids for one in formations_of(forces, each) if one.arrives]
    write_map(flow, staged, reserves, paper)
    if side is None:
        flow.turn()
        write_setup(
            flow,
            with_foot_grid(staged),
            "Set-up" if played_grid(board) else "Set-up, on a one-foot grid",
            _unlisted(board),
        )
    return flow.pages(f"{title}: for {reader}")


def _unlisted(board: Board) -> set[str]:
    """What would only bury the set-up plan in numbers.

    Zones have their dimensions, and the players deploy in them. On a crowded table, hedges, roads and fields
    are laid by the grid.
    """
    zones = [piece for piece in board.terrain if piece.is_zone and piece.side]
    things: list[Thing] = [*zones]
    for unit in board.units:
        if any(zone.side == unit.side and covers_xy(zone.shape, *unit.at) for zone in zones):
            things.append(unit)
    if len(board.things) - len(things) > _MOST_NUMBERS:
        things += [one for one in board.terrain if one.is_line or not (one.type.effects or one.is_zone)]
    return {thing.id for thing in things}


def _write_band(flow: Flow, title: str, subtitle: str) -> None:
    width = flow.width - 2 * _BAND_PADDING
    lines = wrapped(Lettering(title, 24, bold=True), width)
    if len(lines) > _MOST_TITLE_LINES:
        lines = wrapped(Lettering(title, 11, bold=True), width)
    lines += wrapped(Lettering(subtitle, 12), width)
    height = sum(line.height for line in lines) + 2 * _BAND_PADDING - 3
    flow.fill(QRectF(MARGIN, flow.top, flow.width, height), flow.accent)
    top = flow.top + _BAND_PADDING - 3
    for line in lines:
        flow.write(MARGIN + _BAND_PADDING, top, line, QColor("white"))
        top += line.height
    flow.top += height + 4


def _game_rows(board: Board, side: str | None, first: str | None) -> Iterator[tuple[str, str]]:
    """A side is told whether it goes first, and not the name of an enemy that it may not have met."""
    for role in get_args(Role):
        names = ["You" if one == side else board.side(one).name for one in board.sides_as(role)]
        if names:
            yield spoken(role), ", ".join(names)
    if turns := board.briefing.turns:
        yield "Length", counted(turns, "turn")
    if first is not None:
        yield (
            "Goes first",
            board.side(first).name if side is None else "You" if first == side else "The enemy",
        )


def _write_prose(flow: Flow, title: str, text: str) -> None:
    if text.strip():
        flow.heading(title)
        flow.prose(text, _PROSE)


def _write_table(flow: Flow, title: str, shares: Sequence[float], rows: Sequence[Sequence[str]]) -> None:
    if rows:
        flow.heading(title)
    for row in rows:
        flow.row(
            [
                Cell(Lettering(text, BODY, bold=not column), share * flow.width)
                for column, (text, share) in enumerate(zip(row, shares, strict=True))
            ]
        )


def _write_objectives(flow: Flow, board: Board) -> None:
    show = partial(board.scale.show, unit=board.scale.table_unit)
    rows = []
    for number, zone in enumerate(objectives_of(board), 1):
        left, top, right, bottom = zone.bounds
        x = show((left + right) / 2)
        y = show((top + bottom) / 2)
        rows.append(
            (str(number), board.label_of(zone), f"Centred {x} from the left edge and {y} from the top")
        )
    _write_table(flow, "Objectives", (0.04, 0.46, 0.5), rows)


def _write_for_the_referee(flow: Flow, board: Board) -> None:
    _write_prose(flow, "Referee's notes", board.briefing.referee)
    for side in board.side_ids:
        name = board.side(side).name
        _write_prose(flow, f"{name}: orders", board.briefing.sides.get(side, ""))
        _write_forces(flow, board, side, f"{name}: ")
    events = [turn_title(board, number) for number, turn in enumerate(board.turns, 1) if turn.name]
    _write_prose(flow, "Timetable", "\n".join(f"- {event}" for event in events))
    requirements = (" ".join(requirement_in_words(board, requirement).split()) for requirement in board.must)
    _write_prose(
        flow, "The scenario relies on", "\n".join(f"- {requirement}." for requirement in requirements)
    )


def _write_forces(flow: Flow, board: Board, side: str, prefix: str) -> None:
    formations = formations_of(board, side)
    for title, are_reserves in (("order of battle", False), ("reserves", True)):
        if listed := [one for one in formations if bool(one.arrives) == are_reserves]:
            flow.heading(prefix + title if prefix else spoken(title), 45)
            _write_formations(flow, board, listed)


def _write_formations(flow: Flow, board: Board, formations: Sequence[Formation]) -> None:
    total = sum(one.points for one in formations)
    has_turns = bool(formations[0].arrives)
    turn = 45 * has_turns
    points = 40 * bool(total)
    rest = flow.width - _SYMBOL - turn - points

    def cells(*texts: str, is_head: bool = False) -> list[Cell]:
        widths = (_SYMBOL, 0.29 * rest, 0.31 * rest, 0.4 * rest, turn, points)
        colour = flow.faint if is_head else None
        return [
            Cell(Lettering(text, BODY - is_head, bold=column == 1 and not is_head), width, colour, column > 3)
            for column, (text, width) in enumerate(zip(("", *texts), widths, strict=True))
            if width
        ]

    def notes(one: Formation) -> str:
        entry = f"Enters at {entry_in_words(board, one)}." if one.arrives else ""
        return "\n".join(filter(None, (entry, one.notes)))

    has_notes = any(map(notes, formations))
    head = cells("Unit", "Made up of", "Notes" * has_notes, "Arrives", "Points", is_head=True)
    flow.row(head, ruled=False)
    for one in formations:
        row = cells(one.name, one.make_up, notes(one), f"Turn {one.arrives}", points_text(one.points))
        if flow.room < row_height(row) + 4 and flow.room < 200:
            flow.turn()
            flow.row(head, ruled=False)
        unit = one.units[0].replace(facing=90, turret=None, status=(), movement="still")
        symbol = partial(paint_symbol, centre=QPointF(), board=board, unit=unit, theme=flow.theme)
        flow.draw(symbol, MARGIN + _SYMBOL / 2 - 2, flow.top + 8.5, _SYMBOL_ZOOM)
        flow.row(row)
        flow.top += 2.5
    if total:
        flow.row(cells("Total", "", "", "", points_text(total)))
