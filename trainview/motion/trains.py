"""Trains of box cars, each car resting on two bogies."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from trainview.arrays import Array, axes_from, ragged
from trainview.colours import Colour
from trainview.motion.schedules import Schedule
from trainview.track import car
from trainview.track.spline import Track


@dataclass(frozen=True, eq=False)
class Poses:
    """Bodies' centres and attitudes. A body's x is forward, y left and z up."""

    positions: Array
    """(N, 3)"""
    axes: Array
    """(N, 3, 3) rotation matrices."""

    @cached_property
    def rotations(self) -> Rotation:
        return Rotation.from_matrix(self.axes)


@dataclass(frozen=True, eq=False)
class Train:
    track: Track
    schedule: Schedule
    """Gives the distance of the lead car's centre."""
    cars: int
    car_length: float
    colour: Colour

    @property
    def tail(self) -> float:
        """Metres from the lead car's centre back to the end of the last car."""
        return ((self.cars - 1) * car.PITCH + 0.5) * self.car_length

    def speed(self, t: float) -> float:
        before, after = self.schedule.distance([t - 0.005, t + 0.005])
        return float(abs(after - before)) / 0.01

    def lead(self, t: ArrayLike) -> Poses:
        """The lead car's poses at one time or many."""
        return car_poses(self.track, self.schedule.distance(t), self.car_length)


def car_poses(track: Track, distances: Array, car_length: float) -> Poses:
    """A car lies along the chord between its bogies, so it pitches on slopes and cuts inside curves."""
    front, back = track.position(np.add.outer([car.BOGIE * car_length, -car.BOGIE * car_length], distances))
    axes = axes_from(front - back, track.up(distances))
    return Poses((front + back) / 2 + axes[..., 2] * (car.HEIGHT * car_length / 2), axes)


class Fleet:
    """All the cars of several trains, posed with one batch for each track."""

    def __init__(self, trains: Sequence[Train]) -> None:
        self.trains = trains
        self.train_of, self.place = ragged(np.array([train.cars for train in trains]))
        self.leads = np.flatnonzero(self.place == 0)
        self.lengths = np.array([train.car_length for train in trains])[self.train_of]
        self._setbacks = self.place * car.PITCH * self.lengths
        self._batches, first = [], 0
        for (track, length), group in groupby(trains, lambda train: (train.track, train.car_length)):
            cars = slice(first, first := first + sum(train.cars for train in group))
            self._batches.append((track, length, cars))

    def poses(self, t: float) -> Poses:
        at = np.array([train.schedule.distance(t) for train in self.trains])[self.train_of] - self._setbacks
        parts = [car_poses(track, at[cars], length) for track, length, cars in self._batches]
        return Poses(np.concatenate([p.positions for p in parts]), np.concatenate([p.axes for p in parts]))
