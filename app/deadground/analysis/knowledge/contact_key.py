"""Which enemy a side means by "Tank #1"."""

import re

from deadground.analysis.knowledge.intelligence import intelligence_of
from deadground.analysis.knowledge.log import ContactLog
from deadground.caching import cached_property
from deadground.model.forces.units import Unit
from deadground.model.turns.timeline import every_unit
from deadground.text.words import all_of

NUMBERED = re.compile(r"#\s*(\d{1,6})\b")


class ContactKey:
    """For one side on one turn. The slow work is done only if it is asked about a contact."""

    def __init__(self, log: ContactLog, side: str, turn: int) -> None:
        self._log = log
        self._side = side
        self._turn = turn

    @cached_property
    def contacts(self) -> dict[int, tuple[str, Unit]]:
        """By its number, each enemy's true id, and the contact as the side last saw it."""
        return dict(enumerate(intelligence_of(self._log, self._side, self._turn).ever_seen.items(), 1))

    def _true_names(self, text: str) -> dict[str, list[str]]:
        """For the referee alone: the numbers in the text, by the name of the unit or group that they are."""
        game = self._log.game
        units = {unit.id: unit for unit in every_unit(game)}
        names: dict[str, list[str]] = {}
        for number in sorted(set(map(int, NUMBERED.findall(text)))):
            if found := self.contacts.get(number):
                names.setdefault(game.label_in_play(units[found[0]]), []).append(f"#{number}")
        return names

    def key_to(self, text: str) -> str:
        """For the referee alone. Such as " (#1 is Tiger; #2 and #3 are Rifles)", or nothing."""
        parts = [
            f"{all_of(numbers)} {'is' if len(numbers) == 1 else 'are'} {name}"
            for name, numbers in self._true_names(text).items()
        ]
        return f" ({'; '.join(parts)})" if parts else ""
