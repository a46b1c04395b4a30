"""`deadground site`: put units where they are hidden and see the most."""

import argparse

from deadground.analysis.advice.siting import placings, siting_question
from deadground.cli.options import add_map, add_output_map, add_rules, map_and_rules
from deadground.cli.terminal import columns, printable, progress_line
from deadground.errors import located
from deadground.formats.native import dgmap
from deadground.rules.context import RulesContext
from deadground.text.lengths import format_point


def describe(parser: argparse.ArgumentParser) -> None:
    add_map(parser)
    parser.add_argument("units", metavar="UNIT", nargs="+", help="the ids of units or groups")
    parser.add_argument("--within", metavar="ID", required=True, help="the zone to put them in")
    for option, about in (("--watch", "to see as much of as they can"), ("--hidden-from", "to hide from")):
        about = f"a unit, group, zone or road {about}; give it again for more"
        parser.add_argument(option, metavar="ID", action="append", default=[], help=about)
    add_output_map(parser, "OUT")
    add_rules(parser)


def run(arguments: argparse.Namespace) -> int:
    game, rules = map_and_rules(arguments)
    with located(arguments.map), progress_line("Siting") as progress:
        context = RulesContext(game, rules)
        question = siting_question(
            context, arguments.units, arguments.within, arguments.watch, arguments.hidden_from
        )
        [placing] = placings(question, 1, progress)
    dgmap.save(game.replacing(placing.units), arguments.output)
    print(f"Wrote {arguments.output}\n{printable(placing.in_words)}.")
    rows = [(unit.label, format_point(unit.at), f"facing {unit.facing:g}°") for unit in placing.units]
    print(columns(rows, "  "))
    return 0
