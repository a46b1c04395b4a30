"""Who sees whom, as a file for a spreadsheet."""

import csv
import io
from collections.abc import Iterable, Sequence

from deadground.analysis.checks.compare import ChangedPair
from deadground.analysis.matrix import Pair
from deadground.formats.files import PathLike, write_bytes
from deadground.text.lengths import Scale

_ENDS = ("observer", "target", "observer_name", "target_name", "observer_side", "target_side")
_RESULT = ("seen", "heard", "cover", "reason")
_ODDS = ("spot_chance", "spot_needs")
_FORMULA_MARKS = ("=", "+", "-", "@")


def matrix_csv(pairs: Iterable[Pair], scale: Scale) -> str:
    """`distance` is in ground metres. What the rules do not report is left blank.

    The odds have columns only under a spotting table.
    """
    pairs = list(pairs)
    odds = _ODDS if pairs and pairs[0].verdict.spot_chance is not None else ()
    heading = (*_ENDS, *_RESULT, "distance", f"table_{scale.table_unit}", "bearing", *odds)
    per_unit = scale.metres_per(scale.table_unit)

    def row(pair: Pair) -> tuple[object, ...]:
        distance = pair.verdict.distance
        bearing = pair.verdict.bearing
        return (
            *_ends(pair),
            *_result(pair),
            round(distance, 1),
            round(distance / per_unit, 1),
            round(bearing) % 360,
            *(getattr(pair.verdict, name) for name in odds),
        )

    return _text(heading, map(row, pairs))


def changes_csv(changes: Iterable[ChangedPair]) -> str:
    heading = (*_ENDS, *(f"{name}_{when}" for when in ("before", "after") for name in _RESULT))
    return _text(heading, ((*_ends(before), *_result(before), *_result(after)) for before, after in changes))


def encoded(text: str) -> bytes:
    """With a byte-order mark, without which Excel misreads accented names."""
    return text.encode("utf-8" if text.isascii() else "utf-8-sig", errors="backslashreplace")


def save_csv(text: str, path: PathLike) -> None:
    write_bytes(path, encoded(text))


def _ends(pair: Pair) -> tuple[str, ...]:
    observer, target, _ = pair
    return observer.id, target.id, observer.label, target.label, observer.side, target.side


def _result(pair: Pair) -> tuple[object, ...]:
    verdict = pair.verdict
    return (verdict.seen, verdict.heard, verdict.cover if verdict.seen else None, verdict.reason)


def _text(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows([heading, *([_cell(value) for value in row] for row in rows)])
    return text.getvalue()


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, str) and (value.lstrip().startswith(_FORMULA_MARKS) or value[:1] in ("\t", "\r")):
        return f"'{value}"
    return value
