"""The pane under the plan, and the commands that choose its view."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtWidgets import QSizePolicy

from deadground.editor.features.perspective.picture import ViewPicture
from deadground.editor.shell.commands import Command
from deadground.editor.shell.options_bar import bar_button
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.layouts import container, fill, hbox, vbox
from deadground.editor.widgets.messages import caption
from deadground.model.diagrams.annotations import Annotation
from deadground.model.diagrams.figures import ViewKind


class _Entry(NamedTuple):
    text: str
    key: str
    icon: str
    hint: str


_VIEWS: dict[ViewKind, _Entry] = {
    "table": _Entry("Table", "Ctrl+2", "cube-outline", "Drag to turn and tilt. Click a unit to select it."),
    "eye": _Entry(
        "Eye", "Ctrl+3", "binoculars", "From the selected unit, or along the ruler. The wheel zooms."
    ),
    "side": _Entry(
        "Side",
        "Ctrl+4",
        "image-filter-hdr",
        "Along the ruler or a sight line, or between two selected units.",
    ),
}


def install(bench: Workbench, shared: Sequence[Annotation] = ()) -> None:
    """`shared` are annotations to show besides those of the bench's own map."""
    view = bench.view
    hint = caption()
    row = hbox()
    pane = container(vbox(row, (ViewPicture(bench, shared), 1), margins=0, spacing=0))

    def is_chosen(kind: ViewKind) -> bool:
        return view.options.view == kind

    def toggle(kind: ViewKind) -> None:
        view.set(view="plan" if is_chosen(kind) else kind)

    command = partial(Command, "View", group=1, interrupts=False)
    for kind, entry in _VIEWS.items():
        declared = command(
            f"{entry.text} view",
            partial(toggle, kind),
            [entry.key],
            entry.icon,
            checked=partial(is_chosen, kind),
            on_toolbar=kind == "table",
        )
        row.addWidget(bar_button(bench.add_command(declared), entry.text))
    hint.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
    close = bar_button(bench.add_command(command("Plan only", partial(view.set, view="plan"), icon="close")))
    fill(row, 10, (hint, 1), close)
    bench.views.addWidget(pane)
    pane.hide()

    def follow() -> None:
        entry = _VIEWS.get(view.options.view)
        hint.setText(entry.hint if entry else "")
        if pane.isHidden() == bool(entry):
            pane.setVisible(bool(entry))
            bench.views.setSizes([bench.views.height()] * 2)

    view.rested.connect(follow)
