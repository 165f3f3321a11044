"""Stints: the parts of a trajectory that were driven in one go, sampled finely enough to time."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from trainview.arrays import Array, norm, ragged
from trainview.errors import InputError
from trainview.motion.trajectory import Trajectory
from trainview.track import polyline

SAMPLES_PER_EXTENT = 400  # straight lines between so many follow any corner
MAX_GPS_STEP_M = 3
MIN_SAMPLES = 2000
THINNED_ABOVE = 50_000  # samples, if the path needs no more
MAX_SAMPLES = 400_000
BLIND_INTERVALS = 2.5  # times the usual interval: over a longer one, the spline is a guess
CLOCK_JITTER = 0.01
BLIND_EXTENTS = 0.01  # a pause that moves less hides nothing
RESET_SPEEDS = 2  # times the top speed: a gap that is crossed faster was not driven
TOP_SPEED_PERCENTILE = 98
SESSION_PAUSE_S = 600
SESSION_EXTENTS = 0.1  # after a long pause, a recording that resumes this far away is another outing


@dataclass(frozen=True, eq=False)
class Stint:
    """M samples between two resets of a simulator, or of one outing among several in a file."""

    times: Array
    points: Array
    """(M, 2 or 3)"""
    is_blind: Array
    """(M − 1,): whether the path between each sample and the next is unknown."""
    is_gps: bool
    last_step: float = 0
    """The distance between its log's last two rows."""
    logged_speeds: Array | None = None
    """(M,)"""

    @classmethod
    def as_drawn(cls, trajectory: Trajectory) -> "Stint":
        """Its own points alone, joined by straight lines."""
        is_blind = np.zeros(len(trajectory.times) - 1, bool)
        return cls(trajectory.times, trajectory.points, is_blind, trajectory.origin is not None)

    def part(self, start: int, stop: int) -> "Stint":
        """Its samples from `start` up to `stop`."""
        return replace(
            self,
            times=self.times[start:stop],
            points=self.points[start:stop],
            is_blind=self.is_blind[start : stop - 1],
            logged_speeds=None if self.logged_speeds is None else self.logged_speeds[start:stop],
        )

    @property
    def plan(self) -> Array:
        return self.points[:, :2]

    @cached_property
    def travelled(self) -> Array:
        """(M,) distances along its path, seen from above."""
        return polyline.distances(self.plan)

    @property
    def speeds(self) -> Array:
        """(M − 1,) between its samples. A receiver measures speed better than position."""
        if self.logged_speeds is None:
            return np.diff(self.travelled) / np.diff(self.times)
        return (self.logged_speeds[1:] + self.logged_speeds[:-1]) / 2

    @cached_property
    def extent(self) -> float:
        """The diagonal of its bounding box."""
        return float(norm(np.ptp(self.plan, axis=0)))


def split_stints(trajectory: Trajectory) -> list[Stint]:
    """Each stint in which it moves."""
    is_gps = trajectory.origin is not None
    extent = float(norm(np.ptp(trajectory.points[:, :2], axis=0)))
    step = min(extent / SAMPLES_PER_EXTENT, MAX_GPS_STEP_M if is_gps else np.inf)
    count = int(np.clip(trajectory.length / (step or np.inf), MIN_SAMPLES, MAX_SAMPLES))
    trajectory = Trajectory.thinned(trajectory, max(count, THINNED_ABOVE))

    is_blind = _blind_steps(trajectory, extent)
    parts = np.where(is_blind, 1, -(-count // len(trajectory.times)))
    steps, ranks = ragged(parts)
    times = trajectory.times[steps] + np.diff(trajectory.times)[steps] * ranks / parts[steps]
    times = np.r_[times, trajectory.duration]
    points = (
        trajectory.position(times)[:, : trajectory.points.shape[1]] if parts.max() > 1 else trajectory.points
    )

    resets = _resets(trajectory, extent)
    bounds = np.r_[0, np.cumsum(parts)[resets], len(times)]
    last_rows = np.r_[resets, len(trajectory.times) - 1]
    last_steps = norm(trajectory.points[last_rows, :2] - trajectory.points[last_rows - 1, :2])
    is_blind = is_blind[steps]
    stints = [
        Stint(
            times=times[start:stop],
            points=points[start:stop],
            is_blind=is_blind[start : stop - 1],
            is_gps=is_gps,
            last_step=last_step,
            logged_speeds=None if trajectory.speeds is None else trajectory.speed(times[start:stop]),
        )
        for (start, stop), last_step in zip(pairwise(bounds), last_steps)
    ]
    moving = [stint for stint in stints if stint.travelled[-1] > 0]
    if not moving:
        raise InputError("seen from above, it never moved. Check that the right columns are used.")
    return moving


def _blind_steps(trajectory: Trajectory, extent: float) -> Array:
    """Its gaps, and its dropouts that are too short to be called gaps."""
    intervals = np.diff(trajectory.times)
    usual = max(BLIND_INTERVALS * np.median(intervals), np.percentile(intervals, 90))
    chords = norm(np.diff(trajectory.points[:, :2], axis=0))
    is_blind = (intervals > usual * (1 + CLOCK_JITTER)) & (chords > BLIND_EXTENTS * extent)
    is_blind[trajectory.gap_steps] = True
    return is_blind


def _resets(trajectory: Trajectory, extent: float) -> Array:
    """The steps at which it was put somewhere else, and did not drive there."""
    steps = trajectory.gap_steps
    if not len(steps):
        return steps
    intervals = np.diff(trajectory.times)
    chords = norm(np.diff(trajectory.points[:, :2], axis=0))
    speeds = chords / intervals
    seen_speeds = np.delete(speeds, steps) if len(speeds) > len(steps) else speeds
    is_reset = speeds[steps] > RESET_SPEEDS * np.percentile(seen_speeds, TOP_SPEED_PERCENTILE)
    is_reset |= (intervals[steps] > SESSION_PAUSE_S) & (chords[steps] > SESSION_EXTENTS * extent)
    if trajectory.origin is None:  # a simulator counts an episode at each reset
        is_reset |= np.isin(trajectory.times[steps], trajectory.logged_laps.marks[:, 0])
    return steps[is_reset]
