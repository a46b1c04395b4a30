"""The findings: a click zooms to the place, and a warning can be dismissed."""

from functools import partial

from deadground.analysis.checks.findings import Finding, dismissing, restoring
from deadground.editor.features.checking.checker import Checker
from deadground.editor.features.checking.exports import export_report
from deadground.editor.features.checking.pages.base import CheckPage
from deadground.editor.features.checking.pages.table import Table, TableColumn
from deadground.editor.features.checking.trimming import trim_zone
from deadground.editor.widgets.inputs import Switch
from deadground.rules.visibility import Segment
from deadground.text.words import spoken


class FindingsPage(CheckPage):
    def __init__(self, checker: Checker) -> None:
        super().__init__(checker, checker.check)
        self.show_dismissed = Switch("Show dismissed")
        self.show_dismissed.edited.connect(lambda: self.refresh())
        self.top_row.addWidget(self.show_dismissed)
        self.trim = self.add_button(
            "Trim zone",
            lambda: trim_zone(self.bench, self.table.current.ids[0]),
            "Keep only the ground that the enemy's zones cannot see",
        )
        self.dismiss = self.add_button("Dismiss", self._dismiss, "Accept this warning; the map remembers")
        self.add_button("Write report…", partial(export_report, checker), "A PDF to send to playtesters")
        self.table = Table("Findings")
        self.table.chosen.connect(self._go_to)
        self.body.addWidget(self.table)
        self._columns = (
            TableColumn("Kind", lambda finding: spoken(self._kind(finding)), icon=self._kind),
            TableColumn("Finding", lambda finding: finding.message),
        )

    def _kind(self, finding: Finding) -> str:
        return "dismissed" if finding.is_dismissed(self.document.board) else finding.severity

    def refresh(self) -> None:
        found = self.checker.check.value
        checked = found.dismissing_as(self.document.board) if found else None
        rows = [*checked.findings, *checked.dismissed * self.show_dismissed.isChecked()] if checked else []
        self.summary.setText(f"{checked.summary}." if checked else "")
        self.show_dismissed.setVisible(bool(self.document.board.checks.dismissed))
        self.table.display(self._columns, rows, "Nothing to put right." if checked else self.waiting)
        self._offer_dismissal()

    def _offer_dismissal(self) -> None:
        finding = self.table.current
        self.trim.setVisible(finding is not None and finding.code == "zone-exposed")
        self.dismiss.setEnabled(finding is not None and not finding.is_error)
        self.dismiss.setText(
            "Restore" if finding and finding.is_dismissed(self.document.board) else "Dismiss"
        )

    def _go_to(self, finding: Finding) -> None:
        self._offer_dismissal()
        if finding.picture:
            self.show_picture(finding.picture)
            return
        self.show_line(Segment(finding.spot, finding.spot) if finding.spot else finding.line)
        self.bench.canvas.zoom_to(finding.bounds(self.document.board))
        # Select the thing at fault, unless the finding is about a line or the whole table.
        self.view.select(() if finding.line or finding.code == "unbalanced" else finding.ids[:1])

    def _dismiss(self) -> None:
        finding = self.table.current
        board = self.document.committed
        self.checker.point_out(None)
        if finding.is_dismissed(board):
            self.view.commit("Restore warning", restoring(board, finding))
        else:
            self.view.commit("Dismiss warning", dismissing(board, finding))
