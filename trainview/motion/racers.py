"""A racer: one car that takes its own line along a track. Replays, ghosts and the driven car are racers."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from trainview.arrays import UP, Array, axes_from, dot
from trainview.colours import Colour
from trainview.formats.logs.units import Unit
from trainview.motion.speed_units import METRES_PER_SECOND
from trainview.motion.subjects import Poses
from trainview.track import car
from trainview.track.spline import Track

MIN_UP_Z = 0.5  # the least z of a track's up vector (a 60° tilt) at which x and y still give a height
GHOST_OPACITY = 0.5  # of a racer that is not followed, so that it never hides the one that is


class Motion(NamedTuple):
    """A racer's state at one time or many, before it is put on the track's surface."""

    position: Array
    """(..., 3). Its z is used only where the track is too steep to give a height."""
    forward: Array
    """(..., 3)"""
    distance: Array
    """Metres along the track, (...)."""


class Racer(ABC):
    """A `Subject` whose poses all follow from its `motion`."""

    track: Track
    car_length: float
    colour: Colour
    cruise_speed: float
    period: float
    rig_scale = 0.6

    @abstractmethod
    def motion(self, t: ArrayLike) -> Motion: ...

    @abstractmethod
    def readout(self, t: float, speed_unit: Unit = METRES_PER_SECOND) -> list[str]: ...

    def opacity(self, t: float, followed: bool) -> float:
        return 1 if followed else GHOST_OPACITY

    def distance(self, t: ArrayLike) -> Array:
        return self.motion(t).distance

    def lead_pose(self, t: ArrayLike) -> Poses:
        contact = surface_poses(self.track, self.motion(t))
        centre_height = car.HEIGHT / 2 * self.car_length
        return Poses(contact.positions + contact.axes[..., 2] * centre_height, contact.axes)

    def path_frame(self, t: ArrayLike, ahead: float) -> Poses:
        """The track's frame, at the racer's lateral offset. A spin does not swing a camera that rides on it."""
        position, _, distance = self.motion(t)
        centres, axes = self.track.frames(np.add.outer([0, ahead], distance))
        offset = _project_onto_plane(position, centres[0], axes[0, ..., 2]) - centres[0]
        left_here, left_ahead = axes[..., 1]
        lateral = dot(offset, left_here)[..., None]
        return Poses(centres[1] + offset + (left_ahead - left_here) * lateral, axes[1])


def surface_poses(track: Track, motion: Motion) -> Poses:
    """The motion's positions and directions, projected onto the track's surface."""
    centre, axes = track.frames(motion.distance)
    up = axes[..., 2]
    position = _project_onto_plane(motion.position, centre, up)
    forward = _project_onto_plane(motion.forward, np.zeros(3), up)
    return Poses(position, axes_from(forward, up))


def _project_onto_plane(points: Array, origin: Array, normal: Array) -> Array:
    """Project points (..., 3) vertically, which keeps x and y; or along the normal, where the plane is steep."""
    direction = np.where(np.abs(normal[..., 2:]) > MIN_UP_Z, UP, normal)
    distance = dot(points - origin, normal) / dot(direction, normal)
    return points - direction * distance[..., None]
