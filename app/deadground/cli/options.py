"""Arguments that several commands share."""

import argparse
from dataclasses import replace

from deadground.errors import MapError, located
from deadground.formats.native.house_rules import load_under, named_rules
from deadground.model.board import Board
from deadground.rules.rulesets import HouseRules, Rules, adopting, layered, rule_set_ids
from deadground.text.numbers import read_number


def add_map(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("map", metavar="MAP", help="a .dgmap file")


def add_output_map(parser: argparse.ArgumentParser, metavar: str) -> None:
    parser.add_argument("-o", "--output", metavar=metavar, required=True, help="the map to write")


def add_rules(parser: argparse.ArgumentParser) -> None:
    choices = ", ".join(rule_set_ids())
    parser.add_argument("--rules", metavar="R", help=f"{choices}, or a house-rules file (default: the map's)")


def map_and_rules(arguments: argparse.Namespace) -> tuple[Board, Rules]:
    rules = named_rules(arguments.rules)
    return load_under(arguments.map, rules), rules


def map_under_rules(arguments: argparse.Namespace) -> Board:
    """The map with `--rules` made its own. As in `look`, a file's house rules go on top of the map's."""
    board, rules = map_and_rules(arguments)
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


def add_limits(parser: argparse.ArgumentParser, default: str) -> None:
    group = parser.add_argument_group(f"limits, which the map keeps (default: {default})")
    group.add_argument("--longest-lane", metavar="LENGTH", help='between the zones, such as "48 in"')
    group.add_argument("--hidden", metavar="PERCENT", help="the least share of each zone that is hidden")
    group.add_argument("--objective-cover", metavar="PERCENT", help="the least share of each that has cover")
    group.add_argument(
        "--widest-base", metavar="LENGTH", help='it must reach every objective, such as "100 mm"'
    )


def with_limits(board: Board, arguments: argparse.Namespace) -> Board:
    """A bare length is on the table. "none" takes a limit away."""
    checks = board.checks
    for name in ("longest_lane", "hidden", "objective_cover", "widest_base"):
        if (text := getattr(arguments, name)) is None:
            continue
        with located(f"--{name.replace('_', '-')}"):
            if text.strip().casefold() == "none":
                value = None
            elif name in ("longest_lane", "widest_base"):
                if (value := board.scale.read(text, board.scale.table_unit)) <= 0:
                    raise MapError('must be more than 0, or "none"')
            elif not 0 <= (value := read_number(text.rstrip("% "))) <= 100:
                raise MapError("must be a percentage, from 0 to 100")
            checks = checks.hiding(value) if name == "hidden" else checks.checked(**{name: value})
    return board.replace(checks=checks)


def add_turn(parser: argparse.ArgumentParser, default: str = "0") -> None:
    about = f"the map as it is on that turn (default: {default})"
    parser.add_argument("--turn", metavar="N", type=int, help=about)
