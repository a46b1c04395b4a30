"""Chooses the heat map, and lists its best spots."""

from deadground.analysis.checks.heat import Peak
from deadground.analysis.checks.report_data import HeatChoice, heat_choices
from deadground.editor.features.checking.checker import Checker
from deadground.editor.features.checking.pages.base import CheckPage
from deadground.editor.features.checking.pages.table import Table, TableColumn
from deadground.editor.scene.canvas import Pointer
from deadground.editor.widgets.messages import plain_label
from deadground.render.overlays.heat import DASHES_NOTE
from deadground.rules.visibility import Segment
from deadground.text.words import percent


class HeatPage(CheckPage):
    def __init__(self, checker: Checker) -> None:
        super().__init__(checker, checker.heat)
        self.reading = plain_label()
        self.top_row.addWidget(self.reading)
        self.choices = Table("Heat maps")
        self.peaks = Table("Best spots")
        self.choices.chosen.connect(lambda row: checker.choose_heat(row[0]))
        self.peaks.chosen.connect(lambda row: self.show_line(Segment(row[1].at, row[1].at)))
        self.body.addWidget(self.choices, 2)
        self.body.addWidget(self.peaks, 3)
        self.bench.canvas.moved.connect(self._read_off)
        self.bench.canvas.pointer_left.connect(self.reading.clear)

    def refresh(self) -> None:
        checker = self.checker
        board = self.document.board
        choices: dict[HeatChoice | None, str] = dict([(None, "None"), *heat_choices(board).items()])
        self.choices.display([TableColumn("Heat map", lambda row: row[1])], list(choices.items()))
        if checker.heat_choice in choices:
            self.choices.select_row(list(choices).index(checker.heat_choice))
        heat = checker.heat.value if checker.heat_choice else None
        self.summary.setText(
            heat.note if heat else "" if checker.heat_choice else "Choose what to show on the map."
        )
        self.reading.clear()
        columns = (
            TableColumn("Spot", lambda row: str(row[0]), is_number=True),
            TableColumn("Sees of the table", lambda row: percent(row[1].share), is_number=True),
            TableColumn("At", lambda row: self._place(row[1])),
        )
        self.peaks.setHeaderHidden(not (heat and heat.peaks))
        note = DASHES_NOTE if heat else self.waiting if checker.heat_choice else ""
        self.peaks.display(columns, list(enumerate(heat.peaks, 1)) if heat else [], note)

    def _place(self, peak: Peak) -> str:
        scale = self.document.board.scale
        return ", ".join(scale.show(metres, places=int(scale.unit != "metres")) for metres in peak.at)

    def _read_off(self, pointer: Pointer) -> None:
        heat = self.checker.shown_heat if self.isVisible() else None
        if heat and all(0 <= at <= side for at, side in zip(pointer.at, heat.size, strict=True)):
            value = float(heat.values[heat.nearest(pointer.at)])
            self.reading.setText(
                f"Under the pointer: {f'{value:.0f}' if heat.kind == 'enemies' else percent(value)}"
            )
        else:
            self.reading.clear()
