"""`deadground check`: findings and fairness for one map or several."""

import argparse
import json
import sys
from pathlib import Path
from typing import Any

from deadground.analysis.checks.fairness import fairness_rows
from deadground.analysis.checks.report_data import report_data
from deadground.analysis.checks.scenario import CheckResult, check
from deadground.analysis.progress import stages
from deadground.analysis.sampling.survey import Survey
from deadground.cli import BAD_INPUT
from deadground.cli.options import add_rules, add_turn
from deadground.cli.terminal import columns, printable, progress_line, warn
from deadground.errors import MapError, located
from deadground.formats.file_names import expand_wildcards
from deadground.formats.native.house_rules import load_under, named_rules
from deadground.text.words import percent

FOUND_AN_ERROR = 1


def describe(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("maps", metavar="MAP", nargs="+", help="a .dgmap file")
    add_rules(parser)
    add_turn(parser)
    parser.add_argument("--json", action="store_true", help="print the findings and fairness as JSON")
    parser.add_argument("--report", metavar="OUT.pdf", help="also write a report with heat maps")


def run(arguments: argparse.Namespace) -> int:
    rules = named_rules(arguments.rules)
    if arguments.report is not None and Path(arguments.report).suffix.lower() != ".pdf":
        raise MapError(f"{arguments.report}: a report is a PDF; end its name with .pdf")
    results: dict[str, CheckResult | MapError] = {}
    for path in dict.fromkeys(expand_wildcards(arguments.maps)):
        try:
            board = load_under(path, rules)
            with progress_line(f"Checking {path}") as progress, located(path):
                results[path] = checked = check(Survey(board, rules, arguments.turn or 0), progress)
        except MapError as error:
            results[path] = error
            print(f"deadground: {error}", file=sys.stderr)
        else:
            if not arguments.json:
                print(_text(path, checked), flush=True)
    good = {path: result for path, result in results.items() if isinstance(result, CheckResult)}
    all_read = len(good) == len(results)
    if len(good) > 1 and not arguments.json:
        print(_comparison(good))
    if arguments.json and (all_read or len(results) > 1):
        print(json.dumps(_document(results), indent=2))
    if arguments.report and all_read:
        _write_report(good, arguments.report)
        print(f"Wrote {arguments.report}", file=sys.stderr if arguments.json else sys.stdout)
    elif arguments.report:
        print(f"deadground: {arguments.report}: not written, as a map could not be read", file=sys.stderr)
    if not all_read:
        return BAD_INPUT
    return 0 if all(checked.passes for checked in good.values()) else FOUND_AN_ERROR


def _text(path: str, checked: CheckResult) -> str:
    parts = [printable(f"{path}: {checked.summary}")]
    if checked.findings:
        parts.append(columns([(one.severity, one.code, one.message) for one in checked.findings], "  "))
    if answers := checked.attack.rows:
        parts.append("\n" + columns([(one.question, one.words) for one in answers], "  "))
    elif checked.attack.lacks:
        parts.append(printable(f"  {checked.attack.lacks}"))
    if checked.fairness.sides:
        parts.append("\n" + columns(fairness_rows(checked.survey, checked.fairness), "  "))
        parts.append(printable(f"  Judged for: {checked.survey.stand_in_words}") + "\n")
    return "\n".join(parts)


def _comparison(results: dict[str, CheckResult]) -> str:
    """A row for each map, with its worst figure of each kind."""
    rows = [("Map", "Sides differ by", "Zone hidden", "Longest lane", "Objective cover", "Findings")]
    for path, checked in results.items():
        fair = checked.fairness
        lane = fair.longest_lane
        is_contested = len(fair.sides) > 1
        rows.append(
            (
                path,
                f"{max(one.spread for one in fair.measures):.0f} points" if is_contested else "-",
                percent(1 - max(share for _, share in fair.exposed)) if is_contested else "-",
                checked.survey.board.scale.roughly(lane.length) if lane else "-",
                percent(min(share for _, share in fair.sheltered)) if fair.sheltered else "-",
                checked.summary,
            )
        )
    return columns(rows)


def _document(results: dict[str, CheckResult | MapError]) -> dict[str, Any]:
    """The JSON output, which has the same shape for any number of maps."""
    findings = []
    maps = []
    for path, result in results.items():
        if isinstance(result, MapError):
            maps.append({"map": path, "passes": False, "error": str(result)})
            continue
        findings += [finding.to_dict() | {"map": path} for finding in result.findings]
        maps.append(
            {
                "map": path,
                "passes": result.passes,
                "rules": result.survey.context.rules.id,
                "dismissed": [finding.to_dict() for finding in result.dismissed],
                "fairness": result.fairness.to_dict(),
                "attack": [one.data | {"text": f"{one.question}: {one.words}"} for one in result.attack.rows],
            }
        )
    return {"findings": findings, "maps": maps}


def _write_report(results: dict[str, CheckResult], out: str) -> None:
    # Only the report needs Qt, which is slow to load.
    from deadground.render.export.sheets.report import write_report

    with progress_line(f"Writing {out}") as progress:
        reports = [
            report_data(results[path], Path(path).stem, stage)
            for path, stage in stages(list(results), progress)
        ]
        warning = write_report(reports, out)
    warn(out, warning)
