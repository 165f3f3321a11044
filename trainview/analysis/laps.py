"""Laps: when a run reached each place on the track, and how that differs from another lap."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from trainview.arrays import Array
from trainview.track.spline import Track

# As shares of a lap:
SAME_PLACE = 0.01  # a log that starts or stops this near the line does so on it
ONE_LAP = 1.015  # a log that covers less is a single lap
WHOLE = 0.94  # a lap that covers less was not finished; robots stop at a goal that is short of their start
STANDING, PARKED = 3e-4, 3e-3  # how far a standing robot may seem to move, and a parked receiver
WAIT = 0.03  # of a lap's time: standing for longer before the start or after the finish is not timed


@dataclass(frozen=True, eq=False)
class Lap:
    begin: float
    """Seconds into its run."""
    times: Array
    """From zero."""
    distances: Array
    """Along the track. They never fall, so a car that backs up loses time where it does so."""
    loop: float | None
    """The track's length, if it is closed."""
    whole: bool

    @property
    def duration(self) -> float:
        return float(self.times[-1])

    def time_at(self, distance: Array | float) -> Array:
        """When it first reached each distance."""
        return np.asarray(np.interp(distance, *self._arrivals))

    @cached_property
    def _arrivals(self) -> tuple[Array, Array]:
        first = np.r_[True, np.diff(self.distances) > 0]
        return self.distances[first], self.times[first]

    def beside(self, other: "Lap") -> "Lap":
        """This lap with distances and a clock that compare with another's, wherever each of them started."""
        ahead = self.distances[0] - other.distances[0]
        distances = self.distances - (self.loop * round(ahead / self.loop) if self.loop else 0)
        times, span = self.times, np.ptp(other.distances)
        if abs(distances[0] - other.distances[0]) > 2 * SAME_PLACE * span:
            if (
                self.loop and np.ptp(distances) > (1 - SAME_PLACE) * self.loop
            ):  # so it can be read from anywhere
                inside = distances < distances[0] + self.loop
                rounds = np.array([[-1], [0], [1]])
                times, distances = (
                    (times[inside] + rounds * self.duration).ravel(),
                    (distances[inside] + rounds * self.loop).ravel(),
                )
            meeting = max(distances[0], other.distances[0])
            times = times - np.interp(meeting, distances, times) + other.time_at(meeting)
        return Lap(self.begin, times, distances, self.loop, self.whole)


def split_laps(track: Track, times: Array, along: Array) -> list[Lap]:
    """A run's laps, from its distance along the track at each time. Laps in and out of the pits are left out."""
    length, loop = track.length, track.length if track.closed else None
    reached = np.maximum.accumulate(along)
    pause = WAIT * times[-1] * min(length / max(np.ptp(reached), 1e-30), 1)
    first = _waited(times, along, length, pause)
    last = len(times) - 1 - _waited(times[-1] - times[first:][::-1], -along[first:][::-1], length, pause)
    log = Lap(0, times[first : last + 1], reached[first : last + 1], loop, False)
    start, stop = log.distances[[0, -1]]

    def lap(near: float, far: float) -> Lap:
        begin, end = log.time_at(np.array([near, far]))
        end = log.times[-1] if far >= stop else end
        inside = slice(np.searchsorted(log.times, begin, "right"), np.searchsorted(log.times, end))
        distances = np.r_[max(near, start), log.distances[inside], min(far, stop)]
        return Lap(
            begin, np.r_[begin, log.times[inside], end] - begin, distances, loop, far - near > WHOLE * length
        )

    if not loop or stop - start < ONE_LAP * length:
        return [lap(start, stop)]
    lines = length * np.arange(np.ceil(start / length - SAME_PLACE), stop / length + SAME_PLACE)
    return [lap(near, far) for near, far in pairwise(lines)] or [lap(start, start + length)]


def _waited(times: Array, along: Array, length: float, pause: float) -> int:
    """The index at which it sets off, after standing for longer than `pause`; or else 0."""
    reached = np.maximum.accumulate(along)
    leaves = min(int(np.searchsorted(reached, along[0] + PARKED * length)), len(times) - 2)
    if leaves < 1 or times[leaves] < pause:
        return 0
    standing = along[: max(int(0.7 * leaves), 1)]  # over which a receiver's wander shows
    edge = standing.max() + max(np.ptp(standing) / 2, STANDING * length)
    return int(np.clip(np.searchsorted(reached, edge) - 1, 0, leaves))


def best_of(laps: list[Lap]) -> Lap:
    return min(laps, key=lambda lap: (not lap.whole, lap.duration))
