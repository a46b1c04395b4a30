"""Names the kinds of file that people bring but Deadground does not read, and how to convert each."""

import re
from contextlib import suppress
from pathlib import Path

from deadground.bundled import read_table

_OPENING = 256 * 1024


def refusal_by_ending(suffix: str) -> str | None:
    kinds = read_table("unsupported.toml")["kinds"]
    return next((_refusal(kind) for kind in kinds if suffix in kind.get("endings", "").split()), None)


def refusal_by_content(path: Path) -> str | None:
    """For a file that has already failed to import, so that a mere likeness refuses nothing."""
    with suppress(OSError, ValueError):
        if path.is_file():
            with path.open("rb") as file:
                opening = file.read(_OPENING).decode("latin-1")
            for kind in read_table("unsupported.toml")["kinds"]:
                if "content" in kind and re.match(kind["content"], opening, re.DOTALL):
                    return _refusal(kind)
    return None


def _refusal(kind: dict[str, str]) -> str:
    return f"is {kind['what']}; {kind['advice']}"
