"""Trains of box cars, each car resting on two bogies."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from trainview.arrays import Array, axes_from
from trainview.colours import Colour
from trainview.formats.logs.units import Unit
from trainview.motion.schedules import Schedule
from trainview.motion.speed_units import METRES_PER_SECOND, format_speed
from trainview.motion.subjects import Poses
from trainview.track import car
from trainview.track.spline import Track

SPEED_INTERVAL_S = 0.01  # of the central difference that gives the displayed speed; shorter than a frame


@dataclass(frozen=True, eq=False)
class Train:
    """A `Subject` of identical cars that keep to a track's centre line."""

    track: Track
    schedule: Schedule
    """Gives the distance of the lead car's centre."""
    cars: int
    car_length: float
    colour: Colour
    rig_scale: float = 1.0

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

    def velocity(self, t: float) -> float:
        """In m/s along the track. It is negative while the train reverses."""
        before, after = self.distance([t - SPEED_INTERVAL_S / 2, t + SPEED_INTERVAL_S / 2])
        return float(after - before) / SPEED_INTERVAL_S

    def path_frame(self, t: ArrayLike, ahead: float) -> Poses:
        distance = self.distance(t) + ahead
        return Poses(self.track.position(distance), self.track.axes(distance))

    def readout(self, t: float, speed_unit: Unit = METRES_PER_SECOND) -> list[str]:
        speed = abs(self.velocity(t))
        lap = int(max(t, 0) // self.period) + 1
        return [format_speed(speed, self.cruise_speed, speed_unit), f"lap {lap}"]

    def lead_pose(self, t: ArrayLike) -> Poses:
        return car_poses(self.track, self.schedule.distance(t), self.car_length)


def car_poses(track: Track, distances: Array, car_length: float) -> Poses:
    """The poses of cars whose centres are at these distances (...) along the track."""
    bogie_offset = car.BOGIE * car_length
    front, rear = track.position(np.add.outer([bogie_offset, -bogie_offset], distances))
    return poses_on_bogies(front, rear, track.up(distances), car_length)


def poses_on_bogies(front: Array, rear: Array, up: Array, length: Array | float) -> Poses:
    """The poses of cars, from their bogies' positions and the track's up vectors, each (..., 3).

    A car lies along the chord between its bogies, so it pitches on slopes and cuts inside curves.
    """
    axes = axes_from(front - rear, up)
    centre_height = car.HEIGHT / 2 * length
    return Poses((front + rear) / 2 + axes[..., 2] * centre_height, axes)
