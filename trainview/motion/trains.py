"""Trains of box cars, each car resting on two bogies."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from trainview.arrays import Array, axes_from, ragged
from trainview.colours import Colour
from trainview.motion.schedules import Schedule
from trainview.track import car
from trainview.track.network import Network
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
    front, back = track.position(np.add.outer([car.BOGIE * car_length, -car.BOGIE * car_length], distances))
    return _on_bogies(front, back, track.up(distances), car_length)


def _on_bogies(front: Array, back: Array, up: Array, length: Array | float) -> Poses:
    """A car lies along the chord between its bogies, so it pitches on slopes and cuts inside curves."""
    axes = axes_from(front - back, up)
    return Poses((front + back) / 2 + axes[..., 2] * (car.HEIGHT / 2 * length), axes)


class Fleet:
    """All the cars of several trains, posed in one batch."""

    def __init__(self, trains: Sequence[Train]) -> None:
        self.trains = trains
        tracks = {track: index for index, track in enumerate(dict.fromkeys(train.track for train in trains))}
        self.network = Network(list(tracks))
        self.line_of = np.array([tracks[train.track] for train in trains])
        """For each train, its track's index."""
        self.train_of, self.place = ragged(np.array([train.cars for train in trains]))
        self.leads = np.flatnonzero(self.place == 0)
        self.lengths = np.array([train.car_length for train in trains])[self.train_of]
        self._offsets = (np.array([[car.BOGIE], [0], [-car.BOGIE]]) - self.place * car.PITCH) * self.lengths

    def poses(self, t: float) -> Poses:
        leads = np.array([train.schedule.distance(t) for train in self.trains])
        places, ups = self.network.at(self.line_of[self.train_of], leads[self.train_of] + self._offsets)
        return _on_bogies(places[0], places[2], ups[1], self.lengths[:, None])
