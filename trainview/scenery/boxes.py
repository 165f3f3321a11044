"""Batches of oriented boxes, and which sight lines they block."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from trainview.arrays import Array, dot, norm

RAYS_AT_ONCE = 96  # neighbouring rays share one look-up of nearby boxes


@dataclass(frozen=True, eq=False)
class Boxes:
    centres: Array
    axes: Array
    """(N, 3, 3) rotation matrices."""
    half_extents: Array
    """(N, 3) half sizes along those axes."""

    @classmethod
    def of(cls, centres: Array, axes: Array, half_extents: ArrayLike) -> Self:
        """Boxes that may share their axes or their size."""
        return cls(
            centres, np.broadcast_to(axes, (len(centres), 3, 3)), np.broadcast_to(half_extents, centres.shape)
        )

    @classmethod
    def join(cls, *batches: "Boxes") -> Self:
        empty = np.empty((0, 3)), np.empty((0, 3, 3)), np.empty((0, 3))
        return cls(*map(np.concatenate, zip(empty, *((b.centres, b.axes, b.half_extents) for b in batches))))

    def __len__(self) -> int:
        return len(self.centres)

    def __getitem__(self, which: Array) -> "Boxes":
        return Boxes(self.centres[which], self.axes[which], self.half_extents[which])

    def intersects(self, starts: Array, stops: Array, margin: float = 0.0) -> Array:
        """Whether each segment comes within `margin` of a box. A segment may be a single point."""
        starts, stops = np.broadcast_arrays(starts, stops)
        hits = np.zeros(starts.shape[:-1], bool)
        flat, starts, stops = hits.reshape(-1), starts.reshape(-1, 3), stops.reshape(-1, 3)
        for first in range(0, len(flat) if len(self) else 0, RAYS_AT_ONCE):
            some = slice(first, first + RAYS_AT_ONCE)
            ray, box = self._near(starts[some], stops[some], margin)
            flat[first + ray[self._slabs(starts[some][ray], stops[some][ray], box, margin)]] = True
        return hits

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self.centres, balanced_tree=False)

    @cached_property
    def _radii(self) -> Array:
        return norm(self.half_extents)

    def _near(self, starts: Array, stops: Array, margin: float) -> tuple[Array, Array]:
        """The pairs of a segment and a box whose bounding sphere it meets."""
        low, high = np.minimum(starts, stops).min(axis=0), np.maximum(starts, stops).max(axis=0)
        middle, reach = (low + high) / 2, self._radii.max() + 2 * margin
        local = np.array(self._tree.query_ball_point(middle, norm(high - low) / 2 + reach), int)
        local = local[(np.abs(self.centres[local] - middle) <= (high - low) / 2 + reach).all(axis=1)]
        centres, rays, starts = self.centres[local] - middle, stops - starts, starts - middle
        toward = rays @ centres.T - dot(rays, starts)[:, None]
        squared = np.maximum(dot(rays, rays), 1e-30)[:, None]
        share = np.clip(toward / squared, 0, 1)
        apart = dot(centres, centres) - 2 * starts @ centres.T + dot(starts, starts)[:, None]
        ray, box = np.nonzero(
            apart + share * (share * squared - 2 * toward) <= (self._radii[local] + 2 * margin) ** 2
        )
        return ray, local[box]

    def _slabs(self, starts: Array, stops: Array, box: Array, margin: float) -> Array:
        start, ray = (
            np.einsum("nij,ni->nj", self.axes[box], v) for v in (starts - self.centres[box], stops - starts)
        )
        ray = np.where(np.abs(ray) < 1e-30, 1e-30, ray)
        middle, half = -start / ray, (self.half_extents[box] + margin) / np.abs(ray)
        return np.maximum((middle - half).max(axis=1), 0) <= np.minimum((middle + half).min(axis=1), 1)
