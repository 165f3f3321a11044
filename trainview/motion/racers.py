"""A racer: one car that is free to take its own line along a track. Replays, ghosts and the driven car are racers."""

from abc import ABC, abstractmethod
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from trainview.arrays import Array, axes_from, dot
from trainview.colours import Colour
from trainview.motion.subjects import Poses
from trainview.track import car
from trainview.track.spline import Track

WALL = 0.5  # where the track's up vector rises less than this, height cannot be read from a place in plan
GHOSTLY = 0.5  # how opaque a racer is while another is followed


class Motion(NamedTuple):
    place: Array
    """Its height counts only where the track is too steep to give one."""
    forward: Array
    distance: Array


class Racer(ABC):
    track: Track
    car_length: float
    colour: Colour
    cruise_speed: float
    period: float
    rig_scale = 0.6

    @abstractmethod
    def motion(self, t: ArrayLike) -> Motion: ...

    @abstractmethod
    def readout(self, t: float) -> list[str]: ...

    def opacity(self, t: float, followed: bool) -> float:
        return 1 if followed else GHOSTLY

    def distance(self, t: ArrayLike) -> Array:
        return self.motion(t).distance

    def lead_pose(self, t: ArrayLike) -> Poses:
        place, forward, distance = self.motion(t)
        seat = surface_poses(self.track, place, forward, distance)
        return Poses(seat.positions + seat.axes[..., 2] * (car.HEIGHT / 2 * self.car_length), seat.axes)

    def path_frame(self, t: ArrayLike, ahead: float) -> Poses:
        """It keeps to the racer's side of the track, so a camera on it is not swung about by a spin."""
        place, _, distance = self.motion(t)
        (here, there), (now, then) = self.track.frames(np.add.outer([0, ahead], distance))
        off = _on_surface(here, now[..., 2], place) - here
        return Poses(there + off + (then[..., 1] - now[..., 1]) * dot(off, now[..., 1])[..., None], then)


def surface_poses(track: Track, place: Array, forward: Array, distance: Array) -> Poses:
    """Frames on the track's surface, over the places and with the headings given."""
    middle, axes = track.frames(distance)
    up = axes[..., 2]
    return Poses(_on_surface(middle, up, place), axes_from(_on_surface(np.zeros(3), up, forward), up))


def _on_surface(origin: Array, up: Array, place: Array) -> Array:
    """Points moved into a plane: straight up or down where it is level enough, and otherwise square to it."""
    way = np.where(np.abs(up[..., 2:]) > WALL, [0, 0, 1], up)
    return place - way * (dot(place - origin, up) / dot(way, up))[..., None]
