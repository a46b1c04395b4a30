"""`deadground matrix`: who sees whom, or what changes under other rules or conditions."""

import argparse
import json
import sys
from contextlib import suppress
from typing import Any

from deadground.analysis.checks.compare import Comparison, changed_words, compare
from deadground.analysis.matrix import Pair, who_sees_whom
from deadground.analysis.sampling.survey import Survey
from deadground.cli.options import add_map, add_rules, add_turn, map_and_rules
from deadground.cli.terminal import columns, progress_line
from deadground.errors import MapError, located
from deadground.formats.matrix_csv import changes_csv, encoded, matrix_csv
from deadground.formats.native.house_rules import named_rules
from deadground.model.board import Board
from deadground.model.scenario.checks import some_conditions
from deadground.model.turns.timeline import at_turn
from deadground.rules.rulesets import Rules
from deadground.rules.verdict import yes_or_no
from deadground.text.lengths import Scale
from deadground.text.words import percent


def describe(parser: argparse.ArgumentParser) -> None:
    add_map(parser)
    add_rules(parser)
    add_turn(parser)
    parser.add_argument(
        "--compare",
        metavar="CHANGE",
        action="append",
        help="list what changes under other rules, or a condition such as weather=fog; may be repeated",
    )
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="print a list of verdicts as JSON")
    form.add_argument("--csv", action="store_true", help="print a table for a spreadsheet")


def run(arguments: argparse.Namespace) -> int:
    board, rules = map_and_rules(arguments)
    with located(arguments.map):
        board = at_turn(board, arguments.turn or 0)
    survey = Survey(board, rules)
    with located("--compare"):
        other = survey.under(*_changes(arguments.compare)) if arguments.compare else None
    with located(arguments.map), progress_line(f"Judging {arguments.map}") as progress:
        if other:
            found: Comparison | list[Pair] = compare(survey, other, progress, explain=arguments.json)
        else:
            found = who_sees_whom(survey.context, progress, explain=arguments.json)
    if isinstance(found, Comparison):
        if arguments.csv:
            _write_csv(changes_csv(found.pairs))
        else:
            print(json.dumps(found.to_dict(), indent=2) if arguments.json else _changes_text(board, found))
    elif arguments.csv:
        _write_csv(matrix_csv(found, board.scale))
    elif arguments.json:
        print("[" + ",".join(f"\n  {json.dumps(pair.to_dict())}" for pair in found) + "\n]")
    else:
        print(_pairs_text(survey.context.scale, found))
    return 0


def _changes(typed: list[str]) -> tuple[dict[str, Any], Rules]:
    conditions: dict[str, Any] = {}
    rules: Rules = None
    for change in typed:
        name, is_condition, value = change.partition("=")
        if is_condition:
            conditions[name] = value
            with suppress(ValueError):
                if name.strip() not in ("time", "sunrise", "sunset"):
                    conditions[name] = json.loads(value.lower())
        elif rules is None:
            rules = named_rules(change)
        else:
            raise MapError("takes one rule set; give the other with --rules")
    return some_conditions(conditions), rules


def _write_csv(text: str) -> None:
    # As bytes, or a console's own encoding and line ends would spoil the file.
    sys.stdout.flush()
    sys.stdout.buffer.write(encoded(text))
    sys.stdout.buffer.flush()


def _pairs_text(scale: Scale, pairs: list[Pair]) -> str:
    if not pairs:
        return "There are no units of opposing sides."
    rows = [
        (
            observer.label,
            target.label,
            yes_or_no(verdict),
            {True: "yes", False: "no", None: "-"}[verdict.heard],
            (verdict.seen and verdict.cover) or "-",
            scale.for_play(verdict.distance),
        )
        for observer, target, verdict in pairs
    ]
    seen = sum(pair.verdict.seen for pair in pairs)
    table = columns([("Observer", "Target", "Seen", "Heard", "Cover", "Range"), *rows])
    return f"{table}\n\nSeen: {seen:,} of {len(pairs):,} pairs."


def _changes_text(board: Board, found: Comparison) -> str:
    pairs = [
        (before.observer.label, before.target.label, *map(changed_words, (before, after)))
        for before, after in found.pairs
    ]
    ground = [
        (board.side(one.side).name, *map(percent, (one.before, one.after, one.lost, one.gained)))
        for one in found.ground
    ]
    parts = [
        f"Pairs that change: {len(pairs):,} of {found.pair_count:,}.",
        pairs and columns([("Observer", "Target", found.before, found.after), *pairs]),
        ground and columns([("Table seen by", found.before, found.after, "Lost", "Gained"), *ground]),
    ]
    return "\n\n".join(part for part in parts if part)
