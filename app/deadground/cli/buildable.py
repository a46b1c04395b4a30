"""`deadground buildable`: reduce a real place to a table that can be built."""

import argparse

from deadground.analysis.layout.buildable import USUAL_MOST, buildable
from deadground.cli.options import add_kit, add_map, add_output_map, add_rules, map_and_rules
from deadground.cli.terminal import progress_line
from deadground.errors import located
from deadground.formats.native import dgmap
from deadground.formats.native.kits import kit_for


def describe(parser: argparse.ArgumentParser) -> None:
    add_map(parser)
    add_output_map(parser, "OUT")
    add_kit(parser)
    parser.add_argument(
        "--pieces", metavar="N", type=int, default=USUAL_MOST, help="the most to keep (default: %(default)s)"
    )
    add_rules(parser)


def run(arguments: argparse.Namespace) -> int:
    board, rules = map_and_rules(arguments)
    kit = kit_for(board, arguments.kit)
    with located(arguments.map), progress_line(f"Reducing {arguments.map}") as progress:
        reduced = buildable(board, kit, arguments.pieces, rules, progress)
    dgmap.save(reduced.board, arguments.output)
    print(f"Wrote {arguments.output}\n{reduced.summary}")
    return 0
