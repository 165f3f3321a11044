"""The recent past of a simulation, as a function of time."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from trainview.arrays import Array
from trainview.play.world import STEP


class RingBuffer:
    """One row of D numbers for each step of the last `seconds`. It starts at t = 0, filled with `row`."""

    def __init__(self, row: Sequence[float], seconds: float) -> None:
        capacity = round(seconds / STEP)
        self._rows = np.tile(np.array(row, float), (capacity, 1))
        self._newest_step = 0

    @property
    def now(self) -> float:
        """The time of the newest row."""
        return self._newest_step * STEP

    def append(self, row: Sequence[float]) -> None:
        self._newest_step += 1
        self._rows[self._newest_step % len(self._rows)] = row

    def fill(self, row: Sequence[float]) -> None:
        """Replace the whole past with one row, so that nothing is interpolated across a jump."""
        self._rows[:] = row

    def at(self, t: ArrayLike) -> Array:
        """Rows (..., D) at times (...), by linear interpolation. Times are clamped to those that it holds."""
        capacity = len(self._rows)
        step = np.clip(np.asarray(t) / STEP, self._newest_step - capacity + 1, self._newest_step)
        whole_step = np.floor(step).astype(int)
        before = self._rows[whole_step % capacity]
        after = self._rows[(whole_step + 1) % capacity]
        return before + (after - before) * (step - whole_step)[..., None]
