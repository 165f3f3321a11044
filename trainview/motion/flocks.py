"""A flock as a function of time: a stretch of boids that is recorded once, and loops.

The loop lasts a whole number of laps of the nearest trains, so the flock scatters from them on every lap. At its end
each boid chases its own self of one loop before, and what little is left between them is blended away.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import ceil

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from trainview import words
from trainview.arrays import UP, Array, axes_from, norm, smoothstep, unit
from trainview.colours import Colour
from trainview.motion.boids import STEP, Boids, Habits
from trainview.motion.subjects import Movers, Poses
from trainview.motion.trains import Train
from trainview.scenery.structures import Scenery
from trainview.track import car

LOOP = (40, 130)  # seconds, at least and at most
SETTLING, HOMING, BLEND = 6, 14, 4  # seconds
GOAL_TIME = 9  # seconds until the next goal
WANDERING, HOMESICKNESS = 0.3, 2.5
WARNING = 1.8  # seconds ahead at which a train is felt
CLEARANCE = 0.6  # body lengths from the surface and the floor
# The weights of four samples in a cubic B-spline, by powers of the fraction. It stays inside what it is given.
B_SPLINE = np.array([[1, 4, 1, 0], [-3, 0, 3, 0], [3, -6, 3, 0], [-1, 3, -3, 1]]) / 6


@dataclass(frozen=True, eq=False, kw_only=True)
class Flock(Movers):
    """Cameras follow its first member."""

    name: str
    count: int
    size: float
    """A member's length in metres, on average."""
    low: Array
    high: Array
    """The corners of its bounds."""
    habits: Habits
    wanders: bool
    colour: Colour
    beat: float
    """Seconds that its model's animation takes."""
    seed: tuple[int, ...]
    period: float = 0
    record: Array | None = None
    """(steps + 3, members, 3), in body lengths from `low`, and not wrapped."""
    framing = 0.8
    track = None

    def recorded(self, trains: Sequence[Train], scenery: Scenery, loop: float | None = None) -> "Flock":
        passing = [train for train in trains if len(self._within(train.track.points))]
        laps = [train.period * ceil(LOOP[0] / train.period) for train in passing if train.period < LOOP[1]]
        period = loop / ceil(loop / LOOP[1]) if loop else next(iter(laps), LOOP[0])
        return replace(self, period=period, record=self._simulate(period, passing, scenery))

    @cached_property
    def sizes(self) -> Array:
        return (
            self.size * np.r_[1, np.random.default_rng([*self.seed, 1]).uniform(0.75, 1.25, self.count - 1)]
        )

    @property
    def car_length(self) -> float:
        return self.size * min(self.count ** (1 / 3), 2.5)

    @property
    def pace(self) -> float:
        return self.habits.speed * self.size

    def poses(self, t: float) -> Poses:
        places, velocities = self._at(t, slice(None))
        if self.habits.wraps:
            places[1:, :2] %= (self.high - self.low)[:2]
        return Poses(self.low + places, axes_from(velocities + [1e-9, 0, 0], UP))

    def phases(self, t: float, beat: float) -> Array:
        """Small ones beat faster, and each a whole number of times in the loop."""
        beats = np.maximum((self.period / self.beat * self.size / self.sizes).round(), 1)
        return beats * (t / self.period % 1) + 0.618 * np.arange(self.count)

    def lead(self, t: ArrayLike) -> Poses:
        places, velocities = self._at(t, 0)
        return Poses(self.low + places, axes_from(velocities + [1e-9, 0, 0], UP))

    def way(self, t: ArrayLike, ahead: float) -> Poses:
        """Level, and steadier than any one member."""
        before, here, after = self.lead(np.add.outer([-1, 0, 1], np.asarray(t, float))).positions
        axes = axes_from((after - before) * [1, 1, 0.3] + [1e-9, 0, 0], UP)
        return Poses(here + axes[..., 0] * ahead - UP * car.HEIGHT / 2 * self.car_length, axes)

    def distance(self, t: ArrayLike) -> Array:
        return self.pace * np.asarray(t)

    def figures(self, t: float) -> list[str]:
        return [self.name, words.speed(float(norm(self._at(t, 0)[1])), self.pace)]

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

    def _simulate(self, period: float, trains: Sequence[Train], scenery: Scenery) -> Array:
        random, extent = np.random.default_rng([*self.seed, 0]), (self.high - self.low) / self.size
        steps = max(round(period / STEP), 12)
        boids = Boids(self.count, extent, self.habits, random)
        homing, blend = (
            min(round(seconds / STEP), steps * share // 8) for seconds, share in ((HOMING, 4), (BLEND, 2))
        )
        first = homing + round(SETTLING / STEP)  # the sample at t = 0
        record = np.empty((first + steps + 2, self.count, 3), np.float32)
        dangers = _Dangers(self, trains, (np.arange(len(record)) - first) * period / steps, period)
        goals = extent * random.uniform(0.15, 0.85, (len(record), 3))
        guided = np.arange(self.count)[:, None] < (self.habits.leaders or self.count)
        plan = np.stack(np.meshgrid(*np.linspace(self.low, self.high, 40).T[:2], [0]), axis=-1)
        shoals = scenery.floor(plan).max() > self.low[2]
        for index in range(len(record)):
            if shoals:
                floor = (
                    scenery.floor(self.low + self.size * boids.inside) - self.low[2]
                ) / self.size + CLEARANCE
                boids.positions[:, 2] = np.minimum(np.maximum(boids.positions[:, 2], floor), extent[2])
            record[index], places = boids.positions, boids.inside
            goal = goals[index // round(GOAL_TIME / STEP)]
            urges, haste = (
                WANDERING * self.wanders * (0.5 + guided) * unit(goal - places),
                np.zeros(self.count),
            )
            if (left := first + steps - index) < homing:
                past = record[index - steps : index - steps + 5 : 4]
                lag, ahead = boids.between(past - boids.positions)
                longing = min(3 * (1 - left / homing), 1)
                urges = (1 - longing) * urges + longing * HOMESICKNESS * unit(ahead)
                haste = longing * np.clip((lag * boids.headings).sum(axis=1) / self.habits.speed, -0.5, 0.7)
            boids.step(
                urges + (self._from_land(boids, scenery) if shoals else 0),
                dangers.fears(self.low + self.size * places, index),
                haste,
            )

        ending, past = record[-blend - 3 :], record[-blend - 3 - steps : -steps]
        shift = (
            past[-1] - ending[-1] - boids.between(past[-1] - ending[-1])
        )  # whole turns round a box that wraps
        ending += smoothstep(np.arange(blend + 3) / blend)[:, None, None] * (past - shift - ending)
        return record[first - 1 :].copy()

    def _from_land(self, boids: Boids, scenery: Scenery) -> Array:
        """Each feels the floor ahead on both sides, and turns to the deeper one, and upward."""
        reach = 2 * self.habits.speed / self.habits.turn + 1
        left = boids.headings[:, [1, 0, 2]] * [-1, 1, 0]
        feelers = self.low + self.size * (
            boids.inside + reach * (boids.headings + np.multiply.outer([0.5, -0.5], left))
        )
        port, starboard = np.clip(
            (scenery.floor(feelers) - feelers[..., 2]) / self.size + 2 * CLEARANCE, 0, 3
        )[..., None]
        return np.maximum(port, starboard) * (2 * left * np.where(port > starboard, -1, 1) + 0.5 * UP)


class _Dangers:
    """Trains whose laps fit the loop are fled from as they come. The lines of any others are always kept clear of."""

    def __init__(self, flock: Flock, trains: Sequence[Train], times: Array, period: float) -> None:
        self._reach = 1.5 * flock.size + 0.9 * max((train.car_length for train in trains), default=0)
        places, felt = [np.empty((0, 3))], [np.empty((len(times), 0), bool)]
        for train in trains:
            track, at = train.track, train.track.stations(train.car_length / 2)
            points = track.position(at)
            near = ((points > flock.low - self._reach) & (points < flock.high + self._reach)).all(axis=1)
            now, soon = train.distance(np.add.outer([0, WARNING], times))[..., None]
            rear = np.minimum(now, soon) - train.tail
            covered = (at[near] - rear) % (track.length if track.closed else np.inf) < np.abs(
                soon - now
            ) + train.tail
            laps = period / train.period
            places.append(points[near])
            felt.append(covered | (abs(laps - round(laps)) > 1e-6))
        self._places, self._felt = np.vstack(places), np.hstack(felt)

    def fears(self, places: Array, step: int) -> Array | None:
        if not len(near := self._places[self._felt[step]]):
            return None
        apart, nearest = KDTree(near).query(places, distance_upper_bound=self._reach)
        return unit(places - near[nearest % len(near)]) * np.maximum(1 - apart / self._reach, 0)[:, None]
