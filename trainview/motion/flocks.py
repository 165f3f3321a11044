"""A flock as a function of time: a stretch of boids that is recorded once, and loops.

The loop lasts a whole number of laps of the nearest trains, so the flock scatters from them on every lap.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil

import numpy as np
from numpy.typing import ArrayLike

from trainview import formatting
from trainview.arrays import UP, Array, axes_from, norm
from trainview.colours import Colour
from trainview.motion.boids import BoidParams
from trainview.motion.flock_recording import Recorder
from trainview.motion.subjects import Animator, Poses
from trainview.motion.trains import Train
from trainview.scenery.structures import Scenery
from trainview.track import car

LOOP = (40, 130)  # seconds, at least and at most
# The weights of four samples in a cubic B-spline, by powers of the fraction. It stays inside what it is given.
B_SPLINE = np.array([[1, 4, 1, 0], [-3, 0, 3, 0], [3, -6, 3, 0], [-1, 3, -3, 1]]) / 6


@dataclass(frozen=True, eq=False, kw_only=True)
class Flock(Animator):
    """Cameras follow its first member."""

    name: str
    count: int
    size: float
    """A member's length in metres, on average."""
    low: Array
    high: Array
    """The corners of its bounds."""
    params: BoidParams
    wanders: bool
    colour: Colour
    beat: float
    """Seconds that its model's animation takes."""
    seed: tuple[int, ...]
    period: float = 0
    record: Array | None = None
    """(steps + 3, members, 3), in body lengths from `low`, and not wrapped."""
    rig_scale = 0.8
    track = None

    def recorded(self, trains: Sequence[Train], scenery: Scenery, loop: float | None = None) -> "Flock":
        passing = [train for train in trains if len(self._within(train.track.points))]
        laps = [train.period * ceil(LOOP[0] / train.period) for train in passing if train.period < LOOP[1]]
        period = loop / ceil(loop / LOOP[1]) if loop else next(iter(laps), LOOP[0])
        return replace(self, period=period, record=Recorder(self, period, passing, scenery).record())

    @cached_property
    def sizes(self) -> Array:
        return (
            self.size * np.r_[1, np.random.default_rng([*self.seed, 1]).uniform(0.75, 1.25, self.count - 1)]
        )

    @property
    def car_length(self) -> float:
        return self.size * min(self.count ** (1 / 3), 2.5)

    @property
    def cruise_speed(self) -> float:
        return self.params.speed * self.size

    def poses(self, t: float) -> Poses:
        places, velocities = self._at(t, slice(None))
        if self.params.wraps:
            places[1:, :2] %= (self.high - self.low)[:2]
        return Poses(self.low + places, axes_from(velocities + [1e-9, 0, 0], UP))

    def phases(self, t: float, beat: float) -> Array:
        """Small ones beat faster, and each a whole number of times in the loop."""
        beats = np.maximum((self.period / self.beat * self.size / self.sizes).round(), 1)
        return beats * (t / self.period % 1) + 0.618 * np.arange(self.count)

    def lead_pose(self, t: ArrayLike) -> Poses:
        places, velocities = self._at(t, 0)
        return Poses(self.low + places, axes_from(velocities + [1e-9, 0, 0], UP))

    def path_frame(self, t: ArrayLike, ahead: float) -> Poses:
        """Level, and steadier than any one member."""
        before, here, after = self.lead_pose(np.add.outer([-1, 0, 1], np.asarray(t, float))).positions
        axes = axes_from((after - before) * [1, 1, 0.3] + [1e-9, 0, 0], UP)
        return Poses(here + axes[..., 0] * ahead - UP * car.HEIGHT / 2 * self.car_length, axes)

    def distance(self, t: ArrayLike) -> Array:
        return self.cruise_speed * np.asarray(t)

    def readout(self, t: float) -> list[str]:
        return [self.name, formatting.speed(float(norm(self._at(t, 0)[1])), self.cruise_speed)]

    def _at(self, t: ArrayLike, which: int | slice) -> tuple[Array, Array]:
        assert self.record is not None
        steps = len(self.record) - 3
        index, u = np.divmod(np.asarray(t) / self.period % 1 * steps, 1)
        near = self.record[:, which][(index.astype(int) % steps)[..., None] + np.arange(4)]
        powers = np.stack(
            [u[..., None] ** [0, 1, 2, 3], np.arange(4) * u[..., None] ** [0, 0, 1, 2] * steps / self.period]
        )
        form = "p...k,...kd->p...d" if isinstance(which, int) else "pk,knd->pnd"
        places, velocities = self.size * np.einsum(form, powers @ B_SPLINE, near)
        return places, velocities

    def _within(self, points: Array) -> Array:
        margin = 0.1 * (self.high - self.low).max()
        return points[((points > self.low - margin) & (points < self.high + margin)).all(axis=1)]
