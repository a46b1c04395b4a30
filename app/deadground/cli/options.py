"""Arguments that several commands share."""

import argparse

from deadground.rules.rulesets import rule_set_ids


def add_map(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("map", metavar="MAP", help="a .dgmap file")


def add_rules(parser: argparse.ArgumentParser) -> None:
    choices = ", ".join(rule_set_ids())
    parser.add_argument("--rules", metavar="R", help=f"{choices}, or a house-rules file (default: the map's)")
