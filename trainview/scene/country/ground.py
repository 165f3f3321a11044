"""The landscape's ground as a mesh, at two levels of detail."""

from dataclasses import replace

import numpy as np
from PIL import Image

from trainview.arrays import UP, Array, unit
from trainview.geometry.material import Material
from trainview.geometry.mesh import Mesh
from trainview.scenery.landscape.landscape import Landscape
from trainview.scenery.landscape.terrain import HeightField

LAND = Material("land", (0.49, 0.65, 0.39, 1))
MAPPED = (1, 1, 1, 0)  # a vertex colour that takes all from the map


def ground_mesh(landscape: Landscape, ground_map: Image.Image, is_coarse: bool = False) -> Mesh:
    """Its faces are in pairs, cell by cell and row by row. Its shading is in the map, so its normals only tint."""
    field = landscape.terrain.field
    field = field.coarsened().under(landscape.corridor) if is_coarse else field
    rows, columns = field.heights.shape
    firsts = (np.arange(rows - 1)[:, None] * columns + np.arange(columns - 1)).ravel()
    faces = firsts[:, None] + [0, 1, columns + 1, 0, columns + 1, columns]
    return Mesh.from_grid(
        landscape.to_world(field.nodes, field.heights),
        faces,
        replace(LAND, texture=ground_map),
        normals=UP,
        uvs=map_uvs(landscape.terrain.field, field.nodes),
        colours=MAPPED,
    )


def map_uvs(field: HeightField, places: Array) -> Array:
    """Where places (...) lie on the map, (..., 2). Each cell has the same share of it, so far land gets little."""
    rows, columns = field.indices(places)
    return np.stack([columns / (len(field.xs) - 1), rows / (len(field.ys) - 1)], axis=-1)


def slope_normals(field: HeightField) -> Array:
    """(rows, columns, 3)."""
    along_y, along_x = np.gradient(field.heights, field.ys, field.xs)
    return unit(np.stack([-along_x, -along_y, np.ones_like(along_x)], axis=-1))
