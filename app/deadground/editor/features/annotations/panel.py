"""The fields of the chosen annotation."""

from collections.abc import Sequence
from dataclasses import replace
from typing import get_args

from PySide6.QtWidgets import QLineEdit, QPushButton

from deadground.editor.features.annotations.controller import AnnotationController
from deadground.editor.shell.panel import Panel
from deadground.editor.widgets.form import Field, Form, choice_field, plain_field, words_of
from deadground.editor.widgets.layouts import STRETCH, fill
from deadground.editor.widgets.messages import plain_label
from deadground.errors import MapError
from deadground.model.diagrams.annotations import Annotation, AnnotationKind, Dashes, Saying
from deadground.model.forces.units import UnitType
from deadground.render.annotations.placement import usual_sayings
from deadground.text.lengths import LengthUnit
from deadground.text.words import quoted

_TEXT = Field(
    "Text",
    "text",
    lambda annotation: annotation.text.replace("\n", r"\n"),
    lambda annotation, text: annotation.checked(text=(text or "").replace(r"\n", "\n")),
    tip=r"Type \n for a new line",
)
_SIZE = plain_field("size", "Text size", "number", tip="1 is the usual size, and 2 twice that")
_UNIT = choice_field("unit", "Length in", [(None, "The map’s unit"), *words_of(LengthUnit)])
_TARGET = choice_field("target", "A point is", words_of(UnitType))
_COLOURS = {
    None: "Usual",
    "#b3261e": "Red",
    "#1f6fb5": "Blue",
    "#0e845d": "Green",
    "#c26a00": "Orange",
    "#7b3f9e": "Purple",
    "#6b6b6b": "Grey",
}
_LINE = [
    plain_field("weight", "Line weight", "number", tip="1 is the usual weight, and 2 twice that"),
    choice_field("dashes", "Dashes", [(None, "Usual"), *words_of(Dashes)]),
]
_SHOWN = plain_field("label", "Show label", "switch")
_UNPIN = Field("Unpin the label", "button", put=lambda annotation, _: annotation.replace(label_at=None))


def _with_faces(dice: Annotation, text: str | None) -> Annotation:
    words = (text or "").replace(",", " ").split()
    if not all(word.isdecimal() and len(word) < 9 for word in words):
        raise MapError(f"expected whole numbers, such as 3 5 6, not {quoted(text)}")
    return dice.checked(faces=tuple(map(int, words)))


_FACES = Field("Faces", "text", lambda dice: " ".join(map(str, dice.faces)), _with_faces, tip="Such as 3 5 6")
_FIELDS: dict[AnnotationKind, list[Field]] = {
    "text": [_TEXT, _SIZE],
    "name": [replace(_TEXT, default="its own name"), _SIZE, _SHOWN],
    "dice": [_FACES, _TEXT, _SIZE],
    "arrow": [_TEXT, _SIZE, *_LINE],
    "move": [_TEXT, _SIZE, *_LINE],
    "ghost": [_TEXT, plain_field("facing", "Facing", "bearing", default="as now"), _SIZE, *_LINE],
    "callout": [
        replace(_TEXT, default="for the key under the map"),
        plain_field("letter", "Letter", "text", default="the next free one"),
        _SIZE,
    ],
    "dimension": [_TEXT, _UNIT, _SIZE, *_LINE, _SHOWN],
    "ring": [_TEXT, plain_field("radius", "Radius", "length"), _UNIT, _SIZE, *_LINE, _SHOWN],
    "sight": [_TEXT, _UNIT, _TARGET, _SIZE, *_LINE, _SHOWN],
}


def _saying(word: Saying, usual: Sequence[Saying]) -> Field:
    def says(annotation: Annotation) -> Sequence[Saying]:
        return usual if annotation.says is None else annotation.says

    def put(annotation: Annotation, is_said: bool) -> Annotation:
        said = (each for each in get_args(Saying) if (is_said if each == word else each in says(annotation)))
        return annotation.replace(says=tuple(said))

    label = {"roll": "Roll needed", "range": "Length"}.get(word, word.capitalize())
    return Field(label, "switch", lambda annotation: word in says(annotation), put)


class AnnotationPanel(Panel):
    """It comes to the front while an annotation is chosen."""

    title = "Annotation"
    place = "upper"
    starts_open = False

    def __init__(self, controller: AnnotationController) -> None:
        super().__init__(controller.bench)
        self._controller = controller
        self.form = Form(self._apply)
        self._empty = plain_label("Click an annotation to change it.", wraps=True)
        self._delete = QPushButton("Delete annotation")
        self._delete.clicked.connect(controller.delete)
        fill(self.column, self._empty, self.form, self._delete, STRETCH)
        controller.chosen.connect(self._follow)
        controller.opened.connect(self._start_typing)

    def refresh(self) -> None:
        annotation = self._controller.selected
        self._empty.setVisible(not annotation)
        self._delete.setVisible(bool(annotation))
        self.form.display(
            self._fields(annotation) if annotation else [], [annotation], self.document.board.scale
        )

    def _fields(self, annotation: Annotation) -> list[Field]:
        verdict = choice.course.placed.verdict if (choice := self._controller.choice()) else None
        words: list[Saying] = ["range"] if annotation.kind in ("dimension", "ring", "sight") else []
        if verdict:
            words = ["verdict", "cover", "range"]
            words += ["visibility", "roll"] if verdict.to_hit is not None else []
        colours = _COLOURS | {annotation.colour: _COLOURS.get(annotation.colour, annotation.colour or "")}
        return [
            *_FIELDS[annotation.kind],
            *(_saying(word, usual_sayings(verdict)) for word in words),
            choice_field("colour", "Colour", list(colours.items())),
            *([_UNPIN] if annotation.label_at else []),
        ]

    def _follow(self) -> None:
        self.refresh()
        if self._controller.selected:
            self.bench.show_panel(self.title)
        else:
            self.bench.docks[self.title].hide()

    def _start_typing(self) -> None:
        self._follow()
        if isinstance(text := next(iter(self.form.inputs.values()), None), QLineEdit):
            text.setFocus()
            text.selectAll()

    def _apply(self, annotation: Annotation) -> None:
        if annotation.kind == "text" and not annotation.text:
            self._controller.delete()
        else:
            self.view.commit(self.form.undo_label, self._controller.with_selected(annotation))
