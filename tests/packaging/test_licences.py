import importlib.util
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "packaging/licences.py"
# The first and last words of each, which is all that is looked for.
LGPL_3 = "GNU LESSER GENERAL PUBLIC LICENSE\n Version 3, and so on, version for the\nLibrary."
GPL_3 = "GNU GENERAL PUBLIC LICENSE\n Version 3, and so on, why-not-lgpl.html>."


@pytest.fixture
def licences(monkeypatch):
    """On a system that has no licence texts."""
    spec = importlib.util.spec_from_file_location("licences", SCRIPT)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    monkeypatch.setattr(module, "SYSTEM_FOLDERS", ())
    return module


def test_texts_come_from_the_libraries_and_from_the_folder_named(licences, tmp_path, monkeypatch):
    (tmp_path / "both").write_text(f"Before\n{LGPL_3}\nBetween\n{GPL_3}")
    monkeypatch.setenv(licences.VARIABLE, str(tmp_path))
    licences.write_for_libraries(tmp_path / "out")
    written = {file.stem: file.read_text("utf-8").strip() for file in (tmp_path / "out").iterdir()}
    assert (written["LGPL-3"], written["GPL-3"]) == (LGPL_3, GPL_3)
    assert written["LGPL-2.1"] in written["shapely"]
    assert "Python Software Foundation" in written["Python"]


def test_a_text_that_is_cut_short_stops_the_build_and_says_what_to_do(licences):
    with pytest.raises(SystemExit, match=r"LGPL-3, which must go with Qt.*DEADGROUND_LICENCES"):
        licences.gnu_texts([LGPL_3[:-10], GPL_3])
