"""The commands and panels for laying out a table. Their dialogs are loaded when first wanted."""

from functools import partial

from deadground.editor.features.layout.briefing_panel import BriefingPanel
from deadground.editor.features.layout.kit_panel import KitPanel
from deadground.editor.shell.commands import Command
from deadground.editor.shell.workbench import Workbench


def install(bench: Workbench) -> None:
    kit = KitPanel(bench)
    briefing = BriefingPanel(bench)
    bench.add_panel(kit)
    bench.add_panel(briefing)

    def are_locked() -> bool:
        pieces = bench.view.selected_terrain
        return bool(pieces) and all(piece.locked for piece in pieces)

    def lock() -> None:
        locked = not are_locked()
        pieces = [piece.replace(locked=locked) for piece in bench.view.selected_terrain]
        label = "Keep in place" if locked else "Free to move"
        bench.view.commit(label, bench.document.committed.replacing(pieces))

    on_terrain = partial(
        Command, "Edit", group=6, enabled=lambda: bench.view.selected_terrain, in_context_menu=True
    )
    on_map = partial(Command, "Map", group=6, for_referee=True)
    bench.add_commands(
        on_terrain("Add to my kit", kit.add_selection, icon="package-variant-plus"),
        on_terrain(
            "Keep in place", lock, checked=are_locked, tip="Balance, Generate and Make buildable leave it"
        ),
        on_map("Generate a table…", partial(_generate, bench), icon="dice-5-outline", tip="From your kit"),
        on_map(
            "Make buildable…",
            partial(_make_buildable, bench),
            icon="home-group",
            tip="Reduce a real place to a few pieces",
        ),
        Command(
            "Check", "Briefing", partial(bench.show_panel, briefing.title), icon="text-box-outline", group=4
        ),
        Command("Check", "Write scenario pack…", briefing.write_pack, group=4, for_referee=True),
    )
    generate = bench.commands["Generate a table"]
    generate.setIconText("Generate")
    bench.tool_palette.add_tile(generate, "Generate a table", "", ("Draw",))


def _generate(bench: Workbench) -> None:
    from deadground.editor.features.layout.generate_dialog import GenerateDialog

    GenerateDialog(bench).propose()


def _make_buildable(bench: Workbench) -> None:
    from deadground.editor.features.layout.buildable_dialog import BuildableDialog

    BuildableDialog(bench).propose()
