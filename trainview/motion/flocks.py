"""A flock as a function of time: boids that are simulated once, and played back in a loop.

The loop lasts a whole number of laps of a passing train, so the flock scatters from it on every lap.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil

import numpy as np
from numpy.typing import ArrayLike

from trainview.arrays import UP, Array, axes_from, norm
from trainview.colours import Colour
from trainview.formats.logs.units import Unit
from trainview.motion.boids import TIE_BREAK, BoidParams
from trainview.motion.flock_recording import PADDING, Recorder
from trainview.motion.speed_units import METRES_PER_SECOND, format_speed
from trainview.motion.subjects import Animator, Poses, staggered_phases
from trainview.motion.trains import Train
from trainview.scenery.structures import Scenery
from trainview.track import car

MIN_LOOP_S = 40  # a viewer would notice a shorter loop
MAX_LOOP_S = 130  # a longer one is slow to simulate
PASSING_MARGIN = 0.1  # of the box's longest side; a line this close to the box counts as passing through
SIZE_RANGE = (0.75, 1.25)  # of the mean size
MAX_RIG_LENGTHS = 2.5  # body lengths; cameras stand back from a larger flock, up to this scale
PATH_WINDOW_S = 1  # the path's direction is taken from this long before to this long after
PATH_CLIMB = 0.3  # of the true climb, so that cameras stay nearly level

# The basis matrix of a uniform cubic B-spline: rows are powers of the fraction, and columns are samples.
# The curve stays in the convex hull of its samples, and so inside the flock's box.
B_SPLINE = np.array([[1, 4, 1, 0], [-3, 0, 3, 0], [3, -6, 3, 0], [-1, 3, -3, 1]]) / 6


@dataclass(frozen=True, eq=False, kw_only=True)
class Flock(Animator):
    """An `Animator` of N members, and a `Subject`: cameras follow its first member. Call `recorded` first."""

    name: str
    count: int
    size: float
    """A member's mean length in metres."""
    low: Array
    high: Array
    """`low` and `high` are the corners of its box, (3,)."""
    params: BoidParams
    wanders: bool
    """It seeks a series of random goals."""
    colour: Colour
    cycle_seconds: float
    """How long one cycle of its model's animation takes, at the mean size."""
    seed: tuple[int, ...]
    period: float = 0
    recording: Array | None = None
    """(steps + PADDING, N, 3), in body lengths from `low`, and not wrapped."""
    rig_scale = 0.8
    track = None

    def simulated(self, trains: Sequence[Train], scenery: Scenery, loop: float | None = None) -> "Flock":
        """A copy that has been simulated. If `loop` is given, it repeats after that many seconds."""
        passing = [train for train in trains if self._is_near(train.track.points)]
        period = loop / ceil(loop / MAX_LOOP_S) if loop else _period_in_step_with(passing)
        recording = Recorder(self, period, passing, scenery).record()
        return replace(self, period=period, recording=recording)

    @cached_property
    def sizes(self) -> Array:
        """Each member's length in metres, (N,). The first has the mean size."""
        random = np.random.default_rng([*self.seed, 1])
        return self.size * np.r_[1, random.uniform(*SIZE_RANGE, self.count - 1)]

    @property
    def car_length(self) -> float:
        return self.size * min(self.count ** (1 / 3), MAX_RIG_LENGTHS)

    @property
    def cruise_speed(self) -> float:
        return self.params.speed * self.size

    def poses(self, t: float) -> Poses:
        offsets, velocities = self._interpolate(t, slice(None))
        if self.params.wraps:
            offsets[1:, :2] %= (self.high - self.low)[:2]
        return self._poses_from(offsets, velocities)

    def phases(self, t: float, wave_phase: float) -> Array:
        """Small members cycle faster. Each makes a whole number of cycles in the loop."""
        cycles = self.period / self.cycle_seconds * self.size / self.sizes
        whole_cycles = np.maximum(cycles.round(), 1)
        return whole_cycles * (t / self.period % 1) + staggered_phases(self.count)

    def lead_pose(self, t: ArrayLike) -> Poses:
        return self._poses_from(*self._interpolate(t, 0))

    def path_frame(self, t: ArrayLike, ahead: float) -> Poses:
        """It follows a chord of the first member's path, so it is steadier than the member."""
        times = np.add.outer([-PATH_WINDOW_S, 0, PATH_WINDOW_S], np.asarray(t, float))
        before, here, after = self.lead_pose(times).positions
        forward = (after - before) * [1, 1, PATH_CLIMB]
        axes = axes_from(forward + TIE_BREAK, UP)
        centre_height = UP * car.HEIGHT / 2 * self.car_length
        return Poses(here + axes[..., 0] * ahead - centre_height, axes)

    def distance(self, t: ArrayLike) -> Array:
        return self.cruise_speed * np.asarray(t)

    def readout(self, t: float, speed_unit: Unit = METRES_PER_SECOND) -> list[str]:
        _, velocity = self._interpolate(t, 0)
        return [self.name, format_speed(float(norm(velocity)), self.cruise_speed, speed_unit)]

    def _poses_from(self, offsets: Array, velocities: Array) -> Poses:
        return Poses(self.low + offsets, axes_from(velocities + TIE_BREAK, UP))

    def _interpolate(self, t: ArrayLike, members: int | slice) -> tuple[Array, Array]:
        """Offsets from `low` in metres, and velocities, on the B-spline through the recording.

        Give one member and any times, for (..., 3); or a slice of members and one time, for (N, 3).
        """
        assert self.recording is not None
        steps = len(self.recording) - PADDING
        step, fraction = np.divmod(np.asarray(t) / self.period % 1 * steps, 1)
        rows = (step.astype(int) % steps)[..., None] + np.arange(4)
        samples = self.recording[:, members][rows]

        powers = fraction[..., None] ** [0, 1, 2, 3]
        power_rates = np.arange(4) * fraction[..., None] ** [0, 0, 1, 2] * steps / self.period
        weights = np.stack([powers, power_rates]) @ B_SPLINE
        subscripts = "p...k,...kd->p...d" if isinstance(members, int) else "pk,knd->pnd"
        offsets, velocities = self.size * np.einsum(subscripts, weights, samples)
        return offsets, velocities

    def _is_near(self, points: Array) -> bool:
        """Whether any of the points (P, 3) is in the box or close to it."""
        margin = PASSING_MARGIN * (self.high - self.low).max()
        is_inside = (points > self.low - margin) & (points < self.high + margin)
        return bool(is_inside.all(axis=1).any())


def _period_in_step_with(trains: Sequence[Train]) -> float:
    """The shortest loop that is a whole number of laps of the first train whose lap is short enough."""
    for train in trains:
        if train.period < MAX_LOOP_S:
            return train.period * ceil(MIN_LOOP_S / train.period)
    return MIN_LOOP_S
