"""Time and weather."""

import math

from PySide6.QtCore import QSignalBlocker

from deadground.editor.features.setup.day_slider import STEP_MINUTES, DaySlider
from deadground.editor.shell.panel import Panel
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.form import Field, Form, choice_field, plain_field, words_of
from deadground.editor.widgets.layouts import STRETCH, vbox
from deadground.editor.widgets.messages import plain_label, sentence
from deadground.model.board import Board
from deadground.model.forces.units import Unit
from deadground.model.setting.conditions import DAY_MINUTES, Conditions, Moon, Season, Weather, clock, minutes
from deadground.rules.context import RulesContext
from deadground.rules.daylight import daylight
from deadground.rules.parts.range.chart import ChartRange

# The rest are folded away, and so is the moon by day.
_IN_SIGHT = ("time", "weather")
_FIELDS = (
    plain_field("time", "Time", "text"),
    choice_field("weather", "Weather", words_of(Weather)),
    choice_field("moon", "Moon", words_of(Moon)),
    plain_field("sunrise", "Sunrise", "text"),
    plain_field("sunset", "Sunset", "text"),
    choice_field("season", "Season", words_of(Season)),
    plain_field("wind", "Wind towards", "bearing", default="no wind", tip="Smoke rises downwind"),
    plain_field("wind_speed", "Wind, a minute", "length", tip="How far smoke drifts in a minute"),
    plain_field("snow", "Settled snow", "switch"),
    plain_field("dusty", "Dusty ground", "switch"),
    Field(
        "In a vacuum",
        "switch",
        lambda conditions: not conditions.atmosphere,
        lambda conditions, is_vacuum: conditions.replace(atmosphere=not is_vacuum),
        tip="Nothing is heard",
        name="atmosphere",
    ),
)


def _how_far(context: RulesContext, viewer: Unit) -> str:
    scale = context.scale
    part = context.parts.get("range")
    farthest = context.reach(viewer)
    if math.isinf(farthest):
        return "any distance"
    if isinstance(part, ChartRange) and not part.reaches_evenly(viewer):
        return (
            f"{scale.for_play(part.unlit(viewer))}, or {scale.for_play(part.reach(viewer))} into a lit area"
        )
    return f"up to {scale.for_play(part.reach(viewer) if part else farthest)}"


class WeatherPanel(Panel):
    title = "Weather"
    modes = ("Plan",)
    map_fields = frozenset(Board.model_fields) - {"annotations", "figures", "backdrop"}

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.summary = plain_label(wraps=True)
        self.slider = DaySlider()
        self.slider.valueChanged.connect(self._slide)
        self.slider.sliderReleased.connect(self._slide)
        self.form = Form(self._apply, folds=True)
        # The slider comes first, so that it stays under the pointer when the summary wraps.
        self.add_scrolling(vbox(self.slider, self.summary, self.form, STRETCH, spacing=4))

    def refresh(self) -> None:
        board = self.document.board
        context = self.document.context
        reads = context.rules.reads
        self.slider.setVisible("time" in reads)
        with QSignalBlocker(self.slider):
            self.slider.setValue(minutes(board.conditions.time) // STEP_MINUTES)
        used = (*reads, "time", "wind", "wind_speed") if self.document.last_turn else reads
        in_sight = _IN_SIGHT if daylight(context).period == "day" else (*_IN_SIGHT, "moon")
        offered = [field for field in _FIELDS if field.name in used]
        shown = [field for field in offered if field.name in in_sight]
        folded = [field for field in offered if field.name not in in_sight]
        fields = [*shown, Field("More", "heading"), *folded] if shown and folded else shown + folded
        self.form.display(fields, [board.conditions], board.scale)
        if "time" not in reads:
            self.summary.setText(f"Time and weather do not limit sight under {context.rules.title}.")
            return
        viewer = next(iter(self.view.watched), self.view.target.replace(name="the eye", instrument="eye"))
        self.summary.setText(sentence(f"{viewer.label} can see {_how_far(context, viewer)}"))
        if not self.document.is_previewing:
            steps = range(0, DAY_MINUTES, STEP_MINUTES)
            self.slider.show_periods([daylight(context, minute).period for minute in steps])

    def _at_slider(self) -> Board:
        board = self.document.committed
        return board.replace(
            conditions=board.conditions.replace(time=clock(self.slider.value() * STEP_MINUTES))
        )

    def _slide(self, step: int | None = None) -> None:
        """`step` is None when the handle is released."""
        if self.slider.isSliderDown():
            self.view.preview(self._at_slider())
            self.refresh()
        else:
            # Key presses in a row are one step of history, and each drag is one of its own.
            self.view.commit("Change time", self._at_slider(), run=None if step is None else "time")

    def _apply(self, conditions: Conditions) -> None:
        self.view.commit(self.form.undo_label, self.document.committed.replace(conditions=conditions))
