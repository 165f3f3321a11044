"""All the cars of a scene, posed in one batch."""

from collections.abc import Sequence

import numpy as np

from trainview.arrays import Array, ragged
from trainview.motion.racers import Racer
from trainview.motion.subjects import Poses
from trainview.motion.trains import Train, on_bogies
from trainview.track import car
from trainview.track.network import Network
from trainview.track.spline import Track


class Fleet:
    """Train by train, lead car first; and then the racers, each of which counts as a train of one."""

    def __init__(self, tracks: Sequence[Track], trains: Sequence[Train], racers: Sequence[Racer]) -> None:
        self.trains, self.racers = trains, racers
        self.vehicles: list[Train | Racer] = [*trains, *racers]
        self.line_index = np.array([tracks.index(vehicle.track) for vehicle in self.vehicles], int)
        """For each vehicle, its track's index."""
        counts = np.array([train.cars for train in trains] + [1] * len(racers), int)
        self.vehicle_index, self.rank = ragged(counts)
        self.is_last = self.rank == counts[self.vehicle_index] - 1
        self.is_racer = self.vehicle_index >= len(trains)
        self.leads = np.flatnonzero(self.rank == 0)
        self.lengths = np.array([vehicle.car_length for vehicle in self.vehicles])[self.vehicle_index]
        self._network = Network(tracks)
        self._railed = slice(len(self.rank) - len(racers))
        offsets = (np.array([[car.BOGIE], [0], [-car.BOGIE]]) - self.rank * car.PITCH) * self.lengths
        liveries = np.array([train.colour for train in trains], np.float32).reshape(-1, 3)
        self._liveries = liveries[self.vehicle_index[self._railed]]
        self._offsets = offsets[:, self._railed]

    def poses(self, t: float) -> Poses:
        leads, vehicle_index = (
            np.array([train.distance(t) for train in self.trains]),
            self.vehicle_index[self._railed],
        )
        places, ups = self._network.at(self.line_index[vehicle_index], leads[vehicle_index] + self._offsets)
        poses = on_bogies(places[0], places[2], ups[1], self.lengths[self._railed, None])
        return Poses.join(poses, *(racer.lead_pose(t) for racer in self.racers)) if self.racers else poses

    def colours(self) -> Array:
        """Each car's. A racer's may change."""
        if not self.racers:
            return self._liveries
        return np.vstack([self._liveries, *(racer.colour for racer in self.racers)], dtype=np.float32)

    def tails(self, times: Array) -> Array:
        """Where each vehicle's tail is at each of its times, (vehicles, times, 3)."""
        count = len(self.trains)
        at = np.reshape(
            [train.distance(row) - train.tail for train, row in zip(self.trains, times)], times[:count].shape
        )
        places, ups = self._network.at(self.line_index[:count, None], at)
        tails = [places + ups * self.lengths[self.leads[:count], None, None] * car.HEIGHT / 2]
        for racer, row in zip(self.racers, times[count:]):
            poses = racer.lead_pose(row)
            tails.append((poses.positions - poses.axes[..., 0] * racer.car_length / 2)[None])
        return np.concatenate(tails)
