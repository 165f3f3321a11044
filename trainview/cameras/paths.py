"""One rig following one subject, for all time.

The camera's path is sampled on a fixed grid of times, a block at a time, with enough overlap that
blocks agree where they meet. A frame then costs one cubic interpolation, and depends on nothing but
its own time: the blocks that are kept are only a cache.

A sample is nine numbers: the eye, the target and the up vector.
"""

from functools import lru_cache
from math import atan2, ceil, degrees, floor, inf

import numpy as np

from trainview.arrays import Array, norm, unit
from trainview.cameras import dodging, mounts, waterline
from trainview.cameras.camera import Camera
from trainview.cameras.spots import SpotPlanner
from trainview.motion.subjects import Subject
from trainview.options.cameras import Rig
from trainview.scenery.structures import Scenery

STEP_CARS = 0.5  # travelled between samples at the subject's reference speed
MAX_SPIN_STEP_RAD = 0.08  # a circling arm turns by no more between samples, so the cubic stays on its circle
BLOCK_SAMPLES = 256
CACHED_BLOCKS = 3  # the present one and both its neighbours
STAGGER_SAMPLES = 29  # between rigs: eight of them then need their new blocks on well separated frames
LEAD_IN_SAMPLES = BLOCK_SAMPLES // 8  # the first block starts this long before time 0
# The weights of the four samples round a fraction u, by powers of u, for cubic Lagrange interpolation.
LAGRANGE_CUBIC = np.linalg.inv(np.vander([-1, 0, 1, 2], increasing=True))

TRACKSIDE_HALF_HEIGHT_CARS = 2.0  # from the middle of the picture to its top, however far off the train is
# For a trackside camera whose subject has no track:
ROAMING_SHOT_S = 5.0
ROAMING_PASS_SHARE = 0.6  # of the shot: the subject passes late, so that it mostly comes toward the camera
ROAMING_OFFSET_CARS = (1.5, 3, 0.7)  # ahead, to the left and up
ROAMING_MIN_HEIGHT_CARS = 0.5  # above the floor


class CameraPath:
    """A rig's camera as a function of time."""

    def __init__(
        self, rig: Rig, subject: Subject, scenery: Scenery, spots: SpotPlanner | None, stagger: int = 0
    ) -> None:
        """Paths of different `stagger` need their next block on different frames."""
        self._rig = rig
        self._subject = subject
        self._scenery = scenery
        self._spots = spots
        self._is_live = subject.period == inf
        self._step = _sample_step(rig, subject)
        self._block_offset = STAGGER_SAMPLES * stagger + LEAD_IN_SAMPLES
        self._block = lru_cache(CACHED_BLOCKS)(self._compute_block)

    def at(self, t: float, spot_time: float | None = None, *, unplanned: bool = False) -> Camera:
        """The camera at time t. A trackside camera stands where it would at `spot_time`, if that is given.

        An `unplanned` camera dodges nothing, so it needs no block. That is quicker for one frame far from all others.
        """
        sample = self._lone_sample(t) if self._is_live or unplanned else self._interpolated_sample(t)
        target = sample[3:6]
        up = unit(sample[6:])
        eye, fov = sample[:3], self._rig.fov
        if self._rig.mount == "trackside":
            eye = self._trackside_position(t if spot_time is None else spot_time)
            fov = self._trackside_fov(float(norm(target - eye)))
        return self._on_subjects_side(Camera(eye, target, up, fov, self._rig.portrait_width), t)

    def _on_subjects_side(self, camera: Camera, t: float) -> Camera:
        """A dolly waits above the sea's surface for its train, and every free camera stays under it with a fish."""
        sea, subject, rig = self._scenery.sea, self._subject, self._rig
        if sea is None or rig.mount == "car" or rig.position or self._is_live:
            return camera
        position = subject.lead_pose(t).positions
        if subject.track is None and position[2] < sea.level:
            return waterline.held_below(camera, position, sea, subject.car_length)
        if rig.mount == "rail":
            return waterline.held_above(camera, position, sea, subject.car_length)
        return camera

    def _interpolated_sample(self, t: float) -> Array:
        index = floor(t / self._step)
        u = t / self._step - index
        block, row = divmod(index + self._block_offset, BLOCK_SAMPLES)
        weights = np.array([1, u, u * u, u**3]) @ LAGRANGE_CUBIC
        return weights @ self._block(block)[row : row + 4]

    def _lone_sample(self, t: float) -> Array:
        """With nothing cached or dodged. It is all that a steered subject allows, which only guesses at its future."""
        step = 2 * self._step if self._rig.lag else self._step  # a wide filter needs fewer samples
        margin = mounts.filter_margin(self._rig, self._subject, step)
        times = t + step * np.arange(-margin, margin + 1)
        return np.hstack(mounts.sample_rig(self._rig, self._subject, times))[margin]

    def _compute_block(self, block: int) -> Array:
        """A block's samples, with the one before and the two after that the cubic needs: (BLOCK_SAMPLES + 3, 9)."""
        filter_margin = mounts.filter_margin(self._rig, self._subject, self._step)
        margin = filter_margin + dodging.MARGIN_SAMPLES
        first = block * BLOCK_SAMPLES - self._block_offset
        times = np.arange(first - 1 - margin, first + BLOCK_SAMPLES + 2 + margin) * self._step
        samples = np.hstack(mounts.sample_rig(self._rig, self._subject, times))

        filtered = slice(filter_margin, -filter_margin)
        samples[filtered, :3] = self._dodged(samples[filtered, :3], times[filtered])
        return samples[margin:-margin]

    def _dodged(self, eyes: Array, times: Array) -> Array:
        """Eyes (N, 3) at `times` (N,), lifted as far as the rig's mount allows and needs."""
        rig = self._rig
        car_length = self._subject.car_length
        if rig.mount in ("car", "trackside"):
            return eyes
        # Rising does not help a camera that follows the rails under a bridge, or that looks straight down.
        if rig.mount != "rail" and (rig.ahead or rig.aside):
            lead_positions = self._subject.lead_pose(times).positions
            eyes = dodging.avoid_occlusion(eyes, lead_positions, self._scenery, car_length)
        return dodging.avoid_collisions(eyes, self._scenery, car_length)

    def _trackside_fov(self, distance: float) -> float:
        """The field of view that keeps the train one size in the picture, up to the rig's own."""
        half_height = TRACKSIDE_HALF_HEIGHT_CARS * self._subject.rig_scale * self._subject.car_length
        return min(self._rig.fov, degrees(2 * atan2(half_height, distance)))

    def _trackside_position(self, t: float) -> Array:
        if self._rig.position:
            return np.array(self._rig.position, float)
        if self._spots:
            return self._spots.position(float(self._subject.distance(t)))
        return self._roaming_position(t)

    def _roaming_position(self, t: float) -> Array:
        """With no track to stand by: beside where the subject will be or, if it is live, where it was."""
        subject = self._subject
        if self._is_live:
            pass_time = floor(t / ROAMING_SHOT_S) * ROAMING_SHOT_S
        else:
            duration = subject.period / ceil(subject.period / ROAMING_SHOT_S)
            pass_time = (floor(t / duration) + ROAMING_PASS_SHARE) * duration
        frame = subject.path_frame(pass_time, 0)
        eye = frame.positions + frame.axes @ ROAMING_OFFSET_CARS * subject.car_length
        min_height = self._scenery.floor(eye) + ROAMING_MIN_HEIGHT_CARS * subject.car_length
        return np.r_[eye[:2], max(eye[2], min_height)]


def _sample_step(rig: Rig, subject: Subject) -> float:
    """Seconds between samples. A whole number of steps fills the subject's period, so that every lap is alike."""
    step = STEP_CARS * subject.car_length / mounts.reference_speed(subject)
    if rig.spin:
        step = min(step, MAX_SPIN_STEP_RAD / abs(rig.spin))
    if subject.period == inf:
        return step
    count = ceil(subject.period / step - 1e-6)  # a rounding error must not add a step
    return subject.period / count
