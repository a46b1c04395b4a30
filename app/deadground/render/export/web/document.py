"""Puts the page together. For a side it reads only that side's maps."""

import base64
import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from string import Template
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, tostring

from deadground.analysis.knowledge.log import ContactLog
from deadground.analysis.knowledge.reports import SideTurn, each_sides_report, side_turn
from deadground.analysis.movement.trails import Trail, trails_on
from deadground.analysis.progress import Progress, between, quietly, tracked
from deadground.bundled import RESOURCES
from deadground.errors import MapError
from deadground.limits import MAX_PAGE_UNITS
from deadground.model.board import Board
from deadground.model.forces.drawings import name_as_seen
from deadground.model.forces.units import Unit
from deadground.model.turns.timeline import turn_title
from deadground.render.export.web.answers import Answers, answers_on
from deadground.render.export.web.cells import edge_names, grid_data, grid_lines
from deadground.render.export.web.drawing import MapDrawing, colours_of
from deadground.render.export.web.ground import ground_pictures
from deadground.render.export.web.markup import Dots, css_colour, element
from deadground.render.export.web.order_form import order_form
from deadground.render.theme import Theme, load_theme
from deadground.rules.cache import ResultCache
from deadground.rules.context import RulesContext
from deadground.rules.daylight import daylight
from deadground.text.compass import compass_point
from deadground.text.words import spoken

_SCRIPTS = ("dom", "map", "turns", "units", "ruler", "draft", "orders", "main")
# Units, over all the page's turns.
_MOST_IN_DETAIL = 200


class _Turn(NamedTuple):
    number: int
    board: Board
    title: str
    report: list[str]
    trails: Sequence[Trail]


def web_page(log: ContactLog, side: str | None, last: int, theme: str, progress: Progress = quietly) -> bytes:
    """The game up to the `last` turn. With no side it has everything."""
    turns = [_turn(log, side, number) for number in tracked(range(last + 1), between(progress, 0, 0.35))]
    board = turns[-1].board
    mapped = _latest(turns)
    contexts = [RulesContext(turn.board) for turn in mapped]
    themes = [
        load_theme(theme, context.board).in_darkness(daylight(context).darkness) for context in contexts
    ]
    dots = Dots(board)
    drawing = MapDrawing(dots)
    cache = ResultCache()
    turns_data = []
    for turn, context, own_theme in zip(
        tracked(mapped, between(progress, 0.35, 0.8)), contexts, themes, strict=True
    ):
        answers = answers_on(context, cache, _in_detail(turn, mapped, side))
        units = _units_data(turn.board, own_theme, drawing, dots, {unit.id: found for unit, found in answers})
        turns_data.append(
            {"number": turn.number, "title": turn.title, "colours": colours_of(own_theme), "units": units}
        )
    scale = board.scale
    data = {
        "size": dots.size,
        "dotsPerMetre": dots.per_metre,
        "units": [
            [scale.metres_per(unit), scale.show(0, unit)[1:]]
            for unit in dict.fromkeys((scale.unit, scale.table_unit))
        ],
        "grid": grid_data(board, dots),
        "turns": turns_data,
        "orders": order_form(contexts[-1], dots) if side is not None else None,
    }
    whose = board.side(side).name if side is not None else ""
    return _html(
        title=" · ".join(filter(None, (board.name or "Deadground", whose))),
        turn=turns[-1].title,
        svg=_svg(mapped, themes, drawing, dots, data),
        report=list(map(_report, reversed(turns))),
        briefing=list(_briefing(board)),
        data=data,
    )


def _turn(log: ContactLog, side: str | None, number: int) -> _Turn:
    if side is None:
        shown = SideTurn(
            log.timeline.board(number), turn_title(log.game, number), each_sides_report(log, number)
        )
    else:
        shown = side_turn(log, side, number)
    return _Turn(number, *shown, trails_on(log.game if side is None else shown.board, number, shown.board))


def _latest(turns: Sequence[_Turn]) -> Sequence[_Turn]:
    """As many turns as have room for their maps. The earlier ones keep their reports."""
    count = 0
    for first in reversed(range(len(turns))):
        count += max(len(turns[first].board.units), 10)
        if count > MAX_PAGE_UNITS and first == len(turns) - 1:
            raise MapError(f"has {count:,} units, too many for a web page (the limit is {MAX_PAGE_UNITS:,})")
        if count > MAX_PAGE_UNITS:
            return turns[first + 1 :]
    return turns


def _in_detail(turn: _Turn, turns: Sequence[_Turn], side: str | None) -> set[str]:
    """In a large game, only the side's own units on the last turn, from which it plans."""
    if sum(len(one.board.units) for one in turns) <= _MOST_IN_DETAIL:
        return {unit.id for unit in turn.board.units}
    return {unit.id for unit in turn.board.units if turn is turns[-1] and unit.side == side}


def _units_data(
    board: Board, theme: Theme, drawing: MapDrawing, dots: Dots, answers: Mapping[str, Answers]
) -> list[dict[str, Any]]:
    listed = []
    for unit in board.units:
        seen, heard, contacts = answers[unit.id]
        listed.append(
            {
                "id": unit.id,
                "name": unit.label,
                "about": _about(board, unit),
                "colour": css_colour(theme.side_colour(board, unit.side)),
                "isOwn": board.viewer is not None and unit.side == board.viewer.side,
                "at": dots.point(unit.at),
                "sees": [drawing.shape(dots.outline(region)) for region in seen],
                "heard": heard and {"name": heard.name, "outline": dots.outline(heard.region)},
                "contacts": [[board.units.places[line.enemy], *line[1:]] for line in contacts],
            }
        )
    return listed


def _about(board: Board, unit: Unit) -> str:
    words = [board.side(unit.side).name, name_as_seen(unit), f"facing {compass_point(unit.facing)}"]
    words += [f"moving {unit.movement}".replace("moving reversing", "reversing")] * unit.is_moving
    return " · ".join(filter(None, (*words, *(spoken(word).lower() for word in unit.status))))


def _svg(
    turns: Sequence[_Turn], themes: Sequence[Theme], drawing: MapDrawing, dots: Dots, data: dict[str, Any]
) -> Element:
    """It shows the last turn until a script says otherwise."""
    pictures = ground_pictures([turn.board for turn in turns], themes)
    grounds = []
    things = []
    for turn, theme, own in zip(turns, themes, pictures, strict=True):
        of_turn = {"data_turn": turn.number, "display": None if turn is turns[-1] else "none"}
        grounds.append(element("g", *drawing.ground(own), **of_turn))
        things.append(element("g", *drawing.things(turn.board, theme, turn.trails), **of_turn))
    width, height = dots.size
    table = {"width": width, "height": height}
    views = [view for unit in data["turns"][-1]["units"] if unit["isOwn"] for view in unit["sees"]]
    lit = element("g", *(element("use", href=view) for view in views), id="lit", fill_rule="evenodd")
    drawing.definitions.append(element("mask", element("rect", **table, fill="#fff"), lit, id="unseen"))
    drawing.definitions.append(element("clipPath", element("rect", **table), id="table"))
    shade = element("rect", **table, id="shade", mask="url(#unseen)", display=None if views else "none")
    under = (grid_lines(turns[-1].board, dots), shade, element("g", id="unit-layer"))
    return element(
        "svg",
        drawing.definitions,
        *grounds,
        element("g", *under, clip_path="url(#table)"),
        *things,
        element("g", id="order-layer"),
        element("g", id="ruler-layer"),
        *edge_names(data["grid"], dots),
        id="map",
        viewBox=f"0 0 {width} {height}",
        style=data["turns"][-1]["colours"],
        role="img",
        aria_label="The map",
    )


def _report(turn: _Turn) -> Element:
    lines = element("ul", *(element("li", line) for line in turn.report))
    return element("article", element("h2", turn.title), lines, data_turn=turn.number)


def _briefing(board: Board) -> Iterator[Element]:
    briefing = board.briefing
    parts = [
        ("Situation", briefing.situation),
        *((f"Orders for {board.side(side).name}", orders) for side, orders in briefing.sides.items()),
        ("Victory", briefing.victory),
        ("Special rules", briefing.special_rules),
        ("For the referee", briefing.referee),
        ("The table", _table_in_words(board)),
        ("Map data", "\n".join(board.attribution)),
    ]
    for heading, text in parts:
        if text.strip():
            yield element("h2", heading)
            yield from (element("p", line) for line in text.splitlines() if line.strip())


def _table_in_words(board: Board) -> str:
    scale = board.scale
    width, depth = (scale.show(side, scale.table_unit) for side in board.size)
    grid = board.cells
    cells = f" Each {grid.noun} is {scale.for_play(grid.across)} across." * grid.gives_references
    inch = f'1" on the table is {scale.show(board.metres_per_inch, "metres", 2)}.'
    weather = spoken(board.conditions.weather).lower()
    return f"{width} by {depth}, with north at the top. {inch}{cells}\nWeather: {weather}."


def _html(
    *, title: str, turn: str, svg: Element, report: list[Element], briefing: list[Element], data: object
) -> bytes:
    def resource(name: str) -> str:
        return (RESOURCES / "web" / name).read_text(encoding="utf-8")

    def written(*parts: Element) -> str:
        return "\n".join(tostring(part, encoding="unicode", method="html") for part in parts)

    script = "\n".join(resource(f"{name}.js") for name in _SCRIPTS)
    page = Template(resource("page.html")).substitute(
        title=escape(title),
        turn=escape(turn),
        style=resource("page.css"),
        map=written(svg),
        report=written(*report),
        briefing=written(*briefing),
        # Escaped so that nothing in it can end its element.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    return page.encode(errors="replace")
