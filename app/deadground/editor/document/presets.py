"""The unit presets on offer, and where a user's own are kept."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal

from deadground.editor.folders import data_folder
from deadground.formats.native.presets import Preset, bundled_presets, load_presets, save_presets


class Presets(QObject):
    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._bundled = bundled_presets()
        self.own: dict[str, Preset] = {}

    @property
    def _file(self) -> Path:
        return data_folder() / "presets.json"

    @property
    def names(self) -> list[str]:
        return list(self._bundled | self.own)

    def named(self, name: str) -> Preset:
        return (self._bundled | self.own).get(name) or next(iter(self._bundled.values()))

    def reload(self) -> None:
        self.own = load_presets(self._file)
        self.changed.emit()

    def store(self, name: str, preset: Preset | None) -> None:
        """Save a preset, or with None forget it. Another window may have changed the file meanwhile."""
        presets = {**load_presets(self._file), name: preset}
        save_presets({name: preset for name, preset in presets.items() if preset}, self._file)
        self.reload()
