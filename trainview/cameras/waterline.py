"""Keeping a camera on its subject's side of the sea's surface, which is a mirror from below."""

from dataclasses import replace
from math import atan2, degrees

import numpy as np

from trainview.arrays import Array, norm
from trainview.cameras.camera import Camera
from trainview.scenery.sea import Sea

MARGIN_CARS = 0.15  # from the surface or the bed: well past the near plane
SINK_RATE = (
    3  # a camera that was held up sinks this many times as fast as its subject, until it is back in place
)
MAX_RISE_SHARE = 0.7  # of a swimmer's depth, so that the camera is under the surface however shallow that is
MIN_HALF_HEIGHT_CARS = 1.2  # at the target: the least that a lowered camera sees
MAX_FOV_DEG = 100


def held_above(camera: Camera, subject: Array, sea: Sea, car_length: float) -> Camera:
    """The camera, kept out of the water until the subject at (3,) has gone under. It moves with no jump."""
    height = subject[2] - sea.level
    lowest = min(height, MARGIN_CARS * car_length) if height > 0 else SINK_RATE * height
    return _at_height(camera, max(camera.position[2], sea.level + lowest))


def held_below(camera: Camera, swimmer: Array, sea: Sea, car_length: float) -> Camera:
    """The camera, kept under water with the swimmer at (3,). It sees wider where that brings it too near."""
    margin = MARGIN_CARS * car_length
    depth = sea.level - swimmer[2]
    ceiling = sea.level - min(margin, (1 - MAX_RISE_SHARE) * depth)
    # A smoothed aim strays further than a near camera sees. So the more it is lowered, the closer it follows.
    lowered_share = max(camera.position[2] - ceiling, 0) / max(camera.position[2] - swimmer[2], margin)
    shift = lowered_share * (swimmer - camera.target)
    camera = replace(camera, position=camera.position + shift * [1, 1, 0], target=camera.target + shift)
    above_land = float(sea.floor(camera.position)) + margin
    lowered = _at_height(camera, min(camera.position[2], max(ceiling, above_land)))

    def needed_fov(camera: Camera) -> float:
        return degrees(2 * atan2(MIN_HALF_HEIGHT_CARS * car_length, norm(camera.target - camera.position)))

    # One that was already too near for its field of view keeps its framing.
    fov = needed_fov(lowered) - max(needed_fov(camera) - camera.fov, 0)
    return replace(lowered, fov=max(camera.fov, min(fov, MAX_FOV_DEG)))


def _at_height(camera: Camera, z: float) -> Camera:
    return replace(camera, position=np.r_[camera.position[:2], z])
