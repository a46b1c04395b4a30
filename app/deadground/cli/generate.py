"""`deadground generate`: lay out a kit as a fair table."""

import argparse

from deadground.analysis.layout.deployments import DEPLOYMENTS, SYMMETRIES
from deadground.analysis.layout.generate import DENSITIES, Brief, bare_table, generate, with_kit_limits
from deadground.cli.balance import STILL_UNBALANCED
from deadground.cli.options import add_kit, add_limits, add_output_map, add_rules, add_seed, with_limits
from deadground.cli.terminal import printable, progress_line
from deadground.errors import MapError, located
from deadground.formats.native import dgmap
from deadground.formats.native.house_rules import load_under, named_rules
from deadground.formats.native.kits import kit_for
from deadground.rules.rulesets import adopting


def describe(parser: argparse.ArgumentParser) -> None:
    usual = Brief()
    add_output_map(parser, "MAP")
    add_kit(parser)
    add_seed(parser)
    parser.add_argument("--into", metavar="MAP", help="keep this map's table, zones, terrain and units")
    parser.add_argument("--table", metavar="SIZE", help='such as "6 x 4 ft" (default: the kit\'s)')
    for name, words in (("deployment", DEPLOYMENTS), ("symmetry", SYMMETRIES), ("density", DENSITIES)):
        parser.add_argument(
            f"--{name}", choices=words, default=getattr(usual, name), help="default: %(default)s"
        )
    parser.add_argument(
        "--objectives", metavar="N", type=int, default=usual.objectives, help="default: %(default)s"
    )
    add_rules(parser)
    add_limits(parser, "the map's, or the kit's")


def run(arguments: argparse.Namespace) -> int:
    if arguments.into and arguments.table:
        raise MapError("--table: a map given with --into keeps its own table")
    rules = named_rules(arguments.rules)
    into = load_under(arguments.into, rules) if arguments.into else None
    kit = kit_for(into, arguments.kit)
    with located("--table"):
        board = into or bare_table(
            kit.checked(table=arguments.table) if arguments.table else kit, arguments.deployment
        )
    board = with_limits(with_kit_limits(adopting(board, rules), kit, arguments.deployment), arguments)
    choices = ("deployment", "symmetry", "density", "objectives", "seed")
    with progress_line(f"Laying out {arguments.output}") as progress:
        found = generate(board, kit, Brief(**{name: getattr(arguments, name) for name in choices}), progress)
    dgmap.save(found.board, arguments.output)
    print(f"Wrote {arguments.output}\n{found.summary}.")
    for remark in found.remarks:
        print(printable(remark))
    return 0 if found.is_fair and found.meets_limits and not found.broken_requirements else STILL_UNBALANCED
