"""Arguments that several commands share."""

import argparse
from dataclasses import replace

from deadground.formats.native.house_rules import load_under, named_rules
from deadground.model.board import Board
from deadground.rules.rulesets import HouseRules, adopting, layered, rule_set_ids


def add_map(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("map", metavar="MAP", help="a .dgmap file")


def add_output_map(parser: argparse.ArgumentParser, metavar: str) -> None:
    parser.add_argument("-o", "--output", metavar=metavar, required=True, help="the map to write")


def add_rules(parser: argparse.ArgumentParser) -> None:
    choices = ", ".join(rule_set_ids())
    parser.add_argument("--rules", metavar="R", help=f"{choices}, or a house-rules file (default: the map's)")


def map_under_rules(arguments: argparse.Namespace) -> Board:
    """The map with `--rules` made its own. As in `look`, a file's house rules go on top of the map's."""
    rules = named_rules(arguments.rules)
    board = load_under(arguments.map, rules)
    if isinstance(rules, HouseRules):
        rules = replace(rules, overrides=layered(board.house_rules, rules.overrides))
    return adopting(board, rules)


def add_terrain_types(parser: argparse.ArgumentParser) -> None:
    """For a command that judges no sight."""
    parser.add_argument("--rules", metavar="FILE", help="a house-rules file with the map's terrain types")


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", metavar="N", type=int, default=0, help="the same seed gives the same map")


def add_kit(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--kit", metavar="FILE", help="a .dgkit file, or 6mm, 15mm or 28mm (default: the map's)"
    )


def add_turn(parser: argparse.ArgumentParser, default: str = "0") -> None:
    about = f"the map as it is on that turn (default: {default})"
    parser.add_argument("--turn", metavar="N", type=int, help=about)
