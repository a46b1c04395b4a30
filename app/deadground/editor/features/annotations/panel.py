"""The fields of the chosen annotation."""

from dataclasses import replace

from PySide6.QtWidgets import QLineEdit, QPushButton

from deadground.editor.features.annotations.controller import Annotating
from deadground.editor.shell.panel import Panel
from deadground.editor.widgets.form import Field, Form, plain_field, words_of
from deadground.editor.widgets.messages import plain_label
from deadground.model.annotations import Annotation, AnnotationKind
from deadground.model.units import UnitType
from deadground.text.lengths import LengthUnit

_TEXT = Field(
    "Text",
    "text",
    lambda annotation: annotation.text.replace("\n", r"\n"),
    lambda annotation, text: annotation.checked(text=(text or "").replace(r"\n", "\n")),
    tip=r"Type \n for a new line",
)
_SIZE = plain_field("size", "Text size", "number", tip="1 is the usual size, and 2 twice that")
_UNIT = plain_field(
    "unit", "Length in", "choice", choices=[(None, "Ground and table"), *words_of(LengthUnit)]
)
_TARGET = plain_field("target", "A point is", "choice", choices=words_of(UnitType))
_FIELDS: dict[AnnotationKind, list[Field]] = {
    "text": [_TEXT, _SIZE],
    "arrow": [_TEXT, _SIZE],
    "callout": [
        replace(_TEXT, default=lambda _: "for the key under the map"),
        plain_field("letter", "Letter", "text", default=lambda _: "the next free one"),
        _SIZE,
    ],
    "dimension": [_TEXT, _UNIT, _SIZE],
    "ring": [_TEXT, plain_field("radius", "Radius", "length"), _UNIT, _SIZE],
    "sight": [_TEXT, _UNIT, _TARGET, _SIZE],
}


class AnnotationPanel(Panel):
    """It comes to the front while an annotation is chosen."""

    title, place, starts_open = "Annotation", "upper", False

    def __init__(self, annotating: Annotating) -> None:
        super().__init__(annotating.bench)
        self._annotating = annotating
        self.form = Form(self._apply)
        self._empty = plain_label("Click an annotation to change it.", wraps=True)
        self._delete = QPushButton("Delete annotation")
        self._delete.clicked.connect(annotating.delete)
        for widget in (self._empty, self.form, self._delete):
            self.column.addWidget(widget)
        self.column.addStretch()
        annotating.chosen.connect(self._follow)
        annotating.opened.connect(self._start_typing)

    def refresh(self) -> None:
        annotation = self._annotating.selected
        self._empty.setVisible(not annotation)
        self._delete.setVisible(bool(annotation))
        self.form.display(
            _FIELDS[annotation.kind] if annotation else [], [annotation], self.document.board.scale
        )

    def _follow(self) -> None:
        self.refresh()
        if self._annotating.selected:
            self.bench.show_panel(self.title)
        else:
            self.bench.docks[self.title].hide()

    def _start_typing(self) -> None:
        self._follow()
        if isinstance(text := self.form.inputs.get(_TEXT.label), QLineEdit):
            text.setFocus()
            text.selectAll()

    def _apply(self, field: Field, changed: list[Annotation]) -> None:
        if changed[0].kind == "text" and not changed[0].text:
            self._annotating.delete()
        else:
            self.view.commit(f"Change {field.label.lower()}", self._annotating.with_selected(changed[0]))
