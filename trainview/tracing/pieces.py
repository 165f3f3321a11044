"""Stage 4: a mask becomes pieces of line that have no junctions.

A skeleton is true along a plain stroke and false near every junction and end. So it is pruned of
spurs, cut at junctions and trimmed back to where it can be trusted. The next stage rejoins it.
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

SPUR = 1.25  # in widths at its root: a shorter dead end is a corner's or a bump's, not a branch
JUNCTION = 0.75  # in widths at the junction: how far it bends the skeleton
BLUNT = 0.3  # in widths: how far a free end does


@dataclass(frozen=True, eq=False)
class Piece:
    points: Array
    """Pixel x, y in order, about one pixel apart."""
    widths: Array
    length: float
    width: float
    ring: bool
    """It closes on itself and meets nothing."""


def cut_pieces(mask: Array) -> list[Piece]:
    skeleton = _Skeleton.of(mask)
    while (spurs := skeleton.spurs()).any():
        skeleton = skeleton.without(spurs)
    return [piece for chain in skeleton.chains() if (piece := skeleton.piece(chain))]


@dataclass(frozen=True, eq=False)
class _Skeleton:
    """Skeleton pixels as a graph, with the mask's width at each."""

    points: Array
    widths: Array
    graph: sparse.csr_array

    @classmethod
    def of(cls, mask: Array) -> Self:
        mask = np.pad(mask, 2)
        thin, stride = ski.morphology.skeletonize(mask).ravel(), mask.shape[1]
        cells = np.flatnonzero(thin)
        pairs = []
        for dx, dy in ((1, 0), (0, 1), (1, 1), (-1, 1)):
            linked = thin[cells + dx + dy * stride]
            if dx and dy:  # a diagonal beside a right-angled step would make a false junction
                linked &= ~thin[cells + dx] & ~thin[cells + stride]
            pairs.append([np.flatnonzero(linked), np.searchsorted(cells, cells[linked] + dx + dy * stride)])
        a, b = np.concatenate(pairs, axis=1)
        graph = sparse.csr_array((np.ones(2 * len(a)), (np.r_[a, b], np.r_[b, a])), (len(cells),) * 2)

        inner = mask[1:-1, 1:-1]
        shore = ~inner & (mask[:-2, 1:-1] | mask[2:, 1:-1] | mask[1:-1, :-2] | mask[1:-1, 2:])
        points = np.c_[cells % stride, cells // stride] - 2.0
        shore_y, shore_x = np.divmod(np.flatnonzero(shore), stride - 2)
        reach = KDTree(np.c_[shore_x, shore_y] - 1.0, balanced_tree=False).query(points)[0]
        return cls(points, np.maximum(2 * reach - 0.5, 1), graph)

    @property
    def degrees(self) -> Array:
        return np.diff(self.graph.indptr)

    def without(self, pixels: Array) -> "_Skeleton":
        return _Skeleton(self.points[~pixels], self.widths[~pixels], self.graph[~pixels][:, ~pixels])

    def neighbours(self, pixel: int) -> Array:
        return self.graph.indices[self.graph.indptr[pixel] : self.graph.indptr[pixel + 1]]

    def spurs(self) -> Array:
        """Which pixels belong to short dead ends."""
        plain = self.degrees <= 2
        count, labels = csgraph.connected_components(self.graph[plain][:, plain])
        root = self.graph @ (self.widths * ~plain)
        size, tips, root = (np.bincount(labels, x[plain], count) for x in (plain, self.degrees == 1, root))
        spurs = np.zeros_like(plain)
        spurs[plain] = ((tips == 1) & (size < SPUR * root))[labels]
        return spurs

    def chains(self) -> list[Array]:
        """The runs of pixels between junctions, each in order."""
        plain = np.flatnonzero(self.degrees <= 2)
        if not len(plain):
            return []
        graph = self.graph[plain][:, plain]
        labels = csgraph.connected_components(graph)[1]
        by_degree = np.lexsort((np.diff(graph.indptr), labels))
        bounds = np.flatnonzero(np.diff(labels[by_degree], prepend=-1))
        heads = by_degree[bounds]
        for head in heads[np.diff(graph.indptr)[heads] == 2]:  # leave a ring by one way only
            graph.data[graph.indptr[head]] = 0
        graph.eliminate_zeros()
        steps = csgraph.dijkstra(graph, indices=heads, min_only=True, unweighted=True)
        return [chain for chain in np.split(plain[np.lexsort((steps, labels))], bounds[1:]) if len(chain) > 2]

    def piece(self, chain: Array) -> Piece | None:
        """The chain smoothed of its pixel steps and trimmed at both ends, if enough is left."""
        ring = chain[0] in self.neighbours(chain[-1])
        points, widths = self.points[chain], self.widths[chain]
        if not ring:
            along = polyline.distances(points)
            head, tail = self._trim(chain[0]), self._trim(chain[-1])
            kept = (along >= head) & (along <= along[-1] - tail)
            points, widths = points[kept], widths[kept]
        if len(points) < 3:
            return None
        width = float(np.median(widths))
        points = ndimage.gaussian_filter1d(points, 1, axis=0, mode="wrap" if ring else "nearest")
        length = polyline.distances(points, ring)[-1]
        return Piece(points, widths, length, width, ring) if length > width / 2 else None

    def _trim(self, end: int) -> float:
        junctions = [n for n in self.neighbours(end) if len(self.neighbours(n)) > 2]
        return JUNCTION * self.widths[junctions].max() if junctions else BLUNT * self.widths[end]
