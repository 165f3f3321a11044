"""A user's model of a car."""

from dataclasses import dataclass

import numpy as np

from trainview.arrays import Array


@dataclass(frozen=True, eq=False)
class Model:
    """One car long, centred over the origin, with its nose to +x and its lowest point at z = 0."""

    corners: Array
    triangles: Array
    colours: Array | None
    """For each corner, from 0 to 1. A model with none takes its train's colour."""

    def coarsened(self, cells: int) -> "Model":
        """With the corners that share a cell of a grid, `cells` to its length, and a colour merged into one."""
        shades = np.zeros((len(self.corners), 1)) if self.colours is None else self.colours * 4
        _, cell = np.unique((self.corners * cells).round(), axis=0, return_inverse=True)
        _, first, merged = np.unique(
            np.c_[cell, shades.round()], axis=0, return_index=True, return_inverse=True
        )
        middles = np.stack([np.bincount(cell, axis) / np.bincount(cell) for axis in self.corners.T], axis=1)
        spans = np.sort(cell[self.triangles], axis=1)
        whole = np.flatnonzero(np.diff(spans, axis=1).all(axis=1))
        kept = whole[np.unique(spans[whole], axis=0, return_index=True)[1]]
        used, triangles = np.unique(merged[self.triangles[kept]], return_inverse=True)
        colours = None if self.colours is None else self.colours[first[used]]
        return Model(middles[cell[first[used]]], triangles.reshape(-1, 3), colours)
