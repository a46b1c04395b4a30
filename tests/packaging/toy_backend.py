"""A build backend for a toy project, so that the launcher can install for real with no network."""

import zipfile
from pathlib import Path

METADATA = """Metadata-Version: 2.1
Name: toy
Version: 1
Provides-Extra: test
"""


def build_editable(wheel_directory, config_settings=None, metadata_directory=None):
    name = "toy-1-py3-none-any.whl"
    with zipfile.ZipFile(Path(wheel_directory, name), "w") as wheel:
        wheel.writestr("toy.pth", str(Path("app").resolve()))
        wheel.writestr("toy-1.dist-info/METADATA", METADATA)
        wheel.writestr(
            "toy-1.dist-info/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
        )
        wheel.writestr("toy-1.dist-info/RECORD", "")
    return name
