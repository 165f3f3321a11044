"""What boids steer away from: trains, and a floor that rises into their box."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree

from trainview.arrays import UP, Array, unit
from trainview.motion.boids import Boids
from trainview.motion.trains import Train
from trainview.scenery.structures import Scenery

CLEARANCE = 0.6  # body lengths from the floor and the surface, so that no fin pokes through

WARNING_S = 1.8  # a train is felt this long before it arrives, which is time enough to get clear
THREAT_BODY_LENGTHS = 1.5  # a train is felt within this many body lengths ...
THREAT_CAR_LENGTHS = 0.9  # ... and this many car lengths of its line

FLOOR_SAMPLES = 40  # along each side of the box, to find whether the floor rises into it
FEELER_TURN_RADII = 2  # feelers reach this far beyond the body, which leaves room to turn
FEELER_SPREAD = 0.5  # to each side, as a fraction of their reach
MAX_FEELER_DEPTH = 3  # body lengths; a feeler that is deeper in the floor steers no harder
SIDEWAYS_GAIN = 2  # a boid goes round an island rather than ...
UPWARD_GAIN = 0.5  # ... over it


class TrainAvoidance:
    """Reynolds' flee behaviour, from the parts of the lines that trains are on or about to reach.

    That needs a train to repeat with the flock's loop. The whole line of any other train is always avoided.
    `low` and `high` are the corners of the flock's box, and `size` is a body length, all in metres.
    """

    def __init__(
        self, trains: Sequence[Train], low: Array, high: Array, size: float, period: float, steps: int
    ) -> None:
        longest_car = max((train.car_length for train in trains), default=0)
        self._radius = THREAT_BODY_LENGTHS * size + THREAT_CAR_LENGTHS * longest_car
        times = np.arange(steps) * period / steps
        points = [np.empty((0, 3))]
        is_threat = [np.empty((steps, 0), bool)]
        for train in trains:
            stations = train.track.stations(train.car_length / 2)
            on_line = train.track.position(stations)
            is_near = ((on_line > low - self._radius) & (on_line < high + self._radius)).all(axis=1)
            laps = period / train.period
            is_out_of_step = abs(laps - round(laps)) > 1e-6
            points.append(on_line[is_near])
            is_threat.append(_swept(train, stations[is_near], times) | is_out_of_step)
        self._points = np.vstack(points)  # (P, 3)
        self._is_threat = np.hstack(is_threat)  # (steps, P)

    def flee(self, positions: Array, step: int) -> Array | None:
        """Vectors (N, 3) away from the nearest threat, of length 1 at it and 0 out of range; None if there is none."""
        threats = self._points[self._is_threat[step]]
        if not len(threats):
            return None
        distances, nearest = KDTree(threats).query(positions, distance_upper_bound=self._radius)
        away = unit(positions - threats[nearest % len(threats)])  # out of range, the index is one too large
        strengths = np.maximum(1 - np.asarray(distances) / self._radius, 0)
        return away * strengths[:, None]


def _swept(train: Train, stations: Array, times: Array) -> Array:
    """Whether the train covers each station (S,) within `WARNING_S` of each time (T,): (T, S)."""
    now, soon = train.distance(np.add.outer([0, WARNING_S], times))[..., None]
    rear = np.minimum(now, soon) - train.tail
    swept_length = np.abs(soon - now) + train.tail
    lap = train.track.length if train.track.closed else np.inf
    return (stations - rear) % lap < swept_length


class FloorAvoidance:
    """Reynolds' obstacle avoidance, with two feelers. `low`, `high` and `size` are as for `TrainAvoidance`."""

    def __init__(self, scenery: Scenery, low: Array, high: Array, size: float) -> None:
        self._scenery = scenery
        self._low = low
        self._size = size
        xs, ys, _ = np.linspace(low, high, FLOOR_SAMPLES).T
        grid = np.stack(np.meshgrid(xs, ys, [0]), axis=-1)
        self.is_needed = bool(scenery.floor(grid).max() > low[2])

    def lift(self, boids: Boids) -> None:
        """Move any boid that is too close to the floor straight up."""
        floor_metres = self._scenery.floor(self._low + self._size * boids.wrapped_positions)
        floor = (floor_metres - self._low[2]) / self._size
        boids.positions[:, 2] = np.clip(boids.positions[:, 2], floor + CLEARANCE, boids.extent[2])

    def steering(self, boids: Boids) -> Array:
        """Steering (N, 3) upward, and toward the side on which the floor ahead is lower."""
        reach = FEELER_TURN_RADII * boids.params.speed / boids.params.turn + 1
        left = boids.headings[:, [1, 0, 2]] * [-1, 1, 0]
        directions = boids.headings + np.multiply.outer([FEELER_SPREAD, -FEELER_SPREAD], left)  # (2, N, 3)
        feelers = self._low + self._size * (boids.wrapped_positions + reach * directions)
        depths = (self._scenery.floor(feelers) - feelers[..., 2]) / self._size + 2 * CLEARANCE
        left_depth, right_depth = np.clip(depths, 0, MAX_FEELER_DEPTH)[..., None]
        side = np.where(left_depth > right_depth, -1, 1)
        return np.maximum(left_depth, right_depth) * (SIDEWAYS_GAIN * left * side + UPWARD_GAIN * UP)
