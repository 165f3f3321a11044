"""Recording a flock so that the recording loops.

Toward the loop's end each boid chases its own self of one loop before, and what is left between them is blended away.
If too much is left, as it may be for something large and slow to turn, another loop is run, which starts nearer.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np
from scipy.spatial import KDTree

from trainview.arrays import UP, Array, dot, norm, smoothstep, unit
from trainview.motion.boids import STEP, Boids
from trainview.motion.trains import Train
from trainview.scenery.structures import Scenery

if TYPE_CHECKING:
    from trainview.motion.flocks import Flock

SETTLING, HOMING, BLEND = 6, 14, 4  # seconds
GOAL_TIME = 9  # seconds until the next goal
WANDERING, LOOP_GAIN = 0.3, 2.5
WARNING = 1.8  # seconds ahead at which a train is felt
CLEARANCE = 0.6  # body lengths from the surface and the floor
MAX_LEFT = 0.25  # of the distance covered during the blend
TRIES, FEW = 6, 30  # loops at most, for a flock of so few that they cost little and each member is watched


class Recorder:
    def __init__(self, flock: "Flock", period: float, trains: Sequence[Train], scenery: Scenery) -> None:
        random, extent = np.random.default_rng([*flock.seed, 0]), (flock.high - flock.low) / flock.size
        self._flock = flock
        self._scenery = scenery
        self._boids = Boids(flock.count, extent, flock.params, random)
        self._steps = steps = max(round(period / STEP), 12)
        self._homing, self._blend = (
            min(round(max(1, 1 / flock.params.turn) * seconds / STEP), steps * eighths // 8)
            for seconds, eighths in ((HOMING, 5), (BLEND, 3))
        )
        self._dangers = _Dangers(flock, trains, np.arange(steps) * period / steps, period)
        self._goals = extent * random.uniform(0.15, 0.85, (max(round(period / GOAL_TIME), 1), 3))
        guided = np.arange(flock.count)[:, None] < (flock.params.leaders or flock.count)
        self._wanderlust = WANDERING * flock.wanders * (0.5 + guided)
        plan = np.stack(np.meshgrid(*np.linspace(flock.low, flock.high, 40).T[:2], [0]), axis=-1)
        self._has_shoals = scenery.floor(plan).max() > flock.low[2]

    def record(self) -> Array:
        """Places at each step of the loop, with one before it and two after."""
        steps, blend, boids = self._steps, self._blend, self._boids
        past = [self._step(index) for index in range(-self._homing - round(SETTLING / STEP), 2)]
        tries = []
        for _ in range(TRIES if self._flock.count <= FEW else 1):
            for index in range(2, steps + 2):
                loop_weight = np.clip(3 * (1 - (steps - index) / self._homing), 0, 1)
                past.append(
                    self._step(index, loop_weight, past[-steps : 5 - steps : 4] if loop_weight else ())
                )
            ending, before = np.array(past[-blend - 3 :]), np.array(past[-blend - 3 - steps : -steps])
            turns = before[-1] - ending[-1] - boids.between(before[-1] - ending[-1])  # round a box that wraps
            left = before - turns - ending
            ending += smoothstep(np.arange(blend + 3) / blend)[:, None, None] * left
            tries.append((norm(left).max(), np.concatenate([past[-steps - 3 : -blend - 3], ending])))
            if tries[-1][0] < MAX_LEFT * blend * STEP * boids.params.speed:
                break
        return min(tries, key=lambda attempt: attempt[0])[1]

    def _step(self, index: int, loop_weight: float = 0, selves: Sequence[Array] = ()) -> Array:
        """Returns the places before the step. `selves` are those of one loop earlier, and of a moment after that."""
        boids, flock, index = self._boids, self._flock, index % self._steps
        if self._has_shoals:
            floor = (self._scenery.floor(flock.low + flock.size * boids.inside) - flock.low[2]) / flock.size
            boids.positions[:, 2] = np.clip(boids.positions[:, 2], floor + CLEARANCE, boids.extent[2])
        places, haste = boids.positions.astype(np.float32), np.zeros(flock.count)
        urges = self._wanderlust * unit(self._goals[index * len(self._goals) // self._steps] - boids.inside)
        if loop_weight:
            lag, ahead = boids.between(np.array(selves) - boids.positions)
            urges = (1 - loop_weight) * urges + loop_weight * LOOP_GAIN * unit(ahead)
            haste = loop_weight * np.clip(dot(lag, boids.headings) / flock.params.speed, -0.5, 0.7)
        fears = self._dangers.fears(flock.low + flock.size * boids.inside, index)
        boids.step(urges + self._from_land() if self._has_shoals else urges, fears, haste)
        return places

    def _from_land(self) -> Array:
        """Each feels the floor ahead on both sides, and turns to the deeper one, and upward."""
        boids, flock = self._boids, self._flock
        reach = 2 * flock.params.speed / flock.params.turn + 1
        left = boids.headings[:, [1, 0, 2]] * [-1, 1, 0]
        feelers = flock.low + flock.size * (
            boids.inside + reach * (boids.headings + np.multiply.outer([0.5, -0.5], left))
        )
        port, starboard = np.clip(
            (self._scenery.floor(feelers) - feelers[..., 2]) / flock.size + 2 * CLEARANCE, 0, 3
        )[..., None]
        return np.maximum(port, starboard) * (2 * left * np.where(port > starboard, -1, 1) + 0.5 * UP)


class _Dangers:
    """Trains whose laps fit the loop are fled from as they come. The lines of any others are always kept clear of."""

    def __init__(self, flock: "Flock", trains: Sequence[Train], times: Array, period: float) -> None:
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
