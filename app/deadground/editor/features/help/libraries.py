"""The libraries that Deadground runs on, and their licences, as their own metadata gives them."""

import re
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import Distribution, PackageNotFoundError, distribution

_LICENCE_FILE = re.compile(r"(licen[cs]e|copying|notice)(?!.*\.py[ci]?$)", re.IGNORECASE)
_LICENCE_SECTION = re.compile(r"^#+ Licen[cs]es?\s*$(.*?)(?=^#|\Z)", re.MULTILINE | re.DOTALL)
_LINK = re.compile(r"\[([^]]+)\]\(([^)]+)\)")
_EXTRA = re.compile(r"extra\s*==")
# Some put the licence's whole text where its name belongs.
_LONGEST_NAME = 60


@dataclass(frozen=True)
class Library:
    package: Distribution

    def _field(self, name: str) -> list[str]:
        return self.package.metadata.get_all(name) or []

    @property
    def licence(self) -> str:
        stated = [*self._field("License-Expression"), *self._field("License")]
        classed = [line.split(" :: ")[-1] for line in self._field("Classifier") if line.startswith("License")]
        return next((name for name in stated + classed if 0 < len(name) <= _LONGEST_NAME), "See its text")

    def notice(self) -> str:
        """Where it comes from, and every licence file that came with it."""
        addresses = [*self._field("Home-page"), *self._field("Project-URL")]
        parts = ["\n".join((f"{self.package.name}: {self.licence}", *addresses))]
        if "LGPL" in self.licence:
            parts.append("Deadground uses it under the GNU Lesser General Public License.")
        # QtAwesome gives the licences of its fonts only here.
        described = "\n".join(self._field("Description"))
        if section := _LICENCE_SECTION.search(described):
            parts.append(_LINK.sub(r"\1 (\2)", section[1]).strip())
        for file in self.package.files or ():
            # Qt's wheels also carry the text of a commercial licence, which is not the one in use.
            if _LICENCE_FILE.match(file.name) and "commercial" not in file.name.casefold():
                with suppress(OSError):
                    parts.append(file.read_binary().decode(errors="replace").strip())
        return "\n\n\n".join(parts)


def libraries() -> list[Library]:
    """The installed dependencies, direct and indirect."""
    found: dict[str, Distribution] = {}
    waiting = [distribution("deadground")]
    while waiting:
        for requirement in waiting.pop().requires or ():
            if _EXTRA.search(requirement):
                continue
            with suppress(PackageNotFoundError):
                package = distribution(re.split(r"[^\w.-]", requirement)[0])
                if found.setdefault(package.name.casefold(), package) is package:
                    waiting.append(package)
    return [Library(found[name]) for name in sorted(found)]
