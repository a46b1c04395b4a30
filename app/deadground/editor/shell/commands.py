"""Commands are declared once, as data. Menus, toolbars, context menus and the list of shortcuts follow."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtGui import QAction, QKeySequence

Shortcut = str | QKeySequence.StandardKey


def bare_name(text: str) -> str:
    """A menu entry without its mnemonic or its ellipsis."""
    return text.replace("&", "").removesuffix("…")


@dataclass(frozen=True)
class Command:
    """`menu` is a path such as "Edit/Arrange". Menus show their commands by `group`, with lines between.

    `interrupts` first cancels any gesture or outline in progress. View commands leave it running.
    One that is `for_referee` is disabled while a side is viewing.
    """

    menu: str
    text: str
    run: Callable[[], object]
    keys: Sequence[Shortcut] = ()
    icon: str = ""
    tip: str = ""
    group: int = 0
    enabled: Callable[[], object] | None = None
    checked: Callable[[], bool] | None = None
    for_referee: bool = False
    interrupts: bool = True
    on_toolbar: bool = False
    in_context_menu: bool = False

    @property
    def name(self) -> str:
        return bare_name(self.text)

    def shortcuts(self) -> list[QKeySequence]:
        found: dict[str, QKeySequence] = {}
        for key in self.keys:
            for sequence in [QKeySequence(key)] if isinstance(key, str) else QKeySequence.keyBindings(key):
                found.setdefault(sequence.toString(), sequence)
        return list(found.values())

    def refresh(self, action: QAction, *, is_referee: bool) -> None:
        if self.enabled or self.for_referee:
            action.setEnabled(
                (is_referee or not self.for_referee) and bool(not self.enabled or self.enabled())
            )
        if self.checked:
            action.setChecked(self.checked())
