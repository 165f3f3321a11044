"""An axis of a plot: from values to pixels and back, and round values to mark on it."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil, floor, log10
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from trainview.arrays import Array

RANGE_STEPS = 12  # a range is rounded outwards by about so small a part, so that like laps share one
MIN_RELATIVE_RANGE = 1e-6  # of the values' size: a smaller range is rounding error
MAX_DECIMALS = 6
MAX_PLAIN = 1e7  # larger numbers get an exponent


@dataclass(frozen=True)
class Axis:
    """`low` lies at the pixel `start`, and `high` at `stop`."""

    low: float
    high: float
    start: float
    stop: float

    @classmethod
    def from_extremes(cls, low: float, high: float, start: float, stop: float) -> Self:
        """With round ends that hold both values. One value alone is put in the middle."""
        if high - low <= MIN_RELATIVE_RANGE * max(abs(low), abs(high)):
            margin = abs(low) / 10 or 1
            low, high = low - margin, high + margin
        step = next(_round_steps((high - low) / RANGE_STEPS))
        return cls(floor(low / step) * step, ceil(high / step) * step, start, stop)

    def pixels(self, values: ArrayLike) -> Array:
        return self.start + (np.asarray(values) - self.low) * self._scale

    def value_at(self, pixel: float) -> float:
        return self.low + (pixel - self.start) / self._scale

    def ticks(self, spacing: float, min_spacing: float) -> list[tuple[float, str]]:
        """Pixels and labels: `spacing` pixels apart or more, or closer where there would be fewer than two."""
        closest = min_spacing / abs(self._scale)
        wanted = spacing / abs(self._scale)
        steps = _round_steps(closest)
        step = next(steps)
        while step < wanted and len(self._multiples(wider := next(steps))) >= 2:
            step = wider
        decimals = max(-floor(log10(step) + 1e-9), 0)
        return [(float(self.pixels(value)), number(value, decimals)) for value in self._multiples(step)]

    @property
    def decimals(self) -> int:
        """Those that give a value three significant figures of the range."""
        return max(2 - floor(log10(self.high - self.low)), 0)

    @property
    def _scale(self) -> float:
        return (self.stop - self.start) / (self.high - self.low)

    def _multiples(self, step: float) -> list[float]:
        first, last = ceil(self.low / step - 1e-9), floor(self.high / step + 1e-9)
        return [index * step for index in range(first, last + 1)]


def number(value: float, decimals: int) -> str:
    """A dash stands for a value that is not known."""
    if not np.isfinite(value):
        return "–"
    if abs(value) >= MAX_PLAIN or (decimals > MAX_DECIMALS and abs(value) < 1):
        return f"{value:z.2g}"
    return f"{value:z.{min(decimals, MAX_DECIMALS)}f}"


def _round_steps(least: float) -> Iterator[float]:
    """1, 2, 5, 10 and so on, times a power of ten, from the first that is not less than `least`."""
    decade = 10.0 ** floor(log10(least))
    while True:
        yield from (digit * decade for digit in (1, 2, 5) if digit * decade >= least)
        decade *= 10
