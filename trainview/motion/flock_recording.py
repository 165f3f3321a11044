"""Simulating a flock so that its recording loops with no jump.

Near the end of the loop, each boid pursues its own position of one loop earlier. The error that remains is
cross-faded away. If that error is large, as it can be for a big, slow-turning animal, another loop is simulated.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from trainview.arrays import Array, dot, norm, smoothstep, unit
from trainview.motion.avoidance import FloorAvoidance, TrainAvoidance
from trainview.motion.boids import STEP, Boids
from trainview.motion.trains import Train
from trainview.scenery.structures import Scenery

if TYPE_CHECKING:
    from trainview.motion.flocks import Flock

PADDING = 3  # extra samples that a cubic B-spline needs: one before the loop, and two after it
MIN_STEPS = 12  # the shortest loop that has room for a pursuit and a cross-fade
WARM_UP_S = 6  # for the random start to form a flock

PURSUIT_S = 14
MAX_PURSUIT_FRACTION = 5 / 8  # of the loop
PURSUIT_RAMP = 3  # the pursuit reaches its full weight after a third of its time
LOOK_AHEAD_STEPS = 4  # a boid steers for where its earlier self was this much later
LOOP_GAIN = 2.5  # on the scale of the gains in `boids`
BOOST_RANGE = (-0.5, 0.7)  # of cruise thrust, to fall back or catch up

FADE_S = 4
MAX_FADE_FRACTION = 3 / 8  # of the loop
MAX_FADE_ERROR = 0.25  # of the distance covered during the fade; more looks like sliding sideways
MAX_ATTEMPTS = 6
MAX_RETRY_COUNT = 30  # members; a larger flock is costly to simulate again, and hides one member's slide

GOAL_S = 9  # a wandering flock gets a new goal this often
GOAL_RANGE = (0.15, 0.85)  # of the box, to keep goals away from its walls
WANDER_GAIN = 0.3
FOLLOWER_WANDER = 0.5  # every boid seeks the goal with this weight, and a leader with 1 more


class Recorder:
    """Runs one flock's simulation for a loop of `period` seconds."""

    def __init__(self, flock: "Flock", period: float, trains: Sequence[Train], scenery: Scenery) -> None:
        random = np.random.default_rng([*flock.seed, 0])
        extent = (flock.high - flock.low) / flock.size
        self._flock = flock
        self._boids = Boids(flock.count, extent, flock.params, random)

        self._steps = max(round(period / STEP), MIN_STEPS)
        self._pursuit_steps = self._stage_steps(PURSUIT_S, MAX_PURSUIT_FRACTION)
        self._fade_steps = self._stage_steps(FADE_S, MAX_FADE_FRACTION)

        self._trains = TrainAvoidance(trains, flock.low, flock.high, flock.size, period, self._steps)
        self._floor = FloorAvoidance(scenery, flock.low, flock.high, flock.size)

        goal_count = max(round(period / GOAL_S), 1)
        self._goals = extent * random.uniform(*GOAL_RANGE, (goal_count, 3))
        leader_count = flock.params.leaders or flock.count  # with no leaders, all lead
        is_leader = np.arange(flock.count)[:, None] < leader_count
        self._wander_gains = WANDER_GAIN * flock.wanders * (FOLLOWER_WANDER + is_leader)

    def record(self) -> Array:
        """Positions at each step of the loop, (steps + PADDING, N, 3), in body lengths and not wrapped."""
        first_step = -self._pursuit_steps - round(WARM_UP_S / STEP)
        history = [self._step(step) for step in range(first_step, 2)]
        max_error = MAX_FADE_ERROR * self._fade_steps * STEP * self._flock.params.speed
        attempts = []
        for _ in range(MAX_ATTEMPTS if self._flock.count <= MAX_RETRY_COUNT else 1):
            self._simulate_loop(history)
            error, loop = self._cross_fade(history)
            attempts.append((error, loop))
            if error < max_error:
                break
        _, best_loop = min(attempts, key=lambda attempt: attempt[0])
        return best_loop

    def _stage_steps(self, seconds: float, max_fraction: float) -> int:
        """The steps that a stage lasts. A boid that turns at under 1 rad/s gets longer, in proportion."""
        slowness = max(1, 1 / self._flock.params.turn)
        return min(round(slowness * seconds / STEP), int(self._steps * max_fraction))

    def _simulate_loop(self, history: list[Array]) -> None:
        """Append one loop of positions to `history`, which ends at the second step of a loop."""
        for step in range(2, self._steps + 2):
            progress = 1 - (self._steps - step) / self._pursuit_steps
            loop_weight = np.clip(PURSUIT_RAMP * progress, 0, 1)
            earlier = len(history) - self._steps
            targets = (history[earlier], history[earlier + LOOK_AHEAD_STEPS]) if loop_weight else ()
            history.append(self._step(step, loop_weight, targets))

    def _cross_fade(self, history: list[Array]) -> tuple[float, Array]:
        """Fade the end of the last loop into what led up to its start. Returns the greatest error, and the loop."""
        count = self._fade_steps + PADDING
        ending = np.array(history[-count:])
        lead_in = np.array(history[-count - self._steps : -self._steps])
        final_offsets = lead_in[-1] - ending[-1]
        whole_boxes = final_offsets - self._boids.minimum_image(final_offsets)  # no error, in a periodic box
        errors = lead_in - whole_boxes - ending
        ending += smoothstep(np.arange(count) / self._fade_steps)[:, None, None] * errors
        unfaded = history[-self._steps - PADDING : -count]
        return norm(errors).max(), np.concatenate([unfaded, ending])

    def _step(self, step: int, loop_weight: float = 0, targets: Sequence[Array] = ()) -> Array:
        """Advance the boids, and return their positions (N, 3) from before the step.

        `targets` are the positions of one loop earlier, and of `LOOK_AHEAD_STEPS` after that. They are pursued
        with a `loop_weight` from 0 to 1.
        """
        boids = self._boids
        step %= self._steps
        if self._floor.is_needed:
            self._floor.lift(boids)
        recorded = boids.positions.astype(np.float32)
        positions = boids.wrapped_positions

        goal = self._goals[step * len(self._goals) // self._steps]
        steering = self._wander_gains * unit(goal - positions)
        boost: Array | float = 0
        if loop_weight:
            to_target, to_look_ahead = boids.minimum_image(np.array(targets) - boids.positions)
            steering = (1 - loop_weight) * steering + loop_weight * LOOP_GAIN * unit(to_look_ahead)
            seconds_behind = dot(to_target, boids.headings) / boids.params.speed
            boost = loop_weight * np.clip(seconds_behind, *BOOST_RANGE)
        if self._floor.is_needed:
            steering = steering + self._floor.steering(boids)
        flee = self._trains.flee(self._flock.low + self._flock.size * positions, step)
        boids.step(steering, flee, boost)
        return recorded
