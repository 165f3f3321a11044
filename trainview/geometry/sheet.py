"""The picture that a line was traced from, lying on the ground under it."""

from dataclasses import replace

import numpy as np
from PIL import Image

from trainview.arrays import UP
from trainview.geometry.material import Material
from trainview.geometry.mesh import Mesh
from trainview.geometry.placement import Placement
from trainview.geometry.primitives import SQUARE_UVS, quad_faces

TILES = 16  # along each side; small tiles keep their depth exact when they are clipped

SHEET = Material.blended("sheet")


def picture_sheet(picture: Image.Image, placement: Placement, level: float) -> Mesh:
    """TILES² quadrilaterals at the height `level`."""
    tiles = np.indices((TILES, TILES)).reshape(2, -1).T
    corners = SQUARE_UVS[[0, 3, 2, 1]]  # v runs down the picture, so this order is anticlockwise from above
    uvs = (tiles[:, None] + corners) / TILES
    plan = placement.on_ground(uvs * placement.size - 0.5)
    vertices = np.dstack([plan, np.full(plan.shape[:2], level)])
    material = replace(SHEET, texture=picture)
    return Mesh.from_grid(vertices, quad_faces(len(tiles)), material, normals=UP, uvs=uvs)
