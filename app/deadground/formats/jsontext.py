"""JSON with errors that a person can act on."""

import json
import math
import re
from collections import Counter
from collections.abc import Mapping
from typing import Any

from deadground.checkpoints import checkpoint, with_checkpoints
from deadground.errors import MapError
from deadground.limits import MAX_NESTING
from deadground.text.words import quoted

TOO_DEEP = f"is nested too deeply (the limit is {MAX_NESTING} levels)"
# Text pasted from a web page or a word processor is indented with spaces that JSON does not know.
_ODD_SPACES = "\u00a0\u2002\u2003\u2009\u200b\u202f\u3000\ufeff"
_TEXT_OR_ODD_SPACE = re.compile(rf'("(?:[^"\\]++|\\.)*+"?)|[{_ODD_SPACES}]')
_TEXT_OR_NEEDLESS = re.compile(r'("(?:[^"\\]++|\\.)*+")|\.0(?!\d)|-(?=0\.0(?!\d))')
_ENCODER = json.JSONEncoder(ensure_ascii=False, allow_nan=False)


def parse_json(text: str) -> Any:
    if any(space in text for space in _ODD_SPACES):
        text = _TEXT_OR_ODD_SPACE.sub(lambda found: found[1] or " ", text)
    if not text.strip():
        raise MapError("is empty")
    try:
        return json.loads(text, object_pairs_hook=_without_repeated_keys)
    except json.JSONDecodeError as error:
        raise MapError(f"line {error.lineno}, column {error.colno}: {_syntax_cause(error)}") from None
    except RecursionError:
        raise MapError(TOO_DEEP) from None
    except MapError:
        raise
    except ValueError:
        raise MapError("holds a number with too many digits") from None


def _syntax_cause(error: json.JSONDecodeError) -> str:
    before = error.doc[: error.pos].rstrip()
    after = error.doc[error.pos :].strip()
    if error.msg == "Extra data":
        return "there is text after the end"
    if after.startswith(("//", "/*", "#")):
        return "not valid JSON: remove the comment"
    if not before:
        return f"not valid JSON: it must begin with {{, not {quoted(after[:10])}"
    if not after or error.msg.startswith("Unterminated") or not set(after) & set("]}"):
        return "the file is cut short"
    if error.msg.startswith("Invalid control") and error.doc[error.pos] in "\r\n":
        return 'not valid JSON: the closing quote (") is missing'
    if (before.endswith(",") and after[0] in "]}") or "trailing comma" in error.msg:
        return "not valid JSON: remove the comma before the closing bracket"
    if after[0] in "“”'":
        return 'not valid JSON: use straight double quotes (")'
    return f"not valid JSON: {error.msg[0].lower()}{error.msg[1:].removesuffix(' at')}"


def _without_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        owner = f" in {quoted(fields['id'])}" if "id" in fields else ""
        raise MapError(f"the field {quoted(key)} is given twice{owner}")
    return fields


def require_plain(value: object, place: str = "", depth: int = 0) -> None:
    """Refuse what could not be saved again, wherever it lies: deep nesting, NaN and infinity."""
    if depth > MAX_NESTING:
        raise MapError(f"{place[:60]}: {TOO_DEEP}")
    if isinstance(value, dict):
        checkpoint()
        for key, inner in value.items():
            if not isinstance(inner, str):
                require_plain(inner, f"{place}.{key}" if place else key, depth + 1)
    elif isinstance(value, list | tuple) and not _is_finite_ring(value):
        for index, inner in enumerate(value):
            require_plain(inner, f"{place}[{index}]", depth + 1)
    elif isinstance(value, float) and not math.isfinite(value):
        raise MapError(f"{place[:200]}: expected a finite number, not {quoted(value)}")


def _is_finite_ring(value: Any) -> bool:
    """Whether it is a list of finite points. This is a fast path for most of a map."""
    try:
        return math.isfinite(sum(map(sum, value)))
    except (TypeError, OverflowError):
        return False


def one_line(value: object) -> str:
    """JSON on one line, with whole numbers written without a decimal point."""
    return _TEXT_OR_NEEDLESS.sub(lambda found: found[1] or "", _ENCODER.encode(value))


def in_lines(fields: Mapping[str, object]) -> str:
    """A JSON file that diffs well: a line for each field, and for each object in a field's list."""
    lines = (f"  {one_line(name)}: {_value_text(value)}" for name, value in fields.items())
    return "{\n" + ",\n".join(lines) + "\n}\n"


def _value_text(value: object) -> str:
    if isinstance(value, list | tuple) and value and all(isinstance(entry, dict) for entry in value):
        return "[\n" + ",\n".join(f"    {one_line(entry)}" for entry in with_checkpoints(value)) + "\n  ]"
    return one_line(value)
