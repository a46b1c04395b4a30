"""`deadground report`: a game turn by turn, for the referee or for one side."""

import argparse
from pathlib import Path

from deadground.cli.options import add_map, add_rules, map_under_rules
from deadground.cli.terminal import printable, progress_line, warn
from deadground.errors import located
from deadground.model.turns.timeline import Timeline
from deadground.render.export.battle_report import write_battle_report
from deadground.render.export.dispatches import write_dispatches
from deadground.render.export.output import left_out_in_words
from deadground.render.export.snapshot import ensure_application
from deadground.render.theme import DEFAULT_THEME, PAINTED_THEME, load_theme
from deadground.text.words import choose


def describe(parser: argparse.ArgumentParser) -> None:
    add_map(parser)
    add = parser.add_argument
    about = "a web page (.html), a .pdf, an animated .gif, or .txt for the words"
    add("-o", "--output", metavar="OUT", required=True, help=about)
    whose = parser.add_mutually_exclusive_group().add_argument
    whose("--as-side", metavar="SIDE", help="only what that side knew (default: the referee's report)")
    whose("--every-side", action="store_true", help="OUT is a folder, for each side's page, picture and text")
    add("--turn", metavar="N", type=int, help="stop at that turn (default: the last)")
    add("--theme", help="colour, dark, painted, print or a theme file")
    add_rules(parser)


def run(arguments: argparse.Namespace) -> int:
    game = map_under_rules(arguments)
    path = Path(arguments.output)
    timeline = Timeline.of(game)
    with located(arguments.map):
        last = timeline.checked(timeline.last if arguments.turn is None else arguments.turn)
        sides = timeline.board(last).side_ids
        side = None if arguments.as_side is None else choose(arguments.as_side, sides, "side")
    ensure_application()
    is_page = arguments.every_side or path.suffix.lower() in (".html", ".htm")
    theme = arguments.theme or (PAINTED_THEME if is_page else DEFAULT_THEME)
    with located("--theme"):
        load_theme(theme)
    if arguments.every_side:
        with progress_line(f"Writing {path}") as progress:
            written = write_dispatches(game, last, path, theme, progress)
        print("\n".join(printable(f"Wrote {file}") for file in written))
        return 0
    with progress_line(f"Writing {path}") as progress:
        pages = write_battle_report(game, side, range(last + 1), path, theme, progress)
    print(printable(f"Wrote {path}"))
    warn(path, left_out_in_words(pages))
    return 0
