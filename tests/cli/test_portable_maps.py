"""A map works away from the computer, and the folders, that it was made on."""

import os
import subprocess
import sys

import pytest

import deadground
from deadground.cli import main
from tests.boards import make_board

pytestmark = pytest.mark.usefixtures("qapp")


def test_a_map_holds_its_figure_s_theme(tmp_path):
    (theme := tmp_path / "house.toml").write_text('extends = "print"\n[map]\npaper = "#123456"\n')
    deadground.save(
        make_board(figures=[{"name": "All", "theme": str(theme)}]), path := tmp_path / "book.dgmap"
    )
    theme.unlink()
    deadground.save(deadground.load(path), path)
    assert main(["render", str(path), "--figure", "All", "-o", str(out := tmp_path / "all.svg")]) == 0
    assert "#123456" in out.read_text(encoding="utf-8")


def test_a_file_that_is_no_theme_is_never_copied_into_a_map(tmp_path):
    (other := tmp_path / "keys.toml").write_text('token = "private"')
    deadground.save(
        make_board(figures=[{"name": "All", "theme": str(other)}]), path := tmp_path / "book.dgmap"
    )
    assert deadground.load(path).themes == {}


@pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX permissions")
@pytest.mark.parametrize(
    "words",
    [
        "look PRIVATE/a.dgmap a b",
        "check MAP --rules PRIVATE/rules",
        "render MAP -o OPEN/a.svg --theme PRIVATE/a.toml",
        "render MAP -o PRIVATE/a.svg",
        "pack MAP -o PRIVATE/pack",
        "import PRIVATE/a.csv -o OPEN/a.dgmap",
        "buildable MAP -o PRIVATE/a.dgmap",
    ],
)
def test_a_private_folder_gives_a_message_and_no_traceback(words, tmp_path):
    deadground.save(make_board(), tmp_path / "map.dgmap")
    (tmp_path / "private").mkdir(0)
    arguments = words.replace("PRIVATE", "private").replace("OPEN", ".").replace("MAP", "map.dgmap").split()
    # Root reads any folder, unless it gives up that right.
    as_user = ["setpriv", "--bounding-set=-dac_override,-dac_read_search"] * (os.geteuid() == 0)
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [*as_user, sys.executable, "-m", "deadground", *arguments]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=False)
    (tmp_path / "private").chmod(0o700)
    assert (done.returncode, len(done.stderr.splitlines())) == (2, 1), done.stderr
