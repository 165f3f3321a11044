"""The one exception that users see, and the helpers that word it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pathlib import Path


class InputError(Exception):
    """A refusal. Its text names the file, the cause and the remedy."""


@contextmanager
def error_context(subject: object) -> Iterator[None]:
    """Put a file's or key's name before any refusal raised inside, and refuse on the system's errors."""
    try:
        yield
    except InputError as refusal:
        if not str(refusal).startswith(f"{subject}: "):
            refusal.args = (f"{subject}: {refusal}",)
        raise
    except FileNotFoundError:
        raise InputError(f"{subject}: there is no such file or folder. Check the path.") from None
    except PermissionError:
        remedy = (
            "Check its permissions, and close any program that has it open."  # which Windows does not allow
        )
        raise InputError(f"{subject}: access is denied. {remedy}") from None
    except OSError as error:
        cause = error.strerror or error
        raise InputError(f"{subject}: {cause}. Check the path, its permissions and the free space.") from None


def require_max_size(path: Path, most_bytes: int, remedy: str) -> None:
    if path.stat().st_size > most_bytes:
        raise InputError(f"it is larger than {most_bytes // 10**6} MB. {remedy}")


def suggestion(name: str, known: Iterable[str]) -> str:
    """The remedy for a name that is not among the known ones."""
    known = list(known)
    close = get_close_matches(name.lower(), known, n=1)
    return f"Did you mean {close[0]!r}?" if close else f"Use one of: {', '.join(known)}."


def require_known(kind: str, name: str, known: Iterable[str]) -> None:
    known = list(known)
    if name not in known:
        raise InputError(f"there is no {kind} called {name!r}. {suggestion(name, known)}")
