"""A run: a trajectory with its name, its channels and its laps, from a log or from a drive."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Self

import numpy as np

from trainview.analysis.laps import Lap
from trainview.analysis.timing import time_runs
from trainview.arrays import Array
from trainview.formatting import metres
from trainview.motion.channels import Channel, Channels
from trainview.motion.trajectory import LoggedLaps, Trajectory

MIN_INTERVAL_S = 1e-6  # a sample that is nearer than this to the end of an excerpt gives way to that end


@dataclass(frozen=True)
class Road:
    """The road that a lap was driven on, in metres."""

    car_length: float
    width: float


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Run(Trajectory):
    """Where something was at each moment, and all that was logged with it."""

    channels: Channels = field(default_factory=Channels)
    speed_unit: str = "m/s"
    """The one that its speeds were logged in, and are shown in by default."""
    name: str = ""
    note: str = ""
    """How its file was interpreted, for the user to read."""
    dead_reckoned: bool = False
    """It was integrated from odometry, so it drifts, and its starting pose is unknown."""
    road: Road | None = None

    @cached_property
    def laps(self) -> Sequence[Lap]:
        """Its laps in order, valid or not, timed by itself on the course that its own path shows."""
        return time_runs([self]).runs[0].laps

    def __repr__(self) -> str:
        return f"<Run {self.name!r}: {self.duration:.3f} s, {metres(self.length)}>"

    def thinned(self, max_samples: int) -> Self:
        if len(self.times) <= max_samples:
            return self
        channels = (channel.between(0, self.duration, max_samples) for channel in self.channels.values())
        return replace(super().thinned(max_samples), channels=Channels(channels))

    def excerpt(self, windows: Sequence[tuple[float, float]]) -> Self:
        """The parts between these pairs of times, one after another, with its time counted from the first."""
        log_times, times = _samples_in(self.times, windows)
        headings = (
            None if self.headings is None else np.unwrap(np.interp(log_times, self.times, self.headings))
        )
        before_gaps = np.flatnonzero(
            self.in_gap((log_times[:-1] + log_times[1:]) / 2) & (np.diff(log_times) > 0)
        )
        return replace(
            self,
            times=times,
            points=self.position(log_times)[:, : self.points.shape[1]],
            headings=headings,
            speeds=None if self.speeds is None else np.interp(log_times, self.times, self.speeds),
            gaps=np.c_[times[before_gaps], times[before_gaps + 1]],
            channels=Channels(_channel_excerpts(self.channels, windows)),
            logged_laps=LoggedLaps(),
        )


def _samples_in(log_times: Array, windows: Sequence[tuple[float, float]]) -> tuple[Array, Array]:
    """The times of the samples inside the windows, and of their ends: in the log, and in the excerpt."""
    taken, times = [np.array([windows[0][0]])], [np.zeros(1)]
    for start, stop in windows:
        first, last = np.searchsorted(log_times, [start + MIN_INTERVAL_S, stop - MIN_INTERVAL_S])
        taken.append(np.r_[log_times[first:last], stop])
        times.append(taken[-1] - start + times[-1][-1])
    return np.concatenate(taken), np.concatenate(times)


def _channel_excerpts(channels: Channels, windows: Sequence[tuple[float, float]]) -> list[Channel]:
    excerpts = []
    for channel in channels.values():
        log_times, times = _samples_in(channel.times, windows)
        if (is_logged := channel.covers(log_times)).any():
            excerpts.append(
                replace(channel, row_times=times[is_logged], row_values=channel.at(log_times[is_logged]))
            )
    return excerpts
