import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]


@pytest.mark.skipif(sys.platform != "linux", reason="desktop entries are for Linux")
def test_the_bundle_joins_the_menu_from_where_it_lies_and_leaves_again(tmp_path):
    bundle = shutil.copytree(ROOT / "packaging/linux", tmp_path / "100% my $games")
    share = tmp_path / "share"
    shutil.copy(ROOT / "resources/icons/deadground.svg", bundle)

    def install(*words):
        environment = os.environ | {"XDG_DATA_HOME": str(share)}
        subprocess.run(["sh", bundle / "install.sh", *words], env=environment, check=True)
        return {file.name for file in share.rglob("deadground.*")}

    assert install() == {"deadground.desktop", "deadground.svg", "deadground.xml"}
    lines = (share / "applications/deadground.desktop").read_text().splitlines()
    assert [line for line in lines if line.startswith("Exec")] == [
        rf'Exec="{tmp_path}/100%% my \\$games/deadground" --desktop %f'
    ]
    assert install("--remove") == set()
