"""Trains of box cars, each car resting on two bogies."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from trainview import formatting
from trainview.arrays import Array, axes_from
from trainview.colours import Colour
from trainview.motion.schedules import Schedule
from trainview.motion.subjects import Poses
from trainview.track import car
from trainview.track.spline import Track


@dataclass(frozen=True, eq=False)
class Train:
    track: Track
    schedule: Schedule
    """Gives the distance of the lead car's centre."""
    cars: int
    car_length: float
    colour: Colour
    rig_scale = 1.0

    @property
    def tail(self) -> float:
        """Metres from the lead car's centre back to the end of the last car."""
        return ((self.cars - 1) * car.PITCH + 0.5) * self.car_length

    @property
    def cruise_speed(self) -> float:
        return self.schedule.speed

    @property
    def period(self) -> float:
        return self.schedule.period

    def distance(self, t: ArrayLike) -> Array:
        return self.schedule.distance(t)

    def path_frame(self, t: ArrayLike, ahead: float) -> Poses:
        at = self.distance(t) + ahead
        return Poses(self.track.position(at), self.track.axes(at))

    def readout(self, t: float) -> list[str]:
        before, after = self.distance([t - 0.005, t + 0.005])
        return [
            formatting.speed(abs(after - before) / 0.01, self.cruise_speed),
            f"lap {int(max(t, 0) // self.period) + 1}",
        ]

    def lead_pose(self, t: ArrayLike) -> Poses:
        """The lead car's poses at one time or many."""
        return car_poses(self.track, self.schedule.distance(t), self.car_length)


def car_poses(track: Track, distances: Array, car_length: float) -> Poses:
    front, back = track.position(np.add.outer([car.BOGIE * car_length, -car.BOGIE * car_length], distances))
    return on_bogies(front, back, track.up(distances), car_length)


def on_bogies(front: Array, back: Array, up: Array, length: Array | float) -> Poses:
    """A car lies along the chord between its bogies, so it pitches on slopes and cuts inside curves."""
    axes = axes_from(front - back, up)
    return Poses((front + back) / 2 + axes[..., 2] * (car.HEIGHT / 2 * length), axes)
