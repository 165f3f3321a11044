"""Keeping a moving camera out of scenery and out of the trains' way.

The camera rises over what is in its path. The rise that each moment needs is widened in time and
then blurred, which gives a smooth lift that is never less than the need and starts before it.
"""

from dataclasses import replace

import numpy as np
from scipy.ndimage import gaussian_filter1d, maximum_filter1d, minimum_filter1d

from trainview.arrays import UP, Array
from trainview.cameras.camera import Camera
from trainview.scenery.structures import Scenery

ELBOW_ROOM = 0.08  # car lengths kept clear round the camera: twice its near plane
LIFTS = np.array([0.25, 0.5, 0.8, 1.2, 1.7, 2.4, 3.4, 5.0])  # car lengths, tried in turn
EASE = 10  # samples over which a lift comes on
MOMENT = 5  # samples for which the train may be hidden without the camera moving
ROUNDS = 4  # a lift can carry the camera into something else, which needs another
MARGIN = (ROUNDS + 1) * (2 * EASE + 1) + MOMENT  # samples over which one obstacle can matter


def dodged(eyes: Array, subject: Array | None, scenery: Scenery, size: float) -> Array:
    """The path of `eyes`, lifted where it must be; also to keep the points `subject` in sight, if given."""
    rises = size * LIFTS[:, None] * UP
    if subject is not None:
        hidden = scenery.occludes(eyes, subject)
        hidden = maximum_filter1d(minimum_filter1d(hidden, MOMENT), MOMENT)
        eyes = _lifted(
            eyes, hidden, scenery.occludes(eyes[hidden, None] + rises, subject[hidden, None]), size
        )

    def floor(points: Array) -> Array:
        return scenery.floor(points) + ELBOW_ROOM * size

    def collides(start: Array, stop: Array) -> Array:
        return scenery.camera_obstacles.intersects(start, stop, ELBOW_ROOM * size) | (
            start[..., 2] < floor(start)
        )

    for _ in range(ROUNDS):
        onward = np.vstack([eyes[1:], eyes[-1]])
        stuck = collides(eyes, onward)
        if not stuck.any():
            break
        eyes = _lifted(eyes, stuck, collides(eyes[stuck, None] + rises, onward[stuck, None] + rises), size)
    return np.c_[eyes[:, :2], np.maximum(eyes[:, 2], floor(eyes))]


def _lifted(eyes: Array, troubled: Array, still_troubled: Array, size: float) -> Array:
    need = np.zeros(len(eyes))
    need[troubled] = np.where(still_troubled.all(axis=1), 0, LIFTS[still_troubled.argmin(axis=1)])
    lift = gaussian_filter1d(maximum_filter1d(need, 2 * EASE + 3), EASE / 2.5, radius=EASE)
    return eyes + size * lift[:, None] * UP


def kept_clear(camera: Camera, scenery: Scenery, size: float, scene_size: float, pulls_in: bool) -> Camera:
    """A camera that could not plan: kept above the floor and, if it `pulls_in`, before what hides its target."""
    room, eye = 2 * ELBOW_ROOM * size, camera.position
    eye = np.r_[eye[:2], max(eye[2], scenery.floor(eye) + max(room, ELBOW_ROOM * scene_size))]
    if pulls_in and scenery.occluders.intersects(camera.target, eye, room / 2):
        places = np.linspace(camera.target, eye, 80)[12:]
        eye = places[max(int(scenery.occluders.intersects(camera.target, places, room / 2).argmax()) - 1, 0)]
    return replace(camera, position=eye)
