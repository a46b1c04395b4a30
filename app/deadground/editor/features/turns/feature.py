"""The Turns menu, the strip under the map, and the panels about turns."""

from functools import partial

from PySide6.QtGui import QAction

from deadground.editor.document.sides import side_names
from deadground.editor.features.turns.chart_panel import ChartPanel
from deadground.editor.features.turns.controller import Turns
from deadground.editor.features.turns.dice_panel import DicePanel
from deadground.editor.features.turns.players import Players
from deadground.editor.features.turns.reference_layer import add_reference_layer
from deadground.editor.features.turns.report_panel import ReportPanel, save_battle_report
from deadground.editor.features.turns.reserves_dialog import edit_reserves
from deadground.editor.features.turns.strip import TurnStrip
from deadground.editor.features.turns.trail_layer import TrailLayer
from deadground.editor.features.turns.view_as import add_view_as
from deadground.editor.shell.commands import Command
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.icons import icon
from deadground.editor.widgets.messages import menu_text

_MOST_PLAYERS = 12


def install(bench: Workbench) -> Players:
    bench.menus.menu("Turns/Save as", 4)
    add_view_as(bench)
    turns = Turns(bench)
    players = Players(bench)
    strip = TurnStrip(bench, turns, players)
    bench.add_commands(*_stepping(bench, turns), *_editing(bench, turns, strip), *_reporting(bench))
    bench.commands["Play the turns"].setIcon(icon("play", "pause"))
    _offer_windows(bench, players)
    strip.fill()
    bench.add_under_map(strip)
    bench.add_panel(ChartPanel(bench, turns))
    bench.add_panel(DicePanel(bench))
    bench.add_panel(ReportPanel(bench))
    TrailLayer(bench.canvas)
    add_reference_layer(bench.canvas)
    return players


def _stepping(bench: Workbench, turns: Turns) -> list[Command]:
    document = bench.document
    command = partial(Command, "Turns")
    return [
        command(
            "&Previous turn", partial(turns.step, -1), [","], "chevron-left", enabled=lambda: document.turn
        ),
        command(
            "&Next turn",
            partial(turns.step, 1),
            ["."],
            "chevron-right",
            enabled=lambda: document.turn < document.last_turn,
        ),
        command(
            "P&lay the turns",
            turns.play_or_pause,
            enabled=lambda: document.last_turn,
            checked=turns.timer.isActive,
        ),
    ]


def _editing(bench: Workbench, turns: Turns, strip: TurnStrip) -> list[Command]:
    document = bench.document
    view = bench.view
    of_turns = partial(Command, "Turns", group=1)
    of_units = partial(Command, "Turns", group=2)

    def type_name() -> None:
        strip.name.setFocus()
        strip.name.selectAll()

    return [
        of_turns(
            "&Add a turn",
            lambda: turns.insert("Add turn", document.last_turn),
            ["Ctrl+."],
            "plus",
            "Plan the game turn by turn",
        ),
        of_turns(
            "&Insert a turn after this one",
            lambda: turns.insert("Insert turn", document.turn),
            enabled=lambda: document.turn < document.last_turn,
            for_referee=True,
        ),
        of_turns("Re&move this turn", turns.remove, enabled=lambda: document.turn, for_referee=True),
        of_turns("Nam&e this turn", type_name, enabled=lambda: document.turn, for_referee=True),
        of_turns("Len&gth of a turn…", turns.ask_length),
        of_units(
            "Turn r&outes into moves",
            lambda: turns.follow_routes(turns.with_routes),
            icon="map-marker-path",
            tip="A move a turn along the selection's routes, or along all of them",
            enabled=lambda: turns.with_routes,
            in_context_menu=True,
        ),
        of_units(
            "Take &back this turn's move",
            turns.take_back,
            enabled=lambda: turns.changed_now,
            in_context_menu=True,
        ),
        of_units(
            "Re&serves…",
            partial(edit_reserves, bench),
            icon="timer-sand",
            enabled=lambda: document.game.units,
        ),
        of_units(
            "Clear contact markers",
            lambda: view.commit("Clear contact markers", document.committed.replace(contact_markers=())),
            enabled=lambda: document.committed.contact_markers,
            for_referee=True,
        ),
    ]


def _reporting(bench: Workbench) -> list[Command]:
    command = partial(Command, "Turns", group=3)
    save = partial(Command, "Turns/Save as")
    whole = partial(save, enabled=lambda: bench.document.last_turn)
    return [
        command(
            "Spotting &dice",
            partial(bench.show_panel, DicePanel.title),
            icon="dice-multiple-outline",
            tip="Roll or type this turn's dice, which settle what each side knows",
            enabled=lambda: bench.document.context.spotting,
            for_referee=True,
        ),
        command(
            "&First contact",
            partial(bench.show_panel, ChartPanel.title),
            icon="table-eye",
            tip="Who is seen and heard on each turn",
            for_referee=True,
        ),
        command(
            "&Contact report",
            partial(bench.show_panel, ReportPanel.title),
            icon="message-text-outline",
            tip="What each side knows on this turn, in words",
        ),
        save(
            "A web page…",
            partial(save_battle_report, bench, ".html"),
            icon="cellphone",
            tip="One file for a phone: the map, what each unit sees, and the reports",
        ),
        whole("A page for each turn…", partial(save_battle_report, bench, ".pdf")),
        whole("An animated picture…", partial(save_battle_report, bench, ".gif")),
    ]


def _offer_windows(bench: Workbench, players: Players) -> None:
    """Keeps a command for each side that the viewer may open a window for."""
    menu = "Turns/Open a player's window"
    offered = dict[tuple[str, str], QAction]()
    bench.menus.menu(menu, 4)

    def refresh() -> None:
        names = side_names(bench.document.committed)
        sides = [(side, name) for side, name in names.items() if bench.document.side in (None, side)]
        if (sides := sides[:_MOST_PLAYERS]) != list(offered):
            while offered:
                bench.remove_command(offered.popitem()[1])
            for side, name in sides:
                offered[side, name] = bench.add_command(
                    Command(menu, f"For {menu_text(name)}", partial(players.open, side))
                )

    bench.view.rested.connect(refresh)
    bench.add_command(
        Command(
            "Turns",
            "&Release to the players",
            players.release,
            ["Ctrl+Return"],
            "send",
            "Show this turn, as it is now, in the players' windows",
            group=4,
            enabled=lambda: players.are_behind,
        )
    )
