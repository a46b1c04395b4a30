"""Reading any file, and writing one so that a failure loses nothing."""

import codecs
import errno
import os
from pathlib import Path

import pytest

from deadground.errors import MapError
from deadground.formats import files

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX links, modes and pipes")


@pytest.fixture
def old(tmp_path):
    file = tmp_path / "map.dgmap"
    file.write_bytes(b"old")
    return file


def folder_of(file):
    return {entry.name: entry.read_bytes() for entry in file.parent.iterdir()}


def test_a_write_replaces_the_file_and_leaves_nothing_else(old):
    files.write_bytes(old, b"new")
    assert folder_of(old) == {"map.dgmap": b"new"}


def test_the_old_file_stays_whole_until_the_new_one_is(old):
    with files.replacing(old) as draft:
        draft.write_bytes(b"new")
        assert old.read_bytes() == b"old"
    assert old.read_bytes() == b"new"


@pytest.mark.parametrize(
    ("owner", "step"), [(Path, "touch"), (Path, "write_bytes"), (os, "fsync"), (Path, "replace")]
)
def test_a_failure_at_any_step_leaves_the_old_file_whole(old, monkeypatch, owner, step):
    def disk_full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(owner, step, disk_full)
    with pytest.raises(MapError, match=r"map\.dgmap: cannot be written: No space left on device"):
        files.write_bytes(old, b"new")
    assert folder_of(old) == {"map.dgmap": b"old"}


def test_an_interrupted_write_leaves_the_old_file_whole(old):
    with pytest.raises(KeyboardInterrupt), files.replacing(old) as draft:
        draft.write_bytes(b"ne")
        raise KeyboardInterrupt
    assert folder_of(old) == {"map.dgmap": b"old"}


def test_a_read_only_file_is_not_replaced(old, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(MapError, match="it is read-only"):
        files.write_bytes(old, b"new")
    assert folder_of(old) == {"map.dgmap": b"old"}


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("nowhere/map.dgmap", "its folder does not exist"),
        (".", "not an ordinary file"),
        ("a\0b", "not a file name"),
    ],
)
def test_a_place_that_cannot_be_written_is_explained(tmp_path, name, cause):
    with pytest.raises(MapError, match=cause):
        files.write_bytes(tmp_path / name, b"new")
    assert not list(tmp_path.iterdir())


def test_a_name_near_the_systems_limit_can_be_written(tmp_path):
    file = tmp_path / ("丘" * 80 + ".dgmap")
    files.write_bytes(file, b"new")
    assert file.read_bytes() == b"new"


@posix_only
def test_a_write_keeps_links_and_permissions(old):
    old.chmod(0o640)
    link = old.with_name("link.dgmap")
    link.symlink_to(old)
    files.write_bytes(link, b"new")
    assert link.is_symlink()
    assert (old.read_bytes(), old.stat().st_mode & 0o777) == (b"new", 0o640)


@pytest.mark.parametrize(
    ("name", "cause"), [("gone", "no such file"), (".", "is a folder"), ("a\0b", "not a file name")]
)
def test_a_file_that_cannot_be_read_is_explained(tmp_path, name, cause):
    with pytest.raises(MapError, match=cause):
        files.read_bytes(tmp_path / name)


@posix_only
def test_a_pipe_is_refused_rather_than_waited_for(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(MapError, match="not an ordinary file"):
        files.read_bytes(tmp_path / "pipe")


LAYOUTS = [
    "name;side;x;y\n%s;red\n",
    '{"format": "deadground", "name": "%s"}',
    "name;side\r\n%s;blue\r\n",
    "%s\n\nname,side\nA,blue\n",
]
WESTERN = ["café", "Forêt", "Château d'Eau", "Großer Wald", "Løjtnant Ågård", "2½ ton truck", "King’s Own"]


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_unicode_is_decoded_whatever_the_script(layout, encoding):
    for name in [*WESTERN, "Танк ИС-2", "1-й взвод", "غابة", "東京の戦車", "Łódź", "Ελλάς"]:
        assert files.decode_text((layout % name).encode(encoding)) == layout % name


@pytest.mark.parametrize("layout", LAYOUTS)
@pytest.mark.parametrize("mark", [b"", codecs.BOM_UTF8])
def test_windows_1252_is_decoded_even_after_a_stray_mark(layout, mark):
    for name in WESTERN:
        assert files.decode_text(mark + (layout % name).encode("cp1252")) == layout % name


def test_a_draft_left_by_a_kill_is_cleared_by_a_later_write(old):
    stale, live, foreign = (old.with_name(f".map.{mark}.part") for mark in ("0123abcd", "4567abcd", "mine"))
    for file in (stale, live, foreign):
        file.write_bytes(b"ne")
    for file in (stale, foreign):
        os.utime(file, (0, 0))
    files.write_bytes(old, b"new")
    assert set(old.parent.iterdir()) == {old, live, foreign}


@pytest.mark.parametrize("code", [5, 32])
def test_a_file_that_another_windows_program_holds_open_is_explained(old, monkeypatch, code):
    def held(draft, target):
        error = PermissionError(errno.EACCES, "Access is denied", str(draft), None, str(target))
        error.winerror = code
        raise error

    monkeypatch.setattr(Path, "replace", held)
    with pytest.raises(MapError, match="it is open in another program"):
        files.write_bytes(old, b"new")
    assert folder_of(old) == {"map.dgmap": b"old"}


def test_a_backup_is_not_left_behind_by_a_failed_write(old):
    with pytest.raises(MapError), files.backed_up(old):
        raise MapError("no room")
    assert folder_of(old) == {"map.dgmap": b"old"}
