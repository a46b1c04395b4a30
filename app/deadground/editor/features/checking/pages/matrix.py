"""Who sees whom."""

from collections.abc import Callable
from functools import partial

from deadground.analysis.matrix import Pair
from deadground.editor.features.checking.checker import Checker
from deadground.editor.features.checking.exports import export_matrix
from deadground.editor.features.checking.pages.base import CheckPage
from deadground.editor.features.checking.pages.table import Table, TableColumn
from deadground.editor.widgets.inputs import ChoiceBox
from deadground.rules.verdict import Verdict, yes_or_no
from deadground.text.words import capital, spoken

_FILTERS: dict[str, Callable[[Verdict], bool]] = {
    "All pairs": lambda verdict: True,
    "Seen": lambda verdict: verdict.seen,
    "Heard only": lambda verdict: bool(verdict.heard) and not verdict.seen,
    "Not seen": lambda verdict: not verdict.seen,
}


class MatrixPage(CheckPage):
    def __init__(self, checker: Checker) -> None:
        super().__init__(checker, checker.matrix)
        self._shown: tuple[object, str, str | None] = (None, "", None)
        self._side: str | None = None
        self.side = ChoiceBox("Observers", self._choose_side)
        self.filter = ChoiceBox("Pairs shown", lambda _: self.refresh())
        self.filter.offer([(name, name) for name in _FILTERS])
        self.filter.setCurrentIndex(0)
        self.top_row.addWidget(self.side)
        self.top_row.addWidget(self.filter)
        self.add_button("Export CSV…", partial(export_matrix, checker), "Every pair, for a spreadsheet")
        self.table = Table("Who sees whom", sorts=True)
        self.table.chosen.connect(lambda pair: self.show_pair(pair.observer.id, pair.target.id))
        self.body.addWidget(self.table)
        self._columns = (
            TableColumn("Observer", lambda pair: pair.observer.label),
            TableColumn("Target", lambda pair: pair.target.label),
            TableColumn("Seen", lambda pair: capital(yes_or_no(pair.verdict))),
            TableColumn("Heard", lambda pair: {True: "Yes", False: "No", None: ""}[pair.verdict.heard]),
            TableColumn("Cover", lambda pair: spoken(pair.verdict.cover or "") if pair.verdict.seen else ""),
            TableColumn(
                "Range",
                lambda pair: self.document.context.scale.for_play(pair.verdict.distance),
                lambda pair: pair.verdict.distance,
            ),
        )

    def _choose_side(self, side: str | None) -> None:
        self._side = side
        self.refresh()

    def refresh(self) -> None:
        pairs = self.checker.matrix.value
        board = self.document.board
        self._side = self._side if self._side in board.side_ids else None
        self.side.offer(
            [(None, "All sides"), *((side, f"{board.side(side).name} looking") for side in board.side_ids)]
        )
        self.side.display(self._side)
        shown = pairs, self.filter.currentText(), self._side
        if not pairs:
            self.summary.clear()
            self.table.display(
                self._columns, [], self.waiting if pairs is None else "There are no units of opposing sides."
            )
        elif pairs is not self._shown[0] or shown[1:] != self._shown[1:]:
            self._show_pairs([pair for pair in pairs if self._side in (None, pair.observer.side)])
        self._shown = shown

    def _show_pairs(self, pairs: list[Pair]) -> None:
        seen = sum(pair.verdict.seen for pair in pairs)
        passes = _FILTERS[self.filter.currentText()]
        self.summary.setText(f"Seen: {seen:,} of {len(pairs):,} pairs. Click one to see its line.")
        self.table.display(self._columns, [pair for pair in pairs if passes(pair.verdict)], "No such pairs.")
