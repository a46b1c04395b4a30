"""`deadground export`: write a map for another tool."""

import argparse

from deadground.cli.options import add_terrain_types, add_turn, map_and_rules
from deadground.errors import located
from deadground.formats.exchange import EXPORTERS, export_file
from deadground.model.turns.timeline import at_turn


def describe(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("map", metavar="MAP", help="the map to export")
    formats = "; ".join(exporter.file_filter for exporter in EXPORTERS)
    parser.add_argument("-o", "--output", metavar="OUT", required=True, help=f"by its ending: {formats}")
    add_turn(parser, "the whole game, or turn 0 if the format has no turns")
    add_terrain_types(parser)


def run(arguments: argparse.Namespace) -> int:
    board, _ = map_and_rules(arguments)
    with located(arguments.map):
        shown = at_turn(board, arguments.turn or 0)

    def picture(width: int, height: int) -> bytes:
        # Only Universal VTT needs Qt, which is slow to load.
        from deadground.render.export.snapshot import terrain_png

        return terrain_png(shown, width, height)

    summary = export_file(board, arguments.output, picture, arguments.turn)
    print(f"Wrote {arguments.output}\n{summary.text()}".rstrip())
    return 0
