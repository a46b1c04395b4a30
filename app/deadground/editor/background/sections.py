"""The side profile of a sight line: a draft at once, and the exact one when it has been worked out."""

from PySide6.QtCore import QObject

from deadground.editor.background.derived import Derived
from deadground.model.forces.units import Unit
from deadground.rules.context import RulesContext
from deadground.rules.visibility import Section, section


class SettlingSection(Derived[Section]):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._draft: tuple[object, Section] | None = None

    def of(self, context: RulesContext, observer: Unit, target: Unit, *, settle: bool) -> Section:
        key = context, observer, target
        if self._draft is None or self._draft[0] != key:
            self._draft = key, section(context, observer, target, draft=True)
            self.expect(key)
        draft = self._draft[1]
        if settle and draft.is_draft:
            self.ask(key, lambda job: section(context, observer, target))
        return self.value or draft
