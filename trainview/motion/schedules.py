"""Schedules: the distance along a track, in metres, as a function of time."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from trainview.arrays import Array

INVERSE_SAMPLES = 2000  # in the table that turns a shuttle's start into a phase; it is built once


@dataclass(frozen=True)
class Schedule(ABC):
    """A periodic motion along a track."""

    start: float
    """The distance at t = 0."""
    speed: float
    """The top speed in m/s."""

    @property
    @abstractmethod
    def period(self) -> float:
        """Seconds after which the motion repeats."""

    @abstractmethod
    def distance(self, t: ArrayLike) -> Array:
        """The distances at one time or many, in the shape of `t`."""


def looped(schedule: Schedule, duration: float) -> Schedule:
    """The schedule at the nearest speed at which it repeats after `duration` seconds."""
    laps = duration / schedule.period
    whole_laps = max(round(laps), 1)
    return replace(schedule, speed=schedule.speed * whole_laps / laps)


@dataclass(frozen=True)
class LoopSchedule(Schedule):
    """Round a closed track of length `lap` at a constant speed."""

    lap: float

    @property
    def period(self) -> float:
        return self.lap / self.speed

    def distance(self, t: ArrayLike) -> Array:
        return self.start + self.speed * np.asarray(t)


@dataclass(frozen=True)
class ShuttleSchedule(Schedule):
    """Back and forth between `low` and `high`, with a raised-cosine speed over `braking` metres at each end.

    Time is measured as "travel": the distance that top speed would cover since the train left `low`.
    """

    low: float
    high: float
    braking: float

    @property
    def period(self) -> float:
        return 2 * (self.high - self.low + 2 * self.braking) / self.speed

    def distance(self, t: ArrayLike) -> Array:
        return self._distance_after(self._start_travel + self.speed * np.asarray(t))

    @property
    def _one_way_travel(self) -> float:
        return self.period * self.speed / 2

    @cached_property
    def _start_travel(self) -> float:
        travels = np.linspace(0, self._one_way_travel, INVERSE_SAMPLES)
        return float(np.interp(self.start, self._distance_after(travels), travels))

    def _distance_after(self, travel: Array) -> Array:
        one_way = self._one_way_travel
        outward = one_way - np.abs(travel % (2 * one_way) - one_way)  # the way back mirrors the way out
        from_low = self.low + self._distance_from_rest(outward)
        from_high = self.high - self._distance_from_rest(one_way - outward)
        return np.where(outward < one_way / 2, from_low, from_high)

    def _distance_from_rest(self, travel: Array) -> Array:
        ramp_travel = 2 * self.braking  # the mean speed on the ramp is half the top speed
        on_ramp = travel / 2 - self.braking / np.pi * np.sin(np.pi * travel / ramp_travel)
        return np.where(travel < ramp_travel, on_ramp, travel - self.braking)
