"""Sampling motion into keys, between which a viewer interpolates. A jump, such as a cut, stays a jump."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from trainview.arrays import Array, norm
from trainview.exporting.gltf.conventions import quaternions, y_up
from trainview.exporting.gltf.document import Document

MIN_JUMP = 0.1  # in body lengths, or in radians: less than this is not seen to glide
JUMP_S = 1e-5  # between the keys on either side of a jump, so that no viewer draws a frame there
JUMP_FLOAT_STEPS = 4  # late in a long animation they are further apart, or float32 would make them one
GUARD_S = 0.001  # one more key this long before, for editors that merge keys which are closer

StatesAt = Callable[[float], Array]
"""From the scene's time to N states (N, 12 or more): a position, a rotation matrix, and any further numbers."""


def states(positions: Array, axes: Array, *further: Array) -> Array:
    """From (N, 3), (N, 3, 3), and further columns (N,)."""
    return np.column_stack([positions, axes.reshape(-1, 9), *further])


class Keys(NamedTuple):
    """One body's motion."""

    times: Array
    """(K,) seconds from the start."""
    states: Array
    """(K, 12 or more)"""

    @property
    def positions(self) -> Array:
        return self.states[:, :3]

    @property
    def axes(self) -> Array:
        return self.states[:, 3:12].reshape(-1, 3, 3)

    @property
    def further(self) -> Array:
        return self.states[:, 12:]


@dataclass(frozen=True, eq=False)
class Timeline:
    """The stretch of the scene's time that is written, and the nodes that move in it."""

    document: Document
    start: float
    times: Array
    """Of the regular keys, in seconds from `start`."""
    origin: Array
    """The place in the scene that is glTF's origin."""

    def sampled(self, states_at: StatesAt, lengths: Array) -> Iterator[Keys]:
        """The keys of N bodies of these lengths: the regular ones, and more at each jump."""
        regular = np.array([states_at(self.start + time) for time in self.times])
        for body, length in enumerate(lengths):
            scales = np.r_[np.full(3, length), np.ones(regular.shape[2] - 3)]
            motion = _Motion(states_at, self.start, body, scales)
            yield motion.with_jumps(Keys(self.times, regular[:, body]))

    def node(self, keys: Keys, **entry: object) -> int:
        """Add a node that follows the keys. With no animation playing, it stands at the first."""
        paths = {"translation": y_up(keys.positions - self.origin), "rotation": quaternions(keys.axes)}
        first = {path: values[0].tolist() for path, values in paths.items()}
        node = self.document.add("nodes", **entry, **first)
        for path, values in paths.items():
            if (values != values[0]).any():
                target = {"node": node, "path": path}
                self.document.animate(target, self.input(keys.times), self.document.accessor(values))
        return node

    def input(self, times: Array) -> int:
        """The accessor of key times."""
        return self._regular_input if times is self.times else self.document.accessor(times, bounded=True)

    @cached_property
    def _regular_input(self) -> int:
        return self.document.accessor(self.times, bounded=True)


@dataclass(frozen=True, eq=False)
class _Motion:
    """One body of those that `states_at` gives. Dividing a state by `scales` makes its numbers comparable."""

    states_at: StatesAt
    start: float
    body: int
    scales: Array

    def with_jumps(self, keys: Keys) -> Keys:
        """A step that is unlike both of its neighbours may hide a jump, so it is searched."""
        steps = np.diff(keys.states, axis=0) / self.scales
        is_unlike_next = np.r_[True, norm(np.diff(steps, axis=0)) > MIN_JUMP, True]
        suspects = np.flatnonzero(is_unlike_next[:-1] & is_unlike_next[1:])
        added = [time for step in suspects for time in self._jump_times(*keys.times[step : step + 2])]
        if not added:
            return keys
        times = np.r_[keys.times, added]
        _, order = np.unique(times.astype(np.float32), return_index=True)
        return Keys(times[order], np.vstack([keys.states, *map(self._state, added)])[order])

    def _jump_times(self, first: float, last: float) -> list[float]:
        """The times of the keys that a jump between these two needs, if there is one.

        Bisection follows the half that changes more. Smooth motion dwindles as it does so, and a jump does not.
        """
        early, late = first, last
        before, after = self._state(early), self._state(late)
        precision = max(JUMP_S, JUMP_FLOAT_STEPS * float(np.spacing(np.float32(last))))
        while self._change(before, after) > MIN_JUMP:
            if late - early < precision:
                return [max(early - GUARD_S, first), early, late]
            middle = (early + late) / 2
            between = self._state(middle)
            if self._change(before, between) > self._change(between, after):
                late, after = middle, between
            else:
                early, before = middle, between
        return []

    def _state(self, time: float) -> Array:
        return self.states_at(self.start + time)[self.body]

    def _change(self, before: Array, after: Array) -> float:
        return float(norm((after - before) / self.scales))
