"""Whom the selected unit or squad sees and hears, who sees and hears it, and where its route is exposed."""

from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QRect, QSize, Qt
from PySide6.QtWidgets import (
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
)

from deadground.analysis.knowledge.contacts import contact_of
from deadground.analysis.movement.halts import leader_of, pace_of
from deadground.analysis.movement.ways import Way, exposures
from deadground.analysis.overlays.overlay import Spot
from deadground.editor.background.derived import Derived
from deadground.editor.features.planning.contact_rows import ContactRow, Contacts, ObservedRow, contacts_of
from deadground.editor.shell.panel import Panel
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.layouts import fill
from deadground.editor.widgets.messages import plain_label, plain_tip
from deadground.model.forces.units import Unit
from deadground.rules.context import RulesContext
from deadground.rules.verdict import headline
from deadground.text.lengths import counted
from deadground.text.words import capital

# As a share of the list's width, so that names keep their room.
_WIDEST_CONTACT = 0.42


class _SentenceDelegate(QStyledItemDelegate):
    """Wraps names, contacts and the rows that run across all the columns, so that none is cut off."""

    def __init__(self, tree: QTreeWidget) -> None:
        super().__init__(tree)
        self._tree = tree

    def initStyleOption(
        self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex
    ) -> None:
        super().initStyleOption(option, index)
        if index.column() < 2:
            option.features |= QStyleOptionViewItem.ViewItemFeature.WrapText

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex | QPersistentModelIndex) -> QSize:
        tree = self._tree
        if index.column() == 0:
            is_spanned = tree.isFirstColumnSpanned(index.row(), index.parent())
            width = tree.viewport().width() if is_spanned else tree.columnWidth(0)
            option = QStyleOptionViewItem(option)
            option.rect = QRect(0, 0, width - tree.indentation(), 1000)
        elif index.column() == 1:
            option = QStyleOptionViewItem(option)
            option.rect = QRect(0, 0, round(_WIDEST_CONTACT * tree.viewport().width()), 1000)
        return super().sizeHint(option, index)


class ContactsPanel(Panel):
    title = "Contacts"
    modes = ("Plan",)

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._contacts = Derived[Contacts](self)
        self._contacts.arrived.connect(self._fill)
        self._route: Way | None = None
        self._own: list[Unit] = []
        self._lines: list[tuple[Spot, Spot]] = []
        self.note = plain_label(wraps=True)
        self.tree = QTreeWidget()
        self.tree.setRootIsDecorated(False)
        self.tree.setIndentation(8)
        self.tree.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        self.tree.setAccessibleName("Contacts list")
        self.tree.setItemDelegate(_SentenceDelegate(self.tree))
        self.tree.setHeaderLabels(["Unit", "Contact", "Range"])
        self.tree.setHeaderHidden(True)
        header = self.tree.header()
        header.sectionResized.connect(self.tree.scheduleDelayedItemsLayout)
        header.setStretchLastSection(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.tree.itemClicked.connect(self._open_ruler)
        self.tree.itemActivated.connect(self._open_ruler)
        fill(self.column, self.note, self.tree)
        bench.live.changed.connect(self._follow_route)

    def refresh(self) -> None:
        board = self.view.board
        own = self.view.watched
        self._own = own if len({(unit.side, unit.group or unit.id) for unit in own}) == 1 else []
        if self._own:
            self._contacts.ask((board, own), lambda _: contacts_of(RulesContext(board), own))
        else:
            self._contacts.clear()
        if not self._contacts.value:
            self.tree.clear()
            self._say("Working…" if self._own else "Select one unit or squad to list its contacts.")

    def _say(self, note: str) -> None:
        self.note.setText(note)
        self.note.setVisible(bool(note))

    @property
    def _leader(self) -> Unit:
        return leader_of(self._own)

    def _follow_route(self) -> None:
        live = self.bench.live
        if (
            self._contacts.value
            and live.is_settled
            and live.overlay.routes.get(self._leader.id) is not self._route
        ):
            self._fill()

    def _fill(self) -> None:
        if not self._contacts.value:
            return
        outward, inward, observed, sounds, glimpses = self._contacts.value
        live = self.bench.live
        name = self.view.board.label_of_units(self._own)
        self.tree.clear()
        self._lines = []
        self._say("" if outward else "There are no enemies on show.")
        self._route = live.overlay.routes.get(self._leader.id) if live.is_settled else None
        if self._route:
            self._add_route(self._leader, self._route)
        if outward:
            self._add_contacts(f"{name} can see", "hear", outward)
            self._add_contacts(f"{name} can be seen by", "heard by", inward)
        if observed:
            self._add_observed(name, observed)
        for title, texts in (("Glimpsed during the moves", glimpses), ("Heard, from no known place", sounds)):
            if texts:
                group = self._add_group(title)
                for text in texts:
                    QTreeWidgetItem(group, [text]).setFirstColumnSpanned(True)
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
            row.setToolTip(column, plain_tip(f"{tip}\nClick for the sight line"))
        self._lines.append(line)
        return row

    def _add_contacts(self, seeing: str, hearing: str, rows: list[ContactRow]) -> None:
        contacts = [contact_of(row.pair.verdict) for row in rows]
        heard = f", and {hearing} {contacts.count('heard')}" if "heard" in contacts else ""
        group = self._add_group(f"{seeing} {contacts.count('seen') or 'none'}{heard}")
        for (name, words, pair), contact in zip(rows, contacts, strict=True):
            verdict = pair.verdict
            distance = self.document.context.scale.roughly(verdict.distance)
            texts = [name, words, distance]
            tip = f"{capital(pair.observer.label)} to {pair.target.label}\n{headline(verdict)}"
            row = self._add_row(group, texts, (pair.observer.id, pair.target.id), tip)
            if contact == "hidden":
                for column in range(len(texts)):
                    row.setForeground(column, self.palette().placeholderText())

    def _add_observed(self, gun: str, rows: list[ObservedRow]) -> None:
        board = self.view.board
        group = self._add_group(f"Observed for {gun}: {counted(len(rows), 'target')}")
        for name, distance, (observer, target, _) in rows:
            texts = [name, f"by {board.label_in_play(observer)}", board.scale.roughly(distance)]
            tip = f"{capital(observer.label)} observes {target.label} for indirect fire"
            self._add_row(group, texts, (observer.id, target.id), tip)

    def _add_route(self, unit: Unit, way: Way) -> None:
        board = self.view.board
        show = board.scale.roughly
        takes = f", {counted(way.turns, 'turn')}" if way.turns else ""
        group = self._add_group(f"Route: {show(way.exposed)} of {show(way.length)} exposed{takes}")
        if way.barrier:
            QTreeWidgetItem(group, [way.in_words(board)]).setFirstColumnSpanned(True)
        for exposure in exposures(way.stretches, pace_of(board, unit)):
            names = ", ".join(way.names(board, exposure.watchers))
            when = capital(way.when(exposure.start, exposure.end)) or "On the way"
            how_far = "a glimpse" if exposure.seen < 2 * unit.radius else show(exposure.seen)
            is_broken = exposure.seen < 0.95 * (exposure.end - exposure.start)
            where = f"From {show(exposure.start)} to {show(exposure.end)} along the route"
            tip = f"{where}, it is seen {'on and off ' * is_broken}by {names}"
            watcher = way.watchers[exposure.longest.watchers[0]]
            is_there = (now := board.units.find(watcher.id)) and now.at == watcher.at
            line = watcher.id if is_there else watcher.at, exposure.longest.middle
            self._add_row(group, [f"{when}: {how_far}, by {names}"], line, tip).setFirstColumnSpanned(True)

    def _open_ruler(self, row: QTreeWidgetItem) -> None:
        line = row.data(0, Qt.ItemDataRole.UserRole)
        if line is not None and self._contacts.value:
            observer, target = self._lines[line]
            stand_in = {} if isinstance(target, str) else {"stand_in": self._leader.id}
            self.view.set(ruler=(observer, target), **stand_in)
