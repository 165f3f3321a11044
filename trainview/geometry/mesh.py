"""A mesh that stands for a body: the user's own, or a built-in one."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from trainview.arrays import Array, cross, norm


@dataclass(frozen=True, eq=False)
class Mesh:
    """About one unit long, with its nose to +x. What stands has its feet at z = 0."""

    vertices: Array
    faces: Array
    colours: Array
    """For each corner: red, green and blue, and how far its body's own colour tints them, all from 0 to 1."""

    frames: Array | None = None
    """The corners at even moments of an animation that loops, (frames, corners, 3)."""
    seconds: float = 0
    """How long that takes, if it has a pace of its own."""

    @classmethod
    def join(cls, *parts: "Mesh") -> Self:
        offsets = np.cumsum([0, *(len(part.vertices) for part in parts)])
        return cls(
            np.vstack([part.vertices for part in parts]),
            np.vstack([part.faces + offset for part, offset in zip(parts, offsets)]),
            np.vstack([part.colours for part in parts]),
            None if parts[0].frames is None else np.hstack([part.posed for part in parts]),
            parts[0].seconds,
        )

    @property
    def posed(self) -> Array:
        """Its frames; or its one pose as a frame."""
        return self.vertices[None] if self.frames is None else self.frames

    def at(self, phases: Array) -> Array:
        """The corners at so many cycles into its animation: (N, corners, 3), or (corners, 3) if it has none."""
        if self.frames is None:
            return self.vertices.astype(np.float32)
        frame, share = np.divmod(phases % 1 * len(self.frames), 1)
        before, after = (self.frames[(frame.astype(int) + step) % len(self.frames)] for step in (0, 1))
        return before + (after - before) * share.astype(np.float32)[:, None, None]

    def painted(self, tints: Array) -> Array:
        """The corners' colours and opacities (N, corners, 4), for bodies that have these (N, 4)."""
        paint, tinted = (part.astype(np.float32) for part in (self.colours[:, :3], self.colours[:, 3:]))
        own = np.c_[paint * tinted, np.ones_like(tinted)]
        fixed = np.c_[paint * (1 - tinted), np.zeros_like(tinted)]
        return tints[:, None].astype(np.float32) * own + fixed

    @property
    def areas(self) -> Array:
        a, b, c = self.vertices[self.faces.T]
        return norm(cross(b - a, c - a)) / 2

    def without_slivers(self) -> "Mesh":
        return replace(self, faces=self.faces[self.areas > 1e-12])

    def decimated(self, cells: int) -> "Mesh":
        """With the corners that share a cell of a grid, `cells` to its length, and a colour merged into one.

        However thin it is, it keeps two cells across, and so does not vanish.
        """
        low, sides = self.vertices.min(axis=0), np.ptp(self.vertices, axis=0) + 1e-9
        counts = np.maximum((cells * sides / max(sides.max(), 1)).round(), 2)
        cell = _groups(np.minimum((self.vertices - low) / sides * counts, counts - 1).astype(int))
        merged = _groups(np.c_[cell, (self.colours * 4).round().astype(int)])
        first = np.unique(merged, return_index=True)[1]
        spans = np.sort(cell[self.faces], axis=1)
        whole = np.flatnonzero(np.diff(spans, axis=1).all(axis=1))
        kept = whole[np.unique(spans[whole], axis=0, return_index=True)[1]]
        used, faces = np.unique(merged[self.faces[kept]], return_inverse=True)
        # The outermost corner stands for the others, since a mean would shrink the whole.
        outward = np.argsort(norm((self.vertices - low) / sides - 0.5))
        standing = np.empty(len(first), int)
        standing[merged[outward]] = outward
        posed = self.posed[:, standing[used]].astype(np.float32)
        frames = None if self.frames is None else posed
        return Mesh(posed[0], faces.reshape(-1, 3), self.colours[first[used]], frames, self.seconds)


def _groups(rows: Array) -> Array:
    """A number from zero for each distinct row of small whole numbers."""
    return np.unique(np.ravel_multi_index(tuple(rows.T), tuple(rows.max(axis=0) + 1)), return_inverse=True)[1]
