"""Shows and edits the selection."""

from deadground.editor.features.editing.fields import fields_for, name_bearer
from deadground.editor.features.editing.group_section import GroupSection, group_summary
from deadground.editor.folders import settings
from deadground.editor.shell.panel import Panel
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.form import Form
from deadground.editor.widgets.layouts import STRETCH, vbox
from deadground.editor.widgets.messages import caption, title_label
from deadground.errors import MapError
from deadground.model.board import Thing
from deadground.model.edits.transforms import bounds_of
from deadground.model.forces.units import Unit
from deadground.model.terrain.pieces import Piece
from deadground.rules.terrain_index import height_scale
from deadground.text.words import capital, quoted

_OPEN_FOLDS = "open folds"
_NOTHING = "Click a unit to see what it sees, or pick a tool on the left and draw."


class Inspector(Panel):
    title = "Inspector"
    place = "upper"
    modes = ("Draw", "Plan", "Check")

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self.heading = title_label()
        self.summary = caption(wraps=True)
        self.form = Form(self._apply, folds=True, opened=str(settings().value(_OPEN_FOLDS, "")).splitlines())
        self.form.folded.connect(lambda titles: settings().setValue(_OPEN_FOLDS, "\n".join(titles)))
        self.group = GroupSection(bench)
        self._things: list[Thing] = []
        self.summary.setContentsMargins(0, 0, 0, 4)
        self.add_scrolling(
            vbox(self.heading, self.summary, self.group, self.form, STRETCH, margins=(9, 5, 9, 4), spacing=2)
        )

    def refresh(self) -> None:
        things = self._things = self.view.selected
        title, summary = self._described(things)
        self.heading.setText(title)
        self.summary.setText(summary)
        self.group.refresh()
        fields = fields_for(things, self.document.context, is_whole_group=bool(self.view.selected_group))
        scale = self.document.board.scale
        self.form.display(fields, things, scale, height_scale(self.document.context.parameters, scale.unit))

    def _described(self, things: list[Thing]) -> tuple[str, str]:
        if not things:
            return "Nothing selected", _NOTHING
        if group := self.view.selected_group:
            return self.document.board.group(group).label, group_summary(self.document.board, group)
        left, top, right, bottom = bounds_of(things)
        show = self.document.board.scale.show
        thing = things[0]
        extent = f"{show(right - left)} × {show(bottom - top)}"
        if bearer := name_bearer(things, self.document.board):
            return bearer.name or bearer.type.name, f"{extent}, in {len(things)} pieces"
        if len(things) > 1:
            return f"{len(things)} selected", extent
        if not isinstance(thing, Piece):
            return thing.label, capital(self.bench.canvas.units.position_words(thing))
        size = f"{show(thing.shape.length)} long" if thing.is_line else extent
        return thing.name or thing.type.name, size

    def _apply(self, *changed: Thing) -> None:
        board = self.document.committed
        label = self.form.undo_label
        group = self.view.selected_group
        first = changed[0]
        old = self._things[0].id
        new = first.id
        if group and isinstance(first, Unit) and first.group:
            old = group
            new = first.group
        if old == new:
            self.view.commit(label, board.replacing(changed))
        elif new in board.taken_ids | board.ids_in_game:
            raise MapError(f"something else is called {quoted(new)}")
        else:
            self.view.commit(label, board.renaming(old, new), self.view.selection if group else [new])
