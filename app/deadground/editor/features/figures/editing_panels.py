"""The panels that only a figure's window has."""

from collections.abc import Callable

from deadground.editor.document.sides import side_names
from deadground.editor.features.figures.export_job import ExportJob, Output
from deadground.editor.features.figures.exporting.preview import LeftOut, PagePreview
from deadground.editor.features.figures.fields import page_fields, theme_field
from deadground.editor.shell.panel import Panel
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.form import Field, Form, choice_field
from deadground.editor.widgets.layouts import STRETCH, fill, vbox
from deadground.model.board import Board
from deadground.model.diagrams.figures import Figure
from deadground.rules.rulesets import rule_set, rule_set_ids


class FigurePanel(Panel):
    title = "Figure"
    place = "upper"

    def __init__(self, bench: Workbench, whole: Board) -> None:
        """`whole` is the map that the figure is of."""
        super().__init__(bench)
        self._whole = whole
        self.form = Form(self._apply, folds=True)
        self.add_scrolling(vbox(self.form, STRETCH))

    def refresh(self) -> None:
        board = self.document.committed
        options = self.view.options
        figure = board.figures[0].replace(theme=options.theme, rules=board.rules)
        rules = choice_field("rules", "Rules", [(name, rule_set(name).title) for name in rule_set_ids()])
        whole = self._whole
        annotated = board.replace(annotations=(*whole.annotations, *board.annotations), figures=whole.figures)
        fields = page_fields(annotated, figure.replace(annotations=()), options.ruler)
        sides = [(None, "Referee"), *side_names(whole).items()]
        viewer = choice_field("as_side", "View as", sides, tip="Show only what one side knows")
        self.form.display(
            [self._whose_view(figure), viewer, theme_field(figure, self), rules, *fields],
            [figure],
            board.scale,
        )

    def _whose_view(self, figure: Figure) -> Field:
        board = self.document.committed
        selected = tuple(unit.id for unit in self.view.selected_units)
        groups = dict.fromkeys(((), figure.units, selected, *((unit.id,) for unit in board.units)))
        names = (", ".join(unit.label for name in group if (unit := board.find(name))) for group in groups)
        choices = [(group, name or "Nobody") for group, name in zip(groups, names, strict=True)]
        return choice_field(
            "units",
            "View of",
            choices,
            tip="Select several units to have them offered together",
        )

    def _apply(self, figure: Figure) -> None:
        board = self.document.committed
        self.view.set(
            **{name: getattr(figure, name) for name in ("theme", "view", "bearing", "tilt", "zoom")}
        )
        kept = figure.replace(theme=board.figures[0].theme, rules=board.figures[0].rules)
        self.view.commit(self.form.undo_label, board.replace(rules=figure.rules, figures=(kept,)))


class PreviewPanel(Panel):
    title = "Preview"

    def __init__(self, bench: Workbench, whole: Board, figure: Callable[[], Figure]) -> None:
        super().__init__(bench)
        self._whole = whole
        self._figure = figure
        self.preview = PagePreview()
        self._left_out = LeftOut()
        self.preview.drawn.connect(lambda: self._left_out.display(self.preview.pages))
        fill(self.column, self.preview, self._left_out, margins=0)

    def refresh(self) -> None:
        self.preview.display(ExportJob(self._whole, self._figure().replace(turn=None), Output()))
