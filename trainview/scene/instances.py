"""Troupes: bodies that share a model, and are drawn as one batch."""

from dataclasses import dataclass, field

import numpy as np

from trainview.arrays import UP, Array, axes_from
from trainview.geometry.mesh import Mesh
from trainview.motion.subjects import Animator, Poses, heading_vectors

WALKER_HEIGHT = 0.22  # car lengths: a train could just be ridden in


@dataclass(frozen=True, eq=False)
class StaticPoses(Animator):
    where: Poses

    def poses(self, t: float) -> Poses:
        return self.where


@dataclass(frozen=True, eq=False)
class InstanceGroup:
    name: str
    model: Mesh
    sizes: Array
    """Each body's length in metres."""
    animator: Animator
    colours: Array = field(default_factory=lambda: np.ones(3))
    """One for all, or one for each."""


@dataclass(frozen=True, eq=False)
class SwayingPoses(StaticPoses):
    def phases(self, t: float, beat: float) -> Array:
        return 5 * beat + 0.618 * np.arange(len(self.where.positions))


@dataclass(frozen=True, eq=False)
class Items(Animator):
    places: Array
    size: float
    taken: Array
    """When each was picked up."""

    def poses(self, t: float) -> Poses:
        turns = np.pi / 2 * t + np.arange(len(self.places))
        return Poses(
            self.places + np.outer(0.15 * self.size * np.sin(turns), UP),
            axes_from(heading_vectors(turns), UP),
        )

    def shown(self, t: float) -> Array:
        return t < self.taken
