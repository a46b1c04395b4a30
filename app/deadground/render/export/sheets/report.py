"""The scenario report: the map, its fairness, findings and heat maps, as a PDF for playtesters."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from deadground.analysis.attack.answers import Answer
from deadground.analysis.attack.pictures import Picture
from deadground.analysis.checks.fairness import fairness_rows
from deadground.analysis.checks.heat import Heat
from deadground.analysis.checks.report_data import ReportData
from deadground.analysis.checks.requirements import requirement_in_words
from deadground.analysis.checks.scenario import CheckResult
from deadground.analysis.progress import Progress, quietly
from deadground.analysis.sampling.survey import Survey
from deadground.formats.files import PathLike, write_bytes
from deadground.model.board import Board
from deadground.model.diagrams.figures import Figure
from deadground.render.attack import paint_picture_marks, picture_entries
from deadground.render.export.blocks import SCALE_HEIGHT, scale_blocks
from deadground.render.export.output import left_out_in_words
from deadground.render.export.sheets.flow import BODY, MARGIN, Cell, Flow
from deadground.render.export.sheets.paper import PAPERS
from deadground.render.export.snapshot import ensure_application
from deadground.render.export.writers.pdf import pdf_of
from deadground.render.labels.placer import LabelPlacer
from deadground.render.legend import LegendEntry, status_entries, terrain_entries, unit_entries, units_in
from deadground.render.overlays.heat import DASHES_NOTE, heat_entries, paint_heat, paint_peaks
from deadground.render.overlays.painting import paint_overlay
from deadground.render.primitives.pens import draw_at, pen, saved_state
from deadground.render.primitives.text import Lettering
from deadground.render.primitives.viewport import Viewport
from deadground.render.terrain.layers import paint_terrain
from deadground.render.terrain.swatches import SWATCH_HEIGHT, SWATCH_WIDTH
from deadground.render.theme import DEFAULT_THEME, Theme, load_theme
from deadground.render.units.painting import paint_units
from deadground.rules.rulesets import HouseRules
from deadground.text.words import spoken

# Lengths are points. Maps are drawn larger and shrunk, so that their symbols come out fine.
_TALLEST_MAP = 345
_TALLEST_HEAT = 175
_LOWEST_HEAT = 105
_HEAT_CAPTIONS = 54
_MAP_SHRINK = 0.55
_HEAT_SHRINK = 0.36
_ATTACK_SHRINK = 0.48
_ATTACK_CAPTIONS = 80
_UNDER_SHADING = ("surround", "grid", "names", "levels")
_GUTTER = 15
_MEASURE_WIDTH = 170
_KEY_SIZE = 7.5
_KEY_ROW = 12
_SWATCH = 0.5
_MOST_OF_A_WARNING = 6


def write_report(report_datas: Sequence[ReportData], path: PathLike, progress: Progress = quietly) -> str:
    """Each map starts a page. Returns any warning. On a `MapError`, any old file is left as it was."""
    ensure_application()
    footers = [
        " · ".join((one.title, "Checked with Deadground", *one.checked.survey.board.attribution))
        for one in report_datas
    ]
    flow = Flow(PAPERS["a4"], load_theme(DEFAULT_THEME), footers[0])
    for number, (one, footer) in enumerate(zip(report_datas, footers, strict=True)):
        if number:
            flow.turn(footer)
        _write_report_data(flow, one)
    pages = flow.pages(", ".join(one.title for one in report_datas))
    write_bytes(path, pdf_of(pages, progress))
    return left_out_in_words(pages)


def _write_report_data(flow: Flow, report_data: ReportData) -> None:
    survey = report_data.checked.survey
    board = survey.board
    flow.paragraph(Lettering(report_data.title, 22, bold=True).elided(flow.width - 5))
    words = f"{particulars(survey)} · Judged for: {survey.stand_in_words}"
    flow.paragraph(Lettering(words, BODY), flow.faint)
    flow.top += 4
    frame = _place_map(flow, board, MARGIN, flow.width, _TALLEST_MAP, None)
    flow.top += frame.height * _MAP_SHRINK + 2
    left = MARGIN + (flow.width - frame.width * _MAP_SHRINK) / 2
    flow.draw(partial(_paint_scales, frame, board, flow.theme), left, flow.top, _MAP_SHRINK)
    flow.top += SCALE_HEIGHT * _MAP_SHRINK + 4
    units = units_in(frame, board)
    entries = terrain_entries(frame, board, flow.theme)
    entries += unit_entries(units, board, flow.theme) + status_entries(units, flow.theme)
    flow.top = _write_key(flow, entries, MARGIN, flow.top, flow.width)
    _write_fairness(flow, report_data.checked)
    _write_findings(flow, report_data.checked)
    _write_attack(flow, board, report_data.checked.attack.rows)
    _write_heats(flow, board, report_data.heats)


def particulars(survey: Survey) -> str:
    """The table's size, the rules, the time and the weather."""
    board = survey.board
    scale = survey.board.scale
    size = " × ".join(scale.show(side) for side in board.size)
    if scale.unit == "metres":
        size += f" ({' × '.join(scale.show(side, scale.table_unit) for side in board.size)})"
    has_house_rules = board.house_rules or isinstance(survey.rules, HouseRules)
    rules = survey.context.rules.title + (" with house rules" if has_house_rules else " rules")
    when = f"{board.conditions.time}, {spoken(board.conditions.weather).lower()}"
    return f"{size} · {rules} · {when}"


def _map_scale(board: Board, width: float, tallest: float) -> float:
    return min(width / board.size[0], tallest / board.size[1])


def _frame(board: Board, width: float, tallest: float, shrink: float) -> Viewport:
    scale = _map_scale(board, width, tallest) / shrink
    return Viewport(0, 0, scale, board.size[0] * scale, board.size[1] * scale, vector=True)


def _place_map(
    flow: Flow, board: Board, left: float, width: float, tallest: float, heat: Heat | None
) -> Viewport:
    shrink = _HEAT_SHRINK if heat else _MAP_SHRINK
    frame = _frame(board, width, tallest, shrink)
    left += 0 if heat else (width - frame.width * shrink) / 2
    flow.draw(partial(_paint_map, frame, board, flow.theme, heat), left, flow.top, shrink)
    return frame


def _paint_scales(frame: Viewport, board: Board, theme: Theme, painter: QPainter) -> None:
    for block, left in scale_blocks(board, theme, Figure(name="report"), frame)[0]:
        draw_at(painter, QPointF(left, 0), 1, block.paint)


def _paint_map(frame: Viewport, board: Board, theme: Theme, heat: Heat | None, painter: QPainter) -> None:
    hidden = _UNDER_SHADING if heat else ("surround",)
    with saved_state(painter):
        painter.setClipRect(frame.rect)
        placer = LabelPlacer()
        paint_terrain(painter, frame, board, theme, hidden, placer)
        if heat:
            paint_heat(painter, frame, heat, theme)
        if heat is None or heat.kind == "enemies":
            small = replace(frame, ink=0.8)
            paint_units(painter, small, board, theme, {}, labels=heat is None, placer=placer)
    if heat:
        paint_peaks(painter, replace(frame, ink=1.5), heat, theme)
    painter.setPen(pen(theme.colour("map.edge"), 1.2, sharp=True))
    painter.drawRect(frame.rect)


def _write_key(flow: Flow, entries: Sequence[LegendEntry], left: float, top: float, width: float) -> float:
    """A legend that runs along in rows. Returns where it ends."""
    along = 0.0
    for entry in entries:
        words = Lettering(entry.text, _KEY_SIZE).elided(140)
        room = SWATCH_WIDTH * _SWATCH + 2 + words.width
        if along and along + room > width:
            along = 0
            top = top + _KEY_ROW
        flow.draw(partial(_paint_swatch, entry), left + along, top, _SWATCH)
        flow.write(left + along + SWATCH_WIDTH * _SWATCH + 3, top - 0.5, words)
        along += room + 7
    return top + _KEY_ROW


def _paint_swatch(entry: LegendEntry, painter: QPainter) -> None:
    entry.swatch(painter, QRectF(0, 0, SWATCH_WIDTH, SWATCH_HEIGHT))


def _write_fairness(flow: Flow, checked: CheckResult) -> None:
    flow.heading("Fairness")
    fair = checked.fairness
    if not fair.sides:
        flow.paragraph(Lettering("No side has a deployment zone, so there is nothing to weigh.", BODY))
        return
    widths = [_MEASURE_WIDTH, *[(flow.width - _MEASURE_WIDTH) / len(fair.sides)] * len(fair.sides)]
    uneven = [False, *(one.spread > checked.survey.board.allowed_difference for one in fair.measures), False]
    for number, (*cells, _) in enumerate(fairness_rows(checked.survey, fair)):
        words = [Lettering(cell, BODY, bold=uneven[number] or not number) for cell in cells]
        colour = flow.theme.colour("overlay.firing_arc") if uneven[number] else None
        flow.row(list(map(partial(Cell, colour=colour), words, widths)), ruled=number > 0)


def _write_findings(flow: Flow, checked: CheckResult) -> None:
    flow.heading("Findings")
    flow.paragraph(Lettering(f"{checked.summary}.", BODY))
    widths = (45, 80, flow.width - 125)
    alarm = flow.theme.colour("overlay.firing_arc")

    def row(severity: str, code: str, message: str) -> None:
        is_error = severity == "Error"
        cells = [Lettering(severity, BODY, bold=is_error), Lettering(code, BODY), Lettering(message, BODY)]
        flow.row(list(map(Cell, cells, widths, [alarm if is_error else None, flow.faint, None])))

    totals = Counter(finding.code for finding in checked.findings)
    written = Counter[str]()
    for finding in checked.findings:
        written[finding.code] += 1
        left = totals[finding.code] - _MOST_OF_A_WARNING
        if finding.is_error or written[finding.code] <= _MOST_OF_A_WARNING or left == 1:
            row(finding.severity.capitalize(), finding.code, finding.message)
        elif written[finding.code] == totals[finding.code]:
            row("", finding.code, f"And {left:,} more like these.")
    for outcome in checked.requirements:
        if outcome.holds:
            row("Met", "requirement", f"{requirement_in_words(checked.survey.board, outcome.requirement)}.")


def _write_attack(flow: Flow, board: Board, answers: Sequence[Answer]) -> None:
    """Two to a row, each over its picture. An answer that has nothing to show is a line of text."""
    if not answers:
        return
    width = (flow.width - _GUTTER) / 2
    frame = _frame(board, width, _TALLEST_HEAT, _ATTACK_SHRINK)
    height = frame.height * _ATTACK_SHRINK
    pictured = [one for one in answers if one.picture.overlay.shades or one.picture.quickest]
    flow.heading("Attack and defence", height + _ATTACK_CAPTIONS)
    for one in answers:
        if one not in pictured:
            flow.paragraph(Lettering(f"{one.question}: {one.words}", BODY))
    for first in range(0, len(pictured), 2):
        pair = pictured[first : first + 2]
        flow.need(height + _ATTACK_CAPTIONS)
        flow.row(
            [Cell(Lettering(one.question, BODY, bold=True), width + _GUTTER) for one in pair], ruled=False
        )
        top = flow.top
        bottom = 0.0
        for column, one in enumerate(pair):
            left = MARGIN + column * (width + _GUTTER)
            flow.draw(
                partial(_paint_attack, frame, board, flow.theme, one.picture), left, top, _ATTACK_SHRINK
            )
            entries = picture_entries(frame, board, flow.theme, one.picture)
            bottom = max(bottom, _write_key(flow, entries, left, top + height + 3, width))
        flow.top = bottom - 3
        cells = [Cell(Lettering(one.words, BODY - 0.5), width) for one in pair]
        flow.row([cells[0], Cell(Lettering("", BODY), _GUTTER), *cells[1:]], ruled=False)
        flow.top += 4


def _paint_attack(frame: Viewport, board: Board, theme: Theme, picture: Picture, painter: QPainter) -> None:
    with saved_state(painter):
        painter.setClipRect(frame.rect)
        paint_terrain(painter, frame, board, theme, _UNDER_SHADING)
        paint_overlay(painter, frame, board, theme, picture.overlay)
    paint_picture_marks(painter, frame, board, theme, picture, LabelPlacer())
    painter.setPen(pen(theme.colour("map.edge"), 1.2, sharp=True))
    painter.drawRect(frame.rect)


def _write_heats(flow: Flow, board: Board, heats: Sequence[Heat]) -> None:
    width = (flow.width - _GUTTER) / 2
    # They shrink a little to share the page, and otherwise start one of their own.
    tallest = (flow.room - 45) / math.ceil(len(heats) / 2) - _HEAT_CAPTIONS
    if tallest < _LOWEST_HEAT:
        flow.need(math.inf)
        tallest = _TALLEST_HEAT
    height = board.size[1] * _map_scale(board, width, min(tallest, _TALLEST_HEAT))
    room = height + _HEAT_CAPTIONS - 1
    flow.heading("Heat maps")
    flow.paragraph(Lettering(DASHES_NOTE, 7.5), flow.faint)
    for first in range(0, len(heats), 2):
        flow.need(room)
        top = flow.top + 3
        bottom = 0.0
        for column, heat in enumerate(heats[first : first + 2]):
            left = MARGIN + column * (width + _GUTTER)
            flow.write(left, top, Lettering(heat.title, BODY, bold=True).elided(width))
            flow.top = top + 13
            _place_map(flow, board, left, width, height, heat)
            under = _write_key(flow, heat_entries(heat, flow.theme), left, flow.top + height + 4, width)
            flow.write(left, under - 1, Lettering(heat.note, 7).elided(width), flow.faint)
            bottom = max(bottom, under + 11)
        flow.top = bottom
