"""Writing files whole or not at all.

A file is written as a draft in a staging folder beside its destination, and then renamed into place.
"""

import os
import shutil
import signal
import stat
import sys
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from types import FrameType
from typing import Self

from trainview.errors import InputError, error_context

TERMINATION_SIGNALS = [signal.SIGTERM] if sys.platform == "win32" else [signal.SIGTERM, signal.SIGHUP]


@contextmanager
def atomic_write(target: Path) -> Iterator[Path]:
    """A path to write to, with the suffix of `target`. It replaces `target` only if the block succeeds."""
    with error_context(target), atomic_write_all([target]) as (draft,):
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())  # or a power cut could leave the name with no content


@contextmanager
def atomic_write_all(targets: Sequence[Path]) -> Iterator[list[Path]]:
    """A draft path for each target. The drafts replace the targets only if the block succeeds.

    Every target is checked before the block runs. The block may keep scratch files beside the drafts.
    """
    destinations = [_Destination.from_target(target) for target in targets]
    private = any(destination.is_private for destination in destinations)
    with exit_on_termination(), ExitStack() as cleanup:
        staging_folders: dict[Path, Path] = {}
        drafts = []
        for index, (target, destination) in enumerate(zip(targets, destinations)):
            parent = destination.path.parent
            if parent not in staging_folders:
                with error_context(target):
                    staging_folders[parent] = cleanup.enter_context(staging_folder(parent, private))
            # The target's own name may be too long to add to, or one that a library cannot encode.
            drafts.append(staging_folders[parent] / f"draft-{index}{target.suffix}")
        yield drafts
        for target, destination, draft in zip(targets, destinations, drafts):
            with error_context(target):
                destination.replace_with(draft)


@contextmanager
def exit_on_termination() -> Iterator[None]:
    """Inside the block, SIGTERM and SIGHUP raise `SystemExit`, so that the program cleans up as it ends.

    The exit status is the one that a shell reports for a signal: 128 plus its number.
    A signal that the program already handles or ignores is left alone, so these blocks may be nested.
    Off the main thread this does nothing, because Python lets only the main thread set handlers.
    """
    exits: list[SystemExit] = []

    def unwind(number: int, _frame: FrameType | None) -> None:
        exits.append(SystemExit(128 + number))
        if not isinstance(sys.exception(), SystemExit):  # a second signal must not interrupt the clean-up
            raise exits[0]

    on_main_thread = threading.current_thread() is threading.main_thread()
    candidates = TERMINATION_SIGNALS if on_main_thread else []
    unhandled = [number for number in candidates if signal.getsignal(number) is signal.SIG_DFL]
    try:
        for number in unhandled:
            signal.signal(number, unwind)
        yield
    finally:
        for number in unhandled:
            if signal.getsignal(number) is unwind:
                signal.signal(number, signal.SIG_DFL)
        if exits:  # even if the block swallowed it, or failed in another way meanwhile
            raise exits[0]


def unused_path(name: str) -> Path:
    """`name` in the working folder, numbered from 2 if it is taken."""
    path = Path(name)
    if not os.path.lexists(path):
        return path
    numbered = (path.with_stem(f"{path.stem}-{number}") for number in count(2))
    return next(candidate for candidate in numbered if not os.path.lexists(candidate))


def require_not_input(inputs: Iterable[Path], target: Path) -> None:
    """Refuse a target that is one of the inputs, under any name or link."""
    for path in inputs:
        with suppress(OSError):  # a file that cannot be reached is refused when it is read or written
            if target.samefile(path):
                raise InputError(
                    f"{target}: it is also an input, and would be overwritten. Choose another name."
                )


@dataclass(frozen=True)
class _Destination:
    """The place where an output will be, after symbolic links are followed."""

    path: Path
    existing: os.stat_result | None
    """The status of the file that is there now, if there is one."""

    @classmethod
    def from_target(cls, target: Path) -> Self:
        """Follow the links, and refuse a place that must not or cannot be written to."""
        with error_context(target):
            path = Path(os.path.realpath(target))
            try:
                existing = target.stat()
            except (FileNotFoundError, NotADirectoryError):
                if not path.parent.is_dir():
                    raise InputError(f"the folder {path.parent} does not exist. Create it first.") from None
                return cls(path, None)
            if stat.S_ISDIR(existing.st_mode):
                raise InputError("it is a folder. Give a file's name.")
            if not stat.S_ISREG(existing.st_mode):
                raise InputError("it is a device, a pipe or a socket. Give the name of an ordinary file.")
            # A rename ignores the file's permissions, and `os.access` ignores them for root.
            if not (existing.st_mode & stat.S_IWUSR and os.access(path, os.W_OK)):
                raise InputError("it is read-only. Make it writable, or choose another name.")
            return cls(path, existing)

    @property
    def is_private(self) -> bool:
        """Whether there is a file that other users may not read. Windows' mode bits never say so."""
        return self.existing is not None and not self.existing.st_mode & stat.S_IROTH

    def replace_with(self, draft: Path) -> None:
        """Rename `draft` into place. It takes the old file's mode and, where that is allowed, its owner."""
        if self.existing is not None:
            if sys.platform != "win32":
                with suppress(OSError):  # a member of the group may set the group; only root sets the owner
                    os.chown(draft, -1, self.existing.st_gid)
                    os.chown(draft, self.existing.st_uid, -1)
            with suppress(PermissionError):  # FAT and some network drives have no modes
                draft.chmod(stat.S_IMODE(self.existing.st_mode))
        draft.replace(self.path)


@contextmanager
def staging_folder(parent: Path, private: bool) -> Iterator[Path]:
    """A temporary folder in `parent`, from which a rename is atomic.

    `tempfile` is not used: on Windows its folders have a private ACL, which files keep when they are moved out.
    """
    folder = parent / f".trainview-{os.urandom(6).hex()}"
    try:
        folder.mkdir(0o700 if private else 0o777)
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
