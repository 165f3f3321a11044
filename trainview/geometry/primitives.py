"""The small meshes that are copied many times."""

import numpy as np

from trainview.arrays import Array

SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], np.float32)
SQUARE_TRIANGLES = np.array([0, 1, 2, 0, 2, 3])


def squares(count: int) -> Array:
    """The triangles of `count` squares whose corners follow one another."""
    return (4 * np.arange(count)[:, None] + SQUARE_TRIANGLES).ravel()


# A cube from −1 to 1, with four corners of its own for each face, anticlockwise from outside.
CUBE_NORMALS = np.vstack([np.eye(3), -np.eye(3)]).repeat(4, axis=0).astype(np.float32)
CUBE = np.array(
    [np.roll([sign, a * sign, b], axis) for sign in (1, -1) for axis in range(3) for a, b in SQUARE],
    np.float32,
)
CUBE_TRIANGLES = squares(6)

# All directions: the horizon's corners, the nadir and the zenith; and the triangles below it, then above it.
POLES = np.vstack([np.c_[SQUARE, np.zeros(4)], [0, 0, -1], [0, 0, 1]])
FANS = np.array([(corner, (corner + 1) % 4, pole) for pole in (4, 5) for corner in range(4)])


def placed(corners: Array, centres: Array | float, axes: Array) -> Array:
    """Copies of a mesh's corners, (V, 3) or (N, V, 3), each moved to a centre and its axes: (N, V, 3)."""
    return corners @ axes.transpose(0, 2, 1) + (
        centres if np.isscalar(centres) else np.asarray(centres)[:, None]
    )
