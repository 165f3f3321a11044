"""All the cars of a scene, posed in one batch."""

from collections.abc import Mapping, Sequence

import numpy as np

from trainview.arrays import Array, ragged
from trainview.motion.racers import Racer
from trainview.motion.subjects import Poses
from trainview.motion.trains import Train, poses_on_bogies
from trainview.track import car
from trainview.track.network import Network
from trainview.track.spline import Track


class Fleet:
    """V vehicles with C cars in all: the trains, each with its lead car first, and then the racers.

    A racer counts as a train of one car.
    """

    def __init__(self, tracks: Sequence[Track], trains: Sequence[Train], racers: Sequence[Racer]) -> None:
        self.trains = trains
        self.racers = racers
        self.vehicles: list[Train | Racer] = [*trains, *racers]
        self.line_index = np.array([tracks.index(vehicle.track) for vehicle in self.vehicles], int)
        """The index of each vehicle's track, (V,)."""

        car_counts = np.array([train.cars for train in trains] + [1] * len(racers), int)
        self.vehicle_index, self.car_index = ragged(car_counts)
        """Each car's vehicle, and its place in that vehicle from 0 at the front: (C,) each."""
        self.is_last = self.car_index == car_counts[self.vehicle_index] - 1
        self.is_racer = self.vehicle_index >= len(trains)
        self.lead_cars = np.flatnonzero(self.car_index == 0)
        """The index of each vehicle's lead car, (V,)."""
        self.lengths = np.array([vehicle.car_length for vehicle in self.vehicles])[self.vehicle_index]
        """Each car's length in metres, (C,)."""

        self._network = Network(tracks)
        self._train_cars = slice(len(self.car_index) - len(racers))
        train_colours = np.array([train.colour for train in trains], np.float32).reshape(-1, 3)
        self._train_car_colours = train_colours[self.vehicle_index[self._train_cars]]
        # Metres from the lead car's centre to each car's front bogie, centre and rear bogie: (3, train cars).
        within_car = np.array([[car.BOGIE], [0], [-car.BOGIE]])
        offsets = (within_car - self.car_index * car.PITCH) * self.lengths
        self._offsets = offsets[:, self._train_cars]

    def poses(self, t: float, shifts: Mapping[Racer, float] | None = None) -> Poses:
        """The poses of all C cars. A racer in `shifts` is where it will be that many seconds later."""
        lead_distances = np.array([train.distance(t) for train in self.trains])
        train_index = self.vehicle_index[self._train_cars]
        distances = lead_distances[train_index] + self._offsets
        (front, _, rear), (_, up, _) = self._network.at(self.line_index[train_index], distances)
        train_poses = poses_on_bogies(front, rear, up, self.lengths[self._train_cars, None])
        if not self.racers:
            return train_poses
        shifts = shifts or {}
        return Poses.join(train_poses, *(racer.lead_pose(t + shifts.get(racer, 0)) for racer in self.racers))

    def colours(self) -> Array:
        """Each car's RGB colour, (C, 3). A racer's colour may change between calls."""
        if not self.racers:
            return self._train_car_colours
        racer_colours = [racer.colour for racer in self.racers]
        return np.vstack([self._train_car_colours, *racer_colours], dtype=np.float32)

    def tails(self, times: Array) -> Array:
        """The position of each vehicle's rear end at each of its own times: (V, T) to (V, T, 3)."""
        train_count = len(self.trains)
        tails = [self._train_tails(times[:train_count])]
        for racer, racer_times in zip(self.racers, times[train_count:]):
            poses = racer.lead_pose(racer_times)
            tail = poses.positions - poses.axes[..., 0] * racer.car_length / 2
            tails.append(tail[None])
        return np.concatenate(tails)

    def _train_tails(self, times: Array) -> Array:
        count = len(self.trains)
        distances = [train.distance(row) - train.tail for train, row in zip(self.trains, times)]
        on_track, ups = self._network.at(self.line_index[:count, None], np.reshape(distances, times.shape))
        car_lengths = self.lengths[self.lead_cars[:count], None, None]
        return on_track + ups * car_lengths * car.HEIGHT / 2
