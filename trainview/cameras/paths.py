"""One rig following one subject, for all time.

The camera's path is worked out on a fixed grid of times, a block at a time, with enough overlap that
blocks agree where they meet. A frame then costs one cubic interpolation, and depends on nothing but
its own time: the blocks that are kept are only a cache.
"""

from functools import lru_cache
from math import atan, ceil, degrees, floor, inf

import numpy as np

from trainview.arrays import Array, norm, unit
from trainview.cameras import dodging, mounts
from trainview.cameras.camera import Camera
from trainview.cameras.spots import SpotPlanner
from trainview.motion.subjects import Subject
from trainview.options.cameras import Rig
from trainview.scenery.structures import Scenery

BLOCK = 256  # samples
SPIN_STEP = 0.08  # radians that a circling arm may turn between samples
HELD = 2.0  # car lengths from the middle of a trackside picture to its top, however far off the train is
WATCH, ASIDE = 5, (1.5, 3, 0.7)  # seconds, and car lengths
# Cubic Lagrange weights for the four samples round a fraction u, by powers of u.
CUBIC = np.linalg.inv(np.vander([-1, 0, 1, 2], increasing=True))


class CameraPath:
    def __init__(
        self, rig: Rig, subject: Subject, scenery: Scenery, spots: SpotPlanner | None, stagger: int = 0
    ) -> None:
        """Paths of different `stagger` need their next block on different frames."""
        self._rig, self._subject, self._scenery, self._spots = rig, subject, scenery, spots
        self._shift = 29 * stagger + BLOCK // 8
        step = mounts.STEP * subject.car_length / mounts.pace(subject)
        step = min(step, SPIN_STEP / abs(rig.spin)) if rig.spin else step
        # Laps are alike.
        self._step = step if subject.period == inf else subject.period / ceil(subject.period / step - 1e-6)
        self._block = lru_cache(maxsize=3)(self._work_out)

    def at(self, t: float, standing_at: float | None = None) -> Camera:
        """A trackside camera takes the spot for the time `standing_at`, if given, instead of moving on."""
        values = self._live(t) if self._subject.period == inf else self._planned(t)
        eye, target, up, fov = values[:3], values[3:6], unit(values[6:]), self._rig.fov
        if self._rig.mount == "trackside":
            eye = self._standing(t if standing_at is None else standing_at)
            fov = min(
                fov,
                degrees(
                    2 * atan(HELD * self._subject.rig_scale * self._subject.car_length / norm(target - eye))
                ),
            )
        return Camera(eye, target, up, fov)

    def _standing(self, t: float) -> Array:
        subject = self._subject
        if self._spots:
            return self._spots.position(float(subject.distance(t)))
        # With no line to stand by, it stands beside where the subject will be; or where it was, if that is not known.
        watch = WATCH if subject.period == inf else subject.period / ceil(subject.period / WATCH)
        way = subject.path_frame((floor(t / watch) + 0.6 * (subject.period < inf)) * watch, 0)
        eye = way.positions + way.axes @ ASIDE * subject.car_length
        return np.r_[eye[:2], max(eye[2], self._scenery.floor(eye) + subject.car_length / 2)]

    def _planned(self, t: float) -> Array:
        sample = floor(t / self._step)
        u = t / self._step - sample
        block, row = divmod(sample + self._shift, BLOCK)
        return np.array([1, u, u * u, u**3]) @ CUBIC @ self._block(block)[row : row + 4]

    def _live(self, t: float) -> Array:
        """A subject that is being steered only guesses at its future, so nothing can be kept, or dodged in time."""
        step = self._step * (2 if self._rig.lag else 1)
        middle = mounts.margin(self._rig, step * mounts.pace(self._subject) / self._subject.car_length)
        times = t + step * np.arange(-middle, middle + 1)
        return np.hstack(mounts.sample_rig(self._rig, self._subject, times))[middle]

    def _work_out(self, block: int) -> Array:
        rig, subject = self._rig, self._subject
        outer = mounts.margin(rig, self._step * mounts.pace(subject) / subject.car_length)
        inner = dodging.MARGIN
        samples = np.arange(-1 - outer - inner, BLOCK + 2 + outer + inner) + block * BLOCK - self._shift
        times = samples * self._step
        eye, target, up = (values[outer:-outer] for values in mounts.sample_rig(rig, subject, times))
        if rig.mount not in ("car", "trackside"):
            can_see_more = rig.mount != "rail" and (rig.ahead or rig.aside)
            seen = subject.lead_pose(times[outer:-outer]).positions if can_see_more else None
            eye = dodging.dodged(eye, seen, self._scenery, subject.car_length)
        return np.hstack([eye, target, up])[inner:-inner]
