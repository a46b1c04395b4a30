"""No command loses a map, a kit or house rules: the file that `-o` replaces is kept beside the new one."""

import argparse
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from deadground.formats.file_names import check_output_name
from deadground.formats.files import backed_up
from deadground.limits import MAX_FILE_BYTES

_MAP_WRITERS = ("import", "generate", "balance", "buildable", "orders", "route", "site", "screen")
_SUFFIXES = (".dgmap", ".dgkit", ".toml")
_MAP_OR_KIT = re.compile(rb'"format"\s*:\s*"deadground', re.IGNORECASE)


@contextmanager
def keeping_replaced(command: str, arguments: argparse.Namespace) -> Iterator[None]:
    """Run the command in this block."""
    output = getattr(arguments, "output", None)
    if output:
        check_output_name(output)
    if not (output and Path(output).is_file() and _would_be_lost(command, arguments, Path(output))):
        yield
        return
    with backed_up(Path(output)) as copy:
        yield
    if copy.exists():
        advice = " To add to a map, use --into." if command == "import" and not arguments.into else ""
        print(
            f"The file that it replaced is kept as {copy}.{advice}",
            file=sys.stderr if getattr(arguments, "json", False) else None,
        )


def _would_be_lost(command: str, arguments: argparse.Namespace, output: Path) -> bool:
    if command == "import" and arguments.into and Path(arguments.into).is_file():
        # A map that is added to is still all there.
        return not output.samefile(arguments.into)
    if command in _MAP_WRITERS or output.suffix.lower() in _SUFFIXES:
        return True
    if output.stat().st_size > MAX_FILE_BYTES:
        return False
    # Dropping zero bytes finds the words in UTF-16 too. A GeoJSON export names the format, but is no map.
    content = output.read_bytes().replace(b"\0", b"")
    return bool(_MAP_OR_KIT.search(content)) and b'"FeatureCollection"' not in content
