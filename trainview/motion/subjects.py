"""The interfaces of moving things: `Subject` for cameras to follow, and `Animator` for drawing to pose."""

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
from trainview.formats.logs.units import Unit
from trainview.motion.speed_units import METRES_PER_SECOND
from trainview.track.spline import Track

GOLDEN_FRACTION = 0.618  # its multiples, modulo 1, are spread evenly however many there are


@dataclass(frozen=True, eq=False)
class Poses:
    """The positions and orientations of rigid bodies. A body's x is forward, y left and z up."""

    positions: Array
    """(..., 3) centres."""
    axes: Array
    """(..., 3, 3) rotation matrices, whose columns are the body's axes."""

    @classmethod
    def join(cls, *batches: "Poses") -> Self:
        """One flat batch, (N, 3) and (N, 3, 3), from any number of batches of any shape."""
        positions = [batch.positions.reshape(-1, 3) for batch in batches]
        axes = [batch.axes.reshape(-1, 3, 3) for batch in batches]
        return cls(
            np.concatenate([np.empty((0, 3)), *positions]),
            np.concatenate([np.empty((0, 3, 3)), *axes]),
        )

    @cached_property
    def rotations(self) -> Rotation:
        return Rotation.from_matrix(self.axes)


def heading_vectors(headings: Array) -> Array:
    """Horizontal unit vectors (..., 3), for angles (...) anticlockwise from x."""
    return np.stack([np.cos(headings), np.sin(headings), 0 * headings], axis=-1)


def staggered_phases(count: int) -> Array:
    """Offsets (count,), in cycles, that keep the animations of several bodies out of step."""
    return GOLDEN_FRACTION * np.arange(count)


@runtime_checkable
class Subject(Protocol):
    """What cameras can follow. Methods that take `t` take one time or many."""

    @property
    def car_length(self) -> float:
        """The length in metres that its rigs are measured in."""

    @property
    def rig_scale(self) -> float:
        """A factor on its cameras' distances. It is 1 for a train."""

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
        """The frame of the ground or line that it travels on, `ahead` metres in front of it."""

    def readout(self, t: float, speed_unit: Unit = METRES_PER_SECOND) -> list[str]:
        """Short texts about it for the HUD, such as its speed."""


def subject_at(subjects: Sequence[Subject], index: int) -> Subject:
    """The subject with an index that the user gave."""
    if not 0 <= index < len(subjects):
        raise InputError(f"there is no train or run {index} to follow. Use 0 to {len(subjects) - 1}.")
    return subjects[index]


class Animator(ABC):
    """Poses the N bodies of an instance group at any time."""

    @abstractmethod
    def poses(self, t: float) -> Poses: ...

    def visible(self, t: float) -> Array | bool:
        """Whether each body is visible: (N,), or one value for all."""
        return True

    def phases(self, t: float, wave_phase: float) -> Array | float:
        """How many cycles of its model's animation each body has made: (N,), or one value for all."""
        return 0.0

    def shadows(self, t: float) -> Array | None:
        """The point on the floor under each body, (N, 3); or None, if they cast no blob shadows."""
        return None
