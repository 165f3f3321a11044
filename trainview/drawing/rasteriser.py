"""Keeping the threads of Mesa's software rasteriser busy, on Linux with no GPU. Elsewhere this does nothing."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from ctypes import CDLL
from pathlib import Path

THREAD_NAME = "llvmpipe-"


class Rasteriser:
    """Make it once OpenGL has started."""

    def __init__(self) -> None:
        self.flush: Callable[[], None] = lambda: None
        """Start on what has been drawn so far. With no threads, a whole frame at once is quicker."""
        if sys.platform == "linux":
            with suppress(OSError):
                if threads := _threads():
                    self.flush = CDLL("libGL.so.1").glFlush  # VTK offers none
                    _give_each_a_core(threads)


def _threads() -> list[int]:
    names = Path("/proc/self/task").glob("*/comm")
    return sorted(int(file.parent.name) for file in names if file.read_text().startswith(THREAD_NAME))


def _give_each_a_core(threads: list[int]) -> None:
    """They wake only briefly, and the scheduler often leaves two on one core and none on another."""
    cores = sorted(os.sched_getaffinity(0))
    if len(threads) == len(cores):
        for thread, core in zip(threads, cores):
            os.sched_setaffinity(thread, {core})
