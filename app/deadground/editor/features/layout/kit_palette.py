"""The pieces that the user owns: a palette to stamp from, and how many of each are on the table."""

from collections import Counter
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QPainter
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QWidget

from deadground.analysis.layout.stock import KitModel, matches, models_of, size_text, with_entry
from deadground.editor.features.layout.own_kit import kit_field, own_kit, save_own_kit
from deadground.editor.features.layout.stamp_tool import StampTool
from deadground.editor.scene.ghosts import paint_ghosts
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.buttons import panel_button
from deadground.editor.widgets.form import Form, plain_field
from deadground.editor.widgets.icons import painted_icon
from deadground.editor.widgets.layouts import hbox, vbox
from deadground.limits import MAX_BALANCED
from deadground.model.board import Board
from deadground.model.terrain.kits import Kit, KitEntry
from deadground.render.primitives.viewport import Viewport
from deadground.rules.cache import ResultCache

_PICTURE = QSize(48, 34)
# A model is drawn this many times too large, and shrunk, so that its trees and roofs come out fine.
_FINENESS = 2.5
_ENTRY_FIELDS = (plain_field("name", "Called", "text"), plain_field("count", "How many", "number"))


class KitPalette(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self._tool = StampTool(bench)
        self._models: list[KitModel] = []
        self._kit = Kit()
        self._shown = (Kit(), 0.0)
        self._cache = ResultCache()
        self.choice = Form(partial(self._commit, "Choose kit"))
        self.list = QListWidget()
        self.list.setIconSize(_PICTURE)
        self.list.setAccessibleName("Pieces of the kit")
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(lambda: self._show_entry())
        self.list.itemClicked.connect(lambda: self._stamp())
        self.list.itemActivated.connect(lambda: self._stamp())
        self.entry = Form(partial(self._replace_entry, "Change kit"))
        self._add = panel_button(
            "Add selection",
            bench.guarded(self.add_selection),
            "Add the selected terrain to the kit, as one model",
        )
        self._remove = panel_button(
            "Remove",
            bench.guarded(partial(self._replace_entry, "Remove from kit")),
            "Take this model out of the kit",
        )
        save = panel_button(
            "Save…", bench.guarded(self._save), "Keep the kit in a file, for new maps and for your club"
        )
        self.setLayout(
            vbox(self.choice, (self.list, 1), self.entry, hbox(self._add, self._remove, save), margins=0)
        )

    def refresh(self) -> None:
        board = self._bench.document.committed
        self._kit = kit = own_kit(board)
        self.choice.display([kit_field(self, board, kit, lambda chosen: chosen)], [kit], board.scale)
        if self._shown != (kit, board.metres_per_inch):
            self._shown = kit, board.metres_per_inch
            self._fill(models_of(kit, board.metres_per_inch))
        used = self._cache.get("used", (board.terrain, board.size, self._shown), partial(self._used, board))
        for row, model in enumerate(self._models):
            number = used[model.name]
            count = f"{number} of {model.count} used" if number else f"{model.count} in the box"
            short = f": {number - model.count} short" * (number > model.count)
            self.list.item(row).setText(
                f"{' '.join(model.name.split())}\n{size_text(board, model.main)} · {count}{short}"
            )
        self._add.setEnabled(bool(self._bench.view.selected_terrain))
        self._show_entry()

    def _fill(self, models: list[KitModel]) -> None:
        row = self.list.currentRow()
        self._models = []
        self.list.clear()
        for model in models:
            picture = painted_icon(partial(self._paint_model, model), lambda: self._bench.view.options.theme)
            QListWidgetItem(picture, "", self.list)
        self._models = models
        self.list.setCurrentRow(min(row, len(models) - 1))
        if self._bench.toolbox.tool is self._tool:
            self._bench.toolbox.choose_first()

    def _used(self, board: Board) -> Counter[str]:
        """Not counted on a map that is too large to be built from any kit."""
        used = Counter[str]()
        for model, _, number in matches(board, self._models) if len(board.terrain) <= MAX_BALANCED else ():
            if model:
                used[model.name] += number
        return used

    def _paint_model(self, model: KitModel, painter: QPainter, box: QRectF) -> None:
        view = self._bench.view
        size = box.size() * _FINENESS
        painter.fillRect(box, view.theme.by_day.colour("map.paper"))
        painter.translate(box.topLeft())
        painter.scale(1 / _FINENESS, 1 / _FINENESS)
        viewport = Viewport.fitting(model.footprint.bounds, size.width(), size.height(), 0.12 * size.height())
        paint_ghosts(painter, viewport, view.board, view.theme.by_day, model.pieces)

    def _show_entry(self) -> None:
        is_chosen = 0 <= (row := self.list.currentRow()) < len(self._models)
        self._remove.setEnabled(is_chosen)
        self.entry.setVisible(is_chosen)
        if is_chosen:
            self.entry.display(_ENTRY_FIELDS, [self._kit.pieces[row]], self._bench.document.board.scale)

    def _stamp(self) -> None:
        self._tool.take(self._kit, self._models[self.list.currentRow()])

    def add_selection(self) -> None:
        board = self._bench.document.committed
        pieces = self._bench.view.selected_terrain
        main = max(pieces, key=lambda piece: piece.shape.area)
        name = main.name or main.type.name
        self._commit("Add to kit", with_entry(own_kit(board), board, pieces, name))
        self.list.setCurrentRow(self.list.count() - 1)

    def _replace_entry(self, label: str, *entries: KitEntry) -> None:
        row = self.list.currentRow()
        old = self._kit.pieces
        self._commit(label, self._kit.checked(pieces=(*old[:row], *entries, *old[row + 1 :])))

    def _commit(self, label: str, kit: Kit) -> None:
        if kit != self._kit:
            self._bench.view.commit(label, self._bench.document.committed.replace(kit=kit))
        self.refresh()

    def _save(self) -> None:
        if path := save_own_kit(self._bench, self._bench.document.committed, self._kit):
            self._bench.say(f"Wrote {path}. New maps at this scale will start with it.")
