"""How an export tells its progress."""

from collections.abc import Callable

Progress = Callable[[int, int], object]
"""It is told the frames that are done, and their total."""


def as_part(progress: Progress | None, index: int, count: int) -> Progress | None:
    """The progress of one of `count` equal clips, told as that of them all."""
    if progress is None:
        return None
    return lambda done, total: progress(index * total + done, count * total)
