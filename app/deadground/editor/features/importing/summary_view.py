"""Shows what an import or export made, assumed and skipped."""

import html
from collections import Counter

from PySide6.QtWidgets import QTextBrowser

from deadground.editor.features.importing.wording import without_flags
from deadground.formats.exchange import Summary
from deadground.text.words import capital


def _by_reason(skipped: Counter[str]) -> list[str]:
    reasons: dict[str, list[str]] = {}
    for entry, count in skipped.most_common():
        what, _, why = entry.rpartition(": ")
        reasons.setdefault(why, []).append(f"{count:,}\xa0×\xa0{what}")
    return [f"{', '.join(things)}: {why}" for why, things in reasons.items()]


class SummaryView(QTextBrowser):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Summary")
        self.setTabChangesFocus(True)
        self.document().setDocumentMargin(8)
        self.document().setIndentWidth(16)

    def display(self, summary: Summary) -> None:
        sections = summary.sections()
        if summary.made:
            made = (
                what if count == 1 else f"{count:,}\xa0×\xa0{what}" for what, count in summary.made.items()
            )
            sections["Made"] = [capital(", ".join(made))]
        for title in sections.keys() & {"Warning", "Assumed"}:
            sections[title] = [without_flags(line) for line in sections[title]]
        if summary.skipped:
            # Last, as it can be long.
            del sections["Skipped"]
            sections["Skipped"] = _by_reason(summary.skipped)
        parts = []
        for title, lines in sections.items():
            items = "".join(f"<li>{html.escape(line)}</li>" for line in lines)
            parts.append(f"<b>{title}</b><ul style='margin-top: 1px; margin-bottom: 7px'>{items}</ul>")
        self.setHtml("".join(parts))
