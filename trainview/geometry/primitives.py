"""The square and the cube, and ways to copy small meshes many times."""

import numpy as np

from trainview.arrays import Array

SQUARE = np.array([[-1, -1], [1, -1], [1, 1], [-1, 1]], np.float32)
SQUARE_TRIANGLES = np.array([0, 1, 2, 0, 2, 3])
SQUARE_UVS = (SQUARE + 1) / 2
LEVEL_SQUARE = np.column_stack([SQUARE, np.zeros(4)])


def repeated_faces(triangles: Array, vertex_count: int, copies: int) -> Array:
    """The faces (F, 3) of copies of a mesh that has `vertex_count` vertices, stored one after another."""
    offsets = vertex_count * np.arange(copies)
    return (offsets[:, None] + triangles.ravel()).reshape(-1, 3)


def quad_faces(count: int) -> Array:
    """The faces (2 * count, 3) of quadrilaterals whose corners are stored one after another."""
    return repeated_faces(SQUARE_TRIANGLES, len(SQUARE), count)


# A cube from −1 to 1. Each face has four vertices of its own, anticlockwise from outside.
CUBE = np.array(
    [np.roll([sign, a * sign, b], axis) for sign in (1, -1) for axis in range(3) for a, b in SQUARE],
    np.float32,
)
CUBE_NORMALS = np.vstack([np.eye(3), -np.eye(3)]).repeat(4, axis=0).astype(np.float32)
CUBE_FACES = quad_faces(6)


def rotated(vectors: Array, axes: Array) -> Array:
    """Vectors (V, 3) or (N, V, 3) in each of the frames (N, 3, 3): (N, V, 3)."""
    return vectors @ axes.transpose(0, 2, 1)


def transformed(vertices: Array, positions: Array, axes: Array) -> Array:
    """Vertices (V, 3) or (N, V, 3) at each of the poses (N, 3) and (N, 3, 3): (N, V, 3)."""
    return rotated(vertices, axes) + positions[:, None]
