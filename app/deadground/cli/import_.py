"""`deadground import`: make a map from another tool's file, or add the file to a map."""

import argparse
from pathlib import Path
from typing import Any

from deadground.cli.options import add_output_map, add_terrain_types
from deadground.cli.terminal import status_line
from deadground.errors import MapError
from deadground.formats.exchange import IMPORTERS, ImportOptions, import_file
from deadground.formats.exchange.options import CHOICES, flag
from deadground.formats.native import dgmap
from deadground.formats.native.house_rules import load_under, named_rules


def describe(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", metavar="FILE", help="; ".join(one.file_filter for one in IMPORTERS))
    add_output_map(parser, "MAP")
    parser.add_argument("--into", metavar="MAP", help="add to this map; it changes only if -o names it too")
    add_terrain_types(parser)
    kinds = [importer.id for importer in IMPORTERS]
    parser.add_argument("--as", dest="kind", choices=kinds, help="what the file is, if the guess is wrong")
    group = parser.add_argument_group("options that ordinary files do not need")
    for name, choice in CHOICES.items():
        takers = [importer.id for importer in IMPORTERS if name in importer.options]
        help_text = choice.help if takers == kinds else f"{choice.help} [{', '.join(takers)}]"
        if choice.type is bool:
            group.add_argument(flag(name), action="store_const", const=True, help=help_text)
            continue
        count = len(choice.values) if len(choice.values) > 1 else None
        metavar = choice.values if count else choice.values[0]
        group.add_argument(flag(name), type=choice.type, nargs=count, metavar=metavar, help=help_text)


def run(arguments: argparse.Namespace) -> int:
    if Path(arguments.output).resolve() == Path(arguments.file).resolve():
        raise MapError(f"{arguments.output}: is the file being imported; give the map another name")
    values: dict[str, Any] = {name: getattr(arguments, name) for name in CHOICES}
    values |= {name: tuple(value) for name, value in values.items() if isinstance(value, list)}
    options = ImportOptions(**values)
    into = load_under(arguments.into, named_rules(arguments.rules)) if arguments.into else None
    with status_line() as progress:
        imported = import_file(arguments.file, into, options, progress, kind=arguments.kind)
    dgmap.save(imported.board, arguments.output)
    print(f"Wrote {arguments.output}")
    print(imported.summary.text())
    return 0
