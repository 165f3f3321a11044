"""Writing files whole or not at all."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from trainview.errors import InputError, error_context


@contextmanager
def staging(target: Path) -> Iterator[Path]:
    """A scratch folder beside `target`, from which finished files can be moved into place atomically."""
    with error_context(target):
        if target.is_dir():
            raise InputError("it is a folder. Give a file's name.")
        if not target.parent.is_dir():
            raise InputError(f"the folder {target.parent} does not exist. Create it first.")
        with TemporaryDirectory(prefix=".trainview-", dir=target.parent) as folder:
            yield Path(folder)


@contextmanager
def atomic_write(target: Path) -> Iterator[Path]:
    """A path to write to, which replaces `target` only if the block succeeds."""
    with staging(target) as folder:
        yield folder / target.name
        with (folder / target.name).open(
            "rb+"
        ) as file:  # or a power cut could leave the name with no content
            os.fsync(file.fileno())
        (folder / target.name).replace(target)


def unused_path(name: str) -> Path:
    """`name` in the working folder, numbered if it is taken."""
    path = Path(name)
    names = (path.with_stem(f"{path.stem}-{n}") if n > 1 else path for n in count(1))
    return next(path for path in names if not os.path.lexists(path))


def require_not_input(inputs: Iterable[Path], target: Path) -> None:
    if target.exists() and any(path.exists() and target.samefile(path) for path in inputs):
        raise InputError(f"{target}: it is also an input, and would be overwritten. Choose another name.")
