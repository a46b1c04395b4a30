"""`deadground render`: a picture of the map, or of its figures."""

import argparse
from pathlib import Path
from typing import Any, get_args

from deadground.analysis.overlays.overlay import Focus
from deadground.cli.options import add_map, add_rules, add_turn
from deadground.cli.terminal import warn
from deadground.errors import MapError, located
from deadground.formats.file_names import expand_wildcards
from deadground.formats.native.house_rules import load_under, named_rules
from deadground.model.board import Board
from deadground.model.diagrams.figures import Figure
from deadground.render.export import FORMATS
from deadground.render.export.composing import compose
from deadground.render.export.output import (
    Resolution,
    figure_paths,
    format_of,
    left_out_in_words,
    write_figures,
    write_pages,
)
from deadground.render.export.page import Page
from deadground.render.export.panels import figure_named
from deadground.render.export.sheets.layouts import LAYOUTS, pages_for
from deadground.render.export.sheets.paper import PAPERS
from deadground.render.export.snapshot import ensure_application
from deadground.render.export.staging import stage
from deadground.render.theme import theme_names
from deadground.rules.parameters import nested
from deadground.rules.rulesets import HouseRules, Rules, layered
from deadground.text.words import quoted

# A whole table needs more room than a figure in a book: the width of A4 on its side.
_TABLE_WIDTH_MM = 270
_SWITCHES = ("legend", "full_legend", "scale_bar", "north_arrow")


def describe(parser: argparse.ArgumentParser) -> None:
    add_map(parser)
    parser.add_argument("more", nargs="*", metavar="MAP", help="with --all-figures, the other maps of a book")
    out = "a .png, .svg or .pdf file; with --all-figures, a folder"
    parser.add_argument("-o", "--output", metavar="OUT", required=True, help=out)
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--figure", metavar="NAME", help="a figure that the map stores")
    which.add_argument("--all-figures", action="store_true", help="every figure, each in its own file")

    add = parser.add_argument_group("what is shown (these override a figure)").add_argument
    add("--unit", dest="units", action="append", metavar="ID", help="show what it sees; may be repeated")
    add("--focus", metavar="F", help=f"{', '.join(get_args(Focus))} (positions needs a figure's quarry)")
    add("--as-side", metavar="SIDE", help="leave out what that side does not know")
    add("--layers", type=_words, metavar="A,B", help="the overlays to draw, such as vision,dead-ground")
    add("--hide", type=_words, metavar="A,B", help="kinds of terrain, grid, names, labels, units and so on")
    add("--theme", metavar="T", help=f"{', '.join(theme_names())}, or a .toml file of your own")
    add("--view", metavar="V", help="plan, table, eye (from --unit) or side (between two of them)")
    add("--bearing", type=float, metavar="DEGREES", help="the way that the table view looks")
    add("--tilt", type=float, metavar="DEGREES", help="how steeply the table view looks down")
    add("--zoom", type=float, metavar="TIMES", help="magnifies the eye view")
    add("--heights", metavar="UNIT", help="of the side view: metres, contours, inches or centimetres")
    add("--frame", type=float, nargs=4, metavar=("LEFT", "TOP", "RIGHT", "BOTTOM"), help="in metres")
    add("--title", metavar="TEXT")
    add("--caption", metavar="TEXT")
    for name in _SWITCHES:
        add(f"--{name.replace('_', '-')}", action=argparse.BooleanOptionalAction)
    add_rules(parser)
    add_turn(parser)

    group = parser.add_argument_group("size and format")
    group.add_argument("--width-mm", type=float, metavar="MM", help="the printed width")
    group.add_argument("--label-pt", type=float, metavar="PT", help="the printed size of a unit's label")
    pixels = group.add_mutually_exclusive_group()
    pixels.add_argument("--width", type=int, metavar="PIXELS", help="the width of a PNG")
    pixels.add_argument(
        "--dpi", type=float, help="the resolution of a PNG, or of painted ground (default: 300)"
    )
    group.add_argument("--transparent", action="store_true", help="leave out the page and the paper")
    group.add_argument("--format", type=str.lower, choices=FORMATS, help="for --all-figures (default: png)")
    group.add_argument(
        "--print",
        dest="layout",
        choices=LAYOUTS,
        help="one page, true scale, a set-up sheet or a layout card",
    )
    group.add_argument("--paper", type=str.lower, choices=PAPERS, default="a4", help="for --print")


def _words(text: str) -> list[str]:
    return [word.strip() for word in text.split(",") if word.strip()]


def run(arguments: argparse.Namespace) -> int:
    rules = named_rules(arguments.rules)
    arguments.map, *arguments.more = expand_wildcards([arguments.map, *arguments.more])
    if arguments.all_figures:
        return _render_all(arguments, rules)
    if arguments.more:
        raise MapError(f"{arguments.more[0]}: only --all-figures takes several maps")
    board = load_under(arguments.map, rules)
    resolution = Resolution(arguments.width, arguments.dpi)
    ensure_application()
    if arguments.format not in (None, format_of(arguments.output)):
        raise MapError(f"{arguments.output}: does not end in .{arguments.format}, as --format asks")
    with located(arguments.map):
        figure = _chosen(board, arguments.figure)
    with located(arguments.map + (f": figure {quoted(figure.name)}" if arguments.figure else "")):
        staged = stage(board, _overridden(figure, arguments, rules))
        if arguments.layout:
            pages = pages_for(staged, arguments.layout, PAPERS[arguments.paper])
        else:
            pages = [compose(staged, transparent=arguments.transparent)]
    write_pages({Path(arguments.output): pages}, resolution)
    _report(arguments.output, pages)
    return 0


def _render_all(arguments: argparse.Namespace, rules: Rules) -> int:
    boards = {name: load_under(name, rules) for name in (arguments.map, *arguments.more)}
    resolution = Resolution(arguments.width, arguments.dpi)
    folder = Path(arguments.output)
    ensure_application()
    if arguments.layout:
        raise MapError("--print takes one figure, not --all-figures")
    ending = arguments.format or "png"
    book = {}
    owners = dict[Path, str]()
    for name, board in boards.items():
        with located(name):
            if not board.figures:
                raise MapError("has no figures")
            book[name] = [_overridden(figure, arguments, rules) for figure in board.figures]
            for path in figure_paths(book[name], folder, ending):
                if owners.setdefault(path, name) != name:
                    raise MapError(f"{owners[path]} also has a figure that would be written to {path}")
    for name, figures in book.items():
        with located(name):
            written = write_figures(
                boards[name], figures, folder, ending, resolution, transparent=arguments.transparent
            )
        for path, pages in written.items():
            _report(path, pages)
    return 0


def _report(path: Path | str, pages: list[Page]) -> None:
    print(f"Wrote {path}" + (f" ({len(pages)} pages)" if len(pages) > 1 else ""))
    warn(path, left_out_in_words(pages))


def _chosen(board: Board, name: str | None) -> Figure:
    return Figure(name="Map", width_mm=_TABLE_WIDTH_MM) if name is None else figure_named(board, name)


def _overridden(figure: Figure, arguments: argparse.Namespace, rules: Rules) -> Figure:
    # An option that is named after a field of a figure replaces it. `--rules` may name a file instead.
    changes: dict[str, Any] = {
        name: value
        for name, value in vars(arguments).items()
        if name in Figure.model_fields and name != "rules" and value is not None
    }
    if isinstance(rules, HouseRules):
        house_rules = nested(layered(figure.house_rules, rules.overrides))
        changes |= {"rules": rules.extends, "house_rules": house_rules}
    elif rules:
        changes["rules"] = rules
    if arguments.as_side is not None:
        figure = figure.for_side(arguments.as_side)
    return figure.checked(**changes)
