"""What an import or export made, assumed and skipped."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, field

_CONTROLS = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1b\x7f\ud800-\udfff]")


def plain_line(text: str) -> str:
    """A file's text on one line, with no control characters."""
    return " ".join(unicodedata.normalize("NFC", _CONTROLS.sub("", text)).split())


@dataclass
class Summary:
    """`made` and `skipped` count things by description; a skipped thing's description says why."""

    made: Counter[str] = field(default_factory=Counter)
    assumed: list[str] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)
    credits: list[str] = field(default_factory=list)
    # Reasons to doubt the result.
    warnings: list[str] = field(default_factory=list)
    # An army's models and points, unit by unit, to check against its list.
    units: list[str] = field(default_factory=list)

    def assume(self, sentence: str) -> None:
        if sentence not in self.assumed:
            self.assumed.append(sentence)

    def skip(self, what: str, why: str, count: int = 1) -> None:
        if count:
            self.skipped[f"{what}: {why}"] += int(count)

    def credit(self, text: object) -> None:
        """Note an attribution, if `text` is one."""
        if isinstance(text, str) and (line := plain_line(text)[:1000]) and line not in self.credits:
            self.credits.append(line)

    def sections(self) -> dict[str, list[str]]:
        """Plain lines by heading, leaving out the empty headings."""
        sections = {
            "Warning": self.warnings,
            "Made": [f"{count:,} × {what}" for what, count in self.made.items()],
            "Units": self.units,
            "Assumed": self.assumed,
            "Skipped": [f"{count:,} × {what}" for what, count in self.skipped.most_common()],
            "Credit": self.credits,
        }
        return {heading: lines for heading, lines in sections.items() if lines}

    def text(self) -> str:
        return "\n".join("\n  ".join((f"{heading}:", *lines)) for heading, lines in self.sections().items())
