"""Where each kind of mount would put its camera if nothing were in the way.

Motion is smoothed by a Gaussian filter over past and future alike (a zero-phase filter), so a
camera is steady without falling behind.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d

from trainview.arrays import UP, Array, unit
from trainview.motion.subjects import Subject
from trainview.options.cameras import Rig
from trainview.track import car

MIN_SPEED_CARS_PER_S = 0.2  # a slower subject is timed as this, or the filter would span hours
FILTER_RADIUS_SIGMAS = 3.5  # the Gaussian is cut off where it is too small to cause a visible step
HEADING_LAG_FACTOR = 1.5  # a boom's heading is smoothed more than its position, because its arm magnifies it


class CameraSamples(NamedTuple):
    """A camera at N times. Each array is (N, 3)."""

    eyes: Array
    targets: Array
    ups: Array


def sample_rig(rig: Rig, subject: Subject, times: Array) -> CameraSamples:
    """The camera at evenly spaced times (N,). The first and last `filter_margin` samples are not to be used."""
    sampler = _Sampler(rig, subject, times)
    if rig.mount == "car":
        return sampler.on_car()
    if rig.mount == "rail":
        return sampler.on_rail()
    return sampler.on_arm()


def reference_speed(subject: Subject) -> float:
    """The speed in m/s that turns a rig's distances into times."""
    return max(subject.cruise_speed, MIN_SPEED_CARS_PER_S * subject.car_length)


def filter_margin(rig: Rig, subject: Subject, step: float) -> int:
    """How many samples, `step` seconds apart, the rig's filters reach on each side."""
    widest_sigma = max(HEADING_LAG_FACTOR * rig.lag, rig.steady)
    return int(FILTER_RADIUS_SIGMAS * widest_sigma / _cars_per_step(subject, step)) + 2


def _cars_per_step(subject: Subject, step: float) -> float:
    return step * reference_speed(subject) / subject.car_length


@dataclass(frozen=True, eq=False)
class _Sampler:
    """One rig on one subject at evenly spaced times, with a method for each kind of mount."""

    rig: Rig
    subject: Subject
    times: Array

    def on_car(self) -> CameraSamples:
        """Fixed to the lead car. It looks along the path ahead, turned by as much as the car is turned on that path."""
        rig = self.rig
        body = self.subject.lead_pose(self.times)
        path = self.subject.path_frame(self.times, 0)
        offset = [rig.ahead, rig.aside, rig.above - car.HEIGHT / 2]  # a body's origin is its centre
        eyes = body.positions + body.axes @ offset * self.subject.car_length
        # From the world into the path's frame, and back out through the body's.
        sights = np.einsum("nij,nkj,nk->ni", body.axes, path.axes, self._aim_points() - path.positions)
        targets = self._smoothed(path.positions + sights, rig.steady)
        return CameraSamples(eyes, targets, body.axes[..., 2])

    def on_rail(self) -> CameraSamples:
        """On a dolly that runs on the subject's own path."""
        rig = self.rig
        car_length = self.subject.car_length
        scale = (1 + self.subject.rig_scale) / 2  # for a lone car it comes closer, and rises to show the road
        dolly = self.subject.path_frame(self.times, rig.ahead * car_length * scale)
        eyes = dolly.positions + dolly.axes @ [0, rig.aside, rig.above / scale] * car_length
        targets = self._smoothed(self._aim_points(), rig.steady)
        return CameraSamples(eyes, targets, dolly.axes[..., 2])

    def on_arm(self) -> CameraSamples:
        """On a level arm. A boom turns with the subject; any other arm keeps its compass bearing."""
        rig = self.rig
        bearings = rig.spin * self.times
        if rig.mount == "boom":
            bearings = bearings + self._boom_headings()
        forward = np.exp(1j * bearings)
        arm = complex(rig.ahead, rig.aside) * forward
        offsets = np.c_[arm.real, arm.imag, np.full(len(arm), rig.above)]
        aim_points = self._aim_points()
        pivots = self._smoothed(aim_points, rig.lag)
        eyes = pivots + self.subject.rig_scale * self.subject.car_length * offsets
        targets = self._smoothed(aim_points, rig.steady)
        if rig.ahead or rig.aside or rig.mount == "trackside":
            return CameraSamples(eyes, targets, np.broadcast_to(UP, eyes.shape))

        # It looks straight down. The top of the picture is ahead on a boom, and otherwise north.
        top = forward if rig.mount == "boom" else forward * 1j
        return CameraSamples(eyes, targets, unit(np.c_[top.real, top.imag, np.zeros(len(top))]))

    def _aim_points(self) -> Array:
        """What the rig looks at (N, 3), before smoothing."""
        rig = self.rig
        car_length = self.subject.car_length
        ahead = rig.aim * car_length
        if ahead < 0:
            ahead *= self.subject.rig_scale**3  # a lone car has no train behind it to look at
        frames = self.subject.path_frame(self.times, ahead)
        return frames.positions + frames.axes[..., 2] * rig.aim_above * car_length

    def _boom_headings(self) -> Array:
        """Smoothed headings (N,). They are read behind the lead car, so they turn late and swing the camera wide."""
        behind = self.rig.lag * self.subject.car_length / 2
        forward = self.subject.path_frame(self.times, -behind).axes[..., 0]
        headings = np.unwrap(np.arctan2(forward[:, 1], forward[:, 0]))
        return self._smoothed(headings, HEADING_LAG_FACTOR * self.rig.lag)

    def _smoothed(self, values: Array, sigma_cars: float) -> Array:
        """Values (N, ...) through a Gaussian filter whose sigma is a distance travelled, in car lengths."""
        if not sigma_cars:
            return values
        step_cars = _cars_per_step(self.subject, self.times[1] - self.times[0])
        sigma = self.subject.rig_scale * sigma_cars / step_cars
        return gaussian_filter1d(values, sigma, axis=0, truncate=FILTER_RADIUS_SIGMAS)
