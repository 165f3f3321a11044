"""Batches of oriented bounding boxes, and which line segments hit them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from trainview.arrays import TINY, Array, dot, norm

SEGMENTS_PER_BATCH = 96  # neighbouring segments share one look-up of nearby boxes


@dataclass(frozen=True, eq=False)
class Boxes:
    """N boxes, each with its own orientation and size."""

    centres: Array
    """(N, 3)"""
    axes: Array
    """(N, 3, 3) rotation matrices."""
    half_extents: Array
    """(N, 3) half sizes along those axes."""

    @classmethod
    def from_broadcast(cls, centres: Array, axes: Array, half_extents: ArrayLike) -> Self:
        """Boxes that may share their axes or their size, which are broadcast."""
        axes = np.broadcast_to(axes, (len(centres), 3, 3))
        return cls(centres, axes, np.broadcast_to(half_extents, centres.shape))

    @classmethod
    def join(cls, *batches: "Boxes") -> Self:
        """The boxes of all the batches, in order. No batches give no boxes."""
        return cls(
            np.concatenate([np.empty((0, 3)), *(batch.centres for batch in batches)]),
            np.concatenate([np.empty((0, 3, 3)), *(batch.axes for batch in batches)]),
            np.concatenate([np.empty((0, 3)), *(batch.half_extents for batch in batches)]),
        )

    def __len__(self) -> int:
        return len(self.centres)

    def __getitem__(self, which: Array) -> "Boxes":
        return Boxes(self.centres[which], self.axes[which], self.half_extents[which])

    def intersects(self, starts: Array, stops: Array, margin: float = 0.0) -> Array:
        """Whether each segment hits a box that is grown by `margin`: ends (..., 3) give (...).

        A segment may be a single point. The broad phase tests bounding spheres, and the narrow
        phase is the slab test.
        """
        starts, stops = np.broadcast_arrays(starts, stops)
        shape = starts.shape[:-1]
        if not len(self):
            return np.zeros(shape, bool)
        starts = starts.reshape(-1, 3)
        stops = stops.reshape(-1, 3)
        hits = np.zeros(len(starts), bool)
        for first in range(0, len(hits), SEGMENTS_PER_BATCH):
            batch = slice(first, first + SEGMENTS_PER_BATCH)
            segments, boxes = self._broad_phase(starts[batch], stops[batch], margin)
            segments = first + segments
            is_hit = self._slab_test(starts[segments], stops[segments], boxes, margin)
            hits[segments[is_hit]] = True
        return hits.reshape(shape)

    @cached_property
    def _tree(self) -> KDTree:
        return KDTree(self.centres, balanced_tree=False)

    @cached_property
    def _bounding_radii(self) -> Array:
        return norm(self.half_extents)

    def _broad_phase(self, starts: Array, stops: Array, margin: float) -> tuple[Array, Array]:
        """Each pair of a segment (S, 3) and a box whose bounding sphere it meets, as two arrays of indices."""
        low = np.minimum(starts, stops).min(axis=0)
        high = np.maximum(starts, stops).max(axis=0)
        middle = (low + high) / 2
        half_size = (high - low) / 2
        padding = 2 * margin  # growing a box moves its corners by √3 times the margin
        max_radius = self._bounding_radii.max() + padding

        # First the boxes near the whole batch's axis-aligned bounding box.
        nearby = np.array(self._tree.query_ball_point(middle, norm(half_size) + max_radius), int)
        nearby = nearby[(np.abs(self.centres[nearby] - middle) <= half_size + max_radius).all(axis=1)]

        squared_distances = _squared_distances(starts - middle, stops - starts, self.centres[nearby] - middle)
        segments, boxes = np.nonzero(squared_distances <= (self._bounding_radii[nearby] + padding) ** 2)
        return segments, nearby[boxes]

    def _slab_test(self, starts: Array, stops: Array, boxes: Array, margin: float) -> Array:
        """Whether each segment (P, 3) hits the box with that index (P,), by Kay and Kajiya's slab test.

        A box is the space between three pairs of planes. A segment hits it if some part of the
        segment is between all three pairs.
        """
        axes = self.axes[boxes]
        origins = np.einsum("nij,ni->nj", axes, starts - self.centres[boxes])
        directions = np.einsum("nij,ni->nj", axes, stops - starts)
        directions = np.where(np.abs(directions) < TINY, TINY, directions)
        # In shares of the segment, from 0 to 1:
        slab_middles = -origins / directions
        slab_halves = (self.half_extents[boxes] + margin) / np.abs(directions)
        entries = np.maximum((slab_middles - slab_halves).max(axis=1), 0)
        exits = np.minimum((slab_middles + slab_halves).min(axis=1), 1)
        return entries <= exits


def _squared_distances(starts: Array, directions: Array, points: Array) -> Array:
    """The squared distances (S, B) from segments (S, 3) to points (B, 3).

    They are expanded into matrix products, so no (S, B, 3) array is made. That loses precision far
    from the origin, so give coordinates near it.
    """
    projections = directions @ points.T - dot(directions, starts)[:, None]
    squared_lengths = np.maximum(dot(directions, directions), TINY)[:, None]
    nearest_shares = np.clip(projections / squared_lengths, 0, 1)
    from_starts = dot(points, points) - 2 * starts @ points.T + dot(starts, starts)[:, None]
    return from_starts + nearest_shares * (nearest_shares * squared_lengths - 2 * projections)
