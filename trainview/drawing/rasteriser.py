"""Keeping the threads of Mesa's software rasteriser busy, on Linux with no GPU. Elsewhere this does nothing."""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from ctypes import CDLL
from pathlib import Path

THREAD_NAME = "llvmpipe-"


class Rasteriser:
    """Make it once OpenGL has started.

    Left alone, the scheduler often puts two of the threads on one core and none on another, or lets one take the
    core that Python needs. So each thread has its own core, and leaves it while Python is at work there.
    """

    def __init__(self) -> None:
        self._opengl: CDLL | None = None
        self._current_core: Callable[[], int | None] = lambda: None
        self._thread_by_core: dict[int, int] = {}
        self._displaced: list[int] = []  # the cores whose threads are elsewhere
        if sys.platform == "linux":
            with suppress(OSError):
                threads, cores = _threads(), sorted(os.sched_getaffinity(0))
                if threads:  # with none, a whole frame at once is quickest
                    self._opengl = CDLL("libGL.so.1")
                if len(threads) == len(cores) > 1:
                    self._current_core = CDLL(None).sched_getcpu
                    self._thread_by_core = dict(zip(cores, threads))
                    self._displaced = cores
                    self.take_all_cores()

    def start(self) -> None:
        """Start on what has been drawn so far, beside Python."""
        core = self._current_core()
        if core in self._thread_by_core and core not in self._displaced:
            self._move(core, self._thread_by_core.keys() - {core})
            self._displaced.append(core)
        if self._opengl:
            self._opengl.glFlush()  # VTK offers none

    def take_all_cores(self) -> None:
        """Call it when Python has only to wait."""
        while self._displaced:
            core = self._displaced.pop()
            self._move(core, {core})

    def _move(self, own_core: int, cores: set[int]) -> None:
        if sys.platform == "linux":
            with suppress(OSError):  # the process may have lost a core since
                os.sched_setaffinity(self._thread_by_core[own_core], cores)


def _threads() -> list[int]:
    names = Path("/proc/self/task").glob("*/comm")
    return sorted(int(file.parent.name) for file in names if file.read_text().startswith(THREAD_NAME))
