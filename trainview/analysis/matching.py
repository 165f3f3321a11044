"""Where along a track a trajectory is, and how far to the side."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from trainview.analysis.stints import Stint
from trainview.arrays import Array, as_complex, as_points, norm
from trainview.motion.trajectory import Trajectory
from trainview.track.map_matching import map_match, project_points
from trainview.track.spline import Track

MAX_SAMPLES = 120_000  # of a run: one for each frame of an hour's video
MIN_UP_Z = 0.5  # where the track's up vector rises less than this, a place in plan is not enough
WRONG_WAY_EXTENTS = 0.05  # what it costs to be matched to a lane that runs the other way
MAX_BLIND_LAPS = 0.9  # that a vehicle is taken to have driven while nothing was logged


@dataclass(frozen=True, eq=False)
class Match:
    """A stint on a track. Each array has a value for each of the stint's samples."""

    stint: Stint
    along: Array
    """Metres along the track. On a loop they count on from lap to lap."""
    offsets: Array
    """Metres to the left of the track."""
    normals: Array
    """The track's left, as x + iy."""
    drift: Array
    """The receiver's error, as x + iy, which the other arrays are free of."""

    @classmethod
    def from_stint(cls, stint: Stint, track: Track) -> "Match":
        points = stint.points[:, : _dimensions(track)]
        wrong_way_cost = WRONG_WAY_EXTENTS * extent_of(track)
        along = map_match(track, points, _travelled(stint, track), wrong_way_cost)
        return cls._at(stint, track, along, np.zeros(len(along), complex))

    def without_drift(self, track: Track, drift: Array) -> "Match":
        points = self.stint.plan - as_points(drift)
        change = drift - self.drift
        guess = self.along - (change * (-1j * self.normals).conj()).real
        return self._at(
            self.stint, track, project_points(track, points, guess, np.abs(change).max(), 1), drift
        )

    @property
    def times(self) -> Array:
        return self.stint.times

    @cached_property
    def points(self) -> Array:
        """(M, 2 or 3), free of drift."""
        return np.c_[self.stint.plan - as_points(self.drift), self.stint.points[:, 2:]]

    @cached_property
    def arrivals(self) -> Array:
        """The indices of the samples that are further on than all before them."""
        return first_arrivals(self.along)

    @classmethod
    def _at(cls, stint: Stint, track: Track, along: Array, drift: Array) -> "Match":
        normals = 1j * as_complex(track.tangent(along))
        normals /= np.maximum(np.abs(normals), 1e-9)
        misses = as_complex(stint.plan) - drift - as_complex(track.position(along))
        offsets = np.copysign(np.abs(misses), (misses * normals.conj()).real)
        return cls(stint, along, offsets, normals, drift)


def first_arrivals(along: Array) -> Array:
    return np.flatnonzero(np.diff(np.maximum.accumulate(along), prepend=-np.inf) > 0)


def extent_of(track: Track) -> float:
    """The diagonal of its bounding box, seen from above."""
    return float(norm(np.ptp(track.points[:, :2], axis=0)))


def along_track(track: Track, trajectory: Trajectory) -> Array:
    """Its distance along the track at each of its times, whichever way it goes."""
    return map_match(track, trajectory.points[:, : _dimensions(track)])


def _dimensions(track: Track) -> int:
    """Heights count only where the track overhangs."""
    return 3 if track.up(track.knots)[:, 2].min() < MIN_UP_Z else 2


def _travelled(stint: Stint, track: Track) -> Array:
    """Distances along its path. Where nothing was logged, it went on at its usual speed."""
    steps, intervals = norm(np.diff(stint.points, axis=0)), np.diff(stint.times)
    if stint.is_blind.any() and not stint.is_blind.all():
        seen = ~stint.is_blind
        weights = steps[seen] + 1e-12  # so that waits do not count
        usual_speed = np.average(steps[seen] / intervals[seen], weights=weights)
        guesses = np.minimum(usual_speed * intervals, MAX_BLIND_LAPS * track.length)
        steps = np.where(stint.is_blind & track.closed, np.maximum(steps, guesses), steps)
    return np.r_[0, np.cumsum(steps)]
