"""Asks for a file, starting in the folder last used."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from deadground.editor.folders import settings
from deadground.model.ids import id_stem


def _choose(dialog: QFileDialog) -> Path | None:
    chosen = Path(dialog.selectedFiles()[0]) if dialog.exec() else None
    dialog.deleteLater()
    if chosen:
        start_beside(chosen)
    return chosen


def start_beside(path: Path) -> None:
    """The next dialog opens in that file's folder."""
    settings().setValue("folder", str(path.parent))


def _last_folder() -> Path:
    return Path(str(settings().value("folder", Path.home())))


def suggested_stem(name: str, otherwise: str = "map") -> str:
    """The start of a file's name. `otherwise` stands for a name with no letter or digit."""
    return id_stem(name if any(map(str.isalnum, name)) else otherwise)


def file_to_open(parent: QWidget, title: str, filters: str) -> Path | None:
    dialog = QFileDialog(parent, title, str(_last_folder()), filters)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return _choose(dialog)


def folder_to_fill(parent: QWidget, title: str) -> Path | None:
    dialog = QFileDialog(parent, title, str(_last_folder()))
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    return _choose(dialog)


def file_to_save(parent: QWidget, title: str, filters: str, suggested: Path) -> Path | None:
    """A name typed with no ending gets that of `suggested`."""
    path = _last_folder() / suggested
    dialog = QFileDialog(parent, title, str(path.parent), filters)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suggested.suffix)
    dialog.selectFile(path.name)
    return _choose(dialog)
