"""Importing from other formats, and exporting for other tools."""

from functools import partial
from pathlib import Path

from deadground.editor.map_files import Files
from deadground.editor.shell.commands import Command
from deadground.editor.shell.workbench import Workbench
from deadground.editor.widgets.file_dialogs import file_to_open
from deadground.formats.exchange import EXPORTERS, IMPORTERS, Format
from deadground.formats.native.dgmap import SUFFIX

_GROUP = 2


def _choose(bench: Workbench, files: Files) -> None:
    endings = dict.fromkeys(f"*{suffix}" for importer in IMPORTERS for suffix in importer.suffixes)
    filters = (f"All that can be imported ({' '.join(endings)})", *(one.file_filter for one in IMPORTERS))
    path = file_to_open(bench, "Import", ";;".join((*filters, "All files (*)")))
    if path and not _offer(bench, files, path):
        files.open(path)


def _offer(bench: Workbench, files: Files, path: Path) -> bool:
    """False for a map, which is opened and not imported."""
    if path.suffix.lower() == SUFFIX:
        return False
    from deadground.editor.features.importing.commit import offer

    offer(bench, files, path)
    return True


def _export(bench: Workbench, exporter: Format) -> None:
    from deadground.editor.features.importing.other_tools import export

    export(bench, exporter)


def install(bench: Workbench, files: Files) -> None:
    choose = partial(_choose, bench, files)
    tip = "A picture, a real place, another tool's map or a roster"
    bench.add_command(Command("File", "&Import…", choose, ["Ctrl+I"], "file-import-outline", tip, _GROUP))
    bench.drop_handlers.append(partial(_offer, bench, files))
    for exporter in EXPORTERS:
        export = partial(_export, bench, exporter)
        bench.add_command(Command("File/Export for other tools", f"{exporter.name}…", export, group=_GROUP))
