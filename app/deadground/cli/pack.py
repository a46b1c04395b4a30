"""`deadground pack`: a PDF for each side, and one for the referee."""

import argparse
from pathlib import Path

from deadground.cli.options import add_kit, add_map, add_rules, map_under_rules
from deadground.cli.terminal import printable, progress_line, warn
from deadground.formats.native.kits import kit_for
from deadground.render.export.sheets.pack import write_pack
from deadground.render.export.sheets.paper import PAPERS


def describe(parser: argparse.ArgumentParser) -> None:
    add_map(parser)
    parser.add_argument("-o", "--output", metavar="FOLDER", required=True, help="it is made if need be")
    parser.add_argument("--paper", choices=PAPERS, default="a4", type=str.lower, help="default: %(default)s")
    add_kit(parser)
    add_rules(parser)


def run(arguments: argparse.Namespace) -> int:
    board = map_under_rules(arguments)
    board = board.replace(name=board.name or Path(arguments.map).stem)
    if arguments.kit:
        board = board.replace(kit=kit_for(board, arguments.kit))
    with progress_line(f"Writing {arguments.output}") as progress:
        pack = write_pack(board, Path(arguments.output), PAPERS[arguments.paper], progress)
    for path in pack.paths:
        print(printable(f"Wrote {path}"))
    warn(arguments.output, pack.warning)
    return 0
