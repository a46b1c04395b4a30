"""`deadground look`: one verdict."""

import argparse
import json
import re

from deadground.api import look
from deadground.cli.options import add_map, add_rules, add_turn, map_and_rules
from deadground.errors import located
from deadground.model.turns.timeline import at_turn
from deadground.rules.context import RulesContext
from deadground.rules.verdict import headline


def describe(parser: argparse.ArgumentParser) -> None:
    add_map(parser)
    parser.add_argument("observer", metavar="OBSERVER", help="the id of the unit that looks and listens")
    parser.add_argument("target", metavar="TARGET", help="a unit's id, a cell such as F7, or X,Y in metres")
    add_rules(parser)
    add_turn(parser)
    parser.add_argument("--target-type", default="infantry", metavar="T", help="what a point is judged as")
    parser.add_argument("--json", action="store_true", help="print the verdict as JSON")
    # Without this, argparse takes a point such as -50,20 for an option.
    parser._negative_number_matcher = re.compile(r"-\.?\d")


def run(arguments: argparse.Namespace) -> int:
    board, rules = map_and_rules(arguments)
    with located(arguments.map):
        board = at_turn(board, arguments.turn or 0)
        verdict = look(board, arguments.observer, arguments.target, arguments.rules, arguments.target_type)
    if arguments.json:
        print(json.dumps(verdict.to_dict(), indent=2))
    else:
        distance = RulesContext(board, rules).scale.for_play(verdict.distance)
        bearing = round(verdict.bearing) % 360
        print(f"{headline(verdict)}. {distance}, bearing {bearing}°.")
        print(*(f"  {step}" for step in verdict.steps), sep="\n")
    return 0
