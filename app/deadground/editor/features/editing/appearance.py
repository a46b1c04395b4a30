"""How units look: the inspector's fields for it, and the choice of military symbols."""

from collections.abc import Iterator

from PySide6.QtWidgets import QWidget

from deadground.editor.shell.commands import Command
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.file_dialogs import file_to_open
from deadground.editor.widgets.form import Field, plain_field, words_of
from deadground.formats.native.unit_pictures import load_picture
from deadground.model.forces.drawings import name_as_seen
from deadground.model.forces.units import DrawingName, Unit

_OWN = "own picture"


def appearance_fields(units: list[Unit], *, are_models: bool) -> Iterator[Field]:
    yield Field("Look", "heading")
    if are_models:
        own = [(_OWN, "Own picture")] if any(unit.picture for unit in units) else []
        choices = [(None, "Automatic"), *own, *words_of(DrawingName)]
        yield Field(
            "Drawing", "choice", lambda unit: _OWN if unit.picture else unit.drawing, _drawn_as, choices
        )
        yield Field(
            "Use a picture…", "button", put=lambda unit, url: unit.replace(picture=url), ask=_ask_picture
        )
    yield plain_field(
        "seen_as", "Seen as", "text", default=name_as_seen, tip="What an enemy that sees it calls it"
    )
    yield plain_field("letter", "Letter", "text", tip="Up to three characters, shown on the unit")


def _drawn_as(unit: Unit, name: str | None) -> Unit:
    return unit if name == _OWN else unit.checked(drawing=name, picture=None)


def _ask_picture(parent: QWidget) -> str | None:
    path = file_to_open(
        parent, "Choose a picture that faces up", "Pictures (*.svg *.png *.jpg *.jpeg *.webp)"
    )
    return load_picture(path) if path else None


def symbols_command(bench: Workbench) -> Command:
    document = bench.document

    def are_symbols() -> bool:
        return document.committed.unit_style == "symbols"

    def switch() -> None:
        style = "models" if are_symbols() else "symbols"
        bench.view.commit(f"Draw units as {style}", document.committed.replace(unit_style=style))

    tip = "Draws this map's units as symbols in place of models"
    return Command("View", "&Military symbols", switch, tip=tip, group=1, checked=are_symbols)
