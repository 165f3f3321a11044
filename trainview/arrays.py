"""Array types and the few array idioms that several packages share."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
UP = np.array([0.0, 0.0, 1.0])


def dot(a: Array, b: Array) -> Array:
    return np.einsum("...i,...i->...", a, b)


def norm(vectors: Array) -> Array:
    return np.sqrt(dot(vectors, vectors))


def unit(vectors: Array) -> Array:
    """Vectors of length one along the last axis; a zero vector stays zero."""
    return vectors / np.maximum(norm(vectors), 1e-30)[..., None]


def cross(a: Array, b: Array) -> Array:
    """`np.cross` at a third of its cost on small batches, which is what a frame has."""
    return a[..., [1, 2, 0]] * b[..., [2, 0, 1]] - a[..., [2, 0, 1]] * b[..., [1, 2, 0]]


def axes_from(forward: Array, up: Array) -> Array:
    """Rotation matrices whose columns are forward, left and up; `up` gives way to `forward`."""
    forward = unit(forward)
    left = unit(cross(up, forward))
    return np.stack([forward, left, cross(forward, left)], axis=-1)


def as_complex(points: Array) -> Array:
    """Points in plan as x + iy."""
    return points[..., 0] + 1j * points[..., 1]


def as_points(places: Any) -> Array:
    return np.stack([np.real(places), np.imag(places)], axis=-1)


def ragged(counts: Array) -> tuple[Array, Array]:
    """For groups of the given sizes, each member's group and its rank within it."""
    group = np.repeat(np.arange(len(counts)), counts)
    return group, np.arange(len(group)) - (np.cumsum(counts) - counts)[group]


def true_spans(flags: Array) -> Array:
    """The start and stop of each run of true values, as (N, 2)."""
    return np.flatnonzero(np.diff(np.r_[False, flags, False])).reshape(-1, 2)


def smoothstep(x: Any) -> Any:
    """Ease from 0 to 1 as x goes from 0 to 1."""
    x = np.clip(x, 0, 1)
    return x * x * (3 - 2 * x)
