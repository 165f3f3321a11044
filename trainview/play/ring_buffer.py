"""The recent past of a simulation, as a function of time."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from trainview.arrays import Array
from trainview.play.world import STEP


class RingBuffer:
    """One row of D numbers for each step of the last `seconds`. It starts at t = 0, filled with `row`.

    No row is ever written over: a full array is replaced by a new one. So a shallow copy is a cheap snapshot.
    """

    def __init__(self, row: Sequence[float], seconds: float) -> None:
        self._capacity = round(seconds / STEP)
        self._newest_step = 0
        self.fill(row)

    @property
    def now(self) -> float:
        """The time of the newest row."""
        return self._newest_step * STEP

    def append(self, row: Sequence[float]) -> None:
        if self._newest_step + 1 - self._first_step == len(self._rows):
            self._start_array(self._rows[-self._capacity :])
        self._newest_step += 1
        self._rows[self._newest_step - self._first_step] = row

    def fill(self, row: Sequence[float]) -> None:
        """Replace the whole past with one row, so that nothing is interpolated across a jump."""
        self._start_array(np.array([row], float))

    def at(self, t: ArrayLike) -> Array:
        """Rows (..., D) at times (...), by linear interpolation. Times are clamped to those that it holds."""
        oldest_step = max(self._newest_step - self._capacity + 1, self._first_step)
        step = np.clip(np.asarray(t) / STEP, oldest_step, self._newest_step)
        whole_step = np.floor(step).astype(int)
        before = self._rows[whole_step - self._first_step]
        after = self._rows[np.minimum(whole_step + 1, self._newest_step) - self._first_step]
        return before + (after - before) * (step - whole_step)[..., None]

    def _start_array(self, past: Array) -> None:
        """Go on in a new array, which begins with these rows (N, D). The last of them is the newest."""
        self._rows: Array = np.pad(past, [(0, self._capacity), (0, 0)])
        self._first_step: int = self._newest_step - len(past) + 1
