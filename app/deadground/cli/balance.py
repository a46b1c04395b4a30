"""`deadground balance`: move terrain until the map is fair."""

import argparse

from deadground.analysis.checks.fairness import change_rows
from deadground.analysis.layout.balance import balance
from deadground.analysis.sampling.survey import Survey
from deadground.cli.options import add_limits, add_map, add_output_map, add_rules, add_seed, with_limits
from deadground.cli.terminal import columns, printable, progress_line
from deadground.errors import located
from deadground.formats.native import dgmap
from deadground.formats.native.house_rules import load_under, named_rules

STILL_UNBALANCED = 1


def describe(parser: argparse.ArgumentParser) -> None:
    add_map(parser)
    add_output_map(parser, "OUT")
    add_seed(parser)
    add_rules(parser)
    add_limits(parser, "the map's")


def run(arguments: argparse.Namespace) -> int:
    rules = named_rules(arguments.rules)
    board = with_limits(load_under(arguments.map, rules), arguments)
    with located(arguments.map), progress_line(f"Balancing {arguments.map}") as progress:
        found = balance(Survey(board, rules), arguments.seed, progress)
    dgmap.save(found.board, arguments.output)
    print(f"Wrote {arguments.output}\n{printable(found.summary)}")
    for move in found.moves:
        print(f"  {printable(move.words(board))}")
    print("\n" + columns(change_rows(board, found.before.fairness, found.after.fairness), "  "))
    return 0 if found.is_done else STILL_UNBALANCED
