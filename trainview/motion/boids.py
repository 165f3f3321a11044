"""Reynolds' boids, with a limited turn rate and a speed set by thrust against linear drag.

Reynolds, "Flocks, Herds, and Schools: A Distributed Behavioral Model", SIGGRAPH 1987.

Lengths are in body lengths, and N is the number of boids. Each boid reacts only to its nearest few
neighbours, so a step costs the same however dense the flock is.
"""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from trainview.arrays import Array, dot, norm, unit

STEP = 1 / 8  # seconds; playback interpolates between steps
TIE_BREAK = np.array([1e-9, 0, 0])  # added to a vector, so that a zero or vertical one still has a heading

NEIGHBOURS = 6  # for alignment and separation; starlings track about this many
NEIGHBOUR_TOLERANCE = 0.3  # a neighbour may be this fraction further than the true one, for a faster search
SCOUT_STRIDE = 12  # in a large flock, only one boid in this many is searched for cohesion
MIN_SCOUTS = 10  # with fewer, they would not show the flock's shape, so every boid is one
SCOUT_NEIGHBOURS = 16  # scouts that are averaged to give a local centroid

# Steering gains, against a gain of 1 for the present heading.
COHESION_GAIN = 0.2
ALIGNMENT_GAIN = 2.0
SEPARATION_GAIN = 2.2
CONTAINMENT_GAIN = 2.5
FLEE_GAIN = 6.0
NOISE_GAIN = 0.25
MAX_COHESION = 3  # before its gain, so that a stray boid is not pulled ever harder

# Scales along x, y and z. They keep a flock wider than it is deep.
SPAWN_SHAPE = np.array([1.4, 1.4, 0.7])
INERTIA_SHAPE = np.array([1, 1, 0.5])
NOISE_SHAPE = np.array([1, 1, 0.4])
COHESION_SHAPE = np.array([1, 1, 2])
MARGIN_SHAPE = np.array([1.5, 1.5, 0.7])

SPAWN_SPACING = 1.5  # separation radii between boids at the start
MARGIN_TURN_RADII = 1.6  # containment starts this far from a wall, which leaves room to turn
MAX_PITCH_SINE = 0.45  # about 27°; a steeper fish or bird looks wrong
EASE_IN_RAD = 0.25  # a smaller heading error is corrected in proportion, so a slow turner does not jerk
DRAG_PER_S = 2.0
THRUST_RANGE = (0.94, 1.06)  # of cruise thrust; each boid has its own, so they overtake each other
FLEE_THRUST = 1.5  # of cruise thrust, added at the greatest threat


@dataclass(frozen=True, kw_only=True)
class BoidParams:
    """How the members of one flock behave."""

    speed: float = 2.0
    """The cruise speed, in body lengths a second."""
    turn: float = 2.0
    """The greatest turn rate, in radians a second."""
    weights: tuple[float, float, float] = (1, 1, 1)
    """Factors on cohesion, alignment and separation."""
    radii: tuple[float, float, float] = (20, 5, 1.3)
    """The ranges of cohesion, alignment and separation."""
    leaders: int = 0
    """The first this many boids are leaders."""
    pull: float = 8
    """How many ordinary boids a leader counts for."""
    wraps: bool = False
    """The box is periodic in x and y."""


class Boids:
    """A flock in a box from the origin to `extent`. It starts in the middle, with random headings.

    The state is `positions` (N, 3), which are not wrapped, unit `headings` (N, 3) and `speeds` (N,).
    """

    def __init__(self, count: int, extent: Array, params: BoidParams, random: np.random.Generator) -> None:
        self.params = params
        self.extent = extent
        self._random = random

        spawn_side = SPAWN_SPACING * params.radii[2] * count ** (1 / 3)
        spawn_extent = np.minimum(spawn_side * SPAWN_SHAPE, extent)
        self.positions = extent / 2 + spawn_extent * (random.random((count, 3)) - 0.5)
        self.headings = _limit_pitch(random.normal(size=(count, 3)))
        self.speeds = np.full(count, float(params.speed))
        self._thrusts = random.uniform(*THRUST_RANGE, count)

        indices = np.arange(count)
        is_leader = indices < params.leaders
        # A k-d tree reports a missing neighbour as one past the last index. It gets no influence.
        self._influences = np.append(np.where(is_leader, params.pull, 1.0), 0)
        stride = SCOUT_STRIDE if count > MIN_SCOUTS * SCOUT_STRIDE else 1
        self._scouts = np.union1d(indices[::stride], indices[is_leader])
        # (N, 3). The first boid turns back instead of wrapping, because cameras follow it.
        self._wraps = (indices > 0)[:, None] * np.array([params.wraps, params.wraps, False])
        self._margin = np.minimum(MARGIN_TURN_RADII * params.speed / params.turn * MARGIN_SHAPE, extent / 2)

    @property
    def wrapped_positions(self) -> Array:
        """The positions inside the box, (N, 3)."""
        return np.where(self._wraps, self.positions % self.extent, self.positions)

    def minimum_image(self, offsets: Array) -> Array:
        """The shortest equivalents of offsets (..., 3), if the box is periodic."""
        if not self.params.wraps:
            return offsets
        return offsets - np.round(offsets / self.extent) * self.extent * [1, 1, 0]

    def step(self, steering: Array | float = 0, flee: Array | None = None, boost: Array | float = 0) -> None:
        """Advance by `STEP` seconds.

        `steering` (N, 3) is added to each desired direction. `flee` (N, 3) points away from a threat, with
        a length from 0 to 1. `boost` (N,) is extra thrust, as a fraction of cruise thrust.
        """
        positions = self.wrapped_positions
        desired = self.headings * INERTIA_SHAPE + self._flocking(positions) + steering
        desired += NOISE_GAIN * self._random.normal(size=desired.shape) * NOISE_SHAPE
        desired += self._containment(positions)
        if flee is not None:
            desired += FLEE_GAIN * flee
            boost = boost + FLEE_THRUST * np.minimum(norm(flee), 1)
        self._turn(desired, heights=positions[:, 2:])
        self._move(boost)

    def _turn(self, desired: Array, heights: Array) -> None:
        """Turn toward `desired` (N, 3), levelling off near the floor and the ceiling. `heights` is (N, 1)."""
        levelling_height = 2 * self._margin[2]
        room_below = heights / levelling_height
        room_above = (self.extent[2] - heights) / levelling_height
        targets = _limit_pitch(desired, room_below, room_above)
        self.headings = _turn_toward(self.headings, targets, self.params.turn * STEP)

    def _move(self, boost: Array | float) -> None:
        """Integrate speeds and positions by semi-implicit Euler."""
        thrusts = DRAG_PER_S * self.params.speed * (self._thrusts + boost)
        self.speeds += (thrusts - DRAG_PER_S * self.speeds) * STEP
        moved = self.positions + self.headings * (self.speeds * STEP)[:, None]
        self.positions = np.where(self._wraps, moved, np.clip(moved, 0, self.extent))

    def _containment(self, positions: Array) -> Array:
        """Steering away from the walls, (N, 3). It grows with the square of the depth into the margin."""
        past_low = np.maximum(self._margin - positions, 0)
        past_high = np.maximum(positions - self.extent + self._margin, 0)
        inward = past_low - past_high
        return CONTAINMENT_GAIN * inward * np.abs(inward) / self._margin**2 * ~self._wraps

    def _flocking(self, positions: Array) -> Array | float:
        """The weighted sum of Reynolds' three rules, (N, 3)."""
        if len(positions) == 1:
            return 0
        search_radius = max(self.params.radii[1:])
        tree = self._tree(positions)
        distances, neighbours = _nearest(tree, positions, NEIGHBOURS + 1, search_radius, NEIGHBOUR_TOLERANCE)
        distances = distances[:, 1:]  # the nearest is the boid itself
        neighbours = neighbours[:, 1:]
        influences = self._influences[neighbours]
        neighbours = np.minimum(neighbours, len(positions) - 1)  # a missing one is infinitely far

        cohesion, alignment, separation = self.params.weights
        return (
            COHESION_GAIN * cohesion * self._cohesion(positions)
            + ALIGNMENT_GAIN * alignment * self._alignment(neighbours, distances, influences)
            + SEPARATION_GAIN * separation * self._separation(positions, neighbours, distances)
        )

    def _alignment(self, neighbours: Array, distances: Array, influences: Array) -> Array:
        """The weighted mean heading of the neighbours in range, (N, 3). The arguments are (N, K)."""
        weights = influences * (distances < self.params.radii[1])
        total_weights = np.maximum(weights.sum(axis=1), 1)
        return _weighted_sum(weights, self.headings[neighbours]) / total_weights[:, None]

    def _separation(self, positions: Array, neighbours: Array, distances: Array) -> Array:
        """The sum of pushes from the neighbours (N, K), each falling from 1 to 0 over the range: (N, 3)."""
        strengths = np.maximum(1 - distances / self.params.radii[2], 0)
        offsets = self.minimum_image(positions[:, None] - positions[neighbours])
        return _weighted_sum(strengths / np.maximum(distances, 1e-6), offsets)

    def _cohesion(self, positions: Array) -> Array:
        """Steering toward the local centroid, (N, 3).

        Its range is long, so only the scouts find centroids. Each boid takes that of its nearest scout.
        """
        radius, _, separation_radius = self.params.radii
        scouts = positions[self._scouts]
        tree = self._tree(scouts)
        _, neighbours = _nearest(tree, scouts, SCOUT_NEIGHBOURS, radius)
        weights = np.append(self._influences[self._scouts], 0)[neighbours]
        neighbours = np.minimum(neighbours, len(scouts) - 1)
        offsets = self.minimum_image(scouts[neighbours] - scouts[:, None])
        centroids = scouts + _weighted_sum(weights, offsets) / weights.sum(axis=1)[:, None]

        distances, own_scouts = _nearest(tree, positions, 1, tolerance=1)
        in_range = (distances < radius)[:, None]
        pulls = self.minimum_image(centroids[own_scouts] - positions) * in_range * COHESION_SHAPE
        return pulls / np.maximum(norm(pulls) / MAX_COHESION, 2 * separation_radius)[:, None]

    def _tree(self, positions: Array) -> KDTree:
        """A k-d tree that is quick to build, since it serves one step."""
        # A period must exceed every coordinate. A period of zero means "not periodic".
        periods = self.extent * [1 + 1e-9, 1 + 1e-9, 0] if self.params.wraps else None
        return KDTree(positions, balanced_tree=False, compact_nodes=False, boxsize=periods)


def _nearest(
    tree: KDTree, points: Array, count: int, radius: float = np.inf, tolerance: float = 0
) -> tuple[Array, Array]:
    """Distances and indices of each point's nearest neighbours: (N, count), or (N,) if `count` is 1."""
    distances, indices = tree.query(points, count, eps=tolerance, distance_upper_bound=radius)
    return np.asarray(distances), np.asarray(indices)


def _weighted_sum(weights: Array, vectors: Array) -> Array:
    """(N, K) and (N, K, 3) to (N, 3)."""
    return np.einsum("nk,nkd->nd", weights, vectors)


def _limit_pitch(directions: Array, room_below: Array | float = 1, room_above: Array | float = 1) -> Array:
    """Unit vectors (N, 3) within the pitch limit. A room (N, 1) under 1 scales the limit down on that side."""
    directions = unit(directions + TIE_BREAK)
    min_sine = -MAX_PITCH_SINE * np.minimum(room_below, 1)
    max_sine = MAX_PITCH_SINE * np.minimum(room_above, 1)
    sines = np.clip(directions[:, 2:], min_sine, max_sine)
    return np.hstack([unit(directions[:, :2]) * np.sqrt(1 - sines**2), sines])


def _turn_toward(headings: Array, targets: Array, max_angle: float) -> Array:
    """Unit headings (N, 3), turned toward unit targets by at most `max_angle` radians.

    Yaw and pitch turn separately, so a boid reverses by yawing and never by looping over the top.
    """
    yaw = np.arctan2(headings[:, 1], headings[:, 0])
    pitch = np.arcsin(headings[:, 2])
    cross_z = headings[:, 0] * targets[:, 1] - headings[:, 1] * targets[:, 0]
    yaw_error = np.arctan2(cross_z, dot(headings[:, :2], targets[:, :2]))
    pitch_error = np.arcsin(targets[:, 2]) - pitch

    error = np.hypot(yaw_error, pitch_error) + 1e-12
    fraction = np.minimum(max_angle / error, min(max_angle / EASE_IN_RAD, 1))
    yaw += fraction * yaw_error
    pitch += fraction * pitch_error
    return np.stack([np.cos(yaw) * np.cos(pitch), np.sin(yaw) * np.cos(pitch), np.sin(pitch)], axis=1)
