"""A lap: its time, whether it counts, and when it reached each place on the course."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from trainview import formatting
from trainview.arrays import Array


class Reason(StrEnum):
    """Why a lap is not valid."""

    OUT = "out"
    IN = "in"
    PIT = "pit"
    UNFINISHED = "unfinished"
    CUT = "cut the course"
    SPUN_OFF = "spun off"
    DETOUR = "detour"
    DATA_GAP = "data gap"


@dataclass(frozen=True, eq=False, kw_only=True)
class LapTrace:
    """A lap's M samples, each at its first arrival at a place."""

    distances: Array
    """(M,) metres along the course from the start line, rising."""
    elapsed: Array
    """(M,) seconds on the lap's clock."""
    log_times: Array
    """(M,) seconds into the run. They step back once in a single lap that was started away from the line."""
    points: Array
    """(M, 2 or 3) positions, with the drift taken out."""
    is_blind: Array
    """(M − 1,): whether nothing was logged between each sample and the next."""
    noise: float = 0
    """The standard deviation of the error in its distances."""

    @cached_property
    def windows(self) -> list[tuple[float, float]]:
        """The spans of the run's time that it covers, in its own order."""
        bounds = [0, *(np.flatnonzero(np.diff(self.log_times) < 0) + 1).tolist(), len(self.log_times)]
        spans = [
            (float(self.log_times[first]), float(self.log_times[stop - 1]))
            for first, stop in pairwise(bounds)
        ]
        return [(start, stop) for start, stop in spans if stop > start]

    @cached_property
    def replay_times(self) -> Array:
        """(M,) seconds into a replay of this lap alone, which plays its windows one after another."""
        on_course = sum(stop - start for start, stop in self.windows)
        return np.asarray(self.elapsed * on_course / self.elapsed[-1])

    def time_at(self, distances: ArrayLike) -> Array:
        """The lap's clock when it reached each distance."""
        return np.asarray(np.interp(np.asarray(distances), self.distances, self.elapsed))

    def log_time_at(self, distances: ArrayLike) -> Array:
        """The run's time when it reached each distance."""
        (start, stop), *rest = self.windows
        since_start = (
            self.time_at(distances) / self.elapsed[-1] * sum(end - begin for begin, end in self.windows)
        )
        times = start + since_start
        return np.where(times > stop, times - stop + rest[0][0], times) if rest else times

    def distance_at(self, log_times: ArrayLike) -> Array:
        """How far it had come at each of the run's times."""
        order = self._in_time_order
        return np.asarray(np.interp(np.asarray(log_times), self.log_times[order], self.distances[order]))

    def saw(self, distances: Array) -> Array:
        """Whether it was logged at each distance."""
        slack = 1e-9 * self.distances[-1]
        steps = np.clip(np.searchsorted(self.distances, distances) - 1, 0, len(self.is_blind) - 1)
        is_inside = (distances >= self.distances[0] - slack) & (distances <= self.distances[-1] + slack)
        return np.asarray(is_inside & ~self.is_blind[steps])

    @cached_property
    def _in_time_order(self) -> Array:
        return np.argsort(self.log_times, kind="stable")


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Lap:
    """One lap of a run, or the part of one that was driven."""

    number: int
    """The logger's own, if it has one. Otherwise the first lap from the line is 1, and an out-lap before it is 0."""
    start: float
    """Seconds into its run."""
    time: float
    reason: Reason | None
    """Why it is not valid."""
    trace: LapTrace
    drift: complex = 0
    """The mean offset of the receiver, as x + iy, that was taken out of its positions."""

    @property
    def valid(self) -> bool:
        return self.reason is None

    def __repr__(self) -> str:
        return f"<Lap {self.number}: {formatting.lap_time(self.time)}{f', {self.reason}' if self.reason else ''}>"


def gap_between(trace: LapTrace, reference: LapTrace, distances: ArrayLike) -> Array:
    """Seconds behind the reference at each distance, from the first place that both passed. NaN where not known."""
    distances = np.asarray(distances)
    meeting = max(trace.distances[0], reference.distances[0])
    gaps = trace.time_at(distances) - reference.time_at(distances)
    gaps = gaps - (trace.time_at(meeting) - reference.time_at(meeting))
    return np.where(trace.saw(distances) & reference.saw(distances), gaps, np.nan)


def best_lap(laps: Sequence[Lap]) -> Lap | None:
    """The quickest valid lap."""
    return min((lap for lap in laps if lap.valid), key=lambda lap: lap.time, default=None)


def best_or_longest(laps: Sequence[Lap]) -> Lap:
    """The lap that stands for a run: its best; or with no valid lap, the one that got furthest."""
    return best_lap(laps) or max(laps, key=lambda lap: np.ptp(lap.trace.distances))
