"""The ruler's line on the map, and the panel with its verdict, its reasoning and its side profile."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent, QTextBlockFormat, QTextCursor
from PySide6.QtWidgets import QAbstractButton, QBoxLayout, QTextEdit, QWidget

from deadground.analysis.overlays.builder import pair_at
from deadground.editor.background.sections import SettlingSection
from deadground.editor.scene.items import Z
from deadground.editor.shell.panel import Panel
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.buttons import panel_button
from deadground.editor.widgets.fold import Fold
from deadground.editor.widgets.layouts import fill, hbox, vbox
from deadground.editor.widgets.messages import caption, heading
from deadground.render.labels.placer import places_beside
from deadground.render.overlays.cell_marks import paint_cell_marks, paint_hindrances
from deadground.render.overlays.sight_lines import paint_sight
from deadground.render.primitives.text import draw_label, label_size
from deadground.render.primitives.viewport import Viewport
from deadground.render.views.base import PerspectiveScene
from deadground.render.views.side.view import SideView
from deadground.rules.verdict import REASON_WORDS, deciding_first, headline, in_brief
from deadground.rules.visibility import Section, judge_groups
from deadground.rules.wording.steps import piece_name
from deadground.text.words import capital

_LABEL_SIZE = 13
_STEP_GAP = 5
_WIDE = 700
_TALL = 460
# As a share of its width. A taller profile would be mostly sky.
_TALLEST_PROFILE = 0.8


class _SectionView(QWidget):
    def __init__(self, panel: "SightLinePanel") -> None:
        super().__init__()
        self._panel = panel
        self.setMinimumSize(240, 120)
        self.setAccessibleName("Side profile")

    def paintEvent(self, event: QPaintEvent) -> None:
        view = self._panel.view
        line = self._panel.section()
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), self.palette().window())
            if line:
                viewport = Viewport(
                    0, 0, 1, self.width(), min(self.height(), _TALLEST_PROFILE * self.width())
                )
                painter.setClipRect(viewport.rect)
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                scene = PerspectiveScene(view.document.context, view.theme.by_day)
                SideView(scene, viewport, line).paint(painter)


class SightLinePanel(Panel):
    title = "Sight line"
    place = "upper"
    starts_open = False

    def __init__(self, bench: Workbench) -> None:
        super().__init__(bench)
        self._section = SettlingSection(self)
        self._opened_for: object = None
        self._label: tuple[QPointF, str] | None = None
        self.heading = heading()
        self.summary = caption(wraps=True)
        self.heading.setProperty("role", "answer")
        self.heading.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.squads = heading()
        self.squads.hide()
        self._squads_of: Section | None = None
        self.why = Fold("Why")
        self.steps = QTextEdit(readOnly=True)
        self.steps.setAccessibleName("Reasoning")
        self.steps.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.steps.setMinimumHeight(60)
        self.profile = _SectionView(self)
        self._section.arrived.connect(self.profile.update)
        self._buttons = hbox(panel_button("Swap ends", self._swap, "Look the other way"))
        reasoning = vbox(spacing=0)
        reasoning.addWidget(self.why, 0, Qt.AlignmentFlag.AlignTop)
        reasoning.addWidget(self.steps)
        self.why.hold(self.steps)
        self.why.toggled.connect(self._arrange)
        self._top = vbox((vbox(self.heading, self.summary, self.squads, spacing=1), 1), self._buttons)
        self._body = vbox((self.profile, 3), reasoning)
        fill(self.column, self._top, (self._body, 1))
        bench.canvas.add_layer(Z.LINES, self._paint_line)
        bench.canvas.add_layer(Z.VERDICT, self._paint_label)
        bench.live.changed.connect(self.catch_up)
        bench.view.rested.connect(self._open_or_close)

    def add_button(self, button: QAbstractButton) -> None:
        self._buttons.addWidget(button)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        """Beside the map it is a column, and dragged under the map it is a row."""
        is_wide = self.width() >= _WIDE
        direction = QBoxLayout.Direction
        is_open = self.why.isChecked()
        self._body.setStretch(1, 3 if is_open or is_wide else 0)
        # A short column has room for the profile or the reasoning, but not both.
        self.profile.setHidden(is_open and not is_wide and self.height() < _TALL)
        self._top.setDirection(direction.LeftToRight if is_wide else direction.TopToBottom)
        self._body.setDirection(direction.RightToLeft if is_wide else direction.TopToBottom)

    def section(self) -> Section | None:
        ruler = self.view.options.ruler
        if not ruler or not (pair := pair_at(self.view.board, *ruler, self.view.target)):
            return None
        settle = self.isVisible() and not self._is_moving
        return self._section.of(self.document.context, *pair, settle=settle)

    @property
    def _is_moving(self) -> bool:
        return self.document.is_previewing or self.bench.toolbox.tool.is_busy

    def refresh(self) -> None:
        line = self.section()
        self.profile.update()
        self._show_squads(line)
        if not line:
            self.heading.setText("Use the ruler (R) between two units or points.")
            self.summary.clear()
            self.steps.clear()
            return
        verdict = line.verdict
        distance = self.document.context.scale.for_play(line.verdict.distance)
        ends = capital(f"{line.observer.label} to {line.target.label}")
        self.heading.setText(in_brief(verdict))
        self.summary.setText(f"{ends}: {distance}, bearing {round(verdict.bearing) % 360}°")
        self._show_steps("\n".join(deciding_first(verdict)))

    def _show_steps(self, steps: str) -> None:
        if steps == self.steps.toPlainText():
            return
        self.steps.setPlainText(steps)
        spaced = QTextBlockFormat()
        spaced.setBottomMargin(_STEP_GAP)
        cursor = QTextCursor(self.steps.document())
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.mergeBlockFormat(spaced)

    def _show_squads(self, line: Section | None) -> None:
        """The verdict on the groups at its ends. It takes every pair, so it waits for a drag to end."""
        if line is self._squads_of:
            return
        board = self.view.board
        is_moving = self._is_moving
        ends = (
            [board.members.get(unit.group or "", [unit]) for unit in (line.observer, line.target)]
            if line
            else []
        )
        is_wanted = not is_moving and any(len(end) > 1 for end in ends) and ends[0] != ends[1]
        self._squads_of = None if is_moving else line
        self.squads.setVisible(is_wanted)
        if is_wanted:
            seen = len(judge_groups(self.document.context, *ends).seen)
            observers, targets = map(board.label_of_units, ends)
            count = f"{seen} of {len(ends[1])} " if len(ends[1]) > 1 else "" if seen else "not "
            self.squads.setText(capital(f"{targets}: {count}visible to {observers}."))

    def _open_or_close(self) -> None:
        ruler = self.view.options.ruler
        if ruler != self._opened_for and not self.bench.toolbox.tool.is_busy:
            self._opened_for = ruler
            if ruler:
                self.bench.show_panel(self.title)
            else:
                self.bench.docks[self.title].hide()

    def _swap(self) -> None:
        if ruler := self.view.options.ruler:
            self.view.set(ruler=ruler[::-1])

    def _paint_line(self, painter: QPainter, viewport: Viewport) -> None:
        self._label = None
        if line := self.section():
            board = self.view.board
            ends = (line.observer.at, line.target.at)
            dots = [unit.at for unit in (line.observer, line.target) if board.find(unit.id) != unit]
            paint_cell_marks(painter, viewport, self.view.theme, line.cells)
            paint_sight(painter, viewport, self.view.theme, ends, line.verdict, dots)
            paint_hindrances(painter, viewport, self.view.theme, line.cells, self.bench.canvas.labels)
            text = f"{self.document.context.scale.for_play(line.verdict.distance)} · {self._outcome(line)}"
            size = label_size(viewport, text, size=_LABEL_SIZE, bold=True)
            places = places_beside([viewport.to_view(end).toTuple() for end in ends], size, (7,))
            half = size.width() / 2
            inside = (QPointF(min(max(at.x(), half), viewport.width - half), at.y()) for at in places)
            if box := self.bench.canvas.labels.place(size, inside):
                self._label = box.center(), text

    def _outcome(self, line: Section) -> str:
        """It names what is in the way, which says more than "out of sight"."""
        words = headline(line.verdict)
        if piece := self.view.board.terrain.find(line.verdict.blocker or ""):
            return words.replace(f"Not seen: {REASON_WORDS['blocked']}", f"Hidden by {piece_name(piece)}")
        return words

    def _paint_label(self, painter: QPainter, viewport: Viewport) -> None:
        """The line runs under the units, but its verdict must be read over them."""
        if self._label:
            draw_label(painter, viewport, self.view.theme, *self._label, size=_LABEL_SIZE, bold=True)
