"""The corners that a run or a train drives, and when it passes each."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from trainview.analysis.comparison import SAMPLES
from trainview.analysis.corners import Corner, find_corners
from trainview.analysis.laps import Lap
from trainview.arrays import Array
from trainview.motion.trains import Train
from trainview.scene.replays import Replay
from trainview.scene.scene import Scene
from trainview.track.spline import Track


class Passing(NamedTuple):
    """A subject at a corner's apex, in the scene's seconds."""

    t: float
    corner: Corner


def corners_of(scene: Scene, subject: int) -> Sequence[Corner]:
    """A run's have the numbers that `compare` gives them. A train's count from the start of its line."""
    followed = scene.subjects[subject]
    if isinstance(followed, Replay):
        return followed.corners
    return _corners_along(followed.track) if isinstance(followed, Train) else ()


def lap_times_at(lap: Lap, distances: Array) -> Array:
    """The scene's time at which a replayed lap reaches each distance from the start line. NaN where it was not seen."""
    return np.where(lap.trace.saw(distances), lap.trace.log_time_at(distances), np.nan)


@lru_cache(maxsize=2)
def passings_of(scene: Scene, subject: int) -> Sequence[Passing]:
    """In order of time: for a run, in all its laps; for a train, in its first period, after which they repeat."""
    followed = scene.subjects[subject]
    corners = corners_of(scene, subject)
    if isinstance(followed, Train):
        passings = [Passing(t, corner) for corner in corners for t in _train_times_at(followed, corner.apex)]
    elif isinstance(followed, Replay):
        apexes = np.array([corner.apex for corner in corners])
        passings = [
            Passing(t, corner)
            for lap in followed.laps
            for t, corner in zip(lap_times_at(lap, apexes).tolist(), corners)
            if np.isfinite(t)
        ]
    else:
        passings = []
    return sorted(passings, key=lambda passing: passing.t)


@lru_cache(maxsize=2)
def _corners_along(track: Track) -> Sequence[Corner]:
    distances = np.linspace(0, track.length, SAMPLES + 1)
    return find_corners(distances, track.position(distances)[:, :2], speeds=np.ones_like(distances))


def _train_times_at(train: Train, distance: float) -> list[float]:
    """Once in a period round a loop, and twice back and forth."""
    if train.track.closed:
        return [float((distance - train.distance(0)) % train.track.length / train.cruise_speed)]
    times = np.linspace(0, train.period, SAMPLES + 1)
    beyond = train.distance(times) - distance
    before = np.flatnonzero((beyond[:-1] < 0) != (beyond[1:] < 0))
    shares = beyond[before] / (beyond[before] - beyond[before + 1])
    return list((times[before] + shares * times[1]).tolist())
