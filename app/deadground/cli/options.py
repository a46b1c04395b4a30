"""Arguments that several commands share."""

import argparse

from deadground.rules.rulesets import rule_set_ids


def add_map(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("map", metavar="MAP", help="a .dgmap file")


def add_rules(parser: argparse.ArgumentParser) -> None:
    choices = ", ".join(rule_set_ids())
    parser.add_argument("--rules", metavar="R", help=f"{choices}, or a house-rules file (default: the map's)")


def add_terrain_types(parser: argparse.ArgumentParser) -> None:
    """For a command that judges no sight."""
    parser.add_argument("--rules", metavar="FILE", help="a house-rules file with the map's terrain types")


def add_seed(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", metavar="N", type=int, default=0, help="the same seed gives the same map")


def add_kit(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--kit", metavar="FILE", help="a .dgkit file, or 6mm, 15mm or 28mm (default: the map's)"
    )


def add_turn(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--turn", metavar="N", type=int, help="the map as it is on that turn (default: 0)")
