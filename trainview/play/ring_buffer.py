"""The recent past of something that is stepped, as a function of time."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from trainview.arrays import Array
from trainview.play.world import STEP


class RingBuffer:
    def __init__(self, row: Sequence[float], seconds: float) -> None:
        self._rows, self._last = np.tile(np.array(row, float), (round(seconds / STEP), 1)), 0

    @property
    def now(self) -> float:
        return self._last * STEP

    def append(self, row: Sequence[float]) -> None:
        self._last += 1
        self._rows[self._last % len(self._rows)] = row

    def cut(self, row: Sequence[float]) -> None:
        """Forget the past, after a jump that nothing should be seen to cross."""
        self._rows[:] = row

    def at(self, t: ArrayLike) -> Array:
        """Its rows at these times; the oldest and the newest stand for those beyond them."""
        step = np.clip(np.asarray(t) / STEP, self._last - len(self._rows) + 1, self._last)
        before = np.floor(step).astype(int)
        early, late = self._rows[before % len(self._rows)], self._rows[(before + 1) % len(self._rows)]
        return early + (late - early) * (step - before)[..., None]
