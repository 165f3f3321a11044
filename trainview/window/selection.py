"""Finding the train or run under the pointer."""

from math import radians, tan

import numpy as np

from trainview.hud.context import HudContext

REACH_CARS = 0.6  # from a car's centre: a little past its ends, so that the couplings count too
MIN_REACH_PX = 7  # in the reference picture, so that a far car can still be hit


def vehicle_at(context: HudContext, pane: int, x: int, y: int) -> int | None:
    """The index of the vehicle whose car is nearest to a pixel of a pane, if one is within reach."""
    fleet = context.scene.fleet
    camera = context.cameras[pane]
    left, top, right, bottom = context.rectangles[pane]
    width, height = right - left, bottom - top
    positions = context.view_state.poses(context.scene, context.t).positions

    is_shown = np.ones(len(positions), bool)
    is_shown[fleet.is_racer] = [
        racer.opacity(context.t, racer is context.subject) > 0 for racer in fleet.racers
    ]
    depths = (positions - camera.position) @ (camera.target - camera.position)
    depths /= np.linalg.norm(camera.target - camera.position)
    cars = np.flatnonzero(is_shown & (depths > REACH_CARS * fleet.lengths))  # not one that holds the camera
    if not len(cars):
        return None

    across, up, _ = camera.project(positions[cars], width / height).T
    misses = np.hypot(left + (1 + across) * width / 2 - x, top + (1 - up) * height / 2 - y)
    lengths_px = fleet.lengths[cars] / depths[cars] * height / (2 * tan(radians(camera.fov) / 2))
    is_hit = misses <= np.maximum(REACH_CARS * lengths_px, context.scaled(MIN_REACH_PX))
    if not is_hit.any():
        return None
    return int(fleet.vehicle_index[cars[is_hit][misses[is_hit].argmin()]])
