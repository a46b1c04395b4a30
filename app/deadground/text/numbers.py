"""Parses numbers written with a decimal point or comma, and with or without grouped thousands."""

import re

from deadground.errors import MapError
from deadground.text.words import quoted

# Thousands separators that cannot be taken for a decimal mark: 1 500, 1,500.5 or 1.500,5.
_GROUPED = r"[1-9][0-9]{0,2}(?:(?:\s[0-9]{3})+(?:[.,][0-9]+)?|(?:,[0-9]{3})+\.[0-9]+|(?:\.[0-9]{3})+,[0-9]+)"
NUMBER = rf"{_GROUPED}(?![0-9])|[0-9]+[.,]?[0-9]*|[.,][0-9]+"
_AMBIGUOUS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_WHOLE = re.compile(r"[+-]?(\d*(e[-+]?\d+)?|\d{1,3}([.,'’\s]\d{3})+)", re.IGNORECASE)
LONGEST = 60


def read_number(text: str, decimal: str = ".") -> float:
    """A typed number. `decimal` is as for `with_decimal_point`."""
    text = text.strip().replace("−", "-")
    if len(text) > LONGEST or not re.fullmatch(rf"[+-]?(?:{NUMBER})", text):
        raise MapError(f"{quoted(text)} is not a number")
    return float(with_decimal_point(text, decimal))


def with_decimal_point(digits: str, decimal: str, grouping: str = "") -> str:
    """The number as Python writes it. In one like 1,500 the mark must be among `decimal` or `grouping`."""
    mark = decimal_mark(digits)
    if _AMBIGUOUS.fullmatch(digits) and digits[-4] not in grouping:
        mark = digits[-4]
        if mark not in decimal:
            small = digits.replace(",", ".") if decimal else digits + "0"
            raise MapError(
                f"{quoted(digits)} could be {digits.replace(mark, '')} or {small}; type one of those"
            )
    whole, _, fraction = digits.partition(mark) if mark else (digits, "", "")
    if not _WHOLE.fullmatch(whole):
        raise MapError(f"{quoted(digits)} is not a number")
    number = re.sub(r"[.,'’\s]", "", whole) + (f".{fraction}" if fraction else "")
    return f"{float(number):f}" if re.fullmatch(r"[\d.]+[eE][-+]?\d+", number) else number


def decimal_mark(digits: str) -> str:
    """The mark that can only be a decimal one here, if there is one."""
    marks = re.findall("[.,]", digits)
    is_clear = marks and marks.count(marks[-1]) == 1 and not _AMBIGUOUS.fullmatch(digits)
    return str(marks[-1]) if is_clear else ""
