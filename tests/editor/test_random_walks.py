"""Long seeded streams of real events. Set DEADGROUND_WALKS for more of them."""

import os
import random
from pathlib import Path

import pytest
from PySide6.QtCore import QPointF, QTimer
from PySide6.QtWidgets import QApplication, QComboBox

import deadground
from deadground.bundled import MAPS
from deadground.editor.features.annotations import controller
from deadground.editor.scene.layers import crowd, terrain, units
from deadground.editor.tools import moving
from tests.editor.driver import ALT, CTRL, LEFT, MIDDLE, NONE, RIGHT, SHIFT, flush

SEEDS = range(int(os.environ.get("DEADGROUND_WALKS", "3")))
EXAMPLES = [
    Path(__file__).parents[1] / "formats" / "fixtures" / "additions.dgmap",
    *sorted(MAPS.glob("*.dgmap")),
]
EDITS = [
    "Delete",
    "Backspace",
    "Return",
    "Return",
    "Escape",
    "Ctrl+D",
    "Ctrl+C",
    "Ctrl+V",
    "Ctrl+X",
    "M",
    "]",
    "Shift+X",
    "Shift+Y",
    "Left",
    "Shift+Down",
]
OTHERS = ["Ctrl+Z", "Ctrl+Z", "Ctrl+Shift+Z", "Ctrl+A", "1", "2", "3", "4", "Ctrl+0", "Ctrl+1"]


class DragHandler:
    def __init__(self, editor, seed):
        self.editor = editor
        self.dice = random.Random(seed)

    def place(self):
        """Often on something, since that is where the faults are."""
        editor = self.editor
        dice = self.dice
        handles = editor.bench.toolbox.tools[0].handles(editor.canvas.map_viewport)
        if handles and dice.random() < 0.3:
            return dice.choice(handles).pos
        if editor.board.units and dice.random() < 0.3:
            return editor.pixel(dice.choice(editor.board.units).at)
        return QPointF(
            dice.uniform(-20, editor.canvas.width() + 20), dice.uniform(-20, editor.canvas.height() + 20)
        )

    def modifiers(self):
        return self.dice.choice([NONE] * 6 + [SHIFT, CTRL, ALT])

    def tool(self):
        tools = self.editor.bench.toolbox.tools
        tool = self.dice.choice([tools[0]] * len(tools) + tools)
        self.editor.keys(tool.key) if tool.key else self.editor.bench.toolbox.choose(tool)

    def edit(self):
        self.dice.choice(
            [
                self.tool,
                lambda: self.editor.keys(self.dice.choice(EDITS)),
                lambda: self.editor.click(*(self.place() for _ in range(3)), modifiers=self.modifiers()),
                lambda: self.editor.drag(*(self.place() for _ in range(4)), modifiers=self.modifiers()),
                lambda: self.editor.drag(self.place(), self.place()),
                lambda: self.editor.double_click(self.place()),
            ]
        )()

    def choose(self):
        boxes = [
            box for box in self.editor.bench.findChildren(QComboBox) if box.isVisible() and box.isEnabled()
        ]
        self.dice.choice(boxes).setFocus()
        self.editor.keys(self.dice.choice(["Down", "Up", "End"]))

    def command(self):
        """Whatever the menus offer, short of leaving."""
        bench = self.editor.bench
        self.dice.choice(
            [action for command, action in bench.menus.commands if not command.menu.startswith("File")]
        ).trigger()

    def anything(self):
        editor = self.editor
        dice = self.dice
        dice.choice(
            [
                self.edit,
                self.tool,
                self.choose,
                self.command,
                lambda: editor.keys(dice.choice(EDITS + OTHERS)),
                lambda: editor.press(
                    self.place(), self.modifiers(), dice.choice([LEFT] * 6 + [MIDDLE, RIGHT])
                ),
                lambda: editor.release(self.place(), self.modifiers(), dice.choice([LEFT, LEFT, MIDDLE])),
                *[lambda: editor.move(self.place(), self.modifiers())] * 3,
                lambda: editor.wheel(self.place(), dice.choice([-3, -1, 1, 3])),
                lambda: editor.panel(dice.choice(list(editor.bench.panels))),
                lambda: (
                    dice.random() < 0.1
                    and editor.bench.files.show(deadground.load(dice.choice(EXAMPLES)), None)
                ),
            ]
        )()


@pytest.fixture
def dismissing_dialogs():
    def dismiss():
        if in_the_way := QApplication.activePopupWidget() or QApplication.activeModalWidget():
            in_the_way.close()

    timer = QTimer(interval=1, timeout=dismiss)
    timer.start()
    yield dismiss
    timer.stop()


@pytest.mark.parametrize("seed", SEEDS)
def test_random_edits_save_and_load_equal_and_undo_back_to_the_first_map(
    editor, seed, tmp_path, dismissing_dialogs
):
    first = deadground.load(EXAMPLES[seed % len(EXAMPLES)])
    hand = DragHandler(editor.open(first), seed)
    for _ in range(100):
        hand.edit()
    editor.keys("Escape", "V")
    last = editor.board
    steps = editor.document.history.count()
    assert steps >= 10
    deadground.save(last, tmp_path / "walk.dgmap")
    assert deadground.load(tmp_path / "walk.dgmap") == last
    editor.keys(*["Ctrl+Z"] * steps)
    assert (editor.document.game, editor.document.is_modified) == (first, False)
    editor.keys(*["Ctrl+Shift+Z"] * steps)
    assert editor.board == last


@pytest.mark.parametrize("seed", SEEDS)
def test_no_stream_of_events_raises_or_leaves_a_map_that_cannot_be_saved(
    editor, seed, tmp_path, dismissing_dialogs, monkeypatch
):
    if seed % 2:
        # As on a large map.
        monkeypatch.setattr(terrain, "MOST_POINTS_AT_ONCE", 0)
        monkeypatch.setattr(moving, "MOST_SHOWN_WHOLE", 3)
        for module in (crowd, units, controller):
            monkeypatch.setattr(module, "MOST_AT_ONCE", 2)
    hand = DragHandler(editor.open(deadground.load(EXAMPLES[seed % len(EXAMPLES)])), seed)
    for _ in range(200):
        hand.anything()
        dismissing_dialogs()
    editor.bench.toolbox.interrupt()
    flush()
    assert not editor.settle().is_draft
    assert not editor.document.is_previewing
    deadground.save(editor.board, tmp_path / "walk.dgmap")
    assert deadground.load(tmp_path / "walk.dgmap") == editor.board
