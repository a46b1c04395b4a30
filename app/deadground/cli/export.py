"""`deadground export`: write a map for another tool."""

import argparse

from deadground.cli.options import add_terrain_types
from deadground.formats.exchange import EXPORTERS, export_file
from deadground.formats.native.house_rules import load_under, named_rules


def describe(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("map", metavar="MAP", help="the map to export")
    formats = "; ".join(exporter.file_filter for exporter in EXPORTERS)
    parser.add_argument("-o", "--output", metavar="OUT", required=True, help=f"by its ending: {formats}")
    add_terrain_types(parser)


def run(arguments: argparse.Namespace) -> int:
    board = load_under(arguments.map, named_rules(arguments.rules))

    def picture(width: int, height: int) -> bytes:
        # Only Universal VTT needs Qt, which is slow to load.
        from deadground.render.snapshot import terrain_png

        return terrain_png(board, width, height)

    summary = export_file(board, arguments.output, picture)
    print(f"Wrote {arguments.output}\n{summary.text()}".rstrip())
    return 0
