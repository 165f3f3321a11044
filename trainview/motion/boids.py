"""Boids: each steers by its neighbours, with limited turning, and swims by thrust against drag.

Lengths are in body lengths. Each boid heeds only its nearest few, so a step costs the same however they crowd.
"""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from trainview.arrays import Array, dot, norm, unit

STEP = 1 / 8  # seconds
NEIGHBOURS = 6
SCOUTS = 12  # one boid in this many looks out as far as cohesion reaches, and tells those nearest to it
STEEPEST = 0.45  # the sine of the pitch
WHIM = 0.25  # by which each would stray, were it not for the others
LEVELLING = 0.5  # of its climb, that it wants to keep
DRAG = 2.0  # a second
FRIGHT = 1.5  # by which thrust grows when it flees
# Against a weight of 1 for carrying straight on:
COHESION, ALIGNMENT, SEPARATION, BOUNDS, FLEEING = 0.2, 2.0, 2.2, 2.5, 6.0


@dataclass(frozen=True, kw_only=True)
class BoidParams:
    speed: float = 2.0
    turn: float = 2.0
    """Radians a second, at most."""
    weights: tuple[float, float, float] = (1, 1, 1)
    """Of cohesion, alignment and separation."""
    radii: tuple[float, float, float] = (20, 5, 1.3)
    leaders: int = 0
    pull: float = 8
    """How many others a leader counts for."""
    wraps: bool = False


class Boids:
    """In a box from the origin to `extent`. They start in its middle, heading anywhere."""

    def __init__(self, count: int, extent: Array, params: BoidParams, random: np.random.Generator) -> None:
        self.params, self.extent, self._random = params, extent, random
        crowd = np.minimum(1.5 * params.radii[2] * count ** (1 / 3) * np.array([1.4, 1.4, 0.7]), extent)
        self.positions = extent / 2 + crowd * (random.random((count, 3)) - 0.5)
        self.headings = _level_enough(random.normal(size=(count, 3)))
        self.speeds = np.full(count, float(params.speed))
        self._vigour = random.uniform(0.94, 1.06, count)
        self._pulls = np.append(np.where(np.arange(count) < params.leaders, params.pull, 1.0), 0)
        self._scouts = np.union1d(
            np.arange(0, count, SCOUTS if count > 10 * SCOUTS else 1), np.arange(min(params.leaders, count))
        )
        self.wraps = (np.arange(count) > 0)[:, None] * np.array([params.wraps, params.wraps, False])
        """Along which axes each comes back on the far side. The first, which cameras follow, turns back."""

    @property
    def inside(self) -> Array:
        return np.where(self.wraps, self.positions % self.extent, self.positions)

    def between(self, offsets: Array) -> Array:
        """The shortest form of offsets, where the box wraps round."""
        if self.params.wraps:
            return offsets - np.round(offsets / self.extent) * self.extent * [1, 1, 0]
        return offsets

    def step(self, urges: Array | float = 0, fears: Array | None = None, haste: Array | float = 0) -> None:
        """`urges` add to where each wants to go, `fears` point away from danger, and `haste` adds to its thrust."""
        params, places = self.params, self.inside
        wish = self.headings * [1, 1, LEVELLING] + self._from_neighbours(places) + urges
        wish += WHIM * self._random.normal(size=wish.shape) * [1, 1, 0.4]
        margin = np.minimum(1.6 * params.speed / params.turn * np.array([1.5, 1.5, 0.7]), self.extent / 2)
        beyond = np.maximum(margin - places, 0) - np.maximum(places - self.extent + margin, 0)
        wish += BOUNDS * beyond * np.abs(beyond) / margin**2 * ~self.wraps
        if fears is not None:
            wish, haste = wish + FLEEING * fears, haste + FRIGHT * np.minimum(norm(fears), 1)
        # It levels off in time.
        room = np.stack([places[:, 2:], self.extent[2] - places[:, 2:]]) / (2 * margin[2])
        self.headings = _turned(self.headings, _level_enough(wish, *room), params.turn * STEP)
        self.speeds += (DRAG * params.speed * (self._vigour + haste) - DRAG * self.speeds) * STEP
        moved = self.positions + self.headings * (self.speeds * STEP)[:, None]
        self.positions = np.where(self.wraps, moved, np.clip(moved, 0, self.extent))

    def _from_neighbours(self, places: Array) -> Array | float:
        if len(places) == 1:
            return 0
        (cohesion, alignment, separation), (far, middle, near) = self.params.weights, self.params.radii
        apart, others = (
            found[:, 1:]
            for found in self._tree(places).query(
                places, NEIGHBOURS + 1, eps=0.3, distance_upper_bound=max(middle, near)
            )
        )
        heeded = self._pulls[others] * (apart < middle)
        others = np.minimum(others, len(places) - 1)  # the tree's way of saying "none"
        course = (
            np.einsum("nk,nkd->nd", heeded, self.headings[others])
            / np.maximum(heeded.sum(axis=1), 1)[:, None]
        )
        crowding = np.maximum(1 - apart / near, 0) / np.maximum(apart, 1e-6)
        room = np.einsum("nk,nkd->nd", crowding, self.between(places[:, None] - places[others]))
        return (
            COHESION * cohesion * self._toward_others(places, far)
            + ALIGNMENT * alignment * course
            + SEPARATION * separation * room
        )

    def _toward_others(self, places: Array, far: float) -> Array:
        scouts = places[self._scouts]
        tree = self._tree(scouts)
        seen = tree.query(scouts, 16, distance_upper_bound=far)[1]
        weights = np.append(self._pulls[self._scouts], 0)[seen]
        offsets = self.between(scouts[np.minimum(seen, len(scouts) - 1)] - scouts[:, None])
        middles = scouts + np.einsum("nk,nkd->nd", weights, offsets) / weights.sum(axis=1)[:, None]
        apart, nearest = tree.query(places, eps=1)
        # Wider than it is deep.
        toward = self.between(middles[nearest] - places) * (apart < far)[:, None] * [1, 1, 2]
        return toward / np.maximum(norm(toward) / 3, 2 * self.params.radii[2])[:, None]

    def _tree(self, places: Array) -> KDTree:
        box = self.extent * [1 + 1e-9, 1 + 1e-9, 0] if self.params.wraps else None
        return KDTree(places, balanced_tree=False, compact_nodes=False, boxsize=box)


def _level_enough(directions: Array, below: Array | float = 1, above: Array | float = 1) -> Array:
    directions = unit(directions + [1e-9, 0, 0])
    rise = np.clip(directions[:, 2:], -STEEPEST * np.minimum(below, 1), STEEPEST * np.minimum(above, 1))
    return np.hstack([unit(directions[:, :2]) * np.sqrt(1 - rise**2), rise])


def _turned(headings: Array, wishes: Array, most: float) -> Array:
    """It turns round by yawing, and never by going over the top."""
    yaw = np.arctan2(
        headings[:, 0] * wishes[:, 1] - headings[:, 1] * wishes[:, 0], dot(headings[:, :2], wishes[:, :2])
    )
    pitch = np.arcsin(headings[:, 2])
    rise = np.arcsin(wishes[:, 2]) - pitch
    share = np.minimum(most / (np.hypot(yaw, rise) + 1e-12), min(4 * most, 1))  # a slow turner eases in
    bearing, pitch = np.arctan2(headings[:, 1], headings[:, 0]) + share * yaw, pitch + share * rise
    return np.stack([np.cos(bearing) * np.cos(pitch), np.sin(bearing) * np.cos(pitch), np.sin(pitch)], axis=1)
