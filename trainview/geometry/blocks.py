"""Scenery that is made of boxes: pillars, gates and walls.

Each builder takes centres (N, 3), axes (N, 3, 3) and half extents (N, 3), in metres. UVs are in car lengths,
and v counts from a box's foot.
"""

from enum import IntEnum

import numpy as np

from trainview.arrays import Array
from trainview.geometry.material import Material
from trainview.geometry.mesh import Mesh
from trainview.geometry.primitives import CUBE, CUBE_FACES, CUBE_NORMALS, repeated_faces, rotated, transformed

PILLAR = Material("block", (0.87, 0.85, 0.81, 1))
GATE = Material("block", (0.86, 0.22, 0.18, 1))
WALL = Material("block", (0.84, 0.76, 0.64, 1))

SIDE_FACES = CUBE_FACES[CUBE_NORMALS[CUBE_FACES[:, 0], 2] == 0]


class Surface(IntEnum):
    """What block.glsl paints on a box."""

    PILLAR = 0
    POST = 1
    BEAM = 2
    WALL = 3


def pillars(centres: Array, axes: Array, half_extents: Array, car_length: float) -> Mesh:
    """They have no ends, which the ground and the deck would hide."""
    surfaces = np.full(len(centres), Surface.PILLAR)
    return _boxes(centres, axes, half_extents, car_length, PILLAR, surfaces, SIDE_FACES)


def gates(centres: Array, axes: Array, half_extents: Array, car_length: float) -> Mesh:
    """A box that is wider than it is tall is a chequered beam. The others are posts."""
    surfaces = np.where(half_extents[:, 1] > half_extents[:, 2], Surface.BEAM, Surface.POST)
    return _boxes(centres, axes, half_extents, car_length, GATE, surfaces, CUBE_FACES)


def walls(centres: Array, axes: Array, half_extents: Array, car_length: float) -> Mesh:
    surfaces = np.full(len(centres), Surface.WALL)
    return _boxes(centres, axes, half_extents, car_length, WALL, surfaces, CUBE_FACES)


def _boxes(
    centres: Array,
    axes: Array,
    half_extents: Array,
    car_length: float,
    material: Material,
    surfaces: Array,
    faces: Array,
) -> Mesh:
    corners = CUBE * half_extents[:, None]
    x, y, z = np.moveaxis(corners, -1, 0)
    u = np.where(surfaces[:, None] == Surface.WALL, x + y, y)  # a wall's stones go on round its corners
    v = z + half_extents[:, 2:]
    return Mesh.from_grid(
        transformed(corners, centres, axes),
        repeated_faces(faces, len(CUBE), len(centres)),
        material,
        normals=rotated(CUBE_NORMALS, axes),
        uvs=np.stack([u, v], axis=-1) / car_length,
        surface=surfaces[:, None, None],
    )
