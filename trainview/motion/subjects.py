"""The one question that cameras ask of anything: where are you at time t?"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, Self, runtime_checkable

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from trainview.arrays import Array
from trainview.colours import Colour
from trainview.errors import InputError
from trainview.track.spline import Track


@dataclass(frozen=True, eq=False)
class Poses:
    """Bodies' centres and attitudes. A body's x is forward, y left and z up."""

    positions: Array
    """(N, 3)"""
    axes: Array
    """(N, 3, 3) rotation matrices."""

    @classmethod
    def join(cls, *batches: "Poses") -> Self:
        return cls(
            np.concatenate([np.empty((0, 3)), *(batch.positions.reshape(-1, 3) for batch in batches)]),
            np.concatenate([np.empty((0, 3, 3)), *(batch.axes.reshape(-1, 3, 3) for batch in batches)]),
        )

    @cached_property
    def rotations(self) -> Rotation:
        return Rotation.from_matrix(self.axes)


def heading_vectors(headings: Array) -> Array:
    """Level unit vectors, for angles anticlockwise from x."""
    return np.stack([np.cos(headings), np.sin(headings), 0 * headings], axis=-1)


@runtime_checkable
class Subject(Protocol):
    """What cameras can follow. Methods that take `t` take one time or many."""

    @property
    def car_length(self) -> float:
        """The length in metres that its rigs are measured in."""

    @property
    def rig_scale(self) -> float:
        """How far out its rigs' arms reach, as a share of how far they would for a train."""

    @property
    def colour(self) -> Colour: ...

    @property
    def cruise_speed(self) -> float:
        """Its usual top speed in m/s."""

    @property
    def period(self) -> float:
        """Seconds after which its motion repeats or ends. It is infinite for what is steered live."""

    @property
    def track(self) -> Track | None: ...

    def distance(self, t: ArrayLike) -> Array:
        """How far along its track it is, if it has one."""

    def lead_pose(self, t: ArrayLike) -> Poses:
        """The poses of its foremost body."""

    def path_frame(self, t: ArrayLike, ahead: float) -> Poses:
        """The frame of the ground or line that it travels on, `ahead` metres on from where it is."""

    def readout(self, t: float) -> list[str]:
        """What the overlay says of it."""


def subject_at(subjects: Sequence[Subject], index: int) -> Subject:
    """The subject with an index that the user gave."""
    if not 0 <= index < len(subjects):
        raise InputError(f"there is no train or run {index} to follow. Use 0 to {len(subjects) - 1}.")
    return subjects[index]


class Animator(ABC):
    """Several bodies that are posed together."""

    @abstractmethod
    def poses(self, t: float) -> Poses: ...

    def shown(self, t: float) -> Array | bool:
        return True

    def phases(self, t: float, beat: float) -> Array | float:
        """How many times each has been through its model's animation. `beat` is the phase of the scene's waves."""
        return 0.0

    def shadows(self, t: float) -> Array | None:
        """The places on the floor under them, if they have shadows there."""
        return None
