"""Collision and occlusion avoidance: keeping a moving camera out of scenery and out of the trains' way.

The camera rises over what is in its path. The lift that each sample needs is dilated in time and
then blurred, which gives a smooth lift that is never less than the need and starts before it.
"""

from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d, minimum_filter1d

from trainview.arrays import UP, Array
from trainview.cameras.camera import Camera
from trainview.scenery.structures import Scenery

CLEARANCE_CARS = 0.08  # kept clear round the camera: twice its near plane
TRIAL_LIFTS_CARS = np.array([0.25, 0.5, 0.8, 1.2, 1.7, 2.4, 3.4, 5.0])  # the lowest that works is taken
EASE_SAMPLES = 10  # over which a lift comes on
MIN_OCCLUSION_SAMPLES = 5  # the train may be hidden for fewer, as by a pillar, without the camera moving
MAX_COLLISION_PASSES = 4  # a lift can carry the camera into something else, which needs another
# How far away in time one obstacle can matter, after the pass for occlusion and all those for collision.
MARGIN_SAMPLES = (MAX_COLLISION_PASSES + 1) * (2 * EASE_SAMPLES + 1) + MIN_OCCLUSION_SAMPLES

PULL_IN_STEPS = 80  # places that are tried between the target and the camera
MIN_PULL_IN_STEP = 12  # any nearer, and the camera would be inside its subject


def avoid_occlusion(eyes: Array, targets: Array, scenery: Scenery, car_length: float) -> Array:
    """The path `eyes` (N, 3), lifted where scenery would hide `targets` (N, 3) for more than a moment."""
    is_hidden = scenery.occludes(eyes, targets)
    # A morphological opening drops the brief occlusions.
    is_hidden = maximum_filter1d(minimum_filter1d(is_hidden, MIN_OCCLUSION_SAMPLES), MIN_OCCLUSION_SAMPLES)
    trial_fails = scenery.occludes(_trial_positions(eyes[is_hidden], car_length), targets[is_hidden, None])
    return _lifted(eyes, is_hidden, trial_fails, car_length)


def avoid_collisions(eyes: Array, scenery: Scenery, car_length: float) -> Array:
    """The path `eyes` (N, 3), lifted over obstacles and kept above the floor."""
    clearance = CLEARANCE_CARS * car_length

    def collides(starts: Array, stops: Array) -> Array:
        is_too_low = starts[..., 2] < scenery.floor(starts) + clearance
        return scenery.camera_obstacles.intersects(starts, stops, clearance) | is_too_low

    for _ in range(MAX_COLLISION_PASSES):
        next_eyes = np.vstack([eyes[1:], eyes[-1]])
        is_blocked = collides(eyes, next_eyes)
        if not is_blocked.any():
            break
        trial_starts = _trial_positions(eyes[is_blocked], car_length)
        trial_stops = _trial_positions(next_eyes[is_blocked], car_length)
        eyes = _lifted(eyes, is_blocked, collides(trial_starts, trial_stops), car_length)
    heights = np.maximum(eyes[:, 2], scenery.floor(eyes) + clearance)
    return np.c_[eyes[:, :2], heights]


def _trial_positions(eyes: Array, car_length: float) -> Array:
    """Eyes (M, 3) at each of the L trial lifts: (M, L, 3)."""
    return eyes[:, None] + car_length * TRIAL_LIFTS_CARS[:, None] * UP


def _lifted(eyes: Array, needs_lift: Array, trial_fails: Array, car_length: float) -> Array:
    """Eyes (N, 3), raised smoothly. `trial_fails` (M, L) has a row for each sample that `needs_lift` (N,).

    A sample that no trial helps is left where it is.
    """
    lowest_working = TRIAL_LIFTS_CARS[trial_fails.argmin(axis=1)]
    needed = np.zeros(len(eyes))
    needed[needs_lift] = np.where(trial_fails.all(axis=1), 0, lowest_working)
    dilated = maximum_filter1d(needed, 2 * EASE_SAMPLES + 3)  # a sample wider than the blur, on each side
    lift = gaussian_filter1d(dilated, EASE_SAMPLES / 2.5, radius=EASE_SAMPLES)
    return eyes + car_length * lift[:, None] * UP


def kept_clear(
    camera: Camera, scenery: Scenery, car_length: float, scene_car_length: float, pulls_in: bool
) -> Camera:
    """A camera that could not plan ahead, kept above the floor.

    If it `pulls_in`, it also moves in front of whatever hides its target, as on a spring arm.
    """
    clearance = CLEARANCE_CARS * car_length
    min_height = scenery.floor(camera.position) + max(2 * clearance, CLEARANCE_CARS * scene_car_length)
    eye = np.r_[camera.position[:2], max(camera.position[2], min_height)]
    if pulls_in and scenery.occluders.intersects(camera.target, eye, clearance):
        trials = np.linspace(camera.target, eye, PULL_IN_STEPS)[MIN_PULL_IN_STEP:]
        first_blocked = int(scenery.occluders.intersects(camera.target, trials, clearance).argmax())
        eye = trials[max(first_blocked - 1, 0)]
    return replace(camera, position=eye)
