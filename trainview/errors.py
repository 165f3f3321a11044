"""The one exception that users see, and the helpers that word it."""

import errno
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path

_ACCESS_DENIED = "access is denied. Check its permissions, and close any program that has it open."
_OS_ERROR_MESSAGES: dict[int | None, str] = {
    errno.ENOENT: "there is no such file or folder. Check the path.",
    errno.EACCES: _ACCESS_DENIED,  # Windows also gives this for a file that another program has open
    errno.EPERM: _ACCESS_DENIED,
    errno.ENAMETOOLONG: "the name is too long. Use a shorter one.",
    errno.ELOOP: "its symbolic links form a loop. Mend the links, or use another name.",
}


def printable(text: str) -> str:
    """`text` with U+FFFD in place of each lone surrogate.

    Python keeps the bytes of a file name that is not UTF-8 as lone surrogates, which cannot be drawn or encoded.
    """
    return re.sub("[\ud800-\udfff]", "\ufffd", text)


class InputError(Exception):
    """A refusal. Its text names the file, the cause and the remedy."""

    def __str__(self) -> str:
        return printable(super().__str__())


class NoRoomError(InputError):
    """A track has no room for cars of this length, in its corners or for its bridges. Shorter ones may fit."""


@contextmanager
def error_context(subject: object) -> Iterator[None]:
    """Put a file's or key's name before any `InputError` raised inside, and turn an `OSError` into one."""
    try:
        yield
    except InputError as refusal:
        prefix = printable(f"{subject}: ")
        if not str(refusal).startswith(prefix):
            refusal.args = (f"{prefix}{refusal}",)
        raise
    except OSError as error:
        general = f"{error.strerror or error}. Check the path, its permissions and the free space."
        raise InputError(f"{subject}: {_OS_ERROR_MESSAGES.get(error.errno, general)}") from None


def require_max_size(path: Path, max_bytes: int, remedy: str) -> None:
    if path.stat().st_size > max_bytes:
        raise InputError(f"it is larger than {max_bytes // 10**6} MB. {remedy}")


def suggestion(name: str, known: Iterable[str]) -> str:
    """The remedy for a name that is not among the known ones: the closest of them, or else the whole list."""
    known = list(known)
    closest = get_close_matches(name.lower(), known, n=1)
    return f"Did you mean {closest[0]!r}?" if closest else f"Use one of: {', '.join(known)}."


def require_known(kind: str, name: str, known: Iterable[str]) -> None:
    known = list(known)
    if name not in known:
        raise InputError(f"there is no {kind} called {name!r}. {suggestion(name, known)}")
