"""The parts that the built-in models are made of: lofted solids and flat polygons."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from trainview.arrays import Array
from trainview.geometry.mesh import Mesh
from trainview.geometry.primitives import SQUARE_TRIANGLES, repeated_faces

Paint = tuple[float, float, float, float]  # a row of `Mesh.colours`
BODY_COLOUR: Paint = (1, 1, 1, 1)
DARK: Paint = (0.11, 0.12, 0.14, 0)
GLASS: Paint = (0.13, 0.2, 0.3, 0)
WHITE: Paint = (0.95, 0.95, 0.92, 0)

X, Y, Z = range(3)
BOX = np.array([[1, -1], [1, 1], [-1, 1], [-1, -1]])  # a square section


def regular_polygon(sides: int) -> Array:
    """A section (sides, 2) on the unit circle."""
    angles = (np.arange(sides) + 0.5) * 2 * np.pi / sides
    return np.column_stack([np.cos(angles), np.sin(angles)])


def loft(
    section: Array,
    rings: Sequence[Sequence[float]],
    paint: Paint | Sequence[Paint],
    *,
    axis: int = X,
    at: Sequence[float] = (0, 0, 0),
) -> Mesh:
    """A closed solid through scaled copies of a section (S, 2), along an axis that passes through `at`.

    Each ring is its position on the axis, its half width, its half height, and an offset in height.
    `paint` is one for the whole, or one for each band between two rings.
    """
    # A ring of no size at each end makes the caps.
    positions, half_widths, half_heights, offsets = _with_ends_repeated(rings).T[:, :, None]
    half_widths[[0, -1]] = 0
    half_heights[[0, -1]] = 0
    across = section[:, 0] * half_widths
    upward = section[:, 1] * half_heights + offsets
    points = np.stack(np.broadcast_arrays(positions, across, upward), axis=-1)

    # Each band has its own two rings of vertices, so that its colour has sharp edges.
    bands = np.stack([points[:-1], points[1:]], axis=1)
    sides = len(section)
    corner = np.arange(sides)
    next_corner = np.roll(corner, -1)
    quads = np.column_stack([corner, next_corner, next_corner + sides, corner + sides])
    paints = _with_ends_repeated(np.broadcast_to(paint, (len(rings) - 1, 4)))
    return Mesh(
        vertices=np.roll(bands.reshape(-1, 3), axis, axis=1) + at,
        faces=repeated_faces(quads[:, SQUARE_TRIANGLES], 2 * sides, len(bands)),
        colours=paints.repeat(2 * sides, axis=0).astype(float),
    ).without_degenerate_faces()


def flat_polygon(outline: ArrayLike, paint: Paint) -> Mesh:
    """A convex outline (N, 3) as a triangle fan."""
    vertices = np.array(outline, float)
    faces = np.array([(0, index, index + 1) for index in range(1, len(vertices) - 1)])
    colours = np.full((len(vertices), 4), paint, float)
    return Mesh(vertices, faces, colours).without_degenerate_faces()


def _with_ends_repeated(rows: ArrayLike) -> Array:
    return np.pad(np.asarray(rows), ((1, 1), (0, 0)), mode="edge")
