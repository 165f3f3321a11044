"""The stretch of a scene's time that is written, and the nodes that move in it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from trainview.arrays import Array
from trainview.exporting.gltf.conventions import quaternions, y_up
from trainview.exporting.gltf.document import Document
from trainview.exporting.gltf.jumps import held_before_leaps
from trainview.motion.subjects import Poses


class Keys(NamedTuple):
    """One node's motion, in the scene's frame."""

    times: Array
    """(K,) seconds from the start."""
    positions: Array
    """(K, 3)"""
    axes: Array
    """(K, 3, 3)"""


@dataclass(frozen=True, eq=False)
class Timeline:
    document: Document
    start: float
    times: Array
    """Of the regular keys, in seconds from `start`."""
    origin: Array
    """The place in the scene that is glTF's origin."""

    def sampled(self, poses_at: Callable[[float], Poses], lengths: Array) -> Iterator[Keys]:
        """The keys of each of N bodies of these lengths."""
        samples = [poses_at(self.start + time) for time in self.times]
        positions = np.stack([poses.positions for poses in samples], axis=1)
        axes = np.stack([poses.axes for poses in samples], axis=1)
        for body, length in enumerate(lengths):
            times, rows = held_before_leaps(self.times, positions[body], length)
            yield Keys(times, positions[body, rows], axes[body, rows])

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
        """The accessor of key times. All that have only the regular ones share one."""
        is_regular = np.array_equal(times, self.times)
        return self._regular_input if is_regular else self.document.accessor(times, bounded=True)

    @cached_property
    def _regular_input(self) -> int:
        return self.document.accessor(self.times, bounded=True)
