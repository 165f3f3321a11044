"""Thin a mask to its skeleton, and cut that into branches: stretches of line with no junction.

A skeleton is accurate along a plain stroke, but bent near every junction and end. So its spurs are pruned, it is cut
at the junctions, and each branch is trimmed to the accurate part. Lengths here are in the mask's own cells.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
import skimage as ski
from scipy import ndimage, sparse
from scipy.sparse import csgraph
from scipy.spatial import KDTree

from trainview.arrays import Array
from trainview.track import polyline

MAX_SPUR_WIDTHS = 1.25  # of the width at its junction: a shorter dead end comes from a corner or a bump
JUNCTION_TRIM_WIDTHS = 0.75  # how far a junction bends the skeleton
END_TRIM_WIDTHS = 0.3  # how far a free end bends it
MIN_BRANCH_WIDTHS = 0.5  # a shorter branch has no reliable direction
MIN_BRANCH_POINTS = 3  # nor has one with fewer points
_PADDING = 2  # cells round the mask, so that its outer boundary has neighbours too


@dataclass(frozen=True, eq=False)
class Branch:
    """A stretch of skeleton between junctions or ends."""

    points: Array
    """(N, 2) in order, about one cell apart."""
    widths: Array
    """(N,): the mask's width at each point."""
    length: float
    width: float
    """The median of `widths`."""
    closed: bool
    """It is a loop that meets nothing else."""


def skeleton_branches(mask: Array) -> list[Branch]:
    """The branches of a mask (H, W)."""
    skeleton = _Skeleton.from_mask(mask).pruned()
    branches = (skeleton.branch(path) for path in skeleton.paths())
    return [branch for branch in branches if branch is not None]


@dataclass(frozen=True, eq=False)
class _Skeleton:
    """A skeleton as a graph with one node for each of its pixels."""

    points: Array
    """(N, 2)."""
    widths: Array
    """(N,): the mask's width at each node."""
    adjacency: sparse.csr_array
    """(N, N), symmetric."""

    @classmethod
    def from_mask(cls, mask: Array) -> Self:
        """By Zhang-Suen thinning."""
        padded = np.pad(mask, _PADDING)
        thinned = ski.morphology.skeletonize(padded)
        points = _true_points(thinned)
        return cls(points - _PADDING, _widths_at(points, padded), _pixel_adjacency(thinned))

    @property
    def degrees(self) -> Array:
        """Each node's number of neighbours: 1 at an end, and over 2 at a junction."""
        return np.diff(self.adjacency.indptr)

    def neighbours(self, node: int) -> Array:
        start, stop = self.adjacency.indptr[node : node + 2]
        return self.adjacency.indices[start:stop]

    def pruned(self) -> "_Skeleton":
        """Without its spurs. Removing one can expose another, so this repeats until none is left."""
        skeleton = self
        while (is_spur := skeleton._spurs()).any():
            skeleton = skeleton._subgraph(~is_spur)
        return skeleton

    def paths(self) -> list[Array]:
        """The node indices of each stretch between junctions, in order along it."""
        off_junction = self.degrees <= 2
        if not off_junction.any():
            return []
        cut = self._subgraph(off_junction)
        graph = cut.adjacency
        _, labels = csgraph.connected_components(graph)

        # A path starts at its node of lowest degree. That is an end, unless the path is a loop.
        by_degree = np.lexsort((cut.degrees, labels))
        offsets = np.flatnonzero(np.diff(labels[by_degree], prepend=-1))
        starts = by_degree[offsets]
        loop_starts = starts[cut.degrees[starts] == 2]
        graph.data[graph.indptr[loop_starts]] = 0  # so that a loop is walked one way only
        graph.eliminate_zeros()

        steps = csgraph.dijkstra(graph, indices=starts, min_only=True, unweighted=True)
        ordered = np.flatnonzero(off_junction)[np.lexsort((steps, labels))]
        return [path for path in np.split(ordered, offsets[1:]) if len(path) >= MIN_BRANCH_POINTS]

    def branch(self, path: Array) -> Branch | None:
        """One of `paths`, trimmed at both ends and smoothed of its pixel steps; None if too little is left."""
        closed = path[0] in self.neighbours(path[-1])
        if not closed:
            along = polyline.distances(self.points[path])
            start = self._trim_length(path[0])
            stop = along[-1] - self._trim_length(path[-1])
            path = path[(along >= start) & (along <= stop)]
        if len(path) < MIN_BRANCH_POINTS:
            return None
        points = smooth_pixel_steps(self.points[path], closed)
        length = polyline.distances(points, closed)[-1]
        widths = self.widths[path]
        width = float(np.median(widths))
        if length <= MIN_BRANCH_WIDTHS * width:
            return None
        return Branch(points, widths, length, width, closed)

    def _subgraph(self, kept: Array) -> "_Skeleton":
        return _Skeleton(self.points[kept], self.widths[kept], self.adjacency[kept][:, kept])

    def _spurs(self) -> Array:
        """Which nodes (N,) belong to short dead ends."""
        off_junction = self.degrees <= 2
        count, labels = csgraph.connected_components(self._subgraph(off_junction).adjacency)
        adjacent_junction_width = self.adjacency @ (self.widths * ~off_junction)
        lengths = np.bincount(labels, minlength=count)
        free_ends = np.bincount(labels, self.degrees[off_junction] == 1, count)
        junction_widths = np.bincount(labels, adjacent_junction_width[off_junction], count)
        path_is_spur = (free_ends == 1) & (lengths < MAX_SPUR_WIDTHS * junction_widths)
        is_spur = np.zeros_like(off_junction)
        is_spur[off_junction] = path_is_spur[labels]
        return is_spur

    def _trim_length(self, end: int) -> float:
        junctions = [node for node in self.neighbours(end) if len(self.neighbours(node)) > 2]
        if junctions:
            return JUNCTION_TRIM_WIDTHS * self.widths[junctions].max()
        return END_TRIM_WIDTHS * self.widths[end]


def smooth_pixel_steps(points: Array, closed: bool) -> Array:
    """A polyline (N, 2) after a Gaussian filter with a standard deviation of one point."""
    return ndimage.gaussian_filter1d(points, 1, axis=0, mode="wrap" if closed else "nearest")


def _true_points(mask: Array) -> Array:
    """The x and y (N, 2) of a mask's true pixels, row by row."""
    rows, columns = np.divmod(np.flatnonzero(mask), mask.shape[1])
    return np.column_stack([columns, rows]).astype(float)


def _pixel_adjacency(thinned: Array) -> sparse.csr_array:
    """The m-adjacency matrix of a padded mask's true pixels, which are numbered row by row.

    A diagonal counts only where no right-angled step joins the same pixels. Both would make a false junction.
    """
    stride = thinned.shape[1]
    flat = thinned.ravel()
    indices = np.flatnonzero(flat)
    sources = []
    targets = []
    for dx, dy in ((1, 0), (0, 1), (1, 1), (-1, 1)):
        neighbours = indices + dx + dy * stride
        linked = flat[neighbours]
        if dx and dy:
            linked &= ~flat[indices + dx] & ~flat[indices + stride]
        sources.append(np.flatnonzero(linked))
        targets.append(np.searchsorted(indices, neighbours[linked]))
    rows = np.concatenate(sources + targets)
    columns = np.concatenate(targets + sources)
    return sparse.csr_array((np.ones(len(rows)), (rows, columns)), shape=(len(indices), len(indices)))


def _widths_at(points: Array, padded: Array) -> Array:
    """A mask's width at skeleton points (N, 2): twice its distance transform, computed only at those points."""
    beside_mask = padded[:-2, 1:-1] | padded[2:, 1:-1] | padded[1:-1, :-2] | padded[1:-1, 2:]
    outer_boundary = _true_points(beside_mask & ~padded[1:-1, 1:-1]) + 1
    distances, _ = KDTree(outer_boundary, balanced_tree=False).query(points)
    # Twice the distance is one too many for an odd width, and right for an even one.
    return np.maximum(2 * distances - 0.5, 1)
