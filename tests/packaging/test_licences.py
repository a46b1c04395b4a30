import importlib.util
import json
import sys
import sysconfig
from pathlib import Path

import pytest

SCRIPT = Path(__file__).parents[2] / "packaging/licences.py"
# The first and last words of each.
GNU_TEXTS = {
    "LGPL-3.0": ("GNU LESSER GENERAL PUBLIC LICENSE Version 3,", "that version for the Library."),
    "GPL-3.0": ("GNU GENERAL PUBLIC LICENSE Version 3,", "why-not-lgpl.html>."),
    "LGPL-2.1": ("GNU LESSER GENERAL PUBLIC LICENSE Version 2.1,", "all there is to it!"),
}


@pytest.fixture
def licences():
    pytest.importorskip("spdx")
    spec = importlib.util.spec_from_file_location("licences", SCRIPT)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def test_the_gnu_texts_are_whole_and_each_library_has_its_notice(licences, tmp_path):
    licences.write_for_libraries(tmp_path)
    written = {file.stem: " ".join(file.read_text("utf-8").split()) for file in tmp_path.iterdir()}
    for name, (first, last) in GNU_TEXTS.items():
        assert written[name].startswith(first)
        assert written[name].endswith(last)
    assert "GEOS" in written["shapely"]
    assert "Python Software Foundation" in written["Python"]


def test_conda_s_python_gives_its_licence_and_those_of_the_libraries_copied(licences, tmp_path, monkeypatch):
    conda = tmp_path / "conda"
    (conda / "conda-meta").mkdir(parents=True)
    (conda / "LICENSE_PYTHON.txt").write_text("Python's terms")
    for name in ("copied", "unused"):
        (tmp_path / name / "info/licenses").mkdir(parents=True)
        (tmp_path / name / "info/licenses/COPYING").write_text(name)
        record = {"name": name, "files": [f"bin/{name}.dll"], "link": {"source": str(tmp_path / name)}}
        (conda / f"conda-meta/{name}.json").write_text(json.dumps(record))
    monkeypatch.setattr(sys, "base_prefix", str(conda))
    monkeypatch.setattr(sysconfig, "get_path", lambda name: str(conda / "Lib"))
    licences.write_for_libraries(tmp_path / "out")
    licences.write_for_conda(tmp_path / "out", [conda / "bin/copied.dll"])
    assert (tmp_path / "out/Python.txt").read_text() == "Python's terms\n"
    assert [file.read_text() for file in tmp_path.glob("out/conda/*/*")] == ["copied"]
