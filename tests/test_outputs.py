import os
import signal
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from trainview.bundled import path_of
from trainview.errors import InputError
from trainview.outputs import atomic_write, atomic_write_all, require_not_input

NOBODY = 65534
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="it needs POSIX's modes, links or signals")


def write(target, text="new"):
    require_not_input([target.with_name("input.csv")], target)
    with atomic_write(target) as draft:
        draft.write_text(text)


def names(folder):
    return sorted(path.name for path in folder.iterdir())


def mode(path):
    return stat.S_IMODE(path.stat().st_mode)


@contextmanager
def without_root():
    user = os.geteuid()
    os.seteuid(user or NOBODY)
    try:
        yield
    finally:
        os.seteuid(user)


@pytest.fixture
def old(tmp_path):
    path = tmp_path / "old.csv"
    path.write_text("old")
    return path


def test_a_read_only_file_is_refused_before_any_other_is_written(old):
    old.chmod(0o444)
    with (
        pytest.raises(InputError, match=r"old\.csv: it is read-only"),
        atomic_write_all([old.with_name("a.csv"), old]),
    ):
        pytest.fail("the block ran")
    assert names(old.parent) == ["old.csv"]
    assert old.read_text() == "old"


@posix_only
@pytest.mark.parametrize("bits", [0o600, 0o640, 0o666, 0o755])
def test_a_replaced_file_keeps_its_mode_and_owner(old, bits):
    owner = os.geteuid() or NOBODY
    os.chown(old, owner, -1)
    old.chmod(bits)
    write(old)
    assert (old.read_text(), mode(old), old.stat().st_uid) == ("new", bits, owner)


@posix_only
def test_a_private_files_draft_is_private(old):
    old.chmod(0o600)
    with atomic_write(old) as draft:
        draft.touch()
        assert mode(draft.parent) == 0o700


def test_a_new_file_is_staged_with_ordinary_permissions(old):
    ordinary_folder = old.with_name("folder")
    ordinary_folder.mkdir()
    with atomic_write(old.with_name("new.csv")) as draft:
        draft.touch()
        assert mode(draft.parent) == mode(ordinary_folder)
    assert mode(old.with_name("new.csv")) == mode(old)


@posix_only
@pytest.mark.parametrize("dangling", [False, True])
def test_a_link_is_kept_and_its_target_is_written(old, dangling):
    link = old.with_name("links") / "link.png"
    link.parent.mkdir()
    link.symlink_to("../old.csv")
    if dangling:
        old.unlink()
    with atomic_write(link) as draft:
        assert draft.suffix == ".png"
        draft.write_text("new")
    assert link.is_symlink()
    assert old.read_text() == "new"
    assert names(old.parent) == ["links", "old.csv"]


@posix_only
@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda path: path.mkdir(), "it is a folder"),
        (lambda path: os.mkfifo(path), "a pipe"),
        (lambda path: path.symlink_to(path.name), "form a loop"),
        (lambda path: path.symlink_to("gone/a.csv"), "gone does not exist"),
    ],
)
def test_what_is_no_ordinary_file_is_refused_and_kept(tmp_path, make, words):
    path = tmp_path / "a.csv"
    make(path)
    before = path.lstat()
    with pytest.raises(InputError, match=words):
        write(path)
    assert os.path.samestat(path.lstat(), before)
    assert names(tmp_path) == ["a.csv"]


@posix_only
def test_a_folder_that_cannot_be_entered_is_refused(tmp_path):
    locked = tmp_path / "locked"
    locked.mkdir(0o000)
    with without_root(), pytest.raises(InputError, match=r"a\.csv: access is denied"):
        write(locked / "a.csv")
    locked.rmdir()


@posix_only
def test_the_longest_name_is_written_and_a_longer_one_is_refused(tmp_path):
    longest = "a" * 251 + ".csv"
    write(tmp_path / longest)
    with pytest.raises(InputError, match="too long"):
        write(tmp_path / f"a{longest}")
    assert names(tmp_path) == [longest]


def test_a_refusal_can_be_printed_whatever_the_name(tmp_path):
    with pytest.raises(InputError) as refusal:
        write(tmp_path / "gone" / "caf\udce9.csv")
    assert str(refusal.value).encode().count("caf\ufffd.csv".encode()) == 1


@posix_only
@pytest.mark.parametrize("name", ["", "a\0b", "\ud800", None])
def test_what_the_system_cannot_take_as_a_name_is_refused(name):
    with pytest.raises(InputError, match="not a file's name"):
        path_of(name)


@posix_only
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_termination_cleans_up_even_when_repeated_and_exits_with_the_usual_status(old, name):
    script = f"""
import pathlib, signal
from trainview.outputs import atomic_write
signal.signal(signal.{name}, signal.SIG_DFL)
with atomic_write(pathlib.Path("old.csv")) as draft:
    draft.write_text("new")
    try:
        signal.raise_signal(signal.{name})
    finally:
        signal.raise_signal(signal.{name})
        print("cleaned", flush=True)
"""
    done = subprocess.run([sys.executable, "-c", script], cwd=old.parent, capture_output=True, text=True)
    assert (done.returncode, done.stdout, done.stderr) == (128 + getattr(signal, name), "cleaned\n", "")
    assert names(old.parent) == ["old.csv"]
    assert old.read_text() == "old"


@pytest.mark.parametrize("handler", [signal.SIG_DFL, signal.SIG_IGN, lambda *_: None])
def test_a_programs_own_handler_is_kept(old, handler):
    before = signal.signal(signal.SIGTERM, handler)
    try:
        with atomic_write(old) as draft:
            draft.touch()
            assert handler is signal.SIG_DFL or signal.getsignal(signal.SIGTERM) is handler
        assert signal.getsignal(signal.SIGTERM) is handler
    finally:
        signal.signal(signal.SIGTERM, before)


def test_any_thread_can_write(old):
    with ThreadPoolExecutor(1) as executor:
        executor.submit(write, old).result()
    assert old.read_text() == "new"
