"""`deadground orders`: the sides' written orders, played as the next turn."""

import argparse
import random

from deadground.analysis.orders.clauses import Order
from deadground.analysis.orders.reading import read_orders, side_called
from deadground.analysis.orders.resolving import resolved, with_last_turn_rolled
from deadground.cli.options import add_map, add_output_map, add_rules, map_under_rules
from deadground.cli.terminal import printable
from deadground.errors import MapError, located
from deadground.formats.file_names import expand_wildcards
from deadground.formats.files import read_text
from deadground.formats.native import dgmap
from deadground.limits import MAX_ORDER_BYTES
from deadground.model.board import Board
from deadground.model.turns.schedule import with_message


def describe(parser: argparse.ArgumentParser) -> None:
    add_map(parser)
    add = parser.add_argument
    add("files", metavar="FILE", nargs="+", help="one side's orders, as text")
    add_output_map(parser, "OUT")
    add(
        "--tell",
        nargs=2,
        action="append",
        default=[],
        metavar=("SIDE", "TEXT"),
        help="a private word for a side",
    )
    add(
        "--seed",
        metavar="N",
        type=int,
        help="the same seed gives the same spotting dice (default: fresh dice)",
    )
    add_rules(parser)


def run(arguments: argparse.Namespace) -> int:
    game = map_under_rules(arguments)
    orders = _orders_in(game, expand_wildcards(arguments.files))
    with located(arguments.map):
        game, notes = resolved(game, orders)
    turn = len(game.turns)
    with located("--tell"):
        for side, text in arguments.tell:
            game = with_message(game, turn, side_called(game, side), text)
    game = with_last_turn_rolled(game, random.Random(arguments.seed))
    dgmap.save(game, arguments.output)
    for line in (*notes, f"Wrote {arguments.output}, with turn {turn}"):
        print(printable(line))
    return 0


def _orders_in(game: Board, files: list[str]) -> list[Order]:
    """Raises every fault of every file at once."""
    orders = []
    faults = []
    file_of: dict[str, str] = {}
    for file in files:
        with located(file):
            read = read_orders(game, read_text(file, MAX_ORDER_BYTES))
        orders += read.orders
        faults += [f"{file}: {fault}" for fault in read.faults]
        if read.side in file_of:
            faults.append(f"{file}: is from the same side as {file_of[read.side]}; give each side one file")
        elif read.side is not None:
            file_of[read.side] = file
    if faults:
        raise MapError("\n".join(map(printable, faults)))
    return orders
