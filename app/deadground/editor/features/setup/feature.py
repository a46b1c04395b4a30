"""The map's table, sides and rules."""

from functools import partial

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence

from deadground.editor.features.setup.new_dialog import NewMapDialog
from deadground.editor.features.setup.sides_dialog import SidesDialog
from deadground.editor.features.setup.table_dialog import TableDialog
from deadground.editor.map_files import Files
from deadground.editor.shell.commands import Command
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.inputs import BarChoice
from deadground.editor.widgets.messages import ask, caption, plain_tip
from deadground.model.board import Board
from deadground.model.edits.transforms import rescaled
from deadground.rules.rulesets import HouseRules, adopting, rule_set, rule_set_ids

_TABLE_FIELDS = ("name", "size", "metres_per_inch", "length_unit", "grid_style", "ground", "house_rules")


def _edit_table(bench: Workbench) -> None:
    board = bench.document.game
    dialog = TableDialog(bench, "Table and scale", board)
    if not dialog.ask():
        return
    table = dialog.table
    changed = board
    factor = table.metres_per_inch / board.metres_per_inch
    if factor != 1 and (board.terrain or board.units or board.backdrop):
        answer = ask(
            bench,
            "The scale has changed. What should terrain and units keep?",
            "With their table size, the layout looks the same and stands for different distances. "
            "With their ground size, distances stay and everything covers more or less of the table.",
            *("Keep table size", "Keep ground size", "Cancel"),
        )
        if answer == "Cancel":
            return
        changed = rescaled(board, factor) if answer == "Keep table size" else board
    grid = changed.grid if table.grid == board.grid else table.grid
    bench.view.commit_game(
        "Change table",
        lambda _: changed.replace(grid=grid, **{name: getattr(table, name) for name in _TABLE_FIELDS}),
    )
    if table.size != board.size:
        bench.canvas.fit()


def _edit_sides(bench: Workbench) -> None:
    dialog = SidesDialog(bench, bench.document.game)
    if not dialog.ask():
        return
    bench.view.commit_game("Change sides", lambda _: dialog.board)
    options = bench.view.options
    sides = dialog.board.side_ids
    # A tool that still drew for a removed side would bring it back.
    bench.view.set(
        side=options.side if options.side in sides else sides[0],
        zone_side=options.zone_side if options.zone_side in sides else None,
    )


def _edit_house_rules(bench: Workbench) -> None:
    from deadground.editor.features.setup.house_rules_dialog import HouseRulesDialog

    document = bench.document
    view = bench.view

    def under(rules: HouseRules) -> Board:
        return adopting(document.committed, rules)

    dialog = HouseRulesDialog(bench, document.committed, lambda rules: view.preview(under(rules)))
    before = dialog.rules
    # Beside the map and not over it, so that each change can be seen.
    window = bench.geometry()
    left = max(window.right() - dialog.width(), window.left())
    dialog.move(left, max(window.center().y() - dialog.height() // 2, window.top()))
    with bench.canvas.fitted_within(bench.canvas.viewport().mapFromGlobal(QPoint(left, 0)).x()):
        is_accepted = dialog.ask()
    if is_accepted and dialog.rules != before:
        view.commit("Change house rules", under(dialog.rules))
    document.drop_preview()


def _add_rules_choice(bench: Workbench) -> None:
    document = bench.document

    def choose(name: str) -> None:
        bench.guarded(lambda: bench.view.commit("Change rules", document.committed.replace(rules=name)))()
        refresh()

    def refresh() -> None:
        board = document.board
        titles = {
            name: rule_set(name).title + " + house" * bool(board.house_rules) for name in rule_set_ids()
        }
        choice.offer(list((titles | {board.rules: board.rules_name or titles[board.rules]}).items()))
        for row, name in enumerate(rule_set_ids()):
            choice.setItemData(row, plain_tip(rule_set(name).about), Qt.ItemDataRole.ToolTipRole)
        choice.display(board.rules)
        choice.setToolTip(plain_tip(rule_set(board.rules).about))

    choice = BarChoice("Rule set", choose, "Fog of war + house")
    bench.toolbar.addSeparator()
    bench.toolbar.addWidget(caption("Rules "))
    bench.toolbar.addWidget(choice)
    document.committed_changed.connect(refresh)


def _new_map(bench: Workbench, files: Files) -> None:
    if files.may_leave() and (dialog := NewMapDialog(bench)).ask():
        files.show(dialog.table, None)
        bench.view.set(preset=dialog.game.preset)
        bench.modes.choose("Draw")
        if dialog.game.opens_house_rules:
            _edit_house_rules(bench)


def add_new_command(bench: Workbench, files: Files) -> None:
    new = partial(_new_map, bench, files)
    bench.add_command(
        Command("File", "&New…", new, [QKeySequence.StandardKey.New], "file-outline", on_toolbar=True)
    )


def install(bench: Workbench) -> None:
    command = partial(Command, "Map", for_referee=True)
    bench.add_commands(
        command("&Table and scale…", partial(_edit_table, bench), ["Ctrl+T"], "ruler-square"),
        command("&Sides…", partial(_edit_sides, bench), icon="flag-variant-outline"),
    )
    _add_rules_choice(bench)
    bench.add_command(Command("Map", "&House rules…", partial(_edit_house_rules, bench), ["Ctrl+R"], "tune"))
