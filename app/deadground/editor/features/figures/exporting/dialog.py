"""Sets up an export or a print, beside a preview of it."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtPrintSupport import QPrintDialog
from PySide6.QtWidgets import (
    QDialogButtonBox,
    QPushButton,
    QSpinBox,
)

from deadground.editor.features.figures.export_job import Destination, ExportJob, Output
from deadground.editor.features.figures.exporting.preview import LeftOut, PagePreview
from deadground.editor.features.figures.fields import output_fields, page_fields, theme_field
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.dialog import Dialog
from deadground.editor.widgets.file_dialogs import file_to_save
from deadground.editor.widgets.form import Form, choice_field
from deadground.editor.widgets.layouts import STRETCH, hbox, scroll_area, vbox
from deadground.editor.widgets.messages import ErrorLabel, plain_label
from deadground.errors import MapError
from deadground.model.diagrams.figures import Figure
from deadground.model.geometry import Bounds
from deadground.render.export.output import file_stem
from deadground.render.export.sheets.paper import MOST_TILES

_FORM_WIDTH = 340
_LABEL_WIDTH = 130
_SHARE_OF_WINDOW = 0.85


class ExportDialog(Dialog):
    """`areas` are the frames on offer, by name. Once accepted, send `export` to `destination`."""

    previews = True

    def __init__(
        self,
        bench: Workbench,
        figure: Figure,
        output: Output,
        areas: Mapping[str, Bounds | None],
        stem: str,
        store: Callable[[Figure], None],
    ) -> None:
        super().__init__(bench, "Print" if output.layout else "Export a picture", can_cancel=False)
        self.figure = figure
        self.output = output
        self.destination: Destination | None = None
        self._bench = bench
        self._stem = file_stem(stem)
        self._area = choice_field("frame", "Area", [(frame, name) for name, frame in areas.items()])
        self.figure_form = Form(self._set_figure, folds=True)
        self.output_form = Form(self._set_output)
        self.preview = PagePreview()
        self.preview.drawn.connect(self._describe)
        self.summary = plain_label()
        self.error_label = ErrorLabel()
        self._left_out = LeftOut()
        self.sheet = QSpinBox(prefix="Sheet ", minimum=1)
        self.sheet.setAccessibleName("Sheet")
        self.sheet.valueChanged.connect(lambda number: self.preview.turn_to(number - 1))
        self._lay_out()

        self.add_button("Keep as a figure", bench.guarded(partial(self._keep, store)))
        self.copy_button = self._action("Copy", partial(self._send, "clipboard"))
        self.print_button = self._action("Print…", self._print)
        self.save_button = self._action("Save…", self._save)
        self._refresh()
        self.open_at_size(self.sizeHint().expandedTo(bench.size() * _SHARE_OF_WINDOW))

    def _lay_out(self) -> None:
        for form in (self.figure_form, self.output_form):
            form.grid.setColumnMinimumWidth(0, _LABEL_WIDTH)
        # A dozen panels are more than a small screen holds.
        forms = scroll_area(
            vbox(
                self.figure_form,
                self.output_form,
                self.error_label,
                STRETCH,
                margins=(0, 0, 6, 0),
                spacing=14,
            )
        )
        forms.setFixedWidth(_FORM_WIDTH)
        forms.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        picture = vbox((self.preview, 1), self._left_out, hbox((self.summary, 1), self.sheet))
        self.column.addLayout(hbox(forms, (picture, 1)))

    def _action(self, text: str, run: Callable[[], None]) -> QPushButton:
        button = self.buttons.addButton(text, QDialogButtonBox.ButtonRole.ActionRole)
        # Where buttons take no focus, what is being typed would be lost.
        button.clicked.connect(lambda: self.preview.setFocus())
        button.clicked.connect(lambda: run())
        return button

    @property
    def export(self) -> ExportJob:
        return ExportJob.of(self._bench.document, self.figure, self.output)

    def _set_figure(self, figure: Figure) -> None:
        self.figure = figure
        self._refresh()

    def _set_output(self, output: Output) -> None:
        self.output = output
        self._refresh()

    def _refresh(self) -> None:
        view = self._bench.view
        layout = self.output.layout
        fields = page_fields(view.board, self.figure, view.options.ruler, layout)
        self.figure_form.display(
            [self._area, theme_field(self.figure, self), *fields], [self.figure], view.board.scale
        )
        self.output_form.display(output_fields(self.output), [self.output], view.board.scale)
        self.copy_button.setVisible(not layout)
        self.print_button.setVisible(bool(layout))
        self.save_button.setText("Save as PDF…" if layout else "Save…")
        (self.print_button if layout else self.save_button).setDefault(True)
        self.preview.display(self.export)
        self._describe()

    def _describe(self) -> None:
        """Until the preview is drawn nothing is known to be wrong, so the buttons need not wait for it."""
        pages = self.preview.pages
        output = self.output
        refusal = None
        text = "{:.0f} × {:.0f} mm".format(*pages[0].size_mm) if pages else ""
        if pages and output.format == "png" and not output.layout:
            try:
                text += ", {:,} × {:,} pixels".format(*output.resolution.size_of(pages[0]))
            except MapError as error:
                refusal = error
        self.summary.setText(text)
        self.error_label.say(refusal)
        for button in (self.copy_button, self.print_button, self.save_button):
            button.setEnabled(not (refusal or self.preview.problem))
        if pages or self.preview.problem:
            self._left_out.display(pages)
            self.sheet.setVisible(len(pages) > 1)
            self.sheet.setMaximum(max(1, len(pages)))
            self.sheet.setSuffix(f" of {len(pages)}")

    def _keep(self, store: Callable[[Figure], None]) -> None:
        self.preview.setFocus()
        store(self.figure)
        self.reject()

    def _send(self, destination: Destination) -> None:
        self.destination = destination
        self.accept()

    def _save(self) -> None:
        ending = "pdf" if self.output.layout else self.output.format
        if path := file_to_save(
            self, "Save the picture", f"{ending.upper()} (*.{ending})", Path(f"{self._stem}.{ending}")
        ):
            self._send(path)

    def _print(self) -> None:
        printer = self.export.printer()
        dialog = QPrintDialog(printer, self)
        dialog.setMinMax(1, len(self.preview.pages) or MOST_TILES)
        is_accepted = dialog.exec()
        dialog.deleteLater()
        if is_accepted:
            self._send(printer)
