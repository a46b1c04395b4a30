"""Whom the selected unit sees and hears, who sees and hears it, and where its route is exposed."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from deadground.analysis.contacts import bearings_of, contact_of, looking_in, looking_out
from deadground.analysis.matrix import Pair
from deadground.analysis.overlays.overlay import Spot, Stretch
from deadground.analysis.routes import exposed_length, exposures
from deadground.editor.background.jobs import Job
from deadground.editor.shell.panel import Panel
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.messages import plain_label, plain_tip
from deadground.model.board import Board
from deadground.model.turns.plans import pace_of, turns_along
from deadground.model.units import Unit
from deadground.rules.context import RulesContext
from deadground.rules.verdict import headline
from deadground.text.lengths import counted
from deadground.text.words import capital, spoken

_ORDER = ("seen", "heard", "hidden")


def _turns_in_words(turns: range, now: int) -> str:
    return f"Turn {now + turns[0]}" if len(turns) == 1 else f"Turns {now + turns[0]} to {now + turns[-1]}"


class ContactsPanel(Panel):
    title = "Contacts"
    modes = ("Plan",)

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._worker = bench.new_worker()
        self._asked: tuple[Board, str | None] | None = None
        self._route: tuple[Stretch, ...] = ()
        self._pairs: tuple[Unit, list[Pair], list[Pair]] | None = None
        self._lines: list[tuple[Spot, Spot]] = []
        self.note = plain_label(wraps=True)
        self.tree = QTreeWidget()
        self.tree.setRootIsDecorated(False)
        self.tree.setIndentation(8)
        self.tree.setAccessibleName("Contacts list")
        self.tree.setUniformRowHeights(True)
        self.tree.setHeaderLabels(["Unit", "Contact", "Range", "Cover"])
        header = self.tree.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.tree.itemClicked.connect(self._open_ruler)
        self.tree.itemActivated.connect(self._open_ruler)
        self.column.addWidget(self.note)
        self.column.addWidget(self.tree)
        bench.live.changed.connect(self._follow_route)

    def refresh(self) -> None:
        watched, board = self.view.watched, self.view.board
        unit = watched[0] if len(watched) == 1 else None
        name = unit.id if unit else None
        if self._asked and self._asked[0] is board and self._asked[1] == name:
            return
        self._asked, self._pairs = (board, name), None
        self._worker.cancel()
        self.tree.clear()
        self.note.setText("Working…" if unit else "Select one unit to list its contacts.")
        if unit:
            whole = self.document.board

            def work(job: Job) -> tuple[Unit, list[Pair], list[Pair]]:
                # Judged on the whole map, where hidden units still raise dust and mask sounds.
                context = RulesContext(whole, checkpoint=job.checkpoint)
                outward = looking_out(context, unit)
                return (
                    unit,
                    outward,
                    [pair for pair in looking_in(context, unit) if board.find(pair.observer.id)],
                )

            self._worker.start(work, self._fill)

    def _follow_route(self) -> None:
        overlay = self.bench.live.overlay
        if self._pairs and not overlay.is_draft and overlay.routes.get(self._pairs[0].id, ()) != self._route:
            self._fill(self._pairs)

    def _fill(self, pairs: tuple[Unit, list[Pair], list[Pair]]) -> None:
        unit, outward, inward = self._pairs = pairs
        board = self.view.board
        unplaced = [pair for pair in outward if not board.find(pair.target.id)]
        sounds = bearings_of(
            self.document.context, [pair for pair in unplaced if contact_of(pair.verdict) == "heard"]
        )
        outward = [pair for pair in outward if board.find(pair.target.id)]
        self.tree.clear()
        self._lines = []
        self.note.setText(
            "Click a row to see its sight line." if outward else "There are no enemies on show."
        )
        self._route = self.bench.live.overlay.routes.get(unit.id, ()) if self.bench.live.is_settled else ()
        if self._route:
            self._add_route(unit)
        if outward:
            self._add_pairs(f"{unit.label} looking out", outward, "target")
            self._add_pairs(f"Looking at {unit.label}", inward, "observer")
        if sounds:
            group = self._add_group("Heard, from no known place")
            for sound in sounds:
                QTreeWidgetItem(group, [f"{sound.text}, at about {sound.axis:.0f}°"]).setFirstColumnSpanned(
                    True
                )
        self.tree.expandAll()

    def _add_group(self, text: str) -> QTreeWidgetItem:
        group = QTreeWidgetItem(self.tree, [text])
        group.setFirstColumnSpanned(True)
        group.setFlags(Qt.ItemFlag.ItemIsEnabled)
        font = group.font(0)
        font.setBold(True)
        group.setFont(0, font)
        return group

    def _add_row(
        self, group: QTreeWidgetItem, texts: list[str], line: tuple[Spot, Spot], tip: str
    ) -> QTreeWidgetItem:
        row = QTreeWidgetItem(group, texts)
        row.setData(0, Qt.ItemDataRole.UserRole, len(self._lines))
        row.setTextAlignment(2, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        for column in range(len(texts)):
            row.setToolTip(column, plain_tip(tip))
        self._lines.append(line)
        return row

    def _add_pairs(self, title: str, pairs: list[Pair], other: str) -> None:
        contacts = [contact_of(pair.verdict) for pair in pairs]
        heard = f", {contacts.count('heard')} heard only" if "heard" in contacts else ""
        group = self._add_group(f"{title}: {contacts.count('seen')} in sight{heard}")
        for pair in sorted(
            pairs, key=lambda pair: (_ORDER.index(contact_of(pair.verdict)), pair.verdict.distance)
        ):
            verdict, contact = pair.verdict, contact_of(pair.verdict)
            distance = self.document.board.scale.roughly(verdict.distance)
            cover = capital(verdict.cover or "") if verdict.seen else ""
            texts = [getattr(pair, other).label, spoken(contact), distance, cover]
            row = self._add_row(
                group, texts, (pair.observer.id, pair.target.id), f"{texts[0]}\n{headline(verdict)}"
            )
            if contact == "hidden":
                for column in range(len(texts)):
                    row.setForeground(column, self.palette().placeholderText())

    def _add_route(self, unit: Unit) -> None:
        board, show = self.view.board, self.document.board.scale.roughly
        length, pace = self._route[-1].end, pace_of(board, unit)
        takes = f", {counted(turns_along(length, pace), 'turn')}" if pace else ""
        group = self._add_group(
            f"Route: {show(exposed_length(self._route))} of {show(length)} exposed{takes}"
        )
        for exposure in exposures(self._route, pace):
            names = ", ".join(watcher.label for name in exposure.watchers if (watcher := board.find(name)))
            when = _turns_in_words(exposure.turns(pace), self.document.turn) if pace else "On the way"
            how_far = "a glimpse" if exposure.seen < 2 * unit.radius else show(exposure.seen)
            is_broken = exposure.seen < 0.95 * (exposure.end - exposure.start)
            where = f"From {show(exposure.start)} to {show(exposure.end)} along the route"
            tip = f"{where}, it is seen {'on and off ' * is_broken}by {names}"
            line = exposure.longest.watchers[0], exposure.longest.middle
            self._add_row(group, [f"{when}: {how_far}, by {names}"], line, tip).setFirstColumnSpanned(True)

    def _open_ruler(self, row: QTreeWidgetItem) -> None:
        line = row.data(0, Qt.ItemDataRole.UserRole)
        if line is not None and self._pairs:
            observer, target = self._lines[line]
            stand_in = {} if isinstance(target, str) else {"stand_in": self._pairs[0].id}
            self.view.set(ruler=(observer, target), **stand_in)
