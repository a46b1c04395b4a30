"""Time and weather."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider, QVBoxLayout, QWidget

from deadground.editor.shell.panel import Panel
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.form import Field, Form, plain_field, words_of
from deadground.editor.widgets.messages import plain_label
from deadground.model.board import Board
from deadground.model.conditions import DAY_MINUTES, Conditions, Moon, Season, Weather, clock, minutes
from deadground.text.words import capital

_STEP_MINUTES = 5
_FIELDS = {
    "time": plain_field("time", "Time", "text"),
    "weather": plain_field("weather", "Weather", "choice", choices=words_of(Weather)),
    "moon": plain_field("moon", "Moon", "choice", choices=words_of(Moon)),
    "sunrise": plain_field("sunrise", "Sunrise", "text"),
    "sunset": plain_field("sunset", "Sunset", "text"),
    "season": plain_field("season", "Season", "choice", choices=words_of(Season)),
    "wind": plain_field(
        "wind", "Wind towards", "bearing", default=lambda _: "no wind", tip="Smoke rises downwind"
    ),
    "wind_speed": plain_field(
        "wind_speed", "Wind, a minute", "length", tip="How far smoke drifts in a minute"
    ),
    "snow": plain_field("snow", "Settled snow", "switch"),
    "dusty": plain_field("dusty", "Dusty ground", "switch"),
    "atmosphere": plain_field("atmosphere", "Air for sound", "switch", tip="Without air, nothing is heard"),
}


class WeatherPanel(Panel):
    title = "Weather"
    modes = ("Plan",)
    map_fields = frozenset(Board.model_fields) - {"annotations", "figures", "backdrop"}

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.summary = plain_label(wraps=True)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setMaximum(DAY_MINUTES // _STEP_MINUTES - 1)
        self.slider.setPageStep(12)
        self.slider.setTickPosition(QSlider.TickPosition.TicksBelow)
        self.slider.setTickInterval(180 // _STEP_MINUTES)
        self.slider.setAccessibleName("Time of day")
        self.slider.setToolTip("Drag through the day, from midnight to midnight")
        self.slider.valueChanged.connect(self._slide)
        self.slider.sliderReleased.connect(self._slide)
        self.form = Form(self._apply)
        content = QWidget()
        column = QVBoxLayout(content)
        for widget in (self.summary, self.slider, self.form):
            column.addWidget(widget)
        column.addStretch()
        self.add_scrolling(content)

    def refresh(self) -> None:
        board, context = self.document.board, self.document.context
        reads = context.rules.reads
        self.slider.setVisible("time" in reads)
        self.slider.blockSignals(True)
        self.slider.setValue(minutes(board.conditions.time) // _STEP_MINUTES)
        self.slider.blockSignals(False)
        in_turns = ("time", "wind", "wind_speed") if self.document.last_turn else ()
        self.form.display(
            [field for name, field in _FIELDS.items() if name in (*reads, *in_turns)],
            [board.conditions],
            board.scale,
        )
        if "time" not in reads:
            self.summary.setText(f"Time and weather do not limit sight under {context.rules.title}.")
            return
        viewer = next(iter(self.view.watched), self.view.target.replace(name="the eye", instrument="eye"))
        reach = board.scale.show_both(context.reach(viewer))
        self.summary.setText(capital(f"at {board.conditions.time}, {viewer.label} can see up to {reach}."))

    def _at_slider(self) -> Board:
        board = self.document.committed
        return board.replace(
            conditions=board.conditions.replace(time=clock(self.slider.value() * _STEP_MINUTES))
        )

    def _slide(self, step: int | None = None) -> None:
        if self.slider.isSliderDown():
            self.view.preview(self._at_slider())
            self.refresh()
        else:
            # Key presses in a row are one step of history, and each drag is one of its own.
            self.view.commit("Change time", self._at_slider(), run=None if step is None else "time")

    def _apply(self, field: Field, changed: list[Conditions]) -> None:
        self.view.commit(
            f"Change {field.label.lower()}", self.document.committed.replace(conditions=changed[0])
        )
