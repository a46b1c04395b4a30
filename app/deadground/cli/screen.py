"""`deadground screen`: lay smoke where it best hides a unit's route."""

import argparse

from deadground.analysis.advice.screening import best_screen, with_clouds
from deadground.analysis.movement.forecast import Forecast
from deadground.analysis.movement.halts import leader_of
from deadground.cli.options import add_map, add_output_map, add_rules, map_and_rules
from deadground.cli.terminal import progress_line
from deadground.errors import located
from deadground.formats.native import dgmap
from deadground.model.edits.rounds import usual_width
from deadground.model.edits.transforms import centre_of
from deadground.text.lengths import format_point


def describe(parser: argparse.ArgumentParser) -> None:
    add_map(parser)
    parser.add_argument("unit", metavar="UNIT", help="the id of a unit or a group that has a route")
    parser.add_argument(
        "--rounds", metavar="N", type=int, default=2, help="the most clouds to lay (default: 2)"
    )
    about = 'across each cloud: ground metres, or such as 2" or 5cm (default: 2")'
    parser.add_argument("--width", metavar="LENGTH", help=about)
    add_output_map(parser, "OUT")
    add_rules(parser)


def run(arguments: argparse.Namespace) -> int:
    game, rules = map_and_rules(arguments)
    forecast = Forecast.of(game, rules)
    board = forecast.context.board
    with located("--width"):
        width = (
            usual_width(board, "smoke")
            if arguments.width is None
            else board.scale.read(arguments.width, "metres")
        )
    with located(arguments.map), progress_line("Placing smoke") as progress:
        unit = leader_of(board.units_named(arguments.unit))
        screen = best_screen(forecast, unit, arguments.rounds, width, progress)
        game = with_clouds(game, 0, screen.clouds)
    dgmap.save(game, arguments.output)
    print(f"Wrote {arguments.output}\n{screen.in_words(board)}.")
    for step, piece in screen.clouds:
        print(f"  {format_point(centre_of([piece]))}{f' on turn {step}' if step else ''}")
    return 0
