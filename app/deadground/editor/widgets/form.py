"""A form over one or more records, built from a list of fields."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, get_args

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QGridLayout, QPushButton, QWidget

from deadground.editor.widgets.fold import Fold
from deadground.editor.widgets.inputs import MIXED, ChoiceBox, Switch, TextInput, transfer_focus
from deadground.editor.widgets.messages import ErrorLabel, heading, plain_label, plain_tip
from deadground.errors import MapError, located
from deadground.text.compass import bearing_named
from deadground.text.lengths import Scale, format_number
from deadground.text.numbers import read_number
from deadground.text.words import spoken

# A "height" is in the unit of the map, and "metres" is for what only the real ground has.
_LENGTHS = ("length", "height", "metres")
FieldKind = Literal[
    "text", "number", "bearing", "length", "height", "metres", "choice", "switch", "button", "heading"
]


@dataclass(frozen=True)
class Field:
    """`put` gives the record with a new value, which is None for a blank. `default` is shown in a blank.

    That is a value, or a function of the record. A field that is typed offers its `choices` as suggestions.
    """

    label: str
    kind: FieldKind
    get: Callable[[Any], Any] = lambda record: None
    put: Callable[[Any, Any], Any] = lambda record, value: record
    choices: Sequence[tuple[Any, str]] = ()
    default: Callable[[Any], Any] | str | float | None = None
    tip: str = ""
    # A button may ask once for the value to put in every record. None cancels.
    ask: Callable[[QWidget], Any] | None = None
    # Its name in the record, for a form that offers only the fields that apply.
    name: str = ""
    # For a length that is not given as the form's others are.
    scale: Scale | None = None

    def default_for(self, record: Any) -> Any:
        return self.default(record) if callable(self.default) else self.default


def words_of(literal: Any) -> list[tuple[str, str]]:
    return [(word, spoken(word)) for word in get_args(literal)]


def plain_field(name: str, label: str, kind: FieldKind, **details: Any) -> Field:
    """A record's own field. A blank puts it back to its default."""

    def put(record: Any, value: Any) -> Any:
        declared = type(record).model_fields[name]
        return record.checked(
            **{name: declared.default if value is None and not declared.is_required() else value}
        )

    return Field(label, kind, lambda record: getattr(record, name), put, name=name, **details)


def choice_field(name: str, label: str, choices: Sequence[tuple[Any, str]], tip: str = "") -> Field:
    return plain_field(name, label, "choice", choices=choices, tip=tip)


def words_field(name: str, label: str, **details: Any) -> Field:
    """A record's list of words, typed with commas between."""

    def put(record: Any, text: str | None) -> Any:
        return record.checked(**{name: tuple(filter(None, map(str.strip, (text or "").split(","))))})

    return Field(label, "text", lambda record: ", ".join(getattr(record, name)), put, **details)


def _shown(kind: FieldKind, value: Any, scale: Scale) -> str:
    if value is None or isinstance(value, str):
        return value or ""
    if kind in _LENGTHS:
        return scale.show(value, "metres" if kind == "metres" else None, places=2)
    return format_number(value, 3) + "°" * (kind == "bearing")


def _typed(kind: FieldKind, text: str, scale: Scale) -> Any:
    if not text.strip():
        return None
    if kind in _LENGTHS:
        return round(scale.read(text, "metres" if kind == "metres" else None), 6)
    if kind == "bearing" and (bearing := bearing_named(text)) is not None:
        return bearing
    return text.strip() if kind == "text" else read_number(text.strip().rstrip("°% "))


class Form(QWidget):
    """`apply(*records)` is given the changed records, and may raise `MapError` to refuse them.

    With `folds`, each heading not in `opened` starts shut, and stays as the user leaves it whatever is
    displayed next.
    """

    # A fold was opened or shut. It carries the titles of all that are now open.
    folded = Signal(list)

    def __init__(
        self, apply: Callable[..., object], *, folds: bool = False, opened: Iterable[str] = ()
    ) -> None:
        super().__init__()
        self._has_folds = folds
        self._folds: list[Fold] = []
        self._open = set(opened)
        self._apply = apply
        # Names the edit that is being applied, such as "Change width".
        self.undo_label = ""
        self._fields: Sequence[Field] = ()
        self._records: Sequence[Any] = ()
        self._scale = Scale(1)
        self._heights = Scale(1)
        self.inputs: dict[str, QWidget] = {}
        self._was_refused = False
        self._made: list[QWidget] = []
        self.error_label = ErrorLabel()
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(0, 0, 0, 0)
        self.grid.setVerticalSpacing(3)
        self.grid.setColumnStretch(1, 1)
        self.grid.addWidget(self.error_label, 0, 0, 1, 2)

    def display(
        self, fields: Sequence[Field], records: Sequence[Any], scale: Scale, heights: Scale | None = None
    ) -> None:
        is_same_form = [(field.label, field.kind) for field in fields] == [
            (field.label, field.kind) for field in self._fields
        ]
        if records != self._records:
            self.error_label.say(None)
        self._fields = fields
        self._records = records
        self._scale = scale
        self._heights = heights or scale
        if not is_same_form:
            self._rebuild()
        for field in fields:
            self._show(field)
        for fold in self._folds:
            fold.set_note(", ".join(self._unusual_switches(fold)))

    def _unusual_switches(self, fold: Fold) -> Iterator[str]:
        for field in self._fields:
            switch = self.inputs.get(field.label)
            if isinstance(switch, Switch) and switch in fold.contents:
                is_usually_on = any(map(field.default_for, self._records))
                if switch.isChecked() != is_usually_on:
                    yield "no " * is_usually_on + field.label.lower()

    def unfold(self) -> None:
        for fold in self._folds:
            fold.setChecked(True)

    def finish(self) -> bool:
        """Apply what is half typed. False if something has been refused since this was last asked."""
        for widget in list(self.inputs.values()):
            if isinstance(widget, TextInput):
                widget.finish()
        was_refused = self._was_refused
        self._was_refused = False
        return not was_refused

    def _scale_of(self, field: Field) -> Scale:
        return field.scale or (self._heights if field.kind == "height" else self._scale)

    def _show(self, field: Field) -> None:
        def shared(value_of: Callable[[Any], Any]) -> Any:
            values = [value_of(record) for record in self._records]
            return values[0] if values.count(values[0]) == len(values) else MIXED

        widget = self.inputs.get(field.label)
        if isinstance(widget, TextInput):
            scale = self._scale_of(field)
            value = shared(field.get)
            default = shared(field.default_for)
            hint = "" if default is MIXED else _shown(field.kind, default, scale)
            widget.display(MIXED if value is MIXED else _shown(field.kind, value, scale), hint)
            widget.suggest([text for _, text in field.choices])
        elif isinstance(widget, ChoiceBox):
            widget.offer(field.choices)
            widget.display(shared(field.get))
        elif isinstance(widget, Switch):
            widget.display(shared(field.get))

    def _rebuild(self) -> None:
        old = self._made
        self._made = []
        self._folds = []
        self.inputs = {}
        for widget in old:
            widget.blockSignals(True)
            self.grid.removeWidget(widget)
        self._lay_out()
        # Before the old ones are hidden, when Qt would pass the focus to whatever comes next.
        transfer_focus(old, self._made)
        for widget in old:
            widget.hide()
            widget.deleteLater()

    def _lay_out(self) -> None:
        row = 1
        column = 0
        for field in self._fields:
            first = len(self._made)
            widget = self._heading(field.label) if field.kind == "heading" else self._input(field)
            # Switches go two to a row.
            if column and field.kind != "switch":
                row = row + 1
                column = 0
            if field.kind == "switch":
                self.grid.addWidget(widget, row, column)
            elif field.kind == "heading":
                self.grid.addWidget(widget, row, 0, 1, 2)
            else:
                self.grid.addWidget(widget, row, 1)
                if field.kind != "button":
                    self._made.append(plain_label(field.label))
                    self.grid.addWidget(self._made[-1], row, 0, Qt.AlignmentFlag.AlignLeft)
            self._made.append(widget)
            if self._folds and field.kind != "heading":
                for made in self._made[first:]:
                    self._folds[-1].hold(made)
            row, column = (row, 1) if field.kind == "switch" and not column else (row + 1, 0)

    def _heading(self, title: str) -> QWidget:
        if self._has_folds:
            self._folds.append(Fold(title, is_open=title in self._open))
            self._folds[-1].toggled.connect(partial(self._note_fold, title))
            return self._folds[-1]
        label = heading(title)
        label.setContentsMargins(0, 6, 0, 0)
        return label

    def _note_fold(self, title: str, is_open: bool) -> None:
        (self._open.add if is_open else self._open.discard)(title)
        self.folded.emit(sorted(self._open))

    def _input(self, field: Field) -> QWidget:
        widget: QWidget
        if field.kind == "button":
            widget = QPushButton(field.label, autoDefault=False)
            widget.clicked.connect(partial(self._edit, field.label))
        else:
            makers: dict[FieldKind, Callable[[], Switch | ChoiceBox | TextInput]] = {
                "switch": partial(Switch, field.label),
                "choice": ChoiceBox,
            }
            widget = makers.get(field.kind, TextInput)()
            widget.edited.connect(partial(self._edit, field.label))
        widget.setAccessibleName(field.label)
        widget.setToolTip(plain_tip(field.tip) if field.tip else "")
        self.inputs[field.label] = widget
        return widget

    def _edit(self, label: str, value: Any = None) -> None:
        field = next(field for field in self._fields if field.label == label and field.kind != "heading")
        try:
            with located(label):
                if isinstance(self.inputs[label], TextInput):
                    value = _typed(field.kind, value, self._scale_of(field))
                elif field.ask and (value := field.ask(self)) is None:
                    return
                self.error_label.say(None)
                self._was_refused = False
                self.undo_label = f"Change {label.lower()}"
                self._apply(*[field.put(record, value) for record in self._records])
        except MapError as error:
            # Drop the field's file name from the message, since the label already names it.
            head, _, rest = str(error).partition(": ")
            inner, colon, cause = rest.partition(": ")
            self.error_label.say(f"{head}: {cause}" if colon and " " not in inner else error)
            self._was_refused = True
        for field in self._fields:
            self._show(field)
