"""Instance groups: bodies that share a mesh and are drawn as one batch, and their simplest animators."""

from dataclasses import dataclass, field

import numpy as np

from trainview.arrays import UP, Array, axes_from
from trainview.geometry.mesh import Mesh
from trainview.motion.subjects import Animator, Poses, heading_vectors, staggered_phases

WALKER_HEIGHT = 0.22  # car lengths, so that the walker would just fit in a train
SWAYS_PER_WAVE = 5  # a whole number, so that plants loop when the waves do
ITEM_SPIN_RAD_PER_S = np.pi / 2
ITEM_BOB = 0.15  # of an item's size, up and down once in each turn


@dataclass(frozen=True, eq=False)
class InstanceGroup:
    """N copies of one mesh, each with its own size, pose and colour."""

    name: str
    model: Mesh
    sizes: Array
    """Each body's length in metres, (N,)."""
    animator: Animator
    colours: Array = field(default_factory=lambda: np.ones(3))
    """RGB tints: (3,) for all, or (N, 3)."""


@dataclass(frozen=True, eq=False)
class StaticPoses(Animator):
    """Bodies that never move."""

    fixed: Poses

    def poses(self, t: float) -> Poses:
        return self.fixed


@dataclass(frozen=True, eq=False)
class SwayingPoses(StaticPoses):
    """Bodies that stay in place while their mesh's animation plays in time with the waves."""

    def phases(self, t: float, wave_phase: float) -> Array:
        return SWAYS_PER_WAVE * wave_phase + staggered_phases(len(self.fixed.positions))


@dataclass(frozen=True, eq=False)
class Items(Animator):
    """Collectables, which spin and bob until the walker picks them up."""

    positions: Array
    """(N, 3)"""
    size: float
    pickup_times: Array
    """(N,). Infinite for an item that is still there."""

    def poses(self, t: float) -> Poses:
        angles = ITEM_SPIN_RAD_PER_S * t + np.arange(len(self.positions))
        lifts = ITEM_BOB * self.size * np.sin(angles)
        return Poses(self.positions + np.outer(lifts, UP), axes_from(heading_vectors(angles), UP))

    def visible(self, t: float) -> Array:
        return t < self.pickup_times
