"""The picture that a line was traced from, lying on the ground under it."""

from dataclasses import replace

import numpy as np
from PIL import Image, ImageFilter

from trainview.arrays import UP
from trainview.geometry.material import Material
from trainview.geometry.mesh import Mesh
from trainview.geometry.placement import Placement
from trainview.geometry.primitives import SQUARE_UVS, quad_faces

TILES = 16  # along each side; small tiles keep their depth exact when they are clipped
MAX_ENLARGED_PX = 2600  # the longer side, which bounds the time and the memory
MAX_ENLARGEMENT = 3

SHEET = Material.blended("sheet")


def sharply_enlarged(picture: Image.Image) -> Image.Image:
    """A small picture with more pixels and steeper edges, for cameras that come within a few of them."""
    factor = min(MAX_ENLARGED_PX // max(picture.size), MAX_ENLARGEMENT)
    if factor < 2:
        return picture
    sharpened = picture.convert("RGB").filter(ImageFilter.UnsharpMask(radius=0.8, percent=90, threshold=4))
    return sharpened.resize((factor * picture.width, factor * picture.height), Image.Resampling.BICUBIC)


def picture_sheet(picture: Image.Image, placement: Placement, level: float) -> Mesh:
    """TILES² quadrilaterals at the height `level`."""
    tiles = np.indices((TILES, TILES)).reshape(2, -1).T
    corners = SQUARE_UVS[[0, 3, 2, 1]]  # v runs down the picture, so this order is anticlockwise from above
    uvs = (tiles[:, None] + corners) / TILES
    plan = placement.on_ground(uvs * placement.size - 0.5)
    vertices = np.dstack([plan, np.full(plan.shape[:2], level)])
    material = replace(SHEET, texture=picture)
    return Mesh.from_grid(vertices, quad_faces(len(tiles)), material, normals=UP, uvs=uvs)
