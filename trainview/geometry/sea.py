"""The sea's surface and its islands, as polar grids."""

from collections.abc import Callable

import numpy as np

from trainview.arrays import UP, Array, unit
from trainview.geometry.material import Material
from trainview.geometry.mesh import Mesh
from trainview.geometry.primitives import SQUARE_TRIANGLES

ISLAND_SECTORS = 48
SURFACE_BEARINGS = np.arange(8) * 2 * np.pi / 8
# In car lengths. Each ring is wider than the last, which keeps the depth exact at a shore that is near.
SURFACE_RADII = np.r_[0, 4.0 ** np.arange(9)]

ISLAND = Material("island", (0.93, 0.85, 0.66, 1))
WATER = Material.blended("surface", (0.05, 0.43, 0.55, 0.5))


def island_bearings(subdivisions: int) -> Array:
    return np.linspace(0, 2 * np.pi, ISLAND_SECTORS * subdivisions, endpoint=False)


def polar_quads(rings: int, bearings: int, stride: int = 1, grids: int = 1) -> Array:
    """The cells (cells, 4) of polar grids (grids, rings, bearings), anticlockwise from above.

    Each cell spans `stride` bearings.
    """
    grid, ring, sector = np.indices((grids, rings - 1, bearings // stride)).reshape(3, -1, 1)
    corner_rings = grid * rings + ring + [0, 1, 1, 0]
    corner_bearings = stride * (sector + [0, 0, 1, 1]) % bearings
    return corner_rings * bearings + corner_bearings


def islands(
    grids: Array, floor: Callable[[Array], Array], level: float, peaks: Array, car_length: float
) -> Mesh:
    """Islands through the points `grids`, (islands, rings, bearings, 3). UVs are in car lengths.

    `floor` gives the land's height under any points, and its central differences give the normals.
    `peaks` (islands,) are heights above the sea's `level`.
    """
    count, rings, bearings, _ = grids.shape
    half_steps = np.eye(2, 3) * car_length / 2
    slope_x, slope_y = ((floor(grids + step) - floor(grids - step)) / car_length for step in half_steps)
    normals = unit(np.stack([-slope_x, -slope_y, np.ones_like(slope_x)], axis=-1))
    return Mesh.from_grid(
        grids,
        polar_quads(rings, bearings, grids=count)[:, SQUARE_TRIANGLES],
        ISLAND,
        normals=normals,
        uvs=(grids - grids[:, :1, :1])[..., :2] / car_length,
        height=(grids[..., 2:] - level) / peaks[:, None, None, None],
    )


def water_surface(centre: Array, car_length: float) -> Mesh:
    """A level disc round `centre`. UVs are in car lengths. Drawing moves it to lie round each camera."""
    directions = np.column_stack([np.cos(SURFACE_BEARINGS), np.sin(SURFACE_BEARINGS)])
    plan = SURFACE_RADII[:, None, None] * directions
    vertices = centre + car_length * plan @ np.eye(2, 3)
    faces = polar_quads(len(SURFACE_RADII), len(SURFACE_BEARINGS))[:, SQUARE_TRIANGLES]
    return Mesh.from_grid(vertices, faces, WATER, normals=UP, uvs=plan)
