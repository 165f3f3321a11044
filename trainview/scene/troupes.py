"""Troupes: bodies that share a model, and are drawn as one batch."""

from dataclasses import dataclass, field

import numpy as np

from trainview.arrays import Array
from trainview.motion.subjects import Movers, Poses
from trainview.scene.model import Model


@dataclass(frozen=True, eq=False)
class Standing(Movers):
    where: Poses

    def poses(self, t: float) -> Poses:
        return self.where


@dataclass(frozen=True, eq=False)
class Troupe:
    name: str
    model: Model
    sizes: Array
    """Each body's length in metres."""
    movers: Movers
    colours: Array = field(default_factory=lambda: np.ones(3))
    """One for all, or one for each."""
