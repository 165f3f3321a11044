"""A mesh that stands for a body: the user's own, or a built-in one."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from trainview.arrays import Array, cross, norm


@dataclass(frozen=True, eq=False)
class Model:
    """One unit long, centred over the origin, with its nose to +x and its lowest point at z = 0."""

    corners: Array
    triangles: Array
    colours: Array
    """For each corner: red, green and blue, and how far its body's own colour tints them, all from 0 to 1."""

    @classmethod
    def join(cls, *parts: "Model") -> Self:
        offsets = np.cumsum([0, *(len(part.corners) for part in parts)])
        return cls(
            np.vstack([part.corners for part in parts]),
            np.vstack([part.triangles + offset for part, offset in zip(parts, offsets)]),
            np.vstack([part.colours for part in parts]),
        )

    def painted(self, tints: Array) -> Array:
        """The corners' colours and opacities (N, corners, 4), for bodies that have these (N, 4)."""
        paint, tinted = (part.astype(np.float32) for part in (self.colours[:, :3], self.colours[:, 3:]))
        own, fixed = (
            np.c_[paint * tinted, np.ones_like(tinted)],
            np.c_[paint * (1 - tinted), np.zeros_like(tinted)],
        )
        return tints[:, None].astype(np.float32) * own + fixed

    def without_slivers(self) -> "Model":
        a, b, c = self.corners[self.triangles.T]
        return replace(self, triangles=self.triangles[norm(cross(b - a, c - a)) > 1e-12])

    def coarsened(self, cells: int) -> "Model":
        """With the corners that share a cell of a grid, `cells` to its length, and a colour merged into one."""
        _, cell = np.unique((self.corners * cells).round(), axis=0, return_inverse=True)
        _, first, merged = np.unique(
            np.c_[cell, (self.colours * 4).round()], axis=0, return_index=True, return_inverse=True
        )
        middles = np.stack([np.bincount(cell, axis) / np.bincount(cell) for axis in self.corners.T], axis=1)
        spans = np.sort(cell[self.triangles], axis=1)
        whole = np.flatnonzero(np.diff(spans, axis=1).all(axis=1))
        kept = whole[np.unique(spans[whole], axis=0, return_index=True)[1]]
        used, triangles = np.unique(merged[self.triangles[kept]], return_inverse=True)
        return Model(middles[cell[first[used]]], triangles.reshape(-1, 3), self.colours[first[used]])
