"""Array types and the few array idioms that several packages share.

Vectors lie along the last axis. The axes before it are a batch of any shape.
"""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[Any]
UP = np.array([0.0, 0.0, 1.0])
TINY = 1e-30  # stands in for a divisor of zero; it is far below any real length


def dot(a: Array, b: Array) -> Array:
    """Dot products of two batches of vectors: (..., D) and (..., D) give (...)."""
    return np.einsum("...i,...i->...", a, b)


def norm(vectors: Array) -> Array:
    """Euclidean lengths: (..., D) gives (...)."""
    return np.sqrt(dot(vectors, vectors))


def unit(vectors: Array) -> Array:
    """Vectors of length one along the last axis; a zero vector stays zero."""
    return vectors / np.maximum(norm(vectors), TINY)[..., None]


def cross(a: Array, b: Array) -> Array:
    """`np.cross` at a third of its cost on small batches, which is what a frame has."""
    return a[..., [1, 2, 0]] * b[..., [2, 0, 1]] - a[..., [2, 0, 1]] * b[..., [1, 2, 0]]


def axes_from(forward: Array, up: Array) -> Array:
    """Rotation matrices (..., 3, 3) whose columns are forward, left and up.

    `forward` keeps its direction, and `up` is made perpendicular to it.
    """
    forward = unit(forward)
    left = unit(cross(up, forward))
    return np.stack([forward, left, cross(forward, left)], axis=-1)


def as_complex(points: Array) -> Array:
    """Points (..., 2 or more) in plan as x + iy, so that a rotation is a multiplication."""
    return points[..., 0] + 1j * points[..., 1]


def as_points(numbers: ArrayLike) -> Array:
    """Complex numbers x + iy as points (..., 2)."""
    return np.stack([np.real(numbers), np.imag(numbers)], axis=-1)


def unit_circle(count: int) -> Array:
    """Evenly spaced directions (count,) as x + iy, anticlockwise from +x."""
    return np.exp(2j * np.pi * np.arange(count) / count)


def side_by_side(*columns: Array) -> Array:
    """Columns (N,) as (N, K), each kept whole in memory. NumPy then reduces them many times as fast."""
    return np.array(columns).T


def rows_where(table: Array, flags: Array) -> Array:
    """`table[flags]`, without a copy where every row is kept, as in most long logs."""
    return table if flags.all() else table[flags]


def ragged(counts: Array) -> tuple[Array, Array]:
    """For groups of the given sizes, each member's group and its rank within it.

    Counts of [2, 0, 3] give the groups [0, 0, 2, 2, 2] and the ranks [0, 1, 0, 1, 2].
    """
    group = np.repeat(np.arange(len(counts)), counts)
    group_starts = np.cumsum(counts) - counts
    return group, np.arange(len(group)) - group_starts[group]


def true_spans(flags: Array) -> Array:
    """The start and the exclusive stop of each run of true values, as (N, 2)."""
    changes = np.diff(np.r_[False, flags, False])
    return np.flatnonzero(changes).reshape(-1, 2)


def smoothstep(x: Any) -> Any:
    """Ease from 0 to 1 as x goes from 0 to 1, along a cubic that is flat at both ends."""
    x = np.clip(x, 0, 1)
    return x * x * (3 - 2 * x)
