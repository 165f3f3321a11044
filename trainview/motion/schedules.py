"""How far along its track something is at each moment."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from numpy.typing import ArrayLike

from trainview.arrays import Array


class Schedule(Protocol):
    @property
    def speed(self) -> float:
        """The top speed in m/s."""

    @property
    def period(self) -> float:
        """Seconds after which the motion repeats."""

    def distance(self, t: ArrayLike) -> Array: ...


def looped(schedule: Any, duration: float) -> Schedule:
    """The schedule at the nearest speed at which it repeats after `duration` seconds."""
    laps = duration / schedule.period
    return replace(schedule, speed=schedule.speed * max(round(laps), 1) / laps)


@dataclass(frozen=True)
class Circling:
    """Round a closed track at a steady speed."""

    start: float
    speed: float
    lap: float

    @property
    def period(self) -> float:
        return self.lap / self.speed

    def distance(self, t: ArrayLike) -> Array:
        return self.start + self.speed * np.asarray(t)


@dataclass(frozen=True)
class Shuttling:
    """To and fro between two distances, easing to a stop at each over `braking` metres."""

    start: float
    speed: float
    low: float
    high: float
    braking: float

    @property
    def period(self) -> float:
        return 2 * (self.high - self.low + 2 * self.braking) / self.speed

    def distance(self, t: ArrayLike) -> Array:
        return self._place(self._head_start + self.speed * np.asarray(t))

    def _place(self, run: Array) -> Array:
        """Where the train is when, at full speed all the way, it would have run this far from `low`."""
        leg = self.period * self.speed / 2
        run = leg - np.abs(run % (2 * leg) - leg)
        return np.where(run < leg / 2, self.low + self._leaving(run), self.high - self._leaving(leg - run))

    def _leaving(self, run: Array) -> Array:
        eased = run / 2 - self.braking / np.pi * np.sin(np.pi * run / (2 * self.braking))
        return np.where(run < 2 * self.braking, eased, run - self.braking)

    @cached_property
    def _head_start(self) -> float:
        runs = np.linspace(0, self.period * self.speed / 2, 2000)
        return float(np.interp(self.start, self._place(runs), runs))
