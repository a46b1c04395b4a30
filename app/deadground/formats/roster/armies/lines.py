"""One line of an army list in plain text: how deep it stands, what it names and what it costs."""

import re
from dataclasses import dataclass, field

from deadground.formats.exchange.summary import plain_line

# Such as 95, 12.5, 2,000, 1.240 or 2 000.
NUMBER = r"(?:\d{1,3}(?:[,.'’ ]\d{3})(?!\d)|\d{1,6}(?:[.,]\d{1,2})?)"
POINTS = r"(?:pts?|points?|punkte?|pkt|puntos|punti)\b\.?"
_LONGEST = 500

_MARKUP = re.compile(r"\*\*|__|`|\[/?(?:b|i|u|size|colou?r|code)\b[^\]]*\]|</?\w+>|[\u200b\ufeff]")
_BULLET = re.compile(r"(?:[•◦▪●○·‣]\s*|(?:[-–*>]|\.+)\s+)*")
_SIGNATURE = re.compile(r"\W*((created|exported|generated) (with|by)|app:|https?:)", re.IGNORECASE)
_HEADING = re.compile(r"[#+=─]|--")
_WORDED = tuple(
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"[(\[](?:[^()\[\]]*?[,/|] ?)??(?P<cost>[+-]?{NUMBER}) ?{POINTS}(?: ?[,/|][^()\[\]]*)?[)\]]",
        rf"[-–—|:,=] ?(?P<cost>{NUMBER}) ?{POINTS} ?(?=$|[|:])",
        rf" (?P<cost>{NUMBER}) ?{POINTS}$",
    )
)
_BARE = (
    re.compile(rf"[(\[] ?(?P<cost>{NUMBER}) ?[)\]]\*{{0,3}}$"),
    re.compile(rf" [-–] (?P<cost>{NUMBER})$"),
    re.compile(rf"^(?P<cost>{NUMBER}) [-–] "),
)
# The tournament style's number for a character, and One Page Rules' quality and defence.
_NOT_NAME = re.compile(r"^char\d+ ?: ?| Q\d\+ D\d\+.*", re.IGNORECASE)


@dataclass
class Line:
    """`rest` is what follows the name and cost, which is usually equipment."""

    text: str
    depth: int
    is_bulleted: bool
    follows_gap: bool
    name: str
    rest: str = ""
    cost: float | None = None
    # Its cost is only a number, with no word for points.
    is_bare: bool = False
    details: list["Line"] = field(default_factory=list)

    @property
    def is_marked(self) -> bool:
        """Whether signs before it make it a heading."""
        return bool(_HEADING.match(self.text))


def number_in(text: str) -> float:
    return float(re.sub(r"[,.'’ ](?=\d{3})", "", text).replace(",", "."))


def lines_in(text: str) -> list[Line]:
    """The lines that have words. Bare numbers are costs only in a list that mostly gives costs so."""
    rows = [_MARKUP.sub("", row[:_LONGEST]).expandtabs(4) for row in text.splitlines()]
    worded = _lines(rows, _WORDED)
    priced = sum(line.cost is not None and not line.is_marked for line in worded)
    for pattern in _BARE:
        lines = _lines(rows, (*_WORDED, pattern))
        if sum(line.is_bare for line in lines) >= max(priced, 2):
            return lines
    return worded


def _lines(rows: list[str], costs: tuple[re.Pattern[str], ...]) -> list[Line]:
    lines = []
    follows_gap = True
    for row in rows:
        has_words = re.search(r"[^\W\d_]", row) is not None and not _SIGNATURE.match(row)
        if has_words:
            lines.append(_line(row, costs, follows_gap=follows_gap))
        follows_gap = not has_words
    return lines


def _line(row: str, costs: tuple[re.Pattern[str], ...], *, follows_gap: bool) -> Line:
    indent = len(row) - len(row.lstrip())
    text = plain_line(row)
    bullet = found[0] if (found := _BULLET.match(text)) else ""
    text = text.removeprefix(bullet)
    # A hollow bullet is the deeper one, even where pasting has lost the indents.
    depth = indent + len(bullet) + 2 * bullet.startswith(("◦", "○"))
    name, _, rest = text.partition(":")
    line = Line(text, depth, bool(bullet), follows_gap, _tidy(name), rest.strip())
    for pattern in costs:
        if found := pattern.search(text):
            before = text[: found.start()]
            after = text[found.end() :]
            # With the cost at either end, the equipment follows the name after a comma.
            if pattern in _BARE[1:]:
                before, _, after = (before or after).partition(",")
            line.name = _tidy(_NOT_NAME.sub("", before))
            line.rest = after.strip(" :|-–")
            line.cost = number_in(found["cost"])
            line.is_bare = pattern in _BARE
            break
    return line


def _tidy(name: str) -> str:
    return name.strip(" +#=─-–—:|,")[:200]
