"""What has no edge: the sky, the ground, the sea bed and the water round a diver.

These meshes have a size in metres, for exports. Drawing shows them without end, by putting each vertex at
infinity along its `direction` attribute.
"""

from dataclasses import replace

import numpy as np
from PIL import Image

from trainview.arrays import UP, Array, unit
from trainview.geometry.material import Material
from trainview.geometry.mesh import Mesh
from trainview.geometry.primitives import LEVEL_SQUARE, SQUARE, quad_faces
from trainview.geometry.sky import ATLAS_COLUMNS, ATLAS_ROWS, FACES, Sky, turned

HORIZON_OVERLAP = 0.002  # radians by which the sky goes on under the horizon, so that no gap shows
UPPER_SHARE = 0.52  # of an upright face: what is above the horizon, and a margin for filtering

SKY = Material.background("sky")
LAWN = Material.background("ground", (0.49, 0.65, 0.39, 1))
HALL_FLOOR = Material.background("wood", (0.80, 0.64, 0.43, 1))
DESK = Material.background("wood", (0.66, 0.47, 0.30, 1))
SEA_BED = Material.background("bed", (0.62, 0.74, 0.66, 1))

# An octahedron: four corners on the horizon, the nadir and the zenith. Its faces look inward.
OCTAHEDRON = np.vstack([LEVEL_SQUARE, -UP, UP])
LOWER_FACES = np.array([(corner, (corner + 1) % 4, 4) for corner in range(4)])
UPPER_FACES = np.array([((corner + 1) % 4, corner, 5) for corner in range(4)])


def ground(centre: Array, half_side: float, material: Material) -> Mesh:
    """A level square round `centre`. Its corners stand for the horizon, and its middle for the nadir."""
    directions = OCTAHEDRON[:5]
    vertices = centre + half_side * directions * [1, 1, 0]
    uvs = (directions[:, :2] + 1) / 2
    return Mesh.from_grid(vertices, LOWER_FACES, material, normals=UP, uvs=uvs, direction=directions)


def underwater_background(centre: Array, half_side: float) -> Mesh:
    """All that a camera under water sees far off: the sea bed below, and fog instead of the sky."""
    return Mesh.from_grid(
        centre + half_side * OCTAHEDRON,
        np.vstack([LOWER_FACES, UPPER_FACES]),
        SEA_BED,
        normals=-unit(OCTAHEDRON),
        uvs=(OCTAHEDRON[:, :2] + 1) / 2,
        direction=OCTAHEDRON,
    )


def sky_cube(sky: Sky, centre: Array, half_side: float, turn: float, *, has_ground: bool) -> Mesh:
    """A skybox that is seen from inside, `turn` degrees anticlockwise. Over a ground, it is only the upper half."""
    corners = np.tile(SQUARE, (len(FACES), 1, 1))
    if has_ground:
        corners = corners[:-1]  # the last face is `down`
        corners[:4, :2, 1] = -HORIZON_OVERLAP  # the lower edge of each upright face
    count = len(corners)
    face_axes = np.array(list(FACES.values()))[:count, :, None]
    forward, right, up = face_axes.transpose(1, 0, 2, 3)
    directions = turned(forward + right * corners[..., :1] + up * corners[..., 1:], turn)

    if has_ground:
        columns, rows = np.divmod(np.arange(count), ATLAS_ROWS)
        face_size = 1 / np.array([ATLAS_COLUMNS, ATLAS_ROWS * UPPER_SHARE])
    else:
        rows, columns = np.divmod(np.arange(count), ATLAS_COLUMNS)
        face_size = 1 / np.array([ATLAS_COLUMNS, ATLAS_ROWS])
    cell_centres = np.column_stack([columns / ATLAS_COLUMNS, rows / ATLAS_ROWS])[:, None] + face_size / 2
    pixels = sky_atlas(sky, has_ground=has_ground)
    atlas = Image.frombuffer("RGBX", pixels.shape[1::-1], pixels, "raw", "RGBX", 0, 1)
    return Mesh.from_grid(
        centre + half_side * directions,
        quad_faces(count),
        replace(SKY, texture=atlas),
        normals=turned(-forward, turn),
        uvs=cell_centres + corners * [0.5, -0.5] * face_size,
        direction=directions,
        cell_centre=cell_centres,
    )


def sky_atlas(sky: Sky, *, has_ground: bool) -> Array:
    """The texture of `sky_cube`. Over a ground it is half the size: the upright faces' tops in pairs, and then `up`."""
    if not has_ground:
        return sky.atlas
    size = sky.size
    faces = sky.atlas.reshape(ATLAS_ROWS, size, ATLAS_COLUMNS, size, 4)
    upper_rows = round(UPPER_SHARE * size)
    atlas = np.zeros((ATLAS_ROWS * upper_rows, ATLAS_COLUMNS, size, 4), np.uint8)
    for index in range(len(FACES) - 1):
        source_row, source_column = divmod(index, ATLAS_COLUMNS)
        column, row = divmod(index, ATLAS_ROWS)
        kept = faces[source_row, : upper_rows if index < 4 else size, source_column]
        atlas[row * upper_rows :][: len(kept), column] = kept
    return atlas.reshape(len(atlas), -1, 4)
